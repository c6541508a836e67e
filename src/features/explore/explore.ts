// Answers a question about a project in one go. Import it with `await import()`: it loads the ranker and the graph.
import { graphOf } from '../../snapshot/graphs.js';
import type { CallContext } from '../../platform/call-context.js';
import type { Location } from '../../files/location.js';
import { Allowance } from './allowance.js';
import type { Answer } from './answer.js';
import { Codebase } from './codebase.js';
import { Excerpts } from './excerpts.js';
import { type Findings, gather } from './findings.js';
import { commentsIn } from './fold.js';
import { leadsOf } from './leads.js';
import { readQuestion } from './question.js';
import { stepsOf, stepsSize } from './steps.js';
import { ROOM } from './weights.js';

/** `maxChars` is the room for the answer as text. */
export async function explore(
  text: string,
  location: Location,
  maxChars: number,
  context: CallContext,
): Promise<Answer> {
  const graph = await graphOf(location, context);
  const findings = await gather(
    readQuestion(text),
    new Codebase(graph, context.services),
    location.relativePath,
    context,
  );
  const { chosen, footing, focus, trace, absentWords, undefinedNames } = findings;

  const namedSize = sizeOfNamed(findings);
  // A question about something small gets a small answer, of which that thing has first claim.
  const wanted = footing === 'lookup' ? Math.max(ROOM.smallLookup, namedSize * ROOM.lookupFactor) : Infinity;
  const room = Math.min(maxChars, wanted) - ROOM.notices;
  const spare = room - Math.min(namedSize, room / 2);
  const flow = stepsOf(findings, spare * ROOM.flowShare);
  const leadRoom = Math.min(spare * ROOM.leadShare, ROOM.leads);
  const excerpts = new Excerpts(findings, room - stepsSize(flow) - leadRoom);
  const allowance = new Allowance(findings);
  // A budget above the usual one goes to longer excerpts, and not to less relevant ones.
  const generosity = Math.max(1, maxChars / ROOM.usual);
  for (const piece of chosen.keys()) {
    const lines = allowance.linesOf(piece, excerpts.pieces);
    if (lines > 0) excerpts.add(piece, lines * generosity);
  }
  return {
    evidence: chosen.size === 0 ? 'none' : findings.isGuess ? 'weak' : 'found',
    focus,
    flow,
    spans: excerpts.spans,
    leads: leadsOf(findings, allowance, excerpts, excerpts.room + leadRoom),
    trace,
    absentWords,
    undefinedNames,
  };
}

/** In characters, without comments, which fold. */
function sizeOfNamed({ named, ties }: Findings): number {
  const lines = named.flatMap(({ file, startLine, endLine }) =>
    ties.codebase.linesOf(file).slice(startLine - 1, endLine),
  );
  const comments = commentsIn(lines);
  return lines.filter((_, at) => !comments[at]).join('\n').length;
}
