// From ranked files to the symbols and passages that a caller sees.
import { nameOf } from '../files/paths.js';
import type { FileRef } from '../model/tree.js';
import { qualifiedName, type SymbolFacts, type SymbolKind } from '../syntax/facts.js';
import { PATH_UNIT } from '../syntax/terms/marks.js';
import { linesOfUnit } from '../syntax/terms/units.js';
import type { Snapshot } from '../model/snapshot.js';
import { type RankedFile, type RankedUnit, SCORE_POWER } from './rank-files.js';

/** A symbol or a passage. */
export interface Piece {
  file: FileRef;
  /** The position in the file's symbols, or -1 for a passage. */
  symbolIndex: number;
  symbol?: SymbolFacts;
  /** `Class.method`; for a passage, the file's name. */
  name: string;
  kind: SymbolKind | 'text';
  startLine: number;
  endLine: number;
}

export interface Hit extends Piece, Pick<RankedFile, 'role'>, Pick<RankedUnit, 'isDefinition' | 'message'> {
  /** The file's score, less for each unit that is weaker than the file's best. */
  score: number;
}

/** What each further hit in one file keeps of its score, so that hits spread over files. */
const NEXT_UNIT = 0.6;
/** A hit that scores less than this share of the best one is noise. */
const RELEVANCE_FLOOR = 0.25;
/** Stands for a file whose path alone matches. */
const PATH_ALONE = { unit: PATH_UNIT, share: 1, isMatched: true, isDefinition: false, message: 0 };

export function pieceOf(index: Snapshot, file: FileRef, unit: number): Piece {
  const { symbols = [], lineCount = 1 } = index.facts(file) ?? {};
  const symbol = symbols[unit - 1];
  const { startLine, endLine } = linesOfUnit(unit, symbols, lineCount);
  const name = symbol ? qualifiedName(symbols, unit - 1) : nameOf(file.path);
  return { file, symbolIndex: symbol ? unit - 1 : -1, symbol, name, kind: symbol?.kind ?? 'text', startLine, endLine };
}

/** The best units of all files that have anything of the query. */
export function topHits(index: Snapshot, files: RankedFile[], limit: number): Hit[] {
  // With this many files, a unit that scores below the last of them cannot be a hit.
  const floor = files[limit - 1]?.score ?? 0;
  const least = (files[0]?.score ?? 0) * RELEVANCE_FLOOR;
  const relevant = files.slice(0, limit).filter(({ score }) => score >= least);
  const scored = relevant.flatMap(({ file, role, score, bestUnits }) => {
    const matched = bestUnits(limit, ({ isMatched }) => isMatched);
    return (matched.length > 0 ? matched : [PATH_ALONE])
      .map((unit, at, [best]) => ({
        file,
        role,
        unit,
        score: score * (unit.share / best!.share) ** SCORE_POWER * NEXT_UNIT ** at,
      }))
      .filter((each, at) => at === 0 || (each.score > floor && each.score >= least));
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ file, role, unit: { unit, isDefinition, message }, score }) => ({
      ...pieceOf(index, file, unit),
      role,
      score,
      isDefinition,
      message,
    }));
}
