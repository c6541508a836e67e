// Searches for a question and for each of its parts.
import { topHits } from '../../search/hits.js';
import type { Search } from '../../search/search.js';
import type { Codebase, Piece } from './codebase.js';
import { RETRIEVAL } from './weights.js';

/** How well each piece answers, from 0 to 1 for the best. */
export type Relevance = Map<Piece, number>;

export function normalised(scores: Relevance): Relevance {
  const best = Math.max(...scores.values());
  return new Map([...scores].sort(([, a], [, b]) => b - a).map(([piece, score]) => [piece, score / best]));
}

export function blend(...weighted: [Relevance, number][]): Relevance {
  const sums: Relevance = new Map();
  for (const [relevance, weight] of weighted) {
    for (const [piece, score] of relevance) sums.set(piece, (sums.get(piece) ?? 0) + weight * score);
  }
  return normalised(sums);
}

export function relevanceOf(search: Search, codebase: Codebase): Relevance {
  const bestUnits = new Map(search.files.map(({ file, units }) => [file, units[0]?.score ?? 0]));
  const hits = topHits(codebase.index, search.files, RETRIEVAL.pieces, 1);
  return normalised(
    new Map(hits.map((hit) => [codebase.pieceOfHit(hit), hit.score * bestUnits.get(hit.file)! ** RETRIEVAL.ownMatch])),
  );
}
