import { lineWindow } from '../numbered-source.js';
import type { TextSource } from './text-source.js';

/** The rest of a longer line is passed over, which bounds memory. */
export const MAX_LINE_CHARS = 1 << 25;

export interface Line {
  number: number;
  /** Characters before it in the text. */
  offset: number;
  /** Without its line break. */
  text: string;
  /** Whether `text` is only a window on the line. */
  isCut?: boolean;
}

/** From 1, both ends included. */
export interface LineRange {
  start: number;
  end: number;
}

export interface ShowOptions {
  /** Longer lines are cut to a window. */
  width: number;
  /** The offset in a line that its window must hold. */
  focusOf?(line: Line): number | undefined;
}

/** The source's lines, a block's worth at a time. */
export async function* lineBatches(source: TextSource): AsyncIterable<Line[]> {
  let open: Line = { number: 1, offset: 0, text: '' };
  let passed = 0;
  for await (const block of source.blocks()) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = block.indexOf('\n'); end >= 0; end = block.indexOf('\n', start)) {
      const text = open.text + block.slice(start, end);
      open.text = text.endsWith('\r') ? text.slice(0, -1) : text;
      lines.push(open);
      start = end + 1;
      open = { number: open.number + 1, offset: passed + start, text: '' };
    }
    if (open.text.length < MAX_LINE_CHARS) open.text += block.slice(start);
    passed += block.length;
    yield lines;
  }
  if (open.text) yield [open];
}

/** Joins ranges, given in order, that touch or overlap. */
export function mergeRanges(ranges: LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const { start, end } of ranges) {
    const last = merged.at(-1);
    if (last && start <= last.end + 1) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

function cutToSize(line: Line, path: string, { width, focusOf }: ShowOptions): Line {
  if (line.text.length <= width) return line;
  // The copy lets go of the block that the window was cut from.
  return {
    ...line,
    isCut: true,
    text: structuredClone(lineWindow(line.text, { around: focusOf?.(line), width, path })),
  };
}

/** The lines in some ranges, given in order, cut to size. It reads no further than the last. */
export async function showLines(source: TextSource, ranges: LineRange[], options: ShowOptions): Promise<Line[]> {
  const wanted = mergeRanges(ranges);
  const shown: Line[] = [];
  for await (const lines of lineBatches(source)) {
    const first = lines[0]?.number;
    if (first === undefined) continue;
    for (const { start, end } of wanted) {
      for (const line of lines.slice(Math.max(0, start - first), Math.max(0, end + 1 - first)))
        shown.push(cutToSize(line, source.path, options));
    }
    if (first + lines.length > (wanted.at(-1)?.end ?? 0)) break;
  }
  return shown;
}
