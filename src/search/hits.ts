// From ranked files to the symbols and passages that a caller sees.
import type { IndexedFile } from '../index/indexed-file.js';
import type { ProjectIndex } from '../index/project-index.js';
import { qualifiedName, type SymbolFacts, symbolAtLine, type SymbolKind } from '../syntax/facts.js';
import type { FileRole } from '../syntax/terms/file-role.js';
import { PATH_UNIT } from '../syntax/terms/marks.js';
import { PASSAGE_LINES } from '../syntax/terms/units.js';
import type { RankedFile } from './rank-files.js';
import { type UnitScore, unscored } from './unit-scores.js';
import { FILE } from './weights.js';

export interface Hit {
  file: IndexedFile;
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
  /** The share of the query that one of its strings holds word for word, from 0 to 1. */
  message: number;
}

const SURE_DEFINITION = 0.25;

/**
 * The best units of all files. Each further unit of a file keeps `nextUnit` of the score, which spreads the hits
 * over files; 1 does not spread them.
 */
export function topHits(index: ProjectIndex, files: RankedFile[], limit: number, nextUnit = FILE.nextUnit): Hit[] {
  const scored = files.flatMap((ranked) => {
    const units = ranked.units.length > 0 ? ranked.units.slice(0, limit) : [unscored(PATH_UNIT)];
    const best = units[0]!.score || 1;
    return units.map((unit, position) => ({
      ranked,
      unit,
      score: ranked.score * (position === 0 ? 1 : (unit.score / best) * nextUnit ** position),
    }));
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ ranked, unit, score }) => hitOf(index, ranked, unit, score));
}

function hitOf(index: ProjectIndex, { file, role }: RankedFile, unit: UnitScore, score: number): Hit {
  const { symbols = [], lineCount = Infinity } = index.facts(file) ?? {};
  const symbol = symbols[unit.unit - 1];
  const common = {
    file,
    role,
    score,
    words: unit.words,
    isDefinition: unit.definition >= SURE_DEFINITION,
    message: unit.message,
  };
  if (symbol) {
    const { kind, startLine, endLine } = symbol;
    return {
      ...common,
      symbolIndex: unit.unit - 1,
      symbol,
      name: qualifiedName(symbols, unit.unit - 1),
      kind,
      startLine,
      endLine,
    };
  }
  let startLine = Math.max(0, unit.unit - 1 - symbols.length) * PASSAGE_LINES + 1;
  let endLine = Math.min(lineCount, startLine + PASSAGE_LINES - 1);
  while (startLine < endLine && symbolAtLine(symbols, startLine) >= 0) startLine++;
  while (startLine < endLine && symbolAtLine(symbols, endLine) >= 0) endLine--;
  return {
    ...common,
    symbolIndex: -1,
    name: file.path.slice(file.path.lastIndexOf('/') + 1),
    kind: 'text',
    startLine,
    endLine: Math.max(startLine, endLine),
  };
}
