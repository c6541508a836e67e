// Answers a question about a project in one go. Import it with `await import()`: it loads the ranker and the graph.
import { graphOf } from '../../graph/graphs.js';
import type { CallContext } from '../../platform/call-context.js';
import { type Search, search } from '../../search/search.js';
import type { Location } from '../../workspace/location.js';
import type { Answer, Lead, Span } from './answer.js';
import { Codebase, type Piece } from './codebase.js';
import { pathTo } from './flow.js';
import { fold } from './fold.js';
import { readQuestion } from './question.js';
import { blend, type Relevance, relevanceOf } from './retrieve.js';
import { choose } from './select.js';
import { filesEndingLike } from './stack-trace.js';
import { FOLD, RETRIEVAL, SELECTION, WEAK_COVERAGE } from './weights.js';

export async function explore(input: string, location: Location, room: number, context: CallContext): Promise<Answer> {
  const codebase = new Codebase(await graphOf(location, context));
  const question = readQuestion(input);
  const find = (text: string): Promise<Search> =>
    search(codebase.index, text, { limit: RETRIEVAL.files, scope: { under: location.relativePath } }, context);
  const whole = await find(question.text);
  const relevance = relevanceOf(whole, codebase);
  const facets: Relevance[] = [];
  const frames = question.frames.flatMap(({ path, line }) =>
    filesEndingLike(path, codebase.index.files()).files.map((file) => codebase.pieceAt(file, line)),
  );
  if (frames.length > 0) facets.push(new Map(frames.reverse().map((piece) => [piece, 1])));
  for (const part of question.parts) {
    facets.push(
      blend([relevance, 1 - RETRIEVAL.ownWords], [relevanceOf(await find(part), codebase), RETRIEVAL.ownWords]),
    );
  }
  const choices = choose(question.parts.length > 0 ? facets : [...facets, relevance]);
  const isWeak = frames.length === 0 && whole.files.every(({ signals }) => signals.wordsTogether < WEAK_COVERAGE);
  const lineOf = ({ file }: Piece, line: number): string => whole.linesOf(file)?.[line - 1] ?? '';
  const flow = (choices[0] ? pathTo(choices[0].piece, relevance, codebase) : []).map(({ piece, callLine }) => ({
    name: piece.name,
    path: piece.file.path,
    line: piece.startLine,
    call: callLine ? { line: callLine, text: lineOf(piece, callLine).trim() } : undefined,
  }));

  const [spans, leads]: [Span[], Lead[]] = [[], []];
  let left = room * (1 - SELECTION.leadRoom) - JSON.stringify(flow).length;
  for (const [rank, { piece, relevance }] of choices.entries()) {
    const { file, name, kind, startLine, endLine } = piece;
    const of = { name, kind, startLine, endLine };
    const matched = whole.matchedLines({ ...piece, score: 0, words: [], isDefinition: false, message: 0 });
    const anchors = matched.slice(0, 8).map(({ line, score }) => ({ line, weight: score / matched[0]!.score }));
    const lines = fold(piece, anchors, Math.max(FOLD.fewestLines, FOLD.mostLines * relevance ** 3));
    const cost = lines.reduce((sum, line) => sum + lineOf(piece, line).length + 8, file.path.length + name.length + 30);
    if (
      relevance < SELECTION.sourceFloor ||
      rank >= (isWeak ? SELECTION.weakPieces : SELECTION.pieces) ||
      cost > left
    ) {
      if (leads.length < SELECTION.leads) leads.push({ path: file.path, ...of });
      continue;
    }
    left -= cost;
    for (const [at, line] of lines.entries()) {
      if (lines[at - 1] !== line - 1)
        spans.push({ path: file.path, startLine: line, endLine: line, source: lineOf(piece, line), of });
      else Object.assign(spans.at(-1)!, { endLine: line, source: `${spans.at(-1)!.source}\n${lineOf(piece, line)}` });
    }
  }
  const evidence = choices.length === 0 ? 'none' : isWeak ? 'weak' : 'found';
  return { evidence, flow, spans, leads, absentWords: whole.evidence.absentWords };
}
