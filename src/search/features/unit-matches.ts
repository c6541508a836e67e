// What the postings say about each symbol and passage of one file.
import type { SymbolFacts } from '../../syntax/facts.js';
import { codeCount, commentCount, IN_NAME, IN_SIGNATURE, PATH_UNIT } from '../../syntax/terms/marks.js';
import { unpackLength } from '../../syntax/terms/units.js';
import { isContentWord, splitWords } from '../../syntax/terms/words.js';
import type { Corpus } from '../corpus.js';
import { type Clue, type Evidence, nameCoverage, type NameClue } from '../evidence.js';
import { type Table, tableOf } from '../scorer.js';
import { saturate } from './file-matches.js';

export const UNIT_MATCHES = {
  text: ['allText', 'allLocal', 'allHeld'],
  title: ['titleText', 'titleLocal', 'titleHeld', 'titleInCode', 'proseText', 'codeText'],
  terms: ['termsText', 'termsLocal', 'termsHeld', 'termsInName', 'rareText'],
  names: ['titleInName', 'allInName', 'nameInTitle', 'nameInAll', 'ownerInTitle', 'ownerInAll', 'ownerAndText'],
  identifiers: ['titlePairs', 'allPairs', 'titleIdentifiers', 'allIdentifiers'],
  definitions: ['definesTitle', 'definesCode', 'definesCapitalised', 'definesPlain', 'definesQualified', 'ownerNamed'],
  messages: ['phrases', 'message'],
} as const;

export const UNIT_MATCH_NAMES = Object.values(UNIT_MATCHES).flat();

/** A row for each unit's number. */
export type UnitMatches = Table<(typeof UNIT_MATCH_NAMES)[number]>;

export interface MatchedFile {
  slot: number;
  symbols: readonly SymbolFacts[];
  units: number;
  matches: UnitMatches;
}

const HALF = 0.9;
const LENGTH_BIAS = 0.35;
/** In words: about a ten-line function. */
const TYPICAL_LENGTH = 60;
/** Three words in a row turn up by chance; five hardly do. */
const CERTAINTY_BY_PHRASES = [0, 0.05, 0.55];
const OTHER_SPELLING = 0.5;

const TALLIED = ['count', 'code', 'inName', 'bestForm'] as const;

/** How one clue occurs in each unit, over all its forms. */
class Tally {
  readonly of: Table<(typeof TALLIED)[number]>;
  #units: number[] = [];

  constructor(
    private readonly slot: number,
    private readonly lengths: Uint8Array,
  ) {
    this.of = tableOf(TALLIED, lengths.length);
  }

  /** Returns the units that hold the clue. */
  count({ forms }: Clue): number[] {
    const { count, code, inName, bestForm } = this.of;
    for (const unit of this.#units) count[unit] = code[unit] = inName[unit] = bestForm[unit] = 0;
    const units: number[] = (this.#units = []);
    for (const { weight, postings } of forms) {
      postings.forEachUnit(this.slot, (unit, mark) => {
        if (unit === PATH_UNIT) return;
        if (bestForm[unit] === 0) units.push(unit);
        count[unit]! += weight * (codeCount(mark) + commentCount(mark) + (mark & IN_SIGNATURE ? 1 : 0));
        code[unit]! += weight * codeCount(mark);
        bestForm[unit] = Math.max(bestForm[unit]!, weight);
        if (mark & IN_NAME) inName[unit] = Math.max(inName[unit]!, weight);
      });
    }
    return units;
  }

  curve(unit: number, counts = this.of.count): number {
    const length = unpackLength(this.lengths[unit]!) / TYPICAL_LENGTH;
    return Math.sqrt(this.of.bestForm[unit]!) * saturate(counts[unit]!, HALF, LENGTH_BIAS, length);
  }
}

const wordCounts = new WeakMap<SymbolFacts, number>();

function wordCount(symbol: SymbolFacts): number {
  if (!wordCounts.has(symbol)) wordCounts.set(symbol, splitWords(symbol.name).filter(isContentWord).length || 1);
  return wordCounts.get(symbol)!;
}

export const ownerOf = (symbol: SymbolFacts, symbols: readonly SymbolFacts[]): string | undefined =>
  symbol.owner ?? (symbol.parent < 0 ? undefined : symbols[symbol.parent]!.name);

function addWords({ symbols, units, matches: to }: MatchedFile, { words }: Evidence, tally: Tally): void {
  for (const word of words) {
    const { title, all, prose, code, terms, rare } = word;
    const holders = tally.count(word);
    // A word that most of the file holds does not tell its functions apart.
    const local = Math.log(1 + units / holders.length) / Math.log(1 + units);
    for (const unit of holders) {
      const text = tally.curve(unit);
      const held = tally.of.bestForm[unit]!;
      const inName = tally.of.inName[unit]!;
      const ofName = inName && inName / wordCount(symbols[unit - 1]!);
      to.allText[unit]! += all * text;
      to.allLocal[unit]! += all * text * local;
      to.allHeld[unit]! += all * held;
      to.allInName[unit]! += all * inName;
      to.nameInAll[unit] = Math.min(1, to.nameInAll[unit]! + ofName);
      to.proseText[unit]! += prose * text;
      to.codeText[unit]! += code * text;
      to.termsText[unit]! += terms * text;
      to.termsLocal[unit]! += terms * text * local;
      to.termsHeld[unit]! += terms * held;
      to.termsInName[unit]! += terms * inName;
      to.rareText[unit]! += rare * text;
      if (title === 0) continue;
      to.titleText[unit]! += title * text;
      to.titleLocal[unit]! += title * text * local;
      to.titleHeld[unit]! += title * held;
      to.titleInCode[unit]! += title * tally.curve(unit, tally.of.code);
      to.titleInName[unit]! += title * inName;
      to.nameInTitle[unit] = Math.min(1, to.nameInTitle[unit]! + ofName);
    }
  }
}

function addJoined(clues: Clue[], tally: Tally, ofTitle: Float32Array, ofAll: Float32Array): void {
  for (const clue of clues) {
    for (const unit of tally.count(clue)) {
      const strength = tally.curve(unit) + tally.of.inName[unit]!;
      ofTitle[unit]! += clue.title * strength;
      ofAll[unit]! += clue.all * strength;
    }
  }
}

function addDefinition({ slot, symbols, matches: to }: MatchedFile, clue: NameClue, path: string): void {
  const { name, spelling, isInTitle, count, namesakes } = clue;
  const qualifier = clue.qualifier?.toLowerCase();
  clue.definitions.forEachUnit(slot, (unit) => {
    const symbol = symbols[unit - 1];
    if (!symbol) return;
    const exactness = symbol.name.endsWith(name) ? 1 : OTHER_SPELLING;
    const strength = exactness / Math.sqrt(namesakes);
    if (spelling === 'plain') to.definesPlain[unit] = strength;
    else if (spelling === 'capitalised') to.definesCapitalised[unit] = strength * (isInTitle ? 1 : OTHER_SPELLING);
    else to.definesCode[unit] = (strength * Math.log(1 + count)) / 2;
    if (spelling === 'code' && isInTitle) to.definesTitle[unit] = strength;
    if (!qualifier) return;
    const homes = [ownerOf(symbol, symbols) ?? '', ...`${symbol.name}/${path}`.split(/[./]/)];
    if (homes.some((home) => home.toLowerCase() === qualifier)) to.definesQualified[unit] = exactness;
  });
}

/** A method does not repeat the name of its class. */
function addOwners({ symbols, matches: to }: MatchedFile, evidence: Evidence): void {
  let last = { owner: '', title: 0, all: 0, named: 0 };
  for (let unit = 1; unit <= symbols.length; unit++) {
    const symbol = symbols[unit - 1]!;
    const owner = symbol.kind === 'key' || symbol.kind === 'test' ? undefined : ownerOf(symbol, symbols);
    if (!owner) continue;
    if (owner !== last.owner) {
      const { title, all } = nameCoverage(owner, evidence);
      const clue = evidence.names.find(({ name }) => name === owner);
      last = { owner, title, all, named: clue ? (clue.isInTitle ? 1 : 0.5) : 0 };
    }
    if (last.title + last.all + last.named === 0) continue;
    to.ownerInTitle[unit] = last.title;
    to.ownerInAll[unit] = last.all;
    to.ownerNamed[unit] = last.named;
    to.ownerAndText[unit] = last.title * (to.titleText[unit]! + to.titleInName[unit]!);
  }
}

function addPhrases({ slot, units, matches: to }: MatchedFile, { phrases }: Evidence, asked: number): void {
  if (phrases.length === 0) return;
  const counts = new Uint16Array(units);
  for (const { postings, files } of phrases) {
    postings.forEachUnit(slot, (unit) => {
      const count = ++counts[unit]!;
      to.phrases[unit] = Math.log(Math.exp(to.phrases[unit]!) + 1 / files);
      // The share counts for little: a test that quotes the whole message must not pass the source with a placeholder.
      to.message[unit] = (CERTAINTY_BY_PHRASES[count] ?? 1) * (count / asked) ** 0.25;
    });
  }
}

/** `askedPhrases` is how many the query has, found or not. */
export function matchUnits(slot: number, evidence: Evidence, askedPhrases: number, corpus: Corpus): MatchedFile {
  const { unitLengths } = corpus.terms.documents[slot]!;
  const matches = tableOf(UNIT_MATCH_NAMES, unitLengths.length);
  const file = { slot, symbols: corpus.symbolsAt(slot), units: unitLengths.length, matches };
  const tally = new Tally(slot, unitLengths);
  addWords(file, evidence, tally);
  addJoined(evidence.pairs, tally, matches.titlePairs, matches.allPairs);
  addJoined(evidence.identifiers, tally, matches.titleIdentifiers, matches.allIdentifiers);
  for (const name of evidence.names) addDefinition(file, name, corpus.files[slot]!.path);
  addOwners(file, evidence);
  addPhrases(file, evidence, askedPhrases);
  return file;
}
