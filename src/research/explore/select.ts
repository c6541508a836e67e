// Puts the pieces in the order in which they deserve room.
import type { Piece } from './codebase.js';
import type { Relevance } from './retrieve.js';
import { SELECTION } from './weights.js';

export interface Choice {
  piece: Piece;
  relevance: number;
}

/** Takes the best of each facet in turn, so that no part of a question goes unanswered. */
export function choose(facets: Relevance[]): Choice[] {
  const chosen = new Map<Piece, number>();
  const perFile = new Map<Piece['file'], number>();
  for (let open = facets; open.length > 0 && chosen.size < SELECTION.pieces + 2 * SELECTION.leads;) {
    open = open.filter((facet) => {
      let best: Choice | undefined;
      for (const [piece, score] of facet) {
        const relevance = score * SELECTION.nextInFile ** (perFile.get(piece.file) ?? 0);
        if (!chosen.has(piece) && relevance > (best?.relevance ?? SELECTION.leadFloor)) best = { piece, relevance };
      }
      if (!best) return false;
      chosen.set(best.piece, best.relevance);
      perFile.set(best.piece.file, (perFile.get(best.piece.file) ?? 0) + 1);
      return true;
    });
  }
  return [...chosen].map(([piece, relevance]) => ({ piece, relevance }));
}
