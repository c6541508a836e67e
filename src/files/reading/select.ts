import { ToolError } from '../../platform/errors.js';
import { callersRegex, escapeRegex, withinTimeLimit } from '../bounded-regex.js';
import { type Line, lineBatches, type LineRange, MAX_LINE_CHARS, mergeRanges, showLines } from './lines.js';
import { type CharPagination, costOf, countLines, type PageRequest, readPage } from './page.js';
import { sourceOfMasked, type TextSource } from './text-source.js';

const DEFAULT_PAGE_CHARS = 10_000;
/** A shorter text that is shown whole has no `pagination`. */
const UNPAGED_CHARS = 2000;
const MAX_MATCHES = 50;
const MATCH_LINE_CHARS = 500;

/** What to show of a text. A match beats a range, which beats the whole. */
export interface Selection {
  fullContent?: boolean;
  startLine?: number;
  endLine?: number;
  matchString?: string;
  matchStringContextLines?: number;
  matchStringIsRegex?: boolean;
  matchStringCaseSensitive?: boolean;
  charOffset?: number;
  charLength?: number;
}

export interface Excerpt {
  content: string;
  contentLength: number;
  isPartial: boolean;
  totalLines: number;
  /** The first and last line that `content` reaches into. */
  startLine?: number;
  endLine?: number;
  extractedLines?: number;
  /** With a match: the runs of lines shown. In `content`, one marker line stands for each gap between them. */
  matchRanges?: LineRange[];
  matchedLines?: number[];
  totalMatches?: number;
  pagination?: CharPagination;
  /** Nothing matched, or the start lies past the end. */
  errorCode?: 'noMatches';
}

interface Matches {
  /** The first matching lines, with the offset of the match in each. */
  columns: Map<number, number>;
  total: number;
  totalLines: number;
}

function checkRange({ start, end }: LineRange): void {
  if (start > end)
    throw new ToolError('invalid', `The range starts at line ${start} and ends at line ${end}. Swap the two.`);
}

function nothing(totalLines: number): Excerpt {
  return { content: '', contentLength: 0, isPartial: totalLines > 0, totalLines, errorCode: 'noMatches' };
}

async function findMatches(source: TextSource, selection: Selection): Promise<Matches> {
  const { matchString = '', matchStringIsRegex: isRegex, matchStringCaseSensitive } = selection;
  if (matchString.includes('\n'))
    throw new ToolError('invalid', 'matchString is looked for in each line. Give one line.');
  const flags = matchStringCaseSensitive ? '' : 'i';
  const pattern = callersRegex('matchString', isRegex ? matchString : escapeRegex(matchString), flags);
  const found: Matches = { columns: new Map(), total: 0, totalLines: 0 };
  for await (const lines of lineBatches(source)) {
    if (lines.some(({ text }) => text.length >= MAX_LINE_CHARS)) {
      throw new ToolError('too_large', `A line passes ${MAX_LINE_CHARS} characters. Page through it with charOffset.`);
    }
    const match = (): Line[] => lines.filter(({ text }) => pattern.test(text));
    for (const { number, text } of isRegex ? withinTimeLimit('matchString', match) : match()) {
      if (++found.total <= MAX_MATCHES) found.columns.set(number, text.search(pattern));
    }
    found.totalLines += lines.length;
  }
  return found;
}

async function selectMatches(source: TextSource, selection: Selection, request: PageRequest): Promise<Excerpt> {
  const { columns, total, totalLines } = await findMatches(source, selection);
  if (total === 0) return nothing(totalLines);
  const { matchStringContextLines: reach = 5 } = selection;
  const matchedLines = [...columns.keys()];
  const matchRanges = mergeRanges(
    matchedLines.map((line) => ({ start: Math.max(1, line - reach), end: Math.min(totalLines, line + reach) })),
  );
  const options = { width: MATCH_LINE_CHARS, focusOf: ({ number }: Line) => columns.get(number) };
  const rows = (await showLines(source, matchRanges, options)).flatMap((line, position, lines) => {
    const gapStart = (lines[position - 1]?.number ?? Infinity) + 1;
    const gap = line.number - gapStart;
    return gap > 0 ? [{ number: gapStart, text: `... ${gap} lines omitted ...` }, line] : [line];
  });
  const joined = sourceOfMasked(`${rows.map(({ text }) => text).join('\n')}\n`, source.path);
  const page = await selectPage(joined, { ...request, range: { start: 1, end: rows.length } });
  if (page.errorCode) return { ...page, totalLines };
  const [startLine, endLine] = [page.startLine, page.endLine].map((row) => rows[row! - 1]!.number);
  return { ...page, isPartial: true, totalLines, startLine, endLine, matchRanges, matchedLines, totalMatches: total };
}

async function selectPage(source: TextSource, request: PageRequest): Promise<Excerpt> {
  const { content, startLine, endLine, totalLines, pagination } = await readPage(source, request);
  const { charOffset, totalChars, hasMore } = pagination;
  if (charOffset > 0 && charOffset >= totalChars) return { ...nothing(totalLines), pagination };
  if (startLine > totalLines) return nothing(totalLines);
  const isPaged = hasMore || charOffset > 0;
  return {
    content,
    contentLength: content.length,
    isPartial: isPaged || startLine > 1 || endLine < totalLines,
    totalLines,
    startLine,
    endLine,
    ...(request.range && { extractedLines: endLine - startLine + 1 }),
    ...((isPaged || !request.keepsLinesWhole || totalChars > UNPAGED_CHARS) && { pagination }),
  };
}

/** The selected part of a text, masked, in a page that fits `maxChars`. */
export function selectText(source: TextSource, selection: Selection, maxChars: number): Promise<Excerpt> {
  const { startLine, endLine, charOffset = 0, charLength, matchString, fullContent } = selection;
  const range = (startLine ?? endLine) === undefined ? undefined : { start: startLine ?? 1, end: endLine ?? Infinity };
  if (range) checkRange(range);
  const hasNamedEnd = fullContent || endLine !== undefined;
  const request: PageRequest = {
    charOffset,
    charLength: charLength ?? (hasNamedEnd ? maxChars : DEFAULT_PAGE_CHARS),
    keepsLinesWhole: charLength === undefined,
    maxChars,
  };
  return matchString ? selectMatches(source, selection, request) : selectPage(source, { ...request, range });
}

/** As many whole lines of a range as fit `maxChars`, masked, with those longer than `width` cut. */
export async function readLines(
  source: TextSource,
  range: LineRange,
  { maxChars, width }: { maxChars: number; width: number },
): Promise<{ lines: Line[]; totalLines: number }> {
  checkRange(range);
  const lines = await showLines(source, [range], { width: Math.min(width, Math.max(40, Math.floor(maxChars / 2))) });
  let room = maxChars;
  const fitting = lines.filter(
    ({ text }, position) => (room -= costOf(`${text}\n`) - '""'.length) >= 0 || position === 0,
  );
  return { lines: fitting, totalLines: await countLines(source) };
}
