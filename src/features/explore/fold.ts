// Which lines of a piece to show.
import { sumOf } from '../../platform/collections.js';
import { isLayout } from '../../files/numbered-source.js';
import { Lines } from '../../syntax/lines.js';
import { commentLines } from '../../syntax/terms/comment-lines.js';

/** A gap of this many lines costs about as much as its mark. */
const MAX_CLOSED_GAP = 1;
const ENCLOSING_BLOCKS = 2;
/** In characters. More matches than the room has passages for would give scattered lines. */
const ROOM_A_MATCH = 500;
const MATCHES_IN_COMMENTS = 1;
const COMMENT_LINES = { usual: 2, askedFor: 8 };
/** How strongly the declaration, and a match in a comment, draw lines into view, against 1 for the best match. */
const PULL = { head: 0.3, comment: 0.3 };
/** Of a piece that is too long to give whole, lines with less pull than this are not the telling part. */
const LEAST_PULL = 0.04;
const MAX_WHOLE_LINES = 150;
/** In lines: the distance at which a pull halves. What follows a match mostly belongs to it. */
const REACH = { above: 3, below: 5 };
/** What a line costs beside its text: its number, and the break. */
const LINE_OVERHEAD = 6;
/** Of a condensed line, on average. */
const INDENT = 2;
const MAX_LINE_CHARS = 500;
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
  /** Whether it fills its room, however far its lines are from a match. */
  isAskedFor?: boolean;
  /** Lines that hold the question's words, best first, from 1 down. */
  matches: Anchor[];
  /** Lines that matter for another reason. */
  anchors: Anchor[];
  /** In characters. */
  costOf(line: string): number;
  /** Lines that are not this piece's to show. */
  isHidden(line: number): boolean;
}

/** 1 for each line that is a comment. */
export function commentsIn(lines: readonly string[]): Uint8Array {
  const text = lines.join('\n');
  return commentLines(text, new Lines(text));
}

export const exactCost = (line: string): number => Math.min(line.length, MAX_LINE_CHARS) + LINE_OVERHEAD;
export const condensedCost = (line: string): number => (isLayout(line) ? 0 : exactCost(line.trimStart()) + INDENT);

/** The numbers of the lines that fill about `room` characters, in order. The head and the anchors come in any case. */
export function fold(piece: Foldable, room: number): number[] {
  const { firstLine, lines, headLine, isProse, costOf } = piece;
  const comments = isProse ? [] : commentsIn(lines);
  const isComment = (line: number): boolean => comments[line - firstLine] === 1;
  const pinned = [headLine, ...piece.anchors.map(({ line }) => line)].filter((line) => !piece.isHidden(line));
  const cut = cutComments(piece, isComment);
  const open = lines
    .map((_, at) => firstLine + at)
    .filter((line) => !piece.isHidden(line) && (!cut.has(line) || pinned.includes(line)));

  const matches = piece.matches
    .filter(({ line }) => !cut.has(line))
    .map(({ line, weight }) => ({ line, weight: weight * (isComment(line) ? PULL.comment : 1) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, Math.ceil(room / ROOM_A_MATCH));
  const anchors = [...piece.anchors, ...matches, { line: headLine, weight: PULL.head }];
  const pulls = pullsOn(open, anchors);
  const size = sumOf(open, (line) => costOf(lines[line - firstLine]!));
  const leastPull = (size > room || open.length > MAX_WHOLE_LINES) && !piece.isAskedFor ? LEAST_PULL : 0;
  const kept = new Set<number>();
  const keep = (line: number): void => {
    if (!kept.has(line)) room -= costOf(lines[line - firstLine] ?? '');
    kept.add(line);
  };
  pinned.forEach(keep);
  for (const at of [...open.keys()].sort((a, b) => pulls[b]! - pulls[a]!)) {
    const line = open[at]!;
    if (!kept.has(line) && (costOf(lines[line - firstLine]!) > room || pulls[at]! < leastPull)) break;
    keep(line);
    if (!isProse && anchors.some((anchor) => anchor.line === line)) blocksAround(line, piece, isComment).forEach(keep);
  }
  // Without these a whole block would pass for a folded one.
  for (const line of open) if (kept.has(line - 1) && isLayout(lines[line - firstLine]!)) kept.add(line);
  return tidied(kept, piece);
}

/** Distance is counted in the lines that can be shown, so a folded comment does not part a function from its head. */
function pullsOn(open: number[], anchors: Anchor[]): number[] {
  const placed = anchors.map(({ line, weight }) => ({ at: open.findIndex((each) => each >= line), weight }));
  return open.map((_, position) =>
    placed.reduce((sum, { at, weight }) => {
      const halvings = position < at ? (at - position) / REACH.above : (position - at) / REACH.below;
      return at < 0 ? sum : sum + weight * 0.5 ** halvings;
    }, 0),
  );
}

/** The lines of long comments, past their first words. Code is the evidence. */
function cutComments(
  { firstLine, lines, matches, isAskedFor }: Foldable,
  isComment: (line: number) => boolean,
): Set<number> {
  const most = COMMENT_LINES[isAskedFor ? 'askedFor' : 'usual'];
  const cut = new Set<number>();
  let said = 0;
  lines.forEach((text, at) => {
    if (!isComment(firstLine + at)) said = 0;
    else if (said >= most) cut.add(firstLine + at);
    else if (SAYS_SOMETHING.test(text)) said++;
    else if (said > 0) said = most;
  });
  for (const { line } of matches.slice(0, MATCHES_IN_COMMENTS)) cut.delete(line);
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
  const isStray = (line: number): boolean =>
    !kept.has(line - 1) && !kept.has(line + 1) && !SAYS_SOMETHING.test(lines[line - firstLine]!);
  const full = [...kept].filter((line) => lines[line - firstLine]?.trim() && !isStray(line)).sort((a, b) => a - b);
  return full.flatMap((line, at) => {
    const between = Array.from({ length: (full[at + 1] ?? line + 1) - line - 1 }, (_, step) => line + 1 + step);
    const missing = between.filter((each) => !kept.has(each));
    const isShown = missing.length <= MAX_CLOSED_GAP && !missing.some(isHidden);
    return isShown ? [line, ...between] : [line];
  });
}
