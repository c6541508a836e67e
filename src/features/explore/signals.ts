// Ranks pieces of code. Their own words come first; then the best matches, and the docs and tests that match, vouch
// for code whose words are not the question's.
import type { FileRef } from '../../model/tree.js';
import { remembered } from '../../platform/collections.js';
import type { Query } from '../../search/query.js';
import { subjectOfPath } from '../../syntax/terms/subject.js';
import { stemsOf } from '../../syntax/terms/words.js';
import { type Codebase, isContainer, isFunction, isTest, type Piece } from './codebase.js';
import { best, ranked, type Relevance } from './relevance.js';
import { type Found, shareOf } from './retrieve.js';
import type { Tie, Ties } from './ties.js';
import { RANKING, SIGNAL_WEIGHTS, type Signals } from './weights.js';

/** A file that the search passed over scores about this, against the last one that it kept. */
const UNRANKED_FILE = 0.8;
/** The number of symbols at which a file counts as crowded. */
const CROWD = 150;
/** A function is no more of a hub for calling more functions than this. */
const HUB_CALLEES = 7;
/** A folder of optional parts, and the name of one. A question that has either word is about it. */
const ADD_ON = /(?<=^|\/)(?:contrib|plugins|addons|extras)\/[^/.]+/;

const piecesOf = (ties: Tie[]): Piece[] => ties.map(({ piece }) => piece);

/** What a file is about, which it shares with its tests and its page in the docs. */
function topicOf({ path }: FileRef): string {
  return stemsOf(subjectOfPath(path))
    .filter((term) => term !== 'test' && term !== 'spec')
    .join();
}

export class Candidates {
  readonly #signals = new Map<Piece, Signals>();
  readonly #fileScores: Map<FileRef, number>;
  readonly #unranked: number;

  constructor(
    { search, hits }: Found,
    private readonly codebase: Codebase,
  ) {
    const { files } = search;
    this.#fileScores = new Map(files.map(({ file, score }) => [file, score / files[0]!.score]));
    this.#unranked = UNRANKED_FILE * Math.min(1, ...this.#fileScores.values());
    // A hit shares its list of words with the unit that it was made from.
    const units = new Map(files.flatMap((file) => file.units).map((unit) => [unit.words, unit]));
    const matches = hits.map((hit) => ({ hit, unit: units.get(hit.words), share: shareOf(hit.words, search) }));
    const mostText = Math.max(...matches.map(({ unit }) => unit?.text ?? 0)) || 1;
    const mostShare = Math.max(...matches.map(({ share }) => share)) || 1;
    for (const { hit, unit, share } of matches.toReversed()) {
      const { text = 0, name, definition, message } = unit ?? {};
      const own = { text: text / mostText, coverage: share / mostShare, name, definition, message };
      Object.assign(this.#of(codebase.pieceOfHit(hit)), own);
    }
  }

  /** Work passes through the functions that hand it on to others, and seldom through an optional part of the project. */
  addCentrality({ words }: Query, ties: Ties): this {
    for (const [{ file }, signals] of this.#signals) {
      const addOn = ADD_ON.exec(file.path)?.[0];
      signals.addOn = Number(!!addOn && !stemsOf(addOn).some((term) => words.some(({ stem }) => stem === term)));
    }
    for (const [piece] of best(this.relevance(), RANKING.hubs)) {
      const callees = piecesOf(ties.usedBy(piece)).filter(isFunction);
      this.#of(piece).hub = Math.min(1, Math.log(1 + callees.length) / Math.log(1 + HUB_CALLEES));
    }
    return this;
  }

  /** A function that several matches call, or that calls several, is at the heart of the matter. */
  addNeighbours(seeds: Relevance, ties: Ties): this {
    best(seeds, RANKING.seeds).forEach(([seed, weight], rank) => {
      this.#vouch('member', weight, this.codebase.methodsOf(seed));
      this.#vouch('called', weight, piecesOf(ties.usedBy(seed)));
      if (rank >= RANKING.usedSeeds) return;
      this.#vouch('calling', weight, piecesOf(ties.usersOf(seed)));
      for (const piece of [seed, ...piecesOf(ties.usedBy(seed))]) {
        const isAbstract = this.codebase.isAbstract(piece);
        const signal = isAbstract && piece === seed ? 'implementing' : 'called';
        if (isAbstract || (piece === seed && isFunction(seed)))
          this.#vouch(signal, weight, ties.implementationsOf(piece));
      }
    });
    return this;
  }

  /** Docs and tests say in plain words what the code that they name does. */
  addProse(prose: Relevance, ties: Ties): this {
    for (const [passage, weight] of best(prose, RANKING.passages)) {
      this.#vouch('named', weight, piecesOf(ties.namedIn(passage)));
    }
    const topics = new Map([...prose].reverse().map(([{ file }, weight]) => [topicOf(file), weight]));
    const votes = new Map<FileRef, number>();
    for (const [{ file }, { named = 0 }] of this.#signals) votes.set(file, named + (votes.get(file) ?? 0));
    const namesakes = new Map([...votes.keys()].map((file) => [file, topics.get(topicOf(file))]));
    for (const [{ file }, signals] of this.#signals) {
      signals.namedFile = Math.min(1, votes.get(file)!);
      signals.namesakeFile = namesakes.get(file);
    }
    return this;
  }

  relevance(): Relevance {
    return ranked([...this.#signals].map(([piece, signals]) => [piece, 2 ** (scoreOf(signals) / RANKING.halving)]));
  }

  /** The more pieces share a word in their favour, the less it says of each. */
  #vouch(signal: keyof Signals, weight: number, pieces: Piece[]): void {
    for (const signals of pieces.map((piece) => this.#of(piece))) {
      signals[signal] = Math.min(1, (signals[signal] ?? 0) + weight / Math.sqrt(pieces.length));
    }
  }

  #of(piece: Piece): Signals {
    return remembered(this.#signals, piece, () => {
      const { file, kind, symbol, startLine, endLine } = piece;
      const length = Math.min(1, Math.log(endLine - startLine + 1) / Math.log(RANKING.fullLines));
      return {
        file: this.#fileScores.get(file) ?? this.#unranked,
        // A value or a type may hold behaviour too, as a table of handlers or a small class does.
        length: isFunction(piece) ? length : Math.min(length, 0.5) * Number(!!symbol),
        type: Number(isContainer(kind)),
        passage: Number(!symbol && file.symbols > 0),
        test: Number(piece.role !== 'test' && isTest(piece)),
        crowd: Math.log(1 + file.symbols) / Math.log(CROWD),
      };
    });
  }
}

function scoreOf(signals: Signals): number {
  let score = 0;
  for (const key in signals) score += SIGNAL_WEIGHTS[key as keyof Signals] * (signals[key as keyof Signals] ?? 0);
  return score;
}
