import { maskedSlice } from './secrets.js';
import { splitLines } from './text.js';

const MAX_LINE_CHARS = 500;
const CUT_MARK = '...';
const TAB = '    ';

export interface WindowOptions {
  /** The offset in the line that must stay in view. */
  around?: number;
  /** The most characters to show, cut marks included. */
  width?: number;
  /** The file, which tells how its secrets are written. */
  path?: string;
}

export interface NumberingOptions extends Omit<WindowOptions, 'around'> {
  /** Line numbers to point out, as `12> text`. */
  marked?: readonly number[];
}

/** A long line cut to a window, with `...` at each cut end. A secret that the cut splits is still masked. */
export function lineWindow(line: string, { around = 0, width = MAX_LINE_CHARS, path }: WindowOptions = {}): string {
  if (line.length <= width) return line;
  const room = Math.max(1, width - 2 * CUT_MARK.length);
  const start = Math.max(0, Math.min(around - Math.floor(room / 3), line.length - room));
  const end = start + room;
  const window = maskedSlice(line, start, end, path).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > 0 ? CUT_MARK : ''}${window}${end < line.length ? CUT_MARK : ''}`;
}

/** Whether a line is blank, or only closes a block. */
export const isLayout = (line: string): boolean => /^\s*(?:[)\]}][)\]};,]*|end|<\/\w*>)?\s*$/.test(line);

/**
 * Runs of one symbol's lines for reading, numbered as `numberLines` does. Each level of indentation is one space, and
 * since that shows the blocks, the lines that are only layout are left out.
 */
export function condensedLines(runs: { source: string; startLine: number }[], options: NumberingOptions): string[] {
  const indentOf = (line: string): number => /^\s*/.exec(line)![0].replaceAll('\t', TAB).length;
  const kept = runs.map(({ source, startLine }) =>
    source
      .split('\n')
      .map((text, at) => ({ text, number: startLine + at }))
      .filter(({ text, number }) => !isLayout(text) || options.marked?.includes(number)),
  );
  const levels = [...new Set(kept.flat().map(({ text }) => indentOf(text)))].sort((a, b) => a - b);
  return kept.map((lines) =>
    lines
      .map(({ text, number }) =>
        numberLines([' '.repeat(levels.indexOf(indentOf(text))) + text.trim()], number, options),
      )
      .join('\n'),
  );
}

/** Source as every tool shows it: `12| text`, with very long lines cut. */
export function numberLines(
  source: string | readonly string[],
  firstLine: number,
  { marked, ...window }: NumberingOptions = {},
): string {
  return (typeof source === 'string' ? splitLines(source) : source)
    .map((line, position) => {
      const number = firstLine + position;
      return `${number}${marked?.includes(number) ? '>' : '|'}${line && ' '}${lineWindow(line, window)}`;
    })
    .join('\n');
}
