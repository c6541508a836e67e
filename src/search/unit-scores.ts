// The second pass: which symbols and passages of one candidate file answer the query.
import type { TermDocument } from '../model/terms.js';
import { isCallable, type SymbolFacts } from '../syntax/facts.js';
import { codeCount, commentCount, IN_NAME, IN_SIGNATURE, PATH_UNIT } from '../syntax/terms/marks.js';
import { unitOfSymbol, unpackLength } from '../syntax/terms/units.js';
import { isContentWord, splitWords } from '../syntax/terms/words.js';
import { bestOf } from './best-of.js';
import type { Clue, Evidence } from './evidence.js';
import { saturate } from './file-signals.js';
import { definitionStrength, weightOfUnit } from './symbol-weights.js';
import { type Signals, UNIT } from './weights.js';

/** No caller shows more of one file. */
const MAX_UNITS = 24;
/** Three words in a row turn up by chance; five hardly do. */
const CERTAINTY_BY_PHRASES = [0, 0.05, 0.55];

export interface UnitScore {
  unit: number;
  score: number;
  /** BM25 over the unit's lines, from 0 to 1. */
  text: number;
  /** The query's share that is in the unit's name, times the name's share that is in the query. */
  name: number;
  /** How surely it defines a name of the query. */
  definition: number;
  /** How surely one of its strings holds the query word for word. */
  message: number;
  /** The query's words that it holds. */
  words: string[];
}

export const bestUnitFirst = (a: UnitScore, b: UnitScore): number => b.score - a.score || a.unit - b.unit;

export function unscored(unit: number): UnitScore {
  return { unit, score: 0, text: 0, name: 0, definition: 0, message: 0, words: [] };
}

export interface CandidateFile {
  slot: number;
  path: string;
  document: TermDocument;
  symbols: readonly SymbolFacts[];
}

export type UnitSignals = Pick<
  Signals,
  'bestUnit' | 'bestFunction' | 'wordsTogether' | 'bestName' | 'definition' | 'properName' | 'message'
>;

/** A unit's score as it is added up. */
class Sums implements UnitScore {
  score = 0;
  text = 0;
  name = 0;
  definition = 0;
  message = 0;
  words: string[] = [];
  pairs = 0;
  phrases = 0;
  /** The query's share in the name, and how many of the name's words that is. */
  shareInName = 0;
  wordsInName = 0;
  sureDefinition = 0;
  properName = 0;
  // For the clue that is being read, over all its forms.
  clue?: Clue = undefined;
  count = 0;
  inName = 0;
  bestForm = 0;

  constructor(
    readonly unit: number,
    readonly relativeLength: number,
  ) {}

  get inText(): number {
    return Math.sqrt(this.bestForm) * saturate(this.count, UNIT.saturation, UNIT.lengthBias, this.relativeLength);
  }
}

/** The units that hold any clue of the query. */
class MatchedUnits {
  readonly all: Sums[] = [];
  readonly byUnit: (Sums | undefined)[];

  constructor(private readonly file: CandidateFile) {
    this.byUnit = new Array<Sums | undefined>(file.document.unitLengths.length);
  }

  /** The units that hold this clue, with their counts of it. */
  holding(clue: Clue): Sums[] {
    const holders: Sums[] = [];
    for (const { weight, postings } of clue.forms) {
      postings.forEachUnit(this.file.slot, (unit, mark) => {
        if (unit === PATH_UNIT) return;
        const sums = this.byUnit[unit] ?? this.#add(unit);
        if (sums.clue !== clue) {
          sums.clue = clue;
          sums.count = sums.inName = sums.bestForm = 0;
          holders.push(sums);
        }
        sums.count += weight * (codeCount(mark) + commentCount(mark) + (mark & IN_SIGNATURE ? UNIT.signature : 0));
        sums.bestForm = Math.max(sums.bestForm, weight);
        if (mark & IN_NAME) sums.inName = Math.max(sums.inName, weight);
      });
    }
    return holders;
  }

  #add(unit: number): Sums {
    const sums = new Sums(unit, unpackLength(this.file.document.unitLengths[unit]!) / UNIT.typicalLength);
    this.all.push(sums);
    return (this.byUnit[unit] = sums);
  }
}

/** The file's best units, best first, and what they say for the file. */
export function scoreUnits(file: CandidateFile, evidence: Evidence): { units: UnitScore[]; signals: UnitSignals } {
  const matched = sumEvidence(file, evidence);
  const signals = {
    bestUnit: 0,
    bestFunction: 0,
    wordsTogether: 0,
    bestName: 0,
    definition: 0,
    properName: 0,
    message: 0,
  };
  for (const sums of matched.all) {
    const symbol = file.symbols[sums.unit - 1];
    const weight = weightOfUnit(symbol, file.symbols);
    const container = symbol && symbol.parent >= 0 ? matched.byUnit[unitOfSymbol(symbol.parent)] : undefined;
    const inContainer = (container?.shareInName ?? 0) * Math.min(1, sums.text + sums.shareInName);
    if (symbol && sums.wordsInName > 0)
      sums.name = weight * sums.shareInName * Math.min(1, sums.wordsInName / wordCount(symbol));
    sums.score =
      weight * (sums.text + UNIT.name * sums.shareInName + UNIT.pairs * sums.pairs + UNIT.container * inContainer) +
      UNIT.wholeName * sums.name +
      UNIT.definition * sums.definition +
      UNIT.message * sums.message;

    signals.bestUnit = Math.max(signals.bestUnit, sums.text);
    if (symbol && isCallable(symbol.kind) && weight === 1)
      signals.bestFunction = Math.max(signals.bestFunction, sums.text);
    signals.wordsTogether = Math.max(signals.wordsTogether, sums.words.length / (evidence.words.length || 1));
    signals.bestName = Math.max(signals.bestName, sums.name);
    signals.definition = Math.max(signals.definition, sums.sureDefinition);
    signals.properName = Math.max(signals.properName, sums.properName);
    signals.message = Math.max(signals.message, sums.message);
  }
  return { units: bestOf(matched.all, MAX_UNITS, (a, b) => bestUnitFirst(a, b) < 0), signals };
}

function sumEvidence(file: CandidateFile, { words, pairs, names, phrases }: Evidence): MatchedUnits {
  const matched = new MatchedUnits(file);
  for (const word of words) {
    for (const sums of matched.holding(word)) {
      sums.text += word.share * sums.inText;
      sums.shareInName += word.share * sums.inName;
      sums.wordsInName += sums.inName;
      sums.words.push(word.label);
    }
  }
  for (const pair of pairs) {
    for (const sums of matched.holding(pair)) sums.pairs += pair.share * (sums.inText + sums.inName);
  }
  for (const name of names) {
    for (const sums of matched.holding(name)) {
      const symbol = file.symbols[sums.unit - 1];
      if (!symbol) continue;
      const strength = name.share * definitionStrength(name, symbol, file.symbols, file.path);
      sums.definition += name.certainty * strength;
      if (name.certainty === 1) sums.sureDefinition += strength;
      else if (name.certainty > 0.5 && symbol.name.endsWith(name.name)) sums.properName += strength;
    }
  }
  for (const phrase of phrases) {
    for (const sums of matched.holding(phrase)) {
      sums.phrases++;
      sums.message = messageStrength(sums.phrases, sums.phrases * phrase.share);
    }
  }
  return matched;
}

/** The share counts for little: a test that quotes the whole message must not pass the source that has a placeholder. */
function messageStrength(phrases: number, share: number): number {
  return (CERTAINTY_BY_PHRASES[phrases] ?? 1) * share ** 0.25;
}

const wordCounts = new WeakMap<SymbolFacts, number>();

function wordCount(symbol: SymbolFacts): number {
  if (!wordCounts.has(symbol)) wordCounts.set(symbol, splitWords(symbol.name).filter(isContentWord).length || 1);
  return wordCounts.get(symbol)!;
}
