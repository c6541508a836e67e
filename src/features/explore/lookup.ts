// A name, a key or a route: its definition, and its uses a line each.
import { isUnder } from '../../files/paths.js';
import { roleOfPath } from '../../files/roles.js';
import { type EdgeKind, KEY_KINDS, type Spot } from '../../graph/edge.js';
import { uniqueBy } from '../../platform/collections.js';
import { type Piece, pieceOf } from '../../search/hits.js';
import { findByName, nameParts } from '../../syntax/lookup.js';
import { unitOfSymbol } from '../../syntax/terms/units.js';
import { definitionKey, splitWords } from '../../syntax/terms/words.js';
import { isInTestBlock } from '../../syntax/tests.js';
import type { Inquiry } from './inquiry.js';
import { type Occurrence, type Occurrences, occurrencesOf, rankOfRole } from './occurrences.js';
import type { Entry } from './entry.js';
import type { Plan } from './plan.js';

/** In characters. With its notes a lookup stays under 600 tokens. */
const ROOM = { most: 1900, source: 1000, toRead: 3200, least: 400, notes: 120, leastSourceShare: 0.4, use: 110 };
const MAX_DEFINING_FILES = 30;
const MAX_SHOWN_DEFINITIONS = 3;
/** A plain word that more symbols are called by is a topic. */
const MAX_PLAIN_NAMESAKES = 3;
/** Of a test's or a guide's uses, so many are listed. */
const USES_OF_ASIDE = 2;
const GREP_CONTEXT = 3;
const LINES_BELOW = 4;
const USE_KINDS: EdgeKind[] = ['call', 'reference', ...KEY_KINDS];
const IDENTIFIER = /^[\p{L}_$][\p{L}\p{M}\d_$]*[?!]?$/u;
const IMPORT = /^\s*(?:import|from \S+ import|(?:pub )?use |using |#include)\b|^export [{*].* from /;
/** Outside any symbol, such a line is part of a long import. */
const LONE_NAME = /^\s*[\w$:]+,?\s*$/;
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:[\s/]|$)|# )/;

export const isData = ({ kind }: Piece): boolean => /variable|constant|property|key/.test(kind);

/** A field's declaration that gives it no value tells nothing that a use of it does not. */
export const isBare = (piece: Piece, inquiry: Inquiry): boolean =>
  isData(piece) &&
  piece.startLine === piece.endLine &&
  !/=|:\s*['"\d]/.test(inquiry.linesOf(piece.file)[piece.startLine - 1] ?? '');

/** The symbols that have just this name, the likeliest first. */
export function definitionsOf(written: string, inquiry: Inquiry): Piece[] {
  const { corpus } = inquiry.found.findings;
  const parts = nameParts(written);
  const name = parts.at(-1) ?? '';
  const chances = new Map(inquiry.found.files.map(({ file, chance }) => [file, chance]));
  const chanceAt = (slot: number): number => chances.get(corpus.files[slot]!) ?? 0;
  const slots = corpus.terms.postings(definitionKey(name)).slots.filter((slot) => corpus.files[slot]);
  const defined = slots
    .sort((a, b) => rankOfRole(corpus.roleAt(a)) - rankOfRole(corpus.roleAt(b)) || chanceAt(b) - chanceAt(a))
    .slice(0, MAX_DEFINING_FILES)
    .flatMap((slot) => {
      const [file, symbols] = [corpus.files[slot]!, corpus.symbolsAt(slot)];
      // What qualifies a name may also be its module.
      const isInModule = parts.length > 1 && file.path.split(/[./]/).includes(parts.at(-2)!);
      return findByName(symbols, isInModule ? name : written)
        .best.filter((at) => symbols[at]!.name.endsWith(name) && !isInTestBlock(symbols[at]!, symbols))
        .map((at) => ({ role: corpus.roleAt(slot), piece: pieceOf(corpus.index, file, unitOfSymbol(at)) }));
    });
  const inSource = defined.filter(({ role }) => role === 'source');
  const pieces = (inSource.length > 0 ? inSource : defined).map(({ piece }) => piece);
  return pieces.sort((a, b) => Number(a.symbol!.form === 'signature') - Number(b.symbol!.form === 'signature'));
}

/** Undefined where the graph does not know the symbols. */
async function resolvedUses(definitions: Piece[], inquiry: Inquiry): Promise<Occurrences | undefined> {
  const graph = await inquiry.graph();
  const known = definitions.filter(({ file }) => graph.project.file(file.path));
  if (known.length === 0) return undefined;
  const sites: Spot[] = [];
  for (const { file, symbolIndex } of known) {
    for (const symbol of graph.symbols.definedBy(graph.symbols.at(file.path, symbolIndex))) {
      const edges = await graph.edgesOf(symbol, 'in', USE_KINDS, inquiry.pace);
      sites.push(...edges.filter(({ certainty }) => certainty !== 'unlikely').map(({ site }) => site));
    }
  }
  return usesAt(sites, inquiry);
}

/** What a name that nothing defines stands for, as a default export or an alias does. */
async function importedAs(lines: Occurrence[], inquiry: Inquiry): Promise<Piece[]> {
  const imports = ({ text }: Occurrence): boolean => IMPORT.test(text) || LONE_NAME.test(text);
  const use = lines.find((each) => each.role === 'source' && !imports(each) && !COMMENT.test(each.text));
  if (!use || !lines.some(imports)) return [];
  const targets = (await inquiry.graph()).definitionsAt(use.file.path, use.line, use.column);
  return targets.slice(0, 1).flatMap((target) => inquiry.pieceOfSymbol(target) ?? []);
}

/** The sites of edges, as far as they are in scope. */
export function usesAt(sites: Spot[], inquiry: Inquiry): Occurrences {
  const lines = uniqueBy(sites, ({ path, line }) => `${path}:${line}`).flatMap(({ path, line, column }) => {
    const file = isUnder(path, inquiry.location.relativePath) ? inquiry.snapshot.file(path) : undefined;
    return file ? { file, role: roleOfPath(path), line, column, text: '' } : [];
  });
  return { lines: lines.sort((a, b) => rankOfRole(a.role) - rankOfRole(b.role)), unreadFiles: 0 };
}

/** In characters: what `rg -n -C3` prints for these lines. A lookup never takes more. */
function grepSize(lines: Pick<Occurrence, 'file' | 'line'>[], inquiry: Inquiry): number {
  const sizes = new Map<string, number>();
  for (const { file, line } of lines.slice(0, 20)) {
    const first = Math.max(0, line - 1 - GREP_CONTEXT);
    inquiry
      .linesOf(file)
      .slice(first, line + GREP_CONTEXT)
      .forEach((text, at) => sizes.set(`${file.path}:${first + at}`, `${file.path}:${first + at}:${text}\n`.length));
  }
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

/** Each file's first use comes before any file's second, and imports and comments come last. */
export function entriesOfUses(lines: Occurrence[], inquiry: Inquiry): Entry[] {
  const counts = new Map<unknown, number>();
  const ranked = lines.map((use) => {
    const piece = inquiry.pieceAt(use.file, use.line);
    const isIdle =
      IMPORT.test(use.text) || COMMENT.test(use.text) || (piece.kind === 'text' && LONE_NAME.test(use.text));
    if (!isIdle) counts.set(use.file, (counts.get(use.file) ?? 0) + 1);
    const isTest = !!piece.symbol && isInTestBlock(piece.symbol, inquiry.snapshot.facts(use.file)!.symbols);
    const turn = isIdle ? Infinity : Math.min(counts.get(use.file)!, 5) + 2 * rankOfRole(isTest ? 'test' : use.role);
    const isCounted = (isTest || use.role !== 'source') && counts.get(use.file)! > USES_OF_ASIDE;
    return { turn, entry: { piece, claim: 0, use: { line: use.line, column: use.column }, isCounted, isIdle, isTest } };
  });
  const telling = ranked.filter(({ turn }) => turn < Infinity);
  return (telling.length > 0 ? telling.sort((a, b) => a.turn - b.turn) : ranked).map(({ entry }) => entry);
}

/** `shown` get source, and `uses` a line each. */
export function lookupPlan(text: string, shown: Entry[], { lines, unreadFiles }: Occurrences, inquiry: Inquiry): Plan {
  const heads = shown.map(({ piece, marked }) => ({
    file: piece.file,
    line: marked?.[0] ?? piece.symbol?.nameLine ?? piece.startLine,
  }));
  const uses = lines.filter((use) => !heads.some(({ file, line }) => file === use.file && line === use.line));
  const wantsSource = inquiry.question.subject?.wantsSource && shown.length > 0;
  const useEntries = entriesOfUses(uses, inquiry);
  const entries = [...shown, ...useEntries];
  const room = Math.min(ROOM.most, Math.max(ROOM.least, grepSize([...heads, ...uses], inquiry) - ROOM.notes));
  const leftByUses = Math.max(room * ROOM.leastSourceShare, room - useEntries.length * ROOM.use);
  const source = shown.length === 0 ? 0 : wantsSource ? ROOM.toRead : Math.min(ROOM.source, leftByUses);
  const leads = wantsSource ? ROOM.least : room - source;
  return { evidence: 'found', entries, room: { source, leads }, lookup: { text, moreUses: 0, unreadFiles } };
}

/** Undefined if nothing spells the subject, or if it is a common word. */
export async function lookUp(inquiry: Inquiry): Promise<Plan | undefined> {
  const { text, isLiteral } = inquiry.question.subject!;
  const isName = nameParts(text).every((part) => IDENTIFIER.test(part));
  const definitions = isName ? definitionsOf(text, inquiry) : [];
  if (!isLiteral) {
    const named = definitions.filter(
      ({ file, kind }) => roleOfPath(file.path) === 'source' && !/variable|property|key/.test(kind),
    );
    if (named.length === 0 || named.length > MAX_PLAIN_NAMESAKES) return undefined;
  }
  // Text finds a rare name in templates and strings too, but only the graph tells a method from its namesakes.
  const isRare = nameParts(text).length === 1 && splitWords(text).length > 1;
  const resolved =
    (isRare && !inquiry.isInWorkspace) || definitions.length === 0
      ? undefined
      : await resolvedUses(definitions.slice(0, MAX_SHOWN_DEFINITIONS), inquiry);
  const uses = (!isRare && resolved) || occurrencesOf(definitions.length > 0 ? nameParts(text).at(-1)! : text, inquiry);
  // Text is searched in this repository alone.
  if (isRare) uses.lines.push(...(resolved?.lines ?? []).filter(({ file }) => file.source !== inquiry.snapshot.home));
  if (definitions.length + uses.lines.length === 0) return undefined;
  if (isName && definitions.length === 0) definitions.push(...(await importedAs(uses.lines, inquiry)));
  const shown = definitions.map((piece, at) => ({
    piece,
    claim: at < MAX_SHOWN_DEFINITIONS ? 1 / (1 + at) : 0,
    note: at > 0 ? 'also so named' : undefined,
  }));
  // The few lines that have a setting outside any function mean little without those below them.
  const around = definitions.length === 0 && uses.lines.length <= MAX_SHOWN_DEFINITIONS ? uses.lines : [];
  const marked = around.flatMap(({ file, line }): Entry[] => {
    const piece = inquiry.pieceAt(file, line);
    const lines = { startLine: line, endLine: Math.min(line + LINES_BELOW, inquiry.linesOf(file).length) };
    if (piece.kind === 'text') return [{ piece: { ...piece, ...lines }, claim: 1, marked: [line] }];
    return piece.kind === 'section' ? [{ piece, claim: 1, marked: [line] }] : [];
  });
  return lookupPlan(text, [...shown, ...marked], uses, inquiry);
}
