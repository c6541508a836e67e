// Which lines of a long piece to show.
import type { Piece } from './codebase.js';
import { FOLD } from './weights.js';

/** A line that draws the lines around it into view. */
export interface Anchor {
  line: number;
  /** From 0 to 1. */
  weight: number;
}

const MAX_CLOSED_GAP = 2;

/** About `most` line numbers, in order: the declaration, and what lies around the anchors. */
export function fold(piece: Piece, anchors: Anchor[], most: number): number[] {
  const first = piece.symbol?.leadLine ?? piece.startLine;
  const all = Array.from({ length: piece.endLine - first + 1 }, (_, at) => first + at);
  if (all.length <= most) return all;
  const head = piece.symbol?.nameLine ?? piece.startLine;
  const pull = (line: number): number =>
    [...anchors, { line: head, weight: FOLD.head }].reduce(
      (sum, anchor) =>
        sum +
        anchor.weight *
          0.5 ** (line < anchor.line ? (anchor.line - line) / FOLD.reachAbove : (line - anchor.line) / FOLD.reachBelow),
      0,
    );
  const best = all.map((line) => ({ line, value: pull(line) })).sort((a, b) => b.value - a.value);
  const kept = [...new Set([head, ...best.slice(0, most).map(({ line }) => line)])].sort((a, b) => a - b);
  return kept.flatMap((line, at) => {
    const gap = (kept[at + 1] ?? Infinity) - line - 1;
    return gap <= MAX_CLOSED_GAP ? all.slice(line - first, line - first + gap + 1) : [line];
  });
}
