// The features that rank the symbols and passages of one file.
import { isCallable, isType, type SymbolFacts } from '../../syntax/facts.js';
import { isInTestBlock } from '../../syntax/tests.js';
import { isMember, unitOfSymbol, unpackLength } from '../../syntax/terms/units.js';
import type { Corpus } from '../corpus.js';
import type { Query } from '../query.js';
import { type Table, tableOf } from '../scorer.js';
import type { FeatureGroups } from './groups.js';
import { POINTERS, type Pointers } from './pointers.js';
import { QUERY_FEATURES, queryFeatures } from './query-features.js';
import { type MatchedFile, UNIT_MATCHES } from './unit-matches.js';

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
const OWN = [...SHAPE, ...AROUND, ...POINTED, ...QUERY_FEATURES];

export const UNIT_FEATURES: FeatureGroups = {
  matches: { ...UNIT_MATCHES, traces: POINTERS.traces, neighbours: [...POINTERS.neighbours, ...AROUND] },
  facts: { shape: SHAPE, query: QUERY_FEATURES },
};

export interface UnitTable {
  /** The unit of each row. */
  units: number[];
  table: Table;
}

function describeSymbol(to: Table<(typeof OWN)[number]>, row: number, symbol: SymbolFacts, parent?: SymbolFacts): void {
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
  const units = [...unitLengths.keys()].filter(
    (unit) => unitLengths[unit]! + allInName[unit]! + definesCode[unit]! > 0,
  );
  const rowOf = new Map(units.map((unit, row) => [unit, row]));
  const to = tableOf(OWN, units.length);
  const textOf = (unit: number): number => (allText[unit] ?? 0) + (titleText[unit] ?? 0);
  const bestChildren = new Map<number, number>();
  symbols.forEach(({ parent }, index) =>
    bestChildren.set(parent, Math.max(bestChildren.get(parent) ?? 0, textOf(unitOfSymbol(index)))),
  );

  units.forEach((unit, row) => {
    const symbol = symbols[unit - 1];
    to.length[row] = Math.log(1 + unpackLength(unitLengths[unit]!)) / 5;
    to.isPassage[row] = Number(!symbol);
    to.isFirstPassage[row] = Number(unit === unitOfSymbol(symbols.length));
    if (!symbol) return;
    describeSymbol(to, row, symbol, symbols[symbol.parent]);
    to.isTest[row] = Number(!query.roles.includes('test') && isInTestBlock(symbol, symbols));
    to.position[row] = unit / symbols.length;
    to.parentText[row] = textOf(unitOfSymbol(symbol.parent));
    to.siblingText[row] = bestChildren.get(symbol.parent)!;
    to.besideText[row] = Math.max(textOf(unit - 1), unit < symbols.length ? textOf(unit + 1) : 0);
  });
  for (const { name, unit, strength } of pointers.get(slot) ?? []) {
    const row = rowOf.get(unit);
    if (row !== undefined && name !== 'pathNamed') to[name][row] = Math.max(to[name][row]!, strength);
  }
  for (const [name, value] of Object.entries(queryFeatures(query))) (to as Table)[name]!.fill(value);

  const table: Table = { ...to };
  for (const [name, column] of Object.entries(matches)) table[name] = Float32Array.from(units, (unit) => column[unit]!);
  return { units, table };
}
