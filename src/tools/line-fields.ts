import type { Location } from '../files/location.js';
import { ToolError } from '../platform/errors.js';
import type { LooseFields } from '../registry/define-tool.js';

const LINES_AROUND = 20;
const SPAN = /^\D{0,3}(\d+)\D+?(-1|\d+)\D?$/;

/**
 * For a file reader whose range is in the fields `start` and `end`: the other ways in which models ask for lines.
 * Those are a first line with a count, a span such as "10-20" or [10, 20], and an end of -1.
 */
export function lineRangeFrom(start: string, end: string): (fields: LooseFields) => void {
  return ({ given, take }) => {
    const lines = take('range', 'linerange', 'viewrange', 'lines');
    const span = SPAN.exec(String(lines));
    if (lines !== undefined && !span) throw new ToolError('invalid', `Give the lines as ${start} and ${end}.`);
    const offset = take('offset');
    const count = Number(take('limit', 'linecount', 'maxlines', 'numlines'));
    given[start] ??= span?.[1] ?? (offset === undefined ? undefined : Math.max(1, Number(offset)));
    given[end] ??= span ? span[2] : count > 0 ? Number(given[start] ?? 1) + count - 1 : undefined;
    if (Number(given[end]) === -1) given[end] = undefined;
  };
}

/** A place such as `a.ts:40` is read with the lines around it, and `a.ts:40-60` exactly. */
export function linesAt({ start, end }: NonNullable<Location['lines']>): { start: number; end: number } {
  return end ? { start, end } : { start: Math.max(1, start - LINES_AROUND), end: start + LINES_AROUND };
}
