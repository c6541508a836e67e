// Which lines of a piece to show.
import { Lines } from '../../syntax/lines.js';
import { commentLines } from '../../syntax/terms/comment-lines.js';
import { FOLD } from './weights.js';

/** A gap of this many lines costs about as much as its mark. */
const MAX_CLOSED_GAP = 2;
const ENCLOSING_BLOCKS = 2;
const MATCHES_IN_COMMENTS = 2;
const MAX_RUN_ON = 3;
const UNFINISHED = /(?:[([{:,=]|&&|\|\||=>)\s*$/;
const SAYS_SOMETHING = /\p{L}/u;

/** A line that draws the lines around it into view. */
export interface Anchor {
  line: number;
  weight: number;
}

export interface Foldable {
  /** The number of the first of `lines`. */
  firstLine: number;
  lines: readonly string[];
  /** The declaration or heading, which is always shown. */
  headLine: number;
  isProse: boolean;
  /** Lines that hold the question's words, best first, from 1 down. */
  matches: Anchor[];
  /** Lines that matter for another reason. */
  anchors: Anchor[];
  /** Lines that are not this piece's to show. */
  isHidden(line: number): boolean;
}

/** 1 for each line that is a comment. */
export function commentsIn(lines: readonly string[]): Uint8Array {
  const text = lines.join('\n');
  return commentLines(text, new Lines(text));
}

/** About `most` line numbers, in order. */
export function fold(piece: Foldable, most: number): number[] {
  const { firstLine, lines, headLine, isProse } = piece;
  const comments = isProse ? [] : commentsIn(lines);
  const isComment = (line: number): boolean => comments[line - firstLine] === 1;
  const pinned = new Set(piece.anchors.map(({ line }) => line));
  const isBrief = !isProse && most < FOLD.briefLines;
  const cut = cutComments(piece, isComment, isBrief);
  const open = lines
    .map((_, at) => firstLine + at)
    .filter((line) => !piece.isHidden(line) && (!cut.has(line) || pinned.has(line)));
  if (open.length <= most + MAX_CLOSED_GAP) return tidied(new Set(open), piece);

  const matches = piece.matches
    .filter(({ line }) => !cut.has(line))
    .map(({ line, weight }) => ({ line, weight: weight * (isComment(line) ? FOLD.commentMatch : 1) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, isBrief ? FOLD.briefMatches : FOLD.matches);
  const anchors = [...piece.anchors, ...matches, { line: headLine, weight: FOLD.head }];
  const pulls = pullsOn(open, anchors);
  const kept = new Set([headLine]);
  for (const at of [...open.keys()].sort((a, b) => pulls[b]! - pulls[a]!)) {
    if (kept.size >= most) break;
    const line = open[at]!;
    kept.add(line);
    if (!isProse && anchors.some((anchor) => anchor.line === line)) {
      for (const opener of blocksAround(line, piece, isComment)) kept.add(opener);
    }
  }
  if (isBrief) runOn(kept, open, piece);
  return tidied(kept, piece);
}

/** The `most` lines that say why a piece is in the answer, with nothing around them. Its heading names it. */
export function glimpse({ firstLine, lines, headLine, anchors, matches, isHidden }: Foldable, most: number): number[] {
  const comments = commentsIn(lines);
  const weightOf = ({ line, weight }: Anchor): number => weight * (comments[line - firstLine] ? FOLD.commentMatch : 1);
  const best = [...anchors, ...matches.toSorted((a, b) => weightOf(b) - weightOf(a))]
    .map(({ line }) => line)
    .filter((line) => line !== headLine);
  return [...new Set([...best, headLine])]
    .filter((line) => !isHidden(line))
    .slice(0, most)
    .sort((a, b) => a - b);
}

/** A few lines that end on `if (` or `for x in y:` say nothing, so they go on to what that opens. */
function runOn(kept: Set<number>, open: number[], { firstLine, lines }: Foldable): void {
  const last = Math.max(...kept);
  for (let line = last; line < last + MAX_RUN_ON && open.includes(line + 1); line++) {
    if (!UNFINISHED.test(lines[line - firstLine]!)) break;
    kept.add(line + 1);
  }
}

/** Distance is counted in the lines that can be shown, so a folded comment does not part a function from its head. */
function pullsOn(open: number[], anchors: Anchor[]): number[] {
  const placed = anchors.map(({ line, weight }) => ({ at: open.findIndex((each) => each >= line), weight }));
  return open.map((_, position) =>
    placed.reduce((sum, { at, weight }) => {
      const halvings = position < at ? (at - position) / FOLD.reachAbove : (position - at) / FOLD.reachBelow;
      return at < 0 ? sum : sum + weight * 0.5 ** halvings;
    }, 0),
  );
}

/** The lines of long comments, past their first words. Code is the evidence. */
function cutComments(
  { firstLine, lines, matches }: Foldable,
  isComment: (line: number) => boolean,
  isBrief: boolean,
): Set<number> {
  const most = isBrief ? 1 : FOLD.commentLines;
  const cut = new Set<number>();
  let said = 0;
  lines.forEach((text, at) => {
    if (!isComment(firstLine + at)) said = 0;
    else if (said >= most) cut.add(firstLine + at);
    else if (SAYS_SOMETHING.test(text)) said++;
    else if (said > 0) said = most;
  });
  for (const { line } of matches.slice(0, isBrief ? 0 : MATCHES_IN_COMMENTS)) cut.delete(line);
  return cut;
}

/** The conditions and loops that a line lies in, going by indentation. */
function blocksAround(
  line: number,
  { firstLine, lines, headLine, isHidden }: Foldable,
  isComment: (line: number) => boolean,
): number[] {
  const indentOf = (each: number): number => lines[each - firstLine]!.search(/\S/);
  const openers: number[] = [];
  for (let above = line - 1, indent = indentOf(line); above > headLine && openers.length < ENCLOSING_BLOCKS; above--) {
    const own = indentOf(above);
    if (own < 0 || own >= indent || isComment(above) || !SAYS_SOMETHING.test(lines[above - firstLine]!)) continue;
    if (own <= indentOf(headLine)) break;
    indent = own;
    if (!isHidden(above)) openers.push(above);
  }
  return openers;
}

/** Fills short gaps, and drops the blank lines at the edges of longer ones. */
function tidied(kept: Set<number>, { firstLine, lines, isHidden }: Foldable): number[] {
  const full = [...kept].filter((line) => lines[line - firstLine]?.trim()).sort((a, b) => a - b);
  return full.flatMap((line, at) => {
    const between = Array.from({ length: (full[at + 1] ?? line + 1) - line - 1 }, (_, step) => line + 1 + step);
    const missing = between.filter((each) => !kept.has(each));
    const isShown = missing.length <= MAX_CLOSED_GAP && !missing.some(isHidden);
    return isShown ? [line, ...between] : [line];
  });
}
