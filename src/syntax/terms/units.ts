// A unit is what a search returns: a symbol, or a passage of the lines that no symbol holds.
// Units are numbered per file: the path, then each symbol, then each passage.
import { symbolAtLine, type SymbolFacts } from '../facts.js';
import { PATH_UNIT } from './marks.js';

/** Passages lie on a fixed grid, so that a unit's number alone gives its lines. */
export const PASSAGE_LINES = 30;

export const unitOfSymbol = (index: number): number => index + 1;

/** Undefined for the path and for a passage. Reading past an array's end is slow. */
export const symbolOfUnit = (unit: number, symbols: readonly SymbolFacts[]): SymbolFacts | undefined =>
  unit > 0 && unit <= symbols.length ? symbols[unit - 1] : undefined;

export function unitCount(symbolCount: number, lineCount: number): number {
  return 1 + symbolCount + Math.ceil(lineCount / PASSAGE_LINES);
}

/** Fields and cases can be found by name, but their lines describe the type that holds them. */
export function isMember({ kind, parent }: SymbolFacts): boolean {
  return parent >= 0 && (kind === 'property' || kind === 'variant' || kind === 'key');
}

/** The unit that each line belongs to, from line 1 at position 0. */
export function unitsOfLines(symbols: readonly SymbolFacts[], lineCount: number): Uint32Array {
  const units = new Uint32Array(lineCount);
  for (let line = 0; line < lineCount; line += PASSAGE_LINES) {
    units.fill(1 + symbols.length + line / PASSAGE_LINES, line, line + PASSAGE_LINES);
  }
  symbols.forEach((symbol, index) => {
    if (!isMember(symbol)) units.fill(unitOfSymbol(index), symbol.leadLine - 1, symbol.endLine);
  });
  return units;
}

/** A passage's lines are without the symbols at its edges. The path stands for the start of the file. */
export function linesOfUnit(
  unit: number,
  symbols: readonly SymbolFacts[],
  lineCount: number,
): Pick<SymbolFacts, 'startLine' | 'endLine'> {
  if (unit === PATH_UNIT) return { startLine: 1, endLine: Math.max(1, Math.min(lineCount, PASSAGE_LINES)) };
  if (unit <= symbols.length) return symbols[unit - 1]!;
  let startLine = (unit - unitOfSymbol(symbols.length)) * PASSAGE_LINES + 1;
  let endLine = Math.min(lineCount, startLine + PASSAGE_LINES - 1);
  while (startLine < endLine && symbolAtLine(symbols, startLine) >= 0) startLine++;
  while (startLine < endLine && symbolAtLine(symbols, endLine) >= 0) endLine--;
  return { startLine, endLine };
}

/** A unit's length in terms, on a scale that fits a byte. */
export const packLength = (terms: number): number => Math.min(255, Math.round(Math.log2(1 + terms) * 12));
const UNPACKED_LENGTHS = Array.from({ length: 256 }, (_, packed) => 2 ** (packed / 12) - 1);
export const unpackLength = (packed: number): number => UNPACKED_LENGTHS[packed]!;
