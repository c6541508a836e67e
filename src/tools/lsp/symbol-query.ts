/** What the five tools share: how a symbol is named, and how a miss and a page read. */
import { z } from 'zod';
import type { Hint, ToolContext } from '../../registry/define-tool.js';
import type { Excerpt } from '../../research/navigation/excerpts.js';
import type { Navigation, NavigationQuery, Question, SymbolNotFound } from '../../research/navigation/navigate.js';

export const symbolFields = {
  uri: z.string().min(1).describe('A file that defines or uses the symbol: a path or a file:// URI.'),
  symbolName: z.string().trim().min(1).max(255).describe('As written in the file, such as "total" or "Cart.total".'),
  lineHint: z.int().min(1).optional().describe('About where it is, from 1. Without it, its definition or first use.'),
  orderHint: z.int().min(0).default(0).describe('Which occurrence on that line, from 0.'),
};

export const symbolAliases = {
  path: 'uri',
  file: 'uri',
  file_path: 'uri',
  symbol: 'symbolName',
  symbol_name: 'symbolName',
  line: 'lineHint',
};

export const symbolExample = { uri: 'src/cart.ts', symbolName: 'total', lineHint: 12 };

export const LIST_CONTEXT_LINES = 2;

export const listFields = {
  // Left undefined when it is not sent, since text then shows the one line alone.
  contextLines: z.int().min(0).max(10).optional().meta({
    default: LIST_CONTEXT_LINES,
    description: 'Lines of source around each place. Text shows them only if this is sent.',
  }),
  page: z.int().min(1).default(1).describe('From 1.'),
};

export async function ask<T extends object>(
  query: NavigationQuery,
  context: ToolContext,
  question: Question<T>,
): Promise<Navigation<T>> {
  const { navigate } = await import('../../research/navigation/navigate.js');
  return navigate(query, context, question);
}

export function isMiss(data: object): data is SymbolNotFound {
  return 'errorType' in data;
}

export function renderMiss({ uri, symbolName }: NavigationQuery): string {
  return `${symbolName} is nowhere in ${uri} as a whole word. Case matters.`;
}

export function findItHint({ symbolName }: NavigationQuery): Hint {
  return { text: 'Look for it', tool: 'smart_search', query: { query: symbolName } };
}

export interface Pagination {
  currentPage: number;
  totalPages: number;
  hasMore: boolean;
  resultsPerPage: number;
  totalResults: number;
}

export function pageOf<T>(all: T[], page: number, perPage: number): { items: T[]; pagination: Pagination } {
  const totalPages = Math.max(1, Math.ceil(all.length / perPage));
  return {
    items: all.slice((page - 1) * perPage, page * perPage),
    pagination: {
      currentPage: page,
      totalPages,
      hasMore: page < totalPages,
      resultsPerPage: perPage,
      totalResults: all.length,
    },
  };
}

export function renderPage({ currentPage, totalPages }: Pagination): string {
  if (currentPage > totalPages) return `; page ${currentPage} is past the last, ${totalPages}`;
  return totalPages > 1 ? `; page ${currentPage} of ${totalPages}` : '';
}

/** The same call for the next page, less the fields that are at their defaults. */
export function nextPageHints(tool: { name: string; input: z.ZodObject }, input: object, page?: Pagination): Hint[] {
  if (!page?.hasMore) return [];
  const sent = Object.entries(input).filter(
    ([field, value]) => value !== (tool.input.shape[field] as z.ZodType).safeParse(undefined).data,
  );
  return [{ text: 'Next page', tool: tool.name, query: { ...Object.fromEntries(sent), page: page.currentPage + 1 } }];
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export const NOT_SHOWN = '(not shown: no tool may read this file)';

export function renderGuess(guess: string | undefined): string {
  return guess ? `  [possible: ${guess}]` : '';
}

/** Places under their files' paths, a line each unless `withContext`. */
export function renderPlaces(places: Excerpt[], withContext: boolean): string[] {
  const rendered: string[] = [];
  places.forEach((place, at) => {
    const before = places[at - 1];
    const line = place.range.start.line + 1;
    const marks = (place.isDefinition ? '  [definition]' : '') + renderGuess(place.guess);
    const isSameFile = before?.path === place.path;
    if (isSameFile && before.range.start.line + 1 === line && !place.isDefinition) return;
    if (withContext) rendered.push(`${place.path}:${line}${marks}`, place.content ?? NOT_SHOWN);
    else rendered.push(...(isSameFile ? [] : [place.path]), `${line}| ${place.text ?? NOT_SHOWN}${marks}`);
  });
  return rendered;
}
