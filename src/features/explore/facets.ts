// The rankings that answer a question within one scope. There is one for each thing that the reply must cover.
import type { Query, QueryName } from '../../search/query.js';
import { subjectOfPath } from '../../syntax/terms/subject.js';
import { splitWords, stemsOf } from '../../syntax/terms/words.js';
import { isContainer, isFunction, type Piece } from './codebase.js';
import { withExampleCode } from './examples.js';
import { behindMessage, isAllMessage, messagePins, wrappedPins } from './messages.js';
import { isAllNames, namePins, type Pin } from './pins.js';
import { alike, best, ranked, type Relevance, scaled } from './relevance.js';
import { type Found, GUIDE_ROLES, PROSE_ROLES, type Retriever, shareOf, unknownWords } from './retrieve.js';
import { Candidates } from './signals.js';
import type { Ties } from './ties.js';
import { EVIDENCE, FACET, RETRIEVAL } from './weights.js';

interface Asked {
  query: Query;
  parts: Query[];
  isHowTo: boolean;
  isFlow: boolean;
  /** Outermost first. */
  frames: Pin[];
}

/** From the surest to the least sure: names and nothing else, a sure place, a good match of words, a poor one. */
export const FOOTINGS = ['lookup', 'pinned', 'words', 'weak'] as const;
export type Footing = (typeof FOOTINGS)[number];

export interface Facets {
  rankings: Relevance[];
  footing: Footing;
  /** Whether the reply is a guess. A generic question's is, however well its words match. */
  isGuess: boolean;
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
    const wider = await retriever.anything(query);
    const widerNames = namePins(wider, ties.codebase);
    if (!isTopic(widerNames)) [code, names] = [wider, widerNames];
  }
  const named = [...names.values()].filter((pieces) => pieces.length > 0);
  const undefinedNames = isLookup ? missingIn(names) : [];
  const common = { code, named, undefinedNames };
  if (isLookup && named.length > 0) {
    return { ...common, rankings: aroundNamed(named.flat(), ties), footing: 'lookup', isGuess: false, messages: [] };
  }

  const messages = messagePins(code, ties.codebase).flatMap((pin) => [pin, ...wrappedPins(pin, query.text, ties)]);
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
  const isErrorOnly = isTraceOnly || isAllMessage(messages, query.text, ties.codebase);
  const ofCode = isErrorOnly ? FACET.wordsBesideError : isGuideFirst ? FACET.codeBesideGuide : 1;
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
  // When the words agree with a name, the many places that merely share them are noise.
  const isNamedBest =
    parts.length === 0 && best(whole, 1).some(([top]) => isFunction(top) && named.flat().includes(top));
  const isPinned = frames.length + messages.length > 0 || (isNamedBest && !isWeak && !isHowTo);
  const footing = isPinned ? 'pinned' : isWeak ? 'weak' : 'words';
  const isGuess = !isPinned && (isWeak || (named.length === 0 && !isHowTo && isGeneric(code)));
  return { ...common, rankings, footing, isGuess, messages };
}

const isPlainWord = ({ name, qualifier }: QueryName): boolean => !qualifier && splitWords(name).length <= 1;

/** Whoever asks for "config" does not mean a test's variable. */
function isTopic(names: Map<QueryName, Piece[]>): boolean {
  const isValue = (piece: Piece): boolean => !isFunction(piece) && !isContainer(piece.kind);
  return [...names].every(([name, pieces]) => isPlainWord(name) && pieces.length > 0 && pieces.every(isValue));
}

/** A plain word that nothing is named after is a topic, and not a mistake. */
function missingIn(names: Map<QueryName, Piece[]>): string[] {
  return [...names]
    .filter(([name, pieces]) => pieces.length === 0 && !isPlainWord(name))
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

/** The frames from the innermost out, the message, and the code behind it. */
function aroundPins(frames: Pin[], messages: Pin[], ties: Ties): Relevance[] {
  return [
    new Map(frames.map(({ piece }, at) => [piece, FACET.nextFrame ** (frames.length - 1 - at)])),
    alike(
      messages.map(({ piece }) => piece),
      1,
    ),
    alike(
      messages.flatMap((pin) => behindMessage(pin, ties)),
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

/** A word or two that much of the project uses single out no place, unless one of the best is named after them. */
function isGeneric({ search, hits }: Found): boolean {
  const words = search.query.words.filter(({ isFiller }) => !isFiller);
  if (words.length === 0) return true;
  if (words.length > EVIDENCE.genericWords) return false;
  const whole = hits.filter((hit) => words.every(({ text }) => hit.words.includes(text)));
  const isNamedAfter = (name: string): boolean => words.every(({ stem }) => stemsOf(name).includes(stem));
  // One word is in many names, so it must be all of a type's or a file's.
  const names = whole
    .slice(0, EVIDENCE.namedHits)
    .flatMap(({ name, kind, file }) =>
      words.length > 1
        ? name
        : [subjectOfPath(file.path), isContainer(kind) ? name : ''].filter((each) => stemsOf(each).length === 1),
    );
  if (names.some(isNamedAfter)) return false;
  return new Set(whole.map(({ file }) => file)).size >= EVIDENCE.genericFiles;
}

function isPoor({ search, hits }: Found): boolean {
  return (
    shareOf(unknownWords(search), search) > EVIDENCE.absentShare ||
    hits.every(({ words }) => shareOf(words, search) < EVIDENCE.weakCoverage)
  );
}
