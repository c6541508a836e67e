// The rankings that answer a question within one scope. There is one for each thing that the reply must cover.
import type { Query, QueryName } from '../../search/query.js';
import { splitWords } from '../../syntax/terms/words.js';
import type { Piece } from './codebase.js';
import { withExampleCode } from './examples.js';
import { isAllNames, messagePins, namePins, type Pin } from './pins.js';
import { alike, best, ranked, type Relevance, scaled } from './relevance.js';
import { type Found, GUIDE_ROLES, PROSE_ROLES, type Retriever, shareOf, unknownWords } from './retrieve.js';
import { Candidates } from './signals.js';
import type { Ties } from './ties.js';
import { EVIDENCE, FACET, RETRIEVAL } from './weights.js';

/** A message that more places use is a helper's, and none of them is likelier than another. */
const FEW_USERS = 4;

interface Asked {
  query: Query;
  parts: Query[];
  isHowTo: boolean;
  isFlow: boolean;
  /** Outermost first. */
  frames: Pin[];
}

/** From the surest to the least sure: names and nothing else, a message or a trace, a good match of words, a poor one. */
export const FOOTINGS = ['lookup', 'pinned', 'words', 'weak'] as const;
export type Footing = (typeof FOOTINGS)[number];

export interface Facets {
  rankings: Relevance[];
  footing: Footing;
  code: Found;
  /** For each name of the question, in order, its definitions. */
  named: Piece[][];
  undefinedNames: string[];
  messages: Pin[];
}

export async function facetsOf(asked: Asked, retriever: Retriever, ties: Ties): Promise<Facets> {
  const { query, isHowTo, frames } = asked;
  let code = await retriever.code(query);
  let names = namePins(code, ties.codebase);
  const isLookup = !isHowTo && frames.length === 0 && isAllNames(query, [...names.keys()]);
  if (isLookup && [...names.values()].some((pieces) => pieces.length === 0)) {
    // The name may be a test's or an example's.
    code = await retriever.anything(query);
    names = namePins(code, ties.codebase);
  }
  const named = [...names.values()].filter((pieces) => pieces.length > 0);
  const undefinedNames = isLookup ? missingIn(names) : [];
  const common = { code, named, undefinedNames };
  if (isLookup && named.length > 0) {
    return { ...common, rankings: aroundNamed(named.flat(), ties), footing: 'lookup', messages: [] };
  }

  const messages = messagePins(code, ties.codebase);
  const pinned = aroundPins(frames, messages, ties);
  const prose = await retriever.prose(query, isHowTo ? GUIDE_ROLES : PROSE_ROLES);
  const candidates = new Candidates(code, ties.codebase);
  if (asked.isFlow) candidates.addCentrality(query, ties);
  const seeds = ranked(candidates.relevance(), ...pinned);
  const whole = candidates.addNeighbours(seeds, ties).addProse(prose.relevance, ties).relevance();
  const parts: Relevance[] = [];
  for (const part of asked.parts) {
    parts.push(towards(whole, new Candidates(await retriever.code(part), ties.codebase).relevance()));
  }

  const guides = ranked([...prose.relevance].filter(([{ role }]) => role !== 'test'));
  const isGuideFirst = (isHowTo || whole.size === 0) && guides.size > 0;
  const isTraceOnly = frames.length > 0 && messages.length === 0;
  const ofCode = isTraceOnly ? FACET.wordsBesideTrace : isGuideFirst ? FACET.codeBesideGuide : 1;
  const rankings = [
    ...pinned,
    isGuideFirst
      ? withExampleCode(guides, ties.codebase)
      : scaled(best(guides, FACET.guidesBesideCode), FACET.guideBesideCode),
    ...(parts.length > 0 ? parts : [whole]).map((each) => scaled(each, ofCode)),
    alike(isTraceOnly ? [] : named.map(([first]) => first!), FACET.named * ofCode),
    alike(
      best(whole, 1).flatMap(([piece]) => calleesOf(piece, ties)),
      FACET.calledByBest * ofCode,
    ),
  ];
  const isWeak = undefinedNames.length > 0 || (isPoor(code) && (!isHowTo || isPoor(prose)));
  const footing = frames.length + messages.length > 0 ? 'pinned' : isWeak ? 'weak' : 'words';
  return { ...common, rankings, footing, messages };
}

/** A plain word that nothing is named after is a topic, and not a mistake. */
function missingIn(names: Map<QueryName, Piece[]>): string[] {
  return [...names]
    .filter(([{ name, qualifier }, pieces]) => pieces.length === 0 && (qualifier || splitWords(name).length > 1))
    .map(([{ name, qualifier }]) => (qualifier ? `${qualifier}.${name}` : name));
}

function calleesOf(piece: Piece, ties: Ties): Piece[] {
  return ties.usedBy(piece).flatMap((tie) => (tie.isCall || tie.piece.file === piece.file ? tie.piece : []));
}

/** What is named, then what it is made of. */
function aroundNamed(named: Piece[], ties: Ties): Relevance[] {
  const inside = named.flatMap((piece) => [
    ...ties.implementationsOf(piece),
    ...ties.codebase.methodsOf(piece).sort((a, b) => b.endLine - b.startLine - (a.endLine - a.startLine)),
    ...calleesOf(piece, ties),
  ]);
  const users = named.flatMap((piece) => ties.usersOf(piece).map((tie) => tie.piece));
  return [alike(named, 1), alike(inside, FACET.insideNamed), alike(users, FACET.aroundNamed)];
}

/** The frames from the innermost out, the message, and whatever uses the message's constant or helper. */
function aroundPins(frames: Pin[], messages: Pin[], ties: Ties): Relevance[] {
  const users = messages.map(({ piece }) => ties.usersOf(piece)).filter((each) => each.length <= FEW_USERS);
  return [
    new Map(frames.map(({ piece }, at) => [piece, FACET.nextFrame ** (frames.length - 1 - at)])),
    alike(
      messages.map(({ piece }) => piece),
      1,
    ),
    alike(
      users.flat().map(({ piece }) => piece),
      FACET.usingMessage,
    ),
  ];
}

/** "And how is that noticed?" means little alone, so a part only tilts the ranking of the whole question. */
function towards(whole: Relevance, part: Relevance): Relevance {
  const of = (relevance: Relevance, piece: Piece): number => Math.max(relevance.get(piece) ?? 0, RETRIEVAL.unfound);
  const pieces = [...new Set([...whole.keys(), ...part.keys()])];
  return ranked(
    pieces.map((piece) => [
      piece,
      of(whole, piece) ** (1 - RETRIEVAL.ownWords) * of(part, piece) ** RETRIEVAL.ownWords,
    ]),
  );
}

function isPoor({ search, hits }: Found): boolean {
  return (
    shareOf(unknownWords(search), search) > EVIDENCE.absentShare ||
    hits.every(({ words }) => shareOf(words, search) < EVIDENCE.weakCoverage)
  );
}
