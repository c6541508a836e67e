import type { Piece } from './codebase.js';

/** How well each piece answers: best first, from 1 down. */
export type Relevance = Map<Piece, number>;

/** Scores in any order and on any scale. A piece that comes twice gets the sum. */
type Scores = Iterable<readonly [Piece, number]>;

export function ranked(...all: Scores[]): Relevance {
  const sums: Relevance = new Map();
  for (const scores of all) for (const [piece, score] of scores) sums.set(piece, (sums.get(piece) ?? 0) + score);
  const sorted = [...sums].filter(([, score]) => score > 0).sort(([, a], [, b]) => b - a);
  return new Map(sorted.map(([piece, score]) => [piece, score / sorted[0]![1]]));
}

export function alike(pieces: Piece[], score: number): Relevance {
  return new Map(pieces.map((piece) => [piece, score]));
}

export function scaled(scores: Scores, factor: number): Relevance {
  return new Map([...scores].map(([piece, score]) => [piece, score * factor]));
}

export function best(relevance: Relevance, count: number): [Piece, number][] {
  return [...relevance].slice(0, count);
}
