import { z } from 'zod';
import type { Hint } from '../registry/define-tool.js';
import { numberLines } from '../files/numbered-source.js';
import type { Excerpt, Selection } from '../files/reading/select.js';
import { counted } from '../platform/wording.js';
import { flag, text } from './fields.js';

/** The fields with which a file reader picks what to show. */
export const selectionFields = {
  fullContent: flag('The whole file, as far as max_tokens allows.'),
  startLine: z.int().min(1).optional().describe('First line to show.'),
  endLine: z.int().min(1).optional().describe('Last line to show.'),
  matchString: text('Show only the lines that hold this text (the first 50), with context.'),
  matchStringContextLines: z.int().min(0).max(50).default(5).describe('Lines shown on each side of a match.'),
  matchStringIsRegex: flag('Read matchString as a JavaScript regular expression.'),
  matchStringCaseSensitive: flag('Match case exactly.'),
  charOffset: z.int().min(0).optional().describe('Where the page starts in the selected text.'),
  charLength: z.int().min(1).max(80_000).optional().describe('Characters in a page; by default about 10,000.'),
};

function renderLines({ content, startLine = 1, endLine = 0, matchRanges, matchedLines }: Excerpt): string {
  const options = { marked: matchedLines, width: Infinity };
  const rows: string[] = [];
  let number = startLine;
  for (const line of content.split(/\r?\n/)) {
    if (number > endLine) break;
    const next = matchRanges?.find(({ end }) => end >= number)?.start ?? number;
    rows.push(next > number ? line : numberLines([line], number, options));
    number = Math.max(next, number + 1);
  }
  return rows.join('\n');
}

function whyEmpty({ totalLines, pagination }: Excerpt, { matchString, startLine }: Selection): string {
  if (totalLines === 0) return 'the file is empty';
  if (pagination) return `charOffset ${pagination.charOffset} is past the end (${pagination.totalChars} characters)`;
  const size = counted(totalLines, 'line');
  return matchString
    ? `none of its ${size} matches ${JSON.stringify(matchString)}`
    : `line ${startLine} is past the end (${size})`;
}

/** A heading that starts with `name`, then numbered source. */
export function renderExcerpt(name: string, excerpt: Excerpt, selection: Selection): string {
  if (excerpt.errorCode) return `${name}: ${whyEmpty(excerpt, selection)}.`;
  const { startLine, endLine, totalLines, totalMatches, isPartial } = excerpt;
  const size = counted(totalLines, 'line');
  const heading = totalMatches
    ? `${name}: ${totalMatches} of ${size} match`
    : isPartial
      ? `${name}:${startLine}-${endLine} of ${size}`
      : `${name} (${size})`;
  return `${heading}\n${renderLines(excerpt)}`;
}

/** How to go on, as calls of `tool` that repeat `query`. */
export function excerptHints(excerpt: Excerpt, tool: string, query: Record<string, unknown>): Hint[] {
  const { pagination, matchedLines = [], totalMatches = 0 } = excerpt;
  const hints: Hint[] = [];
  if (pagination?.hasMore) {
    const charOffset = pagination.charOffset + pagination.charLength;
    const text = `Cut short at character ${charOffset} of ${pagination.totalChars}. Next page`;
    hints.push({ text, tool, query: { ...query, charOffset } });
  }
  if (totalMatches > matchedLines.length) {
    hints.push(
      `Only the first ${matchedLines.length} of ${totalMatches} matches are shown. Give a longer matchString.`,
    );
  }
  return hints;
}
