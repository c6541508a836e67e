/** What the five tools share: how a symbol is named, and how a miss and a page read. */
import { z } from 'zod';
import type { Hint, ToolContext } from '../../registry/define-tool.js';
import type { Excerpt } from '../../features/navigation/excerpts.js';
import type { Navigation, NavigationQuery, Question, SymbolNotFound } from '../../features/navigation/navigate.js';
import { nextQuery } from '../next-query.js';
import { pageNumberField, pageOf, type Pagination, paginationOf } from '../paging.js';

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
  page: pageNumberField,
};

export async function ask<T extends object>(
  query: NavigationQuery,
  context: ToolContext,
  question: Question<T>,
): Promise<Navigation<T>> {
  const { navigate } = await import('../../features/navigation/navigate.js');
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

export interface ResultPage extends Pagination {
  resultsPerPage: number;
  totalResults: number;
}

export function paged<T>(all: T[], page: number, resultsPerPage: number): { items: T[]; pagination: ResultPage } {
  const pagination = { ...paginationOf(all.length, resultsPerPage, page), resultsPerPage, totalResults: all.length };
  return { items: pageOf(all, resultsPerPage, page), pagination };
}

export function nextPageHints(tool: string, schema: z.ZodObject, input: object, page: Pagination): Hint[] {
  const query = nextQuery(schema, input, { page: page.currentPage + 1 });
  return page.hasMore ? [{ text: 'Next page', tool, query }] : [];
}

const NOT_SHOWN = '(not shown: no tool may read this file)';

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
