import { lineWindow } from '../numbered-source.js';
import { linesThatDecide } from '../secret-kinds/named-values.js';
import { maskedSlice, maskSecrets } from '../secrets.js';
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

/** The source's lines, unmasked, a block's worth at a time. */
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

/** Neighbouring lines are masked together, since one can give away the next. */
function show(lines: Line[], path: string, { width, focusOf }: ShowOptions): Line[] {
  const masked = maskSecrets(lines.map(({ text }) => text).join('\n'), path).split('\n');
  return lines.map((line, position) => {
    const text = masked[position]!;
    if (text.length <= width) return { ...line, text };
    const focus = focusOf?.(line) ?? 0;
    const around = text === line.text ? focus : maskedSlice(line.text, 0, focus, path).length;
    // The copy lets go of the block that the window was cut from.
    return { ...line, isCut: true, text: structuredClone(lineWindow(text, { around, width, path })) };
  });
}

/** The lines in some ranges, given in order, masked and cut to size. It reads no further than the last. */
export async function showLines(source: TextSource, ranges: LineRange[], options: ShowOptions): Promise<Line[]> {
  const margin = linesThatDecide(source.path);
  const wanted = mergeRanges(ranges);
  const shown: Line[] = [];
  let above: Line[] = [];
  for await (const batch of lineBatches(source)) {
    const lines = above.concat(batch);
    const first = lines[0]?.number ?? 1;
    const fresh = first + above.length;
    for (const { start, end } of wanted) {
      const from = Math.max(start, fresh);
      if (from > end || from >= first + lines.length) continue;
      const run = lines.slice(Math.max(0, from - margin - first), end + 1 - first);
      for (const line of show(run, source.path, options)) if (line.number >= from) shown.push(line);
    }
    if (first + lines.length > (wanted.at(-1)?.end ?? 0)) break;
    above = lines.slice(-margin);
  }
  return shown;
}
