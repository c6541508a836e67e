import { z } from 'zod';
import { countWhile } from '../platform/collections.js';

export interface Pagination {
  currentPage: number;
  totalPages: number;
  hasMore: boolean;
}

/** The most that a page's heading takes, beside the path in it. */
const HEADING_CHARS = 60;

export const pageNumberField = z.int().min(1).default(1).describe('The page to show.');

export function paginationOf(total: number, perPage: number, currentPage: number): Pagination {
  const totalPages = Math.max(1, Math.ceil(total / perPage));
  return { currentPage, totalPages, hasMore: currentPage < totalPages };
}

export function pageOf<T>(items: T[], perPage: number, page: number): T[] {
  return items.slice((page - 1) * perPage, page * perPage);
}

/** Empty when there is one page and it is shown. */
export function describePage({ currentPage, totalPages }: Pagination): string {
  if (currentPage > totalPages) return `; page ${currentPage} is past the last, ${totalPages}`;
  return totalPages > 1 ? `; page ${currentPage} of ${totalPages}` : '';
}

/** The largest count from 1 to `most` that fits, or 1. */
export function mostThatFit(most: number, fits: (count: number) => boolean): number {
  return fits(most)
    ? most
    : Math.max(
        1,
        countWhile(most, (position) => fits(position + 1)),
      );
}

/** The page size, made smaller if the first page's rows would not fit. A later page must keep the size that led to it. */
export function perPageWithin(rows: string[], perPage: number, page: number, maxChars: number): number {
  const room = maxChars - HEADING_CHARS;
  return page > 1 ? perPage : mostThatFit(perPage, (count) => rows.slice(0, count).join('\n').length <= room);
}
