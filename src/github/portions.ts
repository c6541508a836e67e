import { lineWindow } from '../files/numbered-source.js';

/** A value's cost in a reply: its JSON is never shorter than its text. */
export const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** The leading items that fit, and always the first, so that paging moves on. */
export function takeWithin<T>(items: T[], room: number, costOf: (item: T) => number = sizeOf): T[] {
  let left = room;
  const end = items.findIndex((item, position) => (left -= costOf(item) + 1) < 0 && position > 0);
  return end < 0 ? items : items.slice(0, end);
}

/** What people wrote, without the HTML comments of templates, and saying so if it is cut. */
export function shorten(text: string | null | undefined, room: number): string {
  const prose = (text ?? '')
    .replaceAll('\r\n', '\n')
    .replace(/^<!--[^]{0,5000}?-->\s*/gm, '')
    .trim();
  const width = Math.max(1, Math.floor(room));
  return prose.length <= width
    ? prose
    : `${lineWindow(prose, { width })} [cut: ${prose.length - width} more characters]`;
}
