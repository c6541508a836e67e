// What a symbol is worth as an answer, apart from its words.
import { isCallable, isType, type SymbolFacts } from '../syntax/facts.js';
import { isMember } from '../syntax/terms/units.js';
import { isInTestBlock } from '../syntax/tests.js';
import type { QueryName } from './query.js';
import { DEFINITION, UNIT } from './weights.js';

type Symbols = readonly SymbolFacts[];

/** `symbol` is undefined for a passage. */
export function weightOfUnit(symbol: SymbolFacts | undefined, symbols: Symbols): number {
  if (!symbol) return UNIT.passage;
  const kind = isMember(symbol) ? UNIT.member : symbol.form === 'signature' ? UNIT.bodiless : 1;
  return kind * (isInTestBlock(symbol, symbols) ? UNIT.test : 1);
}

/** How likely a symbol is the one meant by its name, from 0 to 1. */
export function definitionStrength(
  { name, qualifier }: QueryName,
  symbol: SymbolFacts,
  symbols: Symbols,
  path: string,
): number {
  const homes = [symbol.name, symbol.owner, symbols[symbol.parent]?.name, path];
  const isAtHome = !qualifier || homes.some((home) => home?.toLowerCase().includes(qualifier.toLowerCase()));
  return (
    strengthOfKind(symbol) *
    (symbol.name.endsWith(name) ? 1 : DEFINITION.otherSpelling) *
    (isAtHome ? 1 : DEFINITION.otherQualifier) *
    (symbol.exported ? 1 : DEFINITION.private) *
    (symbol.form === 'signature' ? UNIT.bodiless : 1) *
    (isInTestBlock(symbol, symbols) ? UNIT.test : 1)
  );
}

function strengthOfKind(symbol: SymbolFacts): number {
  const { kind, parent, owner } = symbol;
  if (isType(kind) || kind === 'module') return 1;
  if (isMember(symbol) || kind === 'impl' || kind === 'namespace') return DEFINITION.mention;
  return isCallable(kind) && parent < 0 && !owner ? DEFINITION.function : DEFINITION.other;
}
