// From ranked files to the symbols and passages that a caller sees.
import type { FileRef } from '../model/tree.js';
import { qualifiedName, type SymbolFacts, symbolAtLine, type SymbolKind } from '../syntax/facts.js';
import type { FileRole } from '../files/roles.js';
import { PATH_UNIT } from '../syntax/terms/marks.js';
import { PASSAGE_LINES, unitOfSymbol } from '../syntax/terms/units.js';
import { nameOf } from '../files/paths.js';
import type { Snapshot } from '../model/snapshot.js';
import type { RankedFile } from './rank-files.js';
import { type UnitScore, unscored } from './unit-scores.js';
import { FILE } from './weights.js';

export interface Hit {
  file: FileRef;
  role: FileRole;
  /** The position in the file's symbols, or -1 for a passage. */
  symbolIndex: number;
  symbol?: SymbolFacts;
  /** `Class.method`; for a passage, the file's name. */
  name: string;
  kind: SymbolKind | 'text';
  startLine: number;
  endLine: number;
  /** The file's score, less for each unit that is weaker than the file's best. */
  score: number;
  /** The query's words that it holds. */
  words: string[];
  /** Whether it defines a name that the query spells out. */
  isDefinition: boolean;
  /** How surely one of its strings holds the query word for word, from 0 to 1. */
  message: number;
}

const SURE_DEFINITION = 0.25;

/**
 * The best units of all files. Each further unit of a file keeps `nextUnit` of the score, which spreads the hits
 * over files; 1 does not spread them.
 */
export function topHits(index: Snapshot, files: RankedFile[], limit: number, nextUnit = FILE.nextUnit): Hit[] {
  // With this many files, a unit that scores below the last of them cannot be a hit.
  const floor = files[limit - 1]?.score ?? 0;
  const scored: { ranked: RankedFile; unit: UnitScore; score: number }[] = [];
  for (const ranked of files.slice(0, limit)) {
    const { units } = ranked;
    const best = units[0] ?? unscored(PATH_UNIT);
    scored.push({ ranked, unit: best, score: ranked.score });
    for (let position = 1; position < units.length; position++) {
      const score = ranked.score * (units[position]!.score / best.score) * nextUnit ** position;
      if (!(score > floor)) break;
      scored.push({ ranked, unit: units[position]!, score });
    }
  }
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ ranked, unit, score }) => hitOf(index, ranked, unit, score));
}

function hitOf(index: Snapshot, { file, role }: RankedFile, unit: UnitScore, score: number): Hit {
  const { symbols = [], lineCount = 1 } = index.facts(file) ?? {};
  const symbol = symbols[unit.unit - 1];
  const { startLine, endLine } = symbol ?? linesOfPassage(unit.unit, symbols, lineCount);
  return {
    file,
    role,
    symbolIndex: symbol ? unit.unit - 1 : -1,
    symbol,
    name: symbol ? qualifiedName(symbols, unit.unit - 1) : nameOf(file.path),
    kind: symbol?.kind ?? 'text',
    startLine,
    endLine,
    score,
    words: unit.words,
    isDefinition: unit.definition >= SURE_DEFINITION,
    message: unit.message,
  };
}

/** Without the symbols at its edges. A match in the path alone stands for the start of the file. */
function linesOfPassage(unit: number, symbols: SymbolFacts[], lineCount: number): Pick<Hit, 'startLine' | 'endLine'> {
  if (unit === PATH_UNIT) return { startLine: 1, endLine: Math.max(1, Math.min(lineCount, PASSAGE_LINES)) };
  let startLine = (unit - unitOfSymbol(symbols.length)) * PASSAGE_LINES + 1;
  let endLine = Math.min(lineCount, startLine + PASSAGE_LINES - 1);
  while (startLine < endLine && symbolAtLine(symbols, startLine) >= 0) startLine++;
  while (startLine < endLine && symbolAtLine(symbols, endLine) >= 0) endLine--;
  return { startLine, endLine };
}
