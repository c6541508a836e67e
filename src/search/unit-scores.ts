// The second pass: which symbols and passages of one candidate file answer the query.
import type { TermDocument } from '../index/terms/term-reader.js';
import { isCallable, isType, type SymbolFacts } from '../syntax/facts.js';
import { codeCount, commentCount, IN_NAME, IN_SIGNATURE, PATH_UNIT } from '../syntax/terms/marks.js';
import { isMember, unitOfSymbol, unpackLength } from '../syntax/terms/units.js';
import { type Clue, nameCoverage, type Evidence, type NameClue } from './evidence.js';
import { saturate } from './file-signals.js';
import { UNIT } from './weights.js';

export interface UnitScore {
  unit: number;
  score: number;
  /** The part of the score that comes from the query's words anywhere in the unit. */
  text: number;
  /** The query's share that is in the unit's name, times the name's share that is in the query. */
  name: number;
  /** How surely it defines a name of the query. */
  definition: number;
  /** The share of the query's phrases in its strings. */
  message: number;
  /** The query's words that it holds. */
  words: string[];
}

export const unscored = (unit: number): UnitScore => ({
  unit,
  score: 0,
  text: 0,
  name: 0,
  definition: 0,
  message: 0,
  words: [],
});
export const bestUnitFirst = (a: UnitScore, b: UnitScore): number => b.score - a.score || a.unit - b.unit;

interface Occurrence {
  count: number;
  /** The weight of the best form in the name. */
  inName: number;
  ceiling: number;
}

export interface CandidateFile {
  slot: number;
  path: string;
  document: TermDocument;
  symbols: readonly SymbolFacts[];
}

/** Best first. */
export function scoreUnits(file: CandidateFile, evidence: Evidence): UnitScore[] {
  const { slot, document, symbols } = file;
  const scores = new Map<number, UnitScore>();
  const scoreOf = (unit: number): UnitScore => {
    let score = scores.get(unit);
    if (!score) scores.set(unit, (score = unscored(unit)));
    return score;
  };
  const inText = (unit: number, { count, ceiling }: Occurrence): number =>
    Math.sqrt(ceiling) *
    saturate(
      count,
      UNIT.saturation,
      UNIT.lengthBias,
      unpackLength(document.unitLengths[unit] ?? 0) / UNIT.typicalLength,
    );

  for (const word of evidence.words) {
    const occurrences = occurrencesOf(word, slot);
    for (const [unit, occurrence] of occurrences) {
      const score = scoreOf(unit);
      score.text += word.share * inText(unit, occurrence);
      score.name += word.share * occurrence.inName;
      score.words.push(word.label);
    }
  }
  for (const pair of evidence.pairs) {
    for (const [unit, occurrence] of occurrencesOf(pair, slot)) {
      scoreOf(unit).score += UNIT.pairs * pair.share * (inText(unit, occurrence) + occurrence.inName);
    }
  }
  for (const name of evidence.names) {
    for (const unit of occurrencesOf(name, slot).keys()) {
      scoreOf(unit).definition += name.share * definitionStrength(name, file, unit - 1);
    }
  }
  for (const phrase of evidence.phrases) {
    for (const unit of occurrencesOf(phrase, slot).keys()) scoreOf(unit).message += phrase.share;
  }

  const namedShares = new Map([...scores].map(([unit, { name }]) => [unit, name]));
  for (const score of scores.values()) {
    const symbol = symbols[score.unit - 1];
    const inName = score.name;
    const inContainer = symbol && symbol.parent >= 0 ? (namedShares.get(unitOfSymbol(symbol.parent)) ?? 0) : 0;
    score.name = symbol && inName > 0 ? inName * nameCoverage(symbol.name, evidence) : 0;
    const words =
      score.score +
      score.text +
      UNIT.name * inName +
      UNIT.wholeName * score.name +
      UNIT.container * inContainer * Math.min(1, score.text + inName);
    const weight = weightOfUnit(symbols, score.unit - 1);
    score.name *= weight;
    score.score = weight * words + UNIT.definition * score.definition + UNIT.message * score.message;
  }
  return [...scores.values()].sort(bestUnitFirst);
}

function occurrencesOf({ forms }: Clue, slot: number): Map<number, Occurrence> {
  const occurrences = new Map<number, Occurrence>();
  for (const { weight, postings } of forms) {
    postings.forEachUnit(slot, (unit, mark) => {
      if (unit === PATH_UNIT) return;
      let occurrence = occurrences.get(unit);
      if (!occurrence) occurrences.set(unit, (occurrence = { count: 0, inName: 0, ceiling: 0 }));
      const count = codeCount(mark) + UNIT.comment * commentCount(mark) + (mark & IN_SIGNATURE ? UNIT.signature : 0);
      occurrence.count += weight * count;
      occurrence.ceiling = Math.max(occurrence.ceiling, weight);
      if (mark & IN_NAME) occurrence.inName = Math.max(occurrence.inName, weight);
    });
  }
  return occurrences;
}

function weightOfUnit(symbols: readonly SymbolFacts[], index: number): number {
  const symbol = symbols[index];
  if (!symbol) return UNIT.passage;
  if (isMember(symbol)) return UNIT.member;
  return (isInTests(symbols, symbol) ? UNIT.test : 1) * (symbol.form === 'signature' ? UNIT.bodiless : 1);
}

/** Rust and Zig keep tests in the file that they test. */
function isInTests(symbols: readonly SymbolFacts[], symbol: SymbolFacts): boolean {
  for (let outer: SymbolFacts | undefined = symbol; outer; outer = symbols[outer.parent]) {
    if (outer.kind === 'test' || (outer.kind === 'module' && /^tests?$/.test(outer.name))) return true;
  }
  return false;
}

/** From 0 to 1: a public type of just this spelling is more likely meant than a field in another case. */
function definitionStrength({ name, qualifier }: NameClue, { path, symbols }: CandidateFile, index: number): number {
  const symbol = symbols[index];
  if (!symbol) return 0;
  const isTopLevel = symbol.parent < 0 && !symbol.owner;
  const kind =
    isType(symbol.kind) || symbol.kind === 'module'
      ? 1
      : isCallable(symbol.kind)
        ? isTopLevel
          ? 0.85
          : 0.7
        : isMember(symbol) || symbol.kind === 'impl'
          ? 0.4
          : 0.7;
  const spelling = symbol.name.endsWith(name) ? 1 : 0.6;
  const homes = [symbol.name, symbol.owner, symbols[symbol.parent]?.name, path];
  const isAtHome = !qualifier || homes.some((home) => home?.toLowerCase().includes(qualifier.toLowerCase()));
  return (
    kind *
    spelling *
    (isAtHome ? 1 : 0.4) *
    (symbol.exported ? 1 : 0.85) *
    (symbol.form === 'signature' ? 0.8 : 1) *
    (isInTests(symbols, symbol) ? 0.5 : 1)
  );
}
