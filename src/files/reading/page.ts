import type { LineRange } from './lines.js';
import type { TextSource } from './text-source.js';

/** A line's number and its mark in rendered text. */
const LINE_PREFIX_CHARS = 6;

export interface CharPagination {
  currentPage: number;
  totalPages: number;
  hasMore: boolean;
  charOffset: number;
  /** The next page starts at `charOffset + charLength`. Offsets count the masked text. */
  charLength: number;
  totalChars: number;
  byteOffset: number;
  byteLength: number;
  totalBytes: number;
}

export interface PageRequest {
  /** The lines to page through, less the last line break. Without it, the whole text. */
  range?: LineRange;
  charOffset: number;
  charLength: number;
  /** Whether a page may end early, at a line break. */
  keepsLinesWhole: boolean;
  /** The room in the reply. */
  maxChars: number;
}

export interface Page {
  /** Exact, but for masked secrets. */
  content: string;
  startLine: number;
  endLine: number;
  totalLines: number;
  pagination: CharPagination;
}

/** The page's text, and the sizes that one pass over the text finds. */
interface Scan {
  /** From the page's start to past its end. */
  ahead: string;
  startLine: number;
  byteOffset: number;
  totalLines: number;
  totalChars: number;
  totalBytes: number;
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The room that source takes in a reply, as JSON or with numbered lines. */
export function costOf(text: string): number {
  return JSON.stringify(text).length + countLineBreaks(text) * LINE_PREFIX_CHARS;
}

export async function countLines(source: TextSource): Promise<number> {
  return (await scan(source, { range: { start: 1, end: 0 }, charOffset: 0, charLength: 0, maxChars: 0 })).totalLines;
}

/** The offset after `count` of a block's `available` line breaks. */
function offsetAfter(block: string, count: number, available: number): number {
  if (count > available) return block.length;
  let offset = 0;
  for (let passed = 0; passed < count; passed++) offset = block.indexOf('\n', offset) + 1;
  return offset;
}

const lastOf = (length: number, earlier: string, later: string): string =>
  (later.length >= length ? later : earlier + later).slice(-length);

async function scan(
  source: TextSource,
  { range, charOffset, charLength, maxChars }: Omit<PageRequest, 'keepsLinesWhole'>,
): Promise<Scan> {
  const wanted = Math.min(charLength, maxChars) + 1;
  const startLine = range?.start ?? 1;
  const found: Scan = { ahead: '', startLine, byteOffset: 0, totalLines: 0, totalChars: 0, totalBytes: 0 };
  let line = 1;
  let passed = '';
  let selectedEnd = '';
  for await (const block of source.blocks()) {
    const breaks = countLineBreaks(block);
    const from = range ? offsetAfter(block, range.start - line, breaks) : 0;
    const selected = range ? block.slice(from, offsetAfter(block, range.end + 1 - line, breaks)) : block;
    if (found.ahead) {
      found.ahead += block.slice(0, wanted - found.ahead.length);
    } else if (found.totalChars + selected.length > charOffset) {
      const at = from + charOffset - found.totalChars;
      found.ahead = block.slice(at, at + wanted);
      found.startLine = line + countLineBreaks(block.slice(0, at));
      found.byteOffset = found.totalBytes + Buffer.byteLength(block.slice(from, at));
    }
    found.totalChars += selected.length;
    found.totalBytes += Buffer.byteLength(selected);
    selectedEnd = lastOf(2, selectedEnd, selected);
    passed = lastOf(1, passed, block);
    line += breaks;
  }
  const dropped = range ? (/\r?\n$/.exec(selectedEnd)?.[0].length ?? 0) : 0;
  found.totalChars -= dropped;
  found.totalBytes -= dropped;
  found.totalLines = passed === '' || passed.endsWith('\n') ? line - 1 : line;
  return found;
}

/** The longest page within `limit` that splits no character, nor a line if it need not. */
function lengthWithin(ahead: string, limit: number, keepsLinesWhole: boolean): number {
  const lineEnd = keepsLinesWhole ? ahead.lastIndexOf('\n', limit - 1) + 1 : 0;
  if (lineEnd > limit / 2) return lineEnd;
  if (!/[\ud800-\udbff]/.test(ahead[limit - 1] ?? '')) return limit;
  return limit > 1 ? limit - 1 : 2;
}

/** One page of a text or of a range of its lines, in one pass and with bounded memory. */
export async function readPage(source: TextSource, request: PageRequest): Promise<Page> {
  const { ahead, startLine, byteOffset, totalLines, totalChars, totalBytes } = await scan(source, request);
  const { charOffset, charLength, maxChars, keepsLinesWhole } = request;
  const left = Math.max(0, totalChars - charOffset);

  let limit = Math.min(charLength, maxChars);
  let length = left <= limit ? left : lengthWithin(ahead, limit, keepsLinesWhole);
  let content = ahead.slice(0, length);
  while (length > 2 && costOf(content) > maxChars) {
    limit = Math.max(1, Math.floor((length * maxChars) / costOf(content)));
    length = lengthWithin(ahead, limit, true);
    content = ahead.slice(0, length);
  }
  const currentPage = Math.ceil(charOffset / limit) + 1;
  // A line break at the very end of a range is followed by one more line, an empty one.
  const endsRange = request.range !== undefined && length === left;
  return {
    content,
    startLine,
    endLine: startLine + countLineBreaks(endsRange ? content : content.slice(0, -1)),
    totalLines,
    pagination: {
      currentPage,
      totalPages: currentPage + Math.ceil((left - length) / limit),
      hasMore: length < left,
      charOffset,
      charLength: length,
      totalChars,
      byteOffset,
      byteLength: Buffer.byteLength(content),
      totalBytes,
    },
  };
}
