import type { SearchPage } from '../../github/search-query.js';
import type { Hint } from '../../registry/define-tool.js';
import { counted } from '../../platform/wording.js';

/** A page of hits under a heading with the true total. A search that timed out never reads as "none". */
export function renderSearch(
  noun: string,
  rows: string[],
  { pagination, incomplete }: SearchPage,
  plural = `${noun}s`,
): string {
  const { totalMatches, totalPages, currentPage } = pagination;
  if (totalMatches === 0)
    return incomplete ? `Unknown: GitHub timed out before it found any ${plural}.` : `No ${plural} match.`;
  const total = `${incomplete ? 'At least ' : ''}${counted(totalMatches, noun, plural)}`;
  if (currentPage > totalPages) return `${total}; page ${currentPage} is past the last, ${totalPages}.`;
  return [totalPages > 1 ? `${total}, page ${currentPage} of ${totalPages}` : total, ...rows].join('\n');
}

/** Like `renderSearch`, for hits of several lines each. */
export function renderThreads(noun: string, threads: string[], page: SearchPage): string {
  const spaced = threads.map((thread) => `\n${thread}`);
  return renderSearch(noun, spaced, page);
}

export function searchHints(
  { pagination, incomplete }: SearchPage,
  tool: string,
  query: Record<string, unknown>,
): Hint[] {
  const { hasMore, currentPage, totalPages, perPage, totalMatches } = pagination;
  const hints: Hint[] = [];
  if (incomplete)
    hints.push('Incomplete: GitHub timed out, so matches may be missing. Narrow the search or repeat it.');
  if (hasMore) hints.push({ text: 'Next page', tool, query: { ...query, page: currentPage + 1 } });
  else if (totalPages * perPage < totalMatches)
    hints.push('GitHub gives only the first 1,000 results. Narrow the search.');
  return hints;
}

export const indent = (text: string): string => text.replace(/^(?=.)/gm, '  ');
