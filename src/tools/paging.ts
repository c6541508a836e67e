import { z } from 'zod';
import { Sizes } from '../registry/sizes.js';

export interface Pagination {
  currentPage: number;
  totalPages: number;
  hasMore: boolean;
}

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

/** A page of `rows` at each page size. Only the first can shrink: a later page must keep the size that led to it. */
export function pageSizes<Data>(
  rows: number,
  perPage: number,
  page: number,
  at: (perPage: number) => Data,
): Sizes<Data> {
  return new Sizes(page > 1 ? 0 : Math.max(0, rows - 1), at).followedBy(Sizes.of(at(perPage)));
}
