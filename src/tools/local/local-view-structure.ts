import { extname } from 'node:path';
import { z } from 'zod';
import { sumOf } from '../../platform/collections.js';
import { ToolError } from '../../platform/errors.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import type { Sizes } from '../../registry/sizes.js';
import { withinTimeLimit } from '../../files/bounded-regex.js';
import { canBeSlow, findGlob } from '../../files/globs.js';
import type { Entry } from '../../files/listing/entry.js';
import { counted, someOf } from '../../platform/wording.js';
import {
  depthOf,
  formatSize,
  ignoredIn,
  type ListedFolder,
  listFolder,
  listingFields,
  modifiedOf,
  permissionsOf,
  rowsWithin,
} from './entry-view.js';
import { count, flag, list, text } from '../fields.js';
import { nextQuery } from '../next-query.js';
import { describePage, pageNumberField, pageOf, type Pagination, pageSizes, paginationOf } from '../paging.js';
import { remoteAddress } from './remote-address.js';

const RECURSIVE_DEPTH = 5;
const LABELS = { file: '[FILE]', folder: '[DIR] ', link: '[LINK]', other: '[FILE]' };

const input = z.object({
  ...listingFields,
  depth: count(1, 20, 'Levels to list; one by default.'),
  recursive: flag('List five levels.'),
  hidden: flag('Include dot-files and dot-folders.'),
  filesOnly: flag('List no folders.'),
  directoriesOnly: flag('List only folders.'),
  pattern: text('A glob for the name, or a part of it, in any case.'),
  extension: text('Only files with this extension.'),
  extensions: list('Only files with one of these extensions.'),
  sortBy: z
    .enum(['name', 'size', 'time', 'extension'])
    .default('name')
    .describe('The order within each folder: largest or newest first.'),
  reverse: flag('Reverse the order.'),
  details: flag('Give permissions and times.'),
  showFileLastModified: flag('Give when each entry changed.'),
  humanReadable: z.boolean().default(true).describe('Give sizes in KB and MB.'),
  summary: z.boolean().default(true).describe('Open the text with the totals.'),
  limit: count(1, 1_000_000, 'The most entries, over all pages.'),
  entriesPerPage: z.int().min(1).max(1000).default(20).describe('Entries on a page.'),
  entryPageNumber: pageNumberField,
});

type Input = z.output<typeof input>;

interface Structure {
  path: string;
  cwd: string;
  source?: string;
  structuredOutput: string;
  totalFiles: number;
  totalDirectories: number;
  totalSize: number;
  pagination: Pagination & {
    entriesPerPage: number;
    totalEntries: number;
    charOffset?: number;
    charLength?: number;
    totalChars?: number;
  };
  /** Whether the page goes on past the span of characters that was asked for. */
  isPageCut?: boolean;
  /** The first names that each filter left out. */
  leftOut: { hidden?: string; ignored?: string };
}

const ORDERS: Record<Input['sortBy'], (a: Entry, b: Entry) => number> = {
  name: () => 0,
  size: (a, b) => (b.type === 'file' ? b.size : 0) - (a.type === 'file' ? a.size : 0),
  time: (a, b) => b.modifiedMs - a.modifiedMs,
  extension: (a, b) => extname(a.name).localeCompare(extname(b.name)),
};

const depthAsked = ({ depth, recursive }: Input): number => depth ?? (recursive ? RECURSIVE_DEPTH : 1);

/** Each folder before what it holds. */
function walk({ folder, listing, sizeOf }: ListedFolder, query: Input): { shown: Entry[]; hidden: Entry[] } {
  const found = { shown: [] as Entry[], hidden: [] as Entry[] };
  const visit = (path: string, depthLeft: number): void => {
    const children = listing
      .children(path)
      .map((entry) => ({ ...entry, size: sizeOf(entry) }))
      .sort(ORDERS[query.sortBy]);
    for (const entry of query.reverse ? children.reverse() : children) {
      const isShown = query.hidden || !entry.name.startsWith('.');
      (isShown ? found.shown : found.hidden).push(entry);
      if (isShown && entry.type === 'folder' && depthLeft > 1) visit(entry.path, depthLeft - 1);
    }
  };
  visit(folder.relativePath, depthAsked(query));
  return found;
}

async function filtered(
  entries: Entry[],
  { pattern, extension, extensions = [], filesOnly, directoriesOnly }: Input,
): Promise<Entry[]> {
  if (filesOnly && directoriesOnly)
    throw new ToolError('invalid', 'filesOnly and directoriesOnly exclude each other. Give one of them.');
  const endings = [...extensions, extension ?? '']
    .filter(Boolean)
    .map((ending) => ending.toLowerCase().replace(/^\*?\.?/, '.'));
  const glob = pattern ? await findGlob(pattern, true) : undefined;
  const passes = ({ name, type }: Entry): boolean => {
    const lowerName = name.toLowerCase();
    if (type === 'folder' ? filesOnly || endings.length > 0 : directoriesOnly) return false;
    if (endings.length > 0 && !endings.some((ending) => lowerName.endsWith(ending))) return false;
    return !pattern || lowerName.includes(pattern.toLowerCase()) || glob!.test(name);
  };
  const filter = (): Entry[] => entries.filter(passes);
  return canBeSlow(pattern) ? withinTimeLimit('pattern', filter) : filter();
}

function rowOf(entry: Entry, path: string, { humanReadable, details, showFileLastModified }: Input): string {
  const size = humanReadable ? formatSize(entry.size) : `${entry.size}B`;
  const facts = [
    entry.type === 'folder' ? `${path}/` : path,
    ...(entry.type === 'file' ? [`(${size})`, extname(entry.name)] : []),
    details && permissionsOf(entry),
    (details || showFileLastModified) && modifiedOf(entry),
  ];
  return `${'  '.repeat(depthOf(path) - 1)}${LABELS[entry.type]} ${facts.filter(Boolean).join(' ').replaceAll('\n', '\\n')}`;
}

function render(
  { path, source = path, structuredOutput, totalFiles, totalDirectories, totalSize, pagination }: Structure,
  query: Input,
): string {
  if (pagination.totalEntries === 0) return `Nothing to list in ${source}.`;
  const size = query.humanReadable ? formatSize(totalSize) : `${totalSize}B`;
  const totals = `${source}: ${counted(totalFiles, 'file')} (${size}), ${counted(totalDirectories, 'folder')}${describePage(pagination)}`;
  return query.summary ? `${totals}\n${structuredOutput}`.trimEnd() : structuredOutput;
}

function hints({ pagination, isPageCut, leftOut }: Structure, query: Input): Hint[] {
  const again = (text: string, changes: object): Hint => ({
    text,
    tool: 'localViewStructure',
    query: nextQuery(input, query, changes),
  });
  const { totalEntries, currentPage, entriesPerPage, charOffset = 0, charLength = 0 } = pagination;
  const next: Hint[] = [];
  if (totalEntries === 0 && depthAsked(query) === 1 && (query.pattern ?? query.extension ?? query.extensions)) {
    next.push(again('Only one level was listed. To go deeper', { depth: RECURSIVE_DEPTH }));
  }
  if (totalEntries > (query.limit ?? Infinity)) next.push(`limit keeps ${query.limit} of ${totalEntries} entries.`);
  if (isPageCut) next.push(again('More of this page', { charOffset: charOffset + charLength }));
  else if (pagination.hasMore) {
    next.push(again('Next page', { entriesPerPage, entryPageNumber: currentPage + 1, charOffset: undefined }));
  }
  if (currentPage === 1 && leftOut.hidden) next.push(`"hidden": true adds ${leftOut.hidden}.`);
  if (currentPage === 1 && leftOut.ignored)
    next.push(`"noIgnore": true adds what ignore rules hide: ${leftOut.ignored}.`);
  return next;
}

export const localViewStructure = defineTool({
  name: 'localViewStructure',
  description: 'List a local folder as a tree, with sizes.',
  input,
  aliases: { showHidden: 'hidden' },
  example: { depth: 2, entriesPerPage: 100 },
  async run(query, context): Promise<Sizes<Structure>> {
    const listed = await listFolder(query, depthAsked(query), context);
    const { shown, hidden } = walk(listed, query);
    const entries = await filtered(shown, query);
    const kept = entries.slice(0, query.limit);
    const page = pageOf(kept, query.entriesPerPage, query.entryPageNumber).map((entry) =>
      rowOf(entry, listed.pathOf(entry), query),
    );
    const { absolutePath, root } = listed.folder;
    const files = entries.filter(({ type }) => type !== 'folder');
    const totals = {
      path: absolutePath,
      cwd: root.path,
      source: remoteAddress(root, listed.folder.relativePath),
      totalFiles: files.length,
      totalDirectories: entries.length - files.length,
      totalSize: sumOf(files, ({ type, size }) => (type === 'file' ? size : 0)),
      leftOut: {
        hidden: someOf(hidden.map(listed.pathOf)) || undefined,
        ignored: someOf(ignoredIn(listed, depthAsked(query))) || undefined,
      },
    };
    return pageSizes(page.length, query.entriesPerPage, query.entryPageNumber, (entriesPerPage) => {
      const rows = page.slice(0, entriesPerPage);
      const span = rowsWithin(rows, query);
      const { charOffset, charLength, totalChars, hasMore: isPageCut } = span?.pagination ?? {};
      return {
        ...totals,
        structuredOutput: rows.slice(span?.from, span?.to).join('\n'),
        pagination: {
          ...paginationOf(kept.length, entriesPerPage, query.entryPageNumber),
          ...{ entriesPerPage, totalEntries: entries.length, charOffset, charLength, totalChars },
        },
        isPageCut,
      };
    });
  },
  isEmpty: ({ pagination }) => pagination.totalEntries === 0,
  render,
  hints,
});
