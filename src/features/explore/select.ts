// Puts the pieces in the order in which they deserve room.
import type { Piece } from './codebase.js';
import type { Relevance } from './relevance.js';
import { SELECTION } from './weights.js';

const MAX_CHOICES = 60;

/** Always takes the most relevant piece of any facet. Each facet's best has the same claim, so none goes unanswered. */
export function choose(facets: Relevance[]): Relevance {
  const open: Relevance = new Map();
  for (const [piece, score] of facets.flatMap((facet) => [...facet])) {
    if (score >= SELECTION.floor) open.set(piece, Math.max(score, open.get(piece) ?? 0));
  }
  const chosen: Relevance = new Map();
  while (open.size > 0 && chosen.size < MAX_CHOICES) {
    const [piece, score] = [...open].reduce((a, b): [Piece, number] => (b[1] > a[1] ? b : a));
    chosen.set(piece, score);
    open.delete(piece);
    for (const [other, left] of open) if (other.file === piece.file) open.set(other, left * SELECTION.nextInFile);
  }
  return chosen;
}
