// The features that rank the symbols and passages of one file.
import { isCallable, isType, type SymbolFacts } from '../../syntax/facts.js';
import { isInTestBlock } from '../../syntax/tests.js';
import { isMember, symbolOfUnit, unitOfSymbol, unpackLength } from '../../syntax/terms/units.js';
import type { Corpus } from '../corpus.js';
import type { Query } from '../query.js';
import { copyRows, type Table, tableOf } from '../scorer.js';
import type { FeatureGroups } from './groups.js';
import { POINTERS, type Pointers } from './pointers.js';
import { QUERY_FEATURES, queryFeatures } from './query-features.js';
import { type MatchedFile, UNIT_MATCH_NAMES, UNIT_MATCHES } from './unit-matches.js';

const SHAPE = [
  'length',
  'lineCount',
  'complexity',
  'isFunction',
  'isConstructor',
  'isType',
  'isMember',
  'isPassage',
  'isFirstPassage',
  'isNested',
  'isBodiless',
  'isExported',
  'isDocumented',
  'isTest',
  'position',
] as const;
const AROUND = ['parentText', 'siblingText', 'besideText'] as const;
const POINTED = [...POINTERS.traces, ...POINTERS.neighbours];
const NAMES = [...SHAPE, ...AROUND, ...POINTED, ...QUERY_FEATURES, ...UNIT_MATCH_NAMES];

export const UNIT_FEATURES: FeatureGroups = {
  matches: { ...UNIT_MATCHES, traces: POINTERS.traces, neighbours: [...POINTERS.neighbours, ...AROUND] },
  facts: { shape: SHAPE, query: QUERY_FEATURES },
};

export interface UnitTable {
  /** The unit of each row. */
  units: number[];
  table: Table;
}

function describeSymbol(
  to: Table<(typeof NAMES)[number]>,
  row: number,
  symbol: SymbolFacts,
  parent?: SymbolFacts,
): void {
  to.lineCount[row] = Math.log(2 + symbol.endLine - symbol.startLine) / 5;
  to.complexity[row] = Math.log(1 + (symbol.complexity ?? 0)) / 3;
  to.isFunction[row] = Number(isCallable(symbol.kind));
  to.isConstructor[row] = Number(symbol.kind === 'constructor');
  to.isType[row] = Number(isType(symbol.kind));
  to.isMember[row] = Number(isMember(symbol));
  to.isNested[row] = Number(!!parent && isCallable(parent.kind));
  to.isBodiless[row] = Number(symbol.form === 'signature');
  to.isExported[row] = Number(symbol.exported);
  to.isDocumented[row] = Number(!!symbol.doc);
}

/** A row for each unit that has words of its own, or whose name matches. */
export function unitFeatures(file: MatchedFile, query: Query, pointers: Pointers, corpus: Corpus): UnitTable {
  const { slot, symbols, matches } = file;
  const { unitLengths } = corpus.terms.documents[slot]!;
  const { allInName, definesCode, allText, titleText } = matches;
  const units: number[] = [];
  for (let unit = 0; unit < unitLengths.length; unit++)
    if (unitLengths[unit]! + allInName[unit]! + definesCode[unit]! > 0) units.push(unit);
  const to = tableOf(NAMES, units.length);
  const textOf = (unit: number): number => (unit < allText.length ? allText[unit]! + titleText[unit]! : 0);
  const bestChildren = new Float32Array(symbols.length + 1);
  for (let unit = 1; unit <= symbols.length; unit++) {
    const parent = unitOfSymbol(symbols[unit - 1]!.parent);
    bestChildren[parent] = Math.max(bestChildren[parent]!, textOf(unit));
  }
  const wantsTests = query.roles.includes('test');

  units.forEach((unit, row) => {
    const symbol = symbolOfUnit(unit, symbols);
    to.length[row] = Math.log(1 + unpackLength(unitLengths[unit]!)) / 5;
    to.isPassage[row] = Number(!symbol);
    to.isFirstPassage[row] = Number(unit === unitOfSymbol(symbols.length));
    if (!symbol) return;
    describeSymbol(to, row, symbol, symbolOfUnit(unitOfSymbol(symbol.parent), symbols));
    to.isTest[row] = Number(!wantsTests && isInTestBlock(symbol, symbols));
    to.position[row] = unit / symbols.length;
    to.parentText[row] = textOf(unitOfSymbol(symbol.parent));
    to.siblingText[row] = bestChildren[unitOfSymbol(symbol.parent)]!;
    to.besideText[row] = Math.max(textOf(unit - 1), unit < symbols.length ? textOf(unit + 1) : 0);
  });
  for (const { name, unit, strength } of pointers.get(slot) ?? []) {
    const row = units.indexOf(unit);
    if (row >= 0 && name !== 'pathNamed') to[name][row] = Math.max(to[name][row]!, strength);
  }
  const ofQuery = queryFeatures(query);
  for (const name of QUERY_FEATURES) if (ofQuery[name]) to[name].fill(ofQuery[name]);
  for (const name of UNIT_MATCH_NAMES) copyRows(matches[name], units, to[name]);
  return { units, table: to };
}
