// How many lines each piece may take.
import type { Piece } from './codebase.js';
import type { Footing } from './facets.js';
import type { Relevance } from './relevance.js';
import { GUIDE_ROLES } from './retrieve.js';
import { FOLD, SHOWN, SPREAD } from './weights.js';

interface Allowance {
  /** The relevance that earns a piece its source. */
  floor: number;
  /** `rank` is the number of pieces shown before it. */
  linesOf(piece: Piece, rank: number): number;
}

const linesAt = (relevance: number): number => FOLD.mostLines * relevance ** FOLD.falloff;

export function allowanceOf(chosen: Relevance, footing: Footing): Allowance {
  const { floor, pieces } = SHOWN[footing];
  const above = (least: number): number[] => [...chosen.values()].filter((relevance) => relevance >= least);
  const inFull = (piece: Piece): number => Math.max(FOLD.fewestLines, linesAt(chosen.get(piece)!));
  const isSpread = (footing === 'words' || footing === 'weak') && above(floor).length >= SPREAD.rivals;
  if (!isSpread) return { floor, linesOf: inFull };

  const claims = above(floor * SPREAD.floor).slice(0, pieces);
  const share = SPREAD.lines / claims.reduce((sum, relevance) => sum + linesAt(relevance), 0);
  return {
    floor: floor * SPREAD.floor,
    linesOf(piece, rank) {
      // A few lines of a guide or an example are of no use.
      if (GUIDE_ROLES.includes(piece.role)) return inFull(piece);
      const kept = Math.min(1, Math.max(share, SPREAD.nextKeeps ** rank));
      return Math.max(SPREAD.fewestLines, linesAt(chosen.get(piece)!) * kept);
    },
  };
}
