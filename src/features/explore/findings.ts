// Gathers what bears on a question, before any of it is fitted into a reply.
import type { CallContext } from '../../platform/call-context.js';
import type { MatchedLine } from '../../search/matched-lines.js';
import { filterOf, type Scope } from '../../search/scope.js';
import { roleOfPath } from '../../files/roles.js';
import type { Answer } from './answer.js';
import { type Codebase, isFunction, isTest, type Piece } from './codebase.js';
import { type Facets, facetsOf, type Footing, FOOTINGS } from './facets.js';
import { bestPath, type Link, pathBetween } from './flow.js';
import { focusOf } from './focus.js';
import { framePins } from './frames.js';
import { behindMessage } from './messages.js';
import type { Pin } from './pins.js';
import { queryOf, type Question } from './question.js';
import { alike, type Relevance } from './relevance.js';
import { PROSE_ROLES, Retriever, unknownWords } from './retrieve.js';
import { choose } from './select.js';
import { Ties } from './ties.js';
import { FACET, FLOW, SHOWN } from './weights.js';

export interface Findings extends Pick<Answer, 'focus' | 'trace' | 'absentWords' | 'undefinedNames'> {
  footing: Footing;
  isGuess: boolean;
  /** In the order in which they deserve room. */
  chosen: Relevance;
  /** What the question asks for by name alone. */
  named: Piece[];
  pins: Pin[];
  path: Link[];
  ties: Ties;
  matchedLines(piece: Piece): MatchedLine[];
}

export async function gather(
  question: Question,
  codebase: Codebase,
  under: string,
  context: CallContext,
): Promise<Findings> {
  const focus = focusOf(question.text, codebase.index.files(), under);
  const scopeOf = (languages?: string[]): Scope => ({
    under,
    languages,
    filePattern: focus.folder && `${focus.folder}/`,
  });
  const isInFocus = filterOf(scopeOf(focus.languages.length > 0 ? focus.languages.flat() : undefined));
  // Tests and examples call everything, so they count only for a caller who looks inside them.
  const ownRole = roleOfPath(`${under}/`);
  const isOwn = (piece: Piece): boolean =>
    piece.role === ownRole || (!PROSE_ROLES.includes(piece.role) && !isTest(piece));
  const ties = new Ties(codebase, (piece) => isInFocus(piece.file, piece.role) && isOwn(piece));
  const frames = framePins(question.frames, codebase, under);
  const [query, ...parts] = [question.text, ...question.parts].map((text) => queryOf(focus.strip(text)));
  const asked = { query: query!, parts, isHowTo: question.isHowTo, isFlow: question.isFlow, frames };

  const all: Facets[] = [];
  for (const languages of focus.languages.length > 0 ? focus.languages : [undefined]) {
    all.push(await facetsOf(asked, new Retriever(codebase, scopeOf(languages), context), ties));
  }
  const footing = FOOTINGS.find((each) => all.some((facets) => facets.footing === each))!;
  const { named, messages, code, undefinedNames } = all.find((facets) => facets.footing === footing)!;
  const given = frames.length > 1 ? pathOfTrace(frames) : pathOfNames(named, ties);
  const onPath = alike(frames.length > 1 ? [] : (given ?? []).map(({ piece }) => piece), FACET.named);
  const chosen = choose([...all.flatMap(({ rankings }) => rankings), onPath]);
  const behindMessages = messages.flatMap((pin) => [pin.piece, ...behindMessage(pin, ties)]);
  const subjects = frames.length + messages.length > 0 ? behindMessages : named.flat();
  const stale = frames.filter(({ isStale }) => isStale).length;
  return {
    footing,
    isGuess: all.every(({ isGuess }) => isGuess),
    chosen,
    named: footing === 'lookup' ? all.flatMap((facets) => facets.named.flat()) : [],
    pins: [...frames, ...all.flatMap(({ messages }) => messages)],
    path: given ?? (question.isHowTo ? [] : likeliestPath(subjects, footing, chosen, ties)),
    ties,
    focus: [...focus.languages.map(([id]) => id!), ...(focus.folder ? [`${focus.folder}/`] : [])],
    trace: question.frames.length > 1 ? { frames: question.frames.length, inProject: frames.length, stale } : undefined,
    absentWords: unknownWords(code.search),
    undefinedNames,
    matchedLines: (piece) =>
      code.search.matchedLines({ ...piece, score: 0, words: [], isDefinition: false, message: 0 }),
  };
}

function pathOfTrace(frames: Pin[]): Link[] {
  return frames.slice(-FLOW.frames).map(({ piece, line }) => ({ piece, callLine: line }));
}

function pathOfNames(named: Piece[][], ties: Ties): Link[] | undefined {
  const [first = [], last = []] = named.length > 1 ? [named[0], named.at(-1)] : [];
  return pathBetween(first, last, ties) ?? pathBetween(last, first, ties);
}

/** A path that misses the function or the message that was asked about would tell another story. */
function likeliestPath(subjects: Piece[], footing: Footing, chosen: Relevance, ties: Ties): Link[] {
  if (footing === 'weak') return [];
  if (footing === 'lookup') return bestPath(subjects, chosen, ties, FLOW.lookupSteps);
  if (subjects.some(isFunction)) return bestPath(subjects, chosen, ties, FLOW.pinnedSteps);
  const { floor } = SHOWN[footing];
  const targets = [...chosen].flatMap(([piece, relevance]) => (relevance >= floor ? piece : []));
  return bestPath(targets, chosen, ties, FLOW.steps);
}
