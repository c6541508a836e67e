import { sumOf } from '../../platform/collections.js';
import { searchWithIndex } from '../../snapshot/narrowing/indexed-search.js';
import { statSync } from 'node:fs';
import type { ToolContext } from '../../registry/define-tool.js';
import { locate } from '../../sources/locate.js';
import { type PassedOver, passedOver } from '../../files/text-search/passed-over.js';
import type { FileCount, Search } from '../../files/text-search/search.js';
import { busiestFolders, type FolderCount, type NamedHits, namedHitsIn } from './hit-view.js';
import { likeliestFirst } from './file-order.js';
import { MAX_NAMED_FILES, type NamedFile } from './hit-text.js';
import { pageOf, type Pagination, paginationOf } from '../paging.js';
import { remoteAddress } from './remote-address.js';
import { type SearchInput, showsLines, textQueryOf } from './search-fields.js';

const PASSTHRU_LINES = 500;
const TIME_FIELDS = { modified: 'mtimeMs', accessed: 'atimeMs', created: 'birthtimeMs' } as const;

export interface Match {
  /** The line with its context. */
  value: string;
  line: number;
  column: number;
  location: { byteOffset: number; byteLength: number; charOffset: number; charLength: number };
  /** Where `value` starts, if that is above `line`. */
  firstLine?: number;
  symbol?: string;
  /** The match is the name in the definition of `symbol`. */
  defines?: true;
}

export interface MatchedFile {
  path: string;
  matchCount: number;
  matches: Match[];
  modified?: string;
  pagination?: Pagination & { matchesPerPage: number; totalMatches: number };
}

export interface SearchResult {
  files: MatchedFile[];
  totalMatches: number;
  totalFiles: number;
  path: string;
  cwd: string;
  source?: string;
  searchEngine: 'rg';
  pagination: Pagination & { filesPerPage: number; totalFiles: number };
  /** On the first page, the files of the later ones, from `cwd`. */
  moreFiles?: NamedFile[];
  distribution?: FolderCount[];
  passedOver?: PassedOver[];
  warnings?: string[];
}

function timeOf({ scope }: Search, path: string, kind: keyof typeof TIME_FIELDS): number {
  const listed = kind === 'modified' ? scope.listing.entry(path)?.modifiedMs : undefined;
  return listed ?? statSync(scope.absolutePathOf(path), { throwIfNoEntry: false })?.[TIME_FIELDS[kind]] ?? 0;
}

function inOrder(
  search: Search,
  { sort, sortReverse = false, showFileLastModified }: SearchInput,
  context: ToolContext,
): FileCount[] {
  const isNewestFirst = sort === undefined && showFileLastModified === true;
  const key = isNewestFirst ? 'modified' : (sort ?? 'path');
  if (key === 'relevance')
    return likeliestFirst(
      search.files.map((file) => ({ ...file, search })),
      context,
    );
  const times = new Map(key === 'path' ? [] : search.files.map(({ path }) => [path, timeOf(search, path, key)]));
  const files =
    key === 'path' ? search.files : search.files.toSorted((a, b) => times.get(a.path)! - times.get(b.path)!);
  return sortReverse === isNewestFirst ? files : files.toReversed();
}

function reachOf({ passthru, mode, contextLines, beforeContext, afterContext }: SearchInput): {
  before: number;
  after: number;
} {
  const around = passthru ? PASSTHRU_LINES : (contextLines ?? (mode === 'detailed' ? 3 : 0));
  return { before: beforeContext ?? around, after: afterContext ?? around };
}

function matchesOf({ hits, lines, places }: NamedHits, input: SearchInput): Match[] {
  const { before, after } = reachOf(input);
  return hits.map((hit, position) => {
    // With passthru, each line belongs to one match alone.
    const from = input.passthru && position > 0 ? hit.line : hit.line - before;
    const to = Math.min(hit.endLine + after, (input.passthru ? (hits[position + 1]?.line ?? Infinity) : Infinity) - 1);
    const shown = lines.filter(({ number }) => number >= from && number <= to);
    const firstLine = shown[0]?.number ?? hit.line;
    const charOffset = shown[hit.line - firstLine]?.offset ?? 0;
    return {
      value: shown.map(({ text }) => text).join('\n'),
      line: hit.line,
      column: hit.byteColumn,
      location: { byteOffset: hit.lineByteOffset, byteLength: hit.byteLength, charOffset, charLength: hit.length },
      ...(firstLine < hit.line && { firstLine }),
      ...places[position],
    };
  });
}

export function filesPerPageOf(input: SearchInput): number {
  return Math.min(input.filesPerPage ?? (showsLines(input) ? 10 : 50), input.limit ?? Infinity);
}

export function matchesPerPageOf({ mode, matchesPerPage, maxMatchesPerFile }: SearchInput): number {
  const asked = matchesPerPage ?? maxMatchesPerFile ?? (mode === 'detailed' ? 20 : 10);
  return Math.min(asked, maxMatchesPerFile ?? Infinity);
}

/** The file with only its first matches, and the paging that leads to the rest. */
export function withMatchesPerPage(file: MatchedFile, matchesPerPage: number, page: number): MatchedFile {
  const { matchCount: totalMatches } = file;
  const pagination = { ...paginationOf(totalMatches, matchesPerPage, page), matchesPerPage, totalMatches };
  const isPaged = totalMatches > matchesPerPage || page > 1;
  return { ...file, matches: file.matches.slice(0, matchesPerPage), ...(isPaged && { pagination }) };
}

async function describeFiles(
  search: Search,
  page: FileCount[],
  input: SearchInput,
  context: ToolContext,
): Promise<MatchedFile[]> {
  const take = matchesPerPageOf(input);
  const skip = (input.matchPageNumber - 1) * take;
  const options = { skip, take, ...reachOf(input), width: input.matchContentLength };
  const shown = showsLines(input)
    ? await namedHitsIn(
        page.map((file) => ({ ...file, search })),
        options,
        context,
      )
    : [];
  return page.map(({ path, count }, position) => ({
    path: search.scope.absolutePathOf(path),
    matchCount: count,
    matches: shown[position] ? matchesOf(shown[position], input) : [],
    ...(input.showFileLastModified && { modified: new Date(timeOf(search, path, 'modified')).toISOString() }),
  }));
}

/** One page of a search. Totals count every file, whatever the limits. */
export async function searchPage(input: SearchInput, outer: ToolContext): Promise<SearchResult> {
  const isMuted = (message: string): boolean => input.noMessages === true && message.startsWith('Not searched');
  const context = { ...outer, warn: (message: string) => (isMuted(message) ? undefined : outer.warn(message)) };
  const location = await locate(input.path, context);
  const search = await searchWithIndex(location, textQueryOf(input), context);
  const totalFiles = search.files.length;
  const kept = inOrder(search, input, context).slice(0, input.maxFiles);
  const filesPerPage = filesPerPageOf(input);
  const pagination = { ...paginationOf(kept.length, filesPerPage, input.filePageNumber), filesPerPage, totalFiles };
  const isPaged = totalFiles > filesPerPage;
  const namesAll = showsLines(input) && input.filePageNumber === 1 && !input.limit && kept.length <= MAX_NAMED_FILES;
  const later = namesAll ? kept.slice(filesPerPage) : [];
  return {
    files: await describeFiles(search, pageOf(kept, filesPerPage, input.filePageNumber), input, context),
    totalMatches: sumOf(search.files, ({ count }) => count),
    totalFiles,
    path: location.absolutePath,
    cwd: location.root.path,
    source: remoteAddress(location.root),
    searchEngine: 'rg',
    pagination,
    ...(later.length > 0 && { moreFiles: later.map(({ path, count }) => ({ path, matchCount: count })) }),
    ...(isPaged && input.includeDistribution && { distribution: busiestFolders(search.files) }),
    ...(totalFiles === 0 && !input.filesWithoutMatch && { passedOver: await passedOver(search, context) }),
    ...(kept.length < totalFiles && { warnings: [`maxFiles keeps ${kept.length} of ${totalFiles} files.`] }),
  };
}
