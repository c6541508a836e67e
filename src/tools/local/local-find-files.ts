import { isAbsolute, join, resolve, sep } from 'node:path';
import { z } from 'zod';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import type { Sizes } from '../../registry/sizes.js';
import { credentialFilesIn, CREDENTIALS_NOTICE } from '../../files/credential-files.js';
import { type Entry, readEntry } from '../../files/listing/entry.js';
import { nameOf } from '../../files/paths.js';
import type { CharPagination } from '../../files/reading/page.js';
import { counted, someOf } from '../../platform/wording.js';
import {
  formatSize,
  ignoredIn,
  type ListedFolder,
  listFolder,
  listingFields,
  modifiedOf,
  permissionsOf,
  rowsWithin,
} from './entry-view.js';
import { count, flag } from '../fields.js';
import { filterEntries, filterFields, kindOf } from './find-filters.js';
import { nextQuery } from '../next-query.js';
import { describePage, pageNumberField, pageOf, type Pagination, pageSizes, paginationOf } from '../paging.js';
import { remoteAddress } from './remote-address.js';
import type { SizeOf } from '../../snapshot/shown-sizes.js';

const input = z.object({
  ...listingFields,
  ...filterFields.shape,
  details: z.boolean().default(true).describe('Give sizes and permissions.'),
  showFileLastModified: flag('Give when each changed and, without sortBy, put the newest first.'),
  sortBy: z.enum(['path', 'name', 'size', 'modified']).optional().describe('Size and time go from the greatest down.'),
  limit: count(1, 1_000_000, 'The most entries, over all pages, taken after sorting.'),
  filesPerPage: z.int().min(1).max(1000).default(20).describe('Entries on a page.'),
  filePageNumber: pageNumberField,
});

type Input = z.output<typeof input>;

interface FoundFile {
  path: string;
  type: string;
  size?: number;
  permissions?: string;
  modified?: string;
}

interface FindResult {
  files: FoundFile[];
  totalFiles: number;
  /** The folder, as every path in `files` starts. */
  path: string;
  cwd: string;
  source?: string;
  pagination: Pagination & { filesPerPage: number; totalFiles: number };
  charPagination?: CharPagination;
  /** With no result: what ignore rules kept from the search. */
  ignored?: string;
}

const ORDERS: Record<string, (a: Entry, b: Entry, sizeOf: SizeOf) => number> = {
  name: (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
  size: (a, b, sizeOf) => sizeOf(b) - sizeOf(a),
  modified: (a, b) => b.modifiedMs - a.modifiedMs,
};

function candidatesOf({ folder, listing }: ListedFolder, { minDepth, maxDepth }: Input): readonly Entry[] {
  const entries = listing.entries(folder.relativePath, maxDepth);
  const itself = minDepth === 0 && readEntry(folder.root.path, folder.relativePath, nameOf(folder.absolutePath));
  return itself ? [itself, ...entries] : entries;
}

/** The path as given, unless that is a source's name or address and no path at all. */
function startOf({ folder }: ListedFolder, given = ''): string {
  const isPath = isAbsolute(given) || (given !== '' && resolve(folder.root.path, given) === folder.absolutePath);
  return isPath ? given : folder.absolutePath;
}

function rowOf({ path, type, size, permissions, modified }: FoundFile, start: string): string {
  const name = path.slice(join(start, '_').length - 1).replaceAll(sep, '/') || '.';
  // Windows has no modes, and gives 666 for whatever is not read-only.
  const usual = process.platform === 'win32' ? '666' : type === 'file' ? '644' : '755';
  const isUsual = permissions === usual || type === 'symlink';
  const facts = [
    type === 'file' ? size !== undefined && formatSize(size) : type !== 'directory' && type,
    !isUsual && permissions,
    modified,
  ];
  return [type === 'directory' ? `${name}/` : name, ...facts.filter(Boolean)].join(' ');
}

function render({ files, totalFiles, path, source = path, pagination }: FindResult): string {
  if (totalFiles === 0) return `Nothing in ${source} matches.`;
  const heading = `${counted(totalFiles, 'entry', 'entries')} in ${source}${describePage(pagination)}`;
  return [heading, ...files.map((file) => rowOf(file, path))].join('\n');
}

function hints({ totalFiles, pagination, charPagination, ignored }: FindResult, query: Input): Hint[] {
  const again = (text: string, changes: object): Hint => ({
    text,
    tool: 'localFindFiles',
    query: nextQuery(input, query, changes),
  });
  const { name, limit = Infinity, charOffset } = query;
  const next: Hint[] = [];
  if (ignored) next.push(again(`Not searched: what ignore rules hide (${ignored})`, { noIgnore: true }));
  if (totalFiles === 0 && name && !/[*/]/.test(name)) {
    next.push(again('name must match in full and in case. For a part', { name: undefined, iname: `*${name}*` }));
  }
  if (totalFiles > limit) next.push(`limit keeps ${limit} of ${totalFiles} entries.`);
  if (charPagination?.hasMore) {
    next.push(again('More of this page', { charOffset: charPagination.charOffset + charPagination.charLength }));
  } else if (pagination.hasMore) {
    const { currentPage, filesPerPage } = pagination;
    next.push(again('Next page', { filesPerPage, filePageNumber: currentPage + 1, charOffset: charOffset && 0 }));
  }
  return next;
}

export const localFindFiles = defineTool({
  name: 'localFindFiles',
  description: 'Find local files and folders by name, path, kind, size, age or permissions. Dot-files are included.',
  input,
  aliases: { pattern: 'name', maxResults: 'limit' },
  example: { name: '*.test.ts', modifiedWithin: '7d' },
  async run(query, context): Promise<Sizes<FindResult>> {
    const listed = await listFolder(query, query.maxDepth, context);
    const found = await filterEntries(candidatesOf(listed, query), query, listed);
    if (found.length === 0 && credentialFilesIn(listed.listing, listed.folder.relativePath).length > 0) {
      context.warn(CREDENTIALS_NOTICE);
    }
    const order = ORDERS[query.sortBy ?? (query.showFileLastModified ? 'modified' : 'path')];
    const kept = (order ? found.sort((a, b) => order(a, b, listed.sizeOf)) : found).slice(0, query.limit);
    const start = startOf(listed, query.path);
    const page = pageOf(kept, query.filesPerPage, query.filePageNumber).map((entry) => ({
      path: join(start, listed.pathOf(entry)),
      type: kindOf(entry),
      ...(query.details && { size: listed.sizeOf(entry), permissions: permissionsOf(entry) }),
      ...((query.showFileLastModified || query.sortBy === 'modified') && { modified: modifiedOf(entry) }),
    }));
    const rows = page.map((file) => rowOf(file, start));
    const totalFiles = found.length;
    const ignored = totalFiles === 0 ? someOf(ignoredIn(listed, query.maxDepth)) || undefined : undefined;
    return pageSizes(page.length, query.filesPerPage, query.filePageNumber, (filesPerPage) => {
      const span = rowsWithin(rows.slice(0, filesPerPage), query);
      return {
        files: page.slice(span?.from, span?.to ?? filesPerPage),
        totalFiles,
        path: start,
        cwd: listed.folder.root.path,
        source: remoteAddress(listed.folder.root, listed.folder.relativePath),
        pagination: { ...paginationOf(kept.length, filesPerPage, query.filePageNumber), filesPerPage, totalFiles },
        ...(span && { charPagination: span.pagination }),
        ignored,
      };
    });
  },
  isEmpty: ({ totalFiles }) => totalFiles === 0,
  render,
  hints,
});
