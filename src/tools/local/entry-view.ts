import { z } from 'zod';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { locate } from '../../sources/locate.js';
import type { Entry } from '../../files/listing/entry.js';
import type { Listing } from '../../files/listing/listing.js';
import { listingOf, listingWithIgnored } from '../../files/listing/listings.js';
import type { Location } from '../../files/location.js';
import { pathBelow } from '../../files/paths.js';
import type { CharPagination } from '../../files/reading/page.js';
import { someOf } from '../../platform/wording.js';
import { count, flag, text } from '../fields.js';
import { shownSizes, type SizeOf } from '../../snapshot/shown-sizes.js';

const SIZE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];
const DEFAULT_CHARS = 10_000;

/** The fields that both listing tools take. */
export const listingFields = {
  path: text('The folder; by default the project.'),
  noIgnore: flag('Include what ignore rules hide.'),
  charOffset: z.int().min(0).optional().describe("Where to start in the page's text."),
  charLength: count(1, 80_000, "How much of the page's text to give."),
};

export interface ListedFolder {
  folder: Location;
  listing: Listing;
  /** An entry's path from the folder. */
  pathOf(entry: { path: string }): string;
  sizeOf: SizeOf;
}

export async function listFolder(
  { path, noIgnore }: { path?: string; noIgnore?: boolean },
  maxDepth: number | undefined,
  context: CallContext,
): Promise<ListedFolder> {
  const folder = await locate(path, context);
  if (!folder.isFolder)
    throw new ToolError('invalid', `${path} is a file. Name a folder, or read it with localGetFileContent.`);
  const listing = await (noIgnore ? listingWithIgnored(folder, context, maxDepth) : listingOf(folder, context));
  const unreadable = listing.omissions(folder.relativePath).filter(({ reason }) => reason === 'unreadable');
  if (unreadable.length > 0) context.warn(`Could not be read: ${someOf(unreadable.map((omission) => omission.path))}.`);
  return listedFolderAt(folder, listing, context);
}

function listedFolderAt(folder: Location, listing: Listing, context: CallContext): ListedFolder {
  return {
    folder,
    listing,
    pathOf: (entry) => pathBelow(folder.relativePath, entry.path),
    sizeOf: shownSizes(listing, context),
  };
}

export const depthOf = (path: string): number => (path ? path.split('/').length : 0);

/** What ignore rules hide in the folder, folders first. */
export function ignoredIn({ folder, listing, pathOf }: ListedFolder, maxDepth = Infinity): string[] {
  return listing
    .omissions(folder.relativePath)
    .filter((omission) => ['ignored', 'worktree'].includes(omission.reason) && depthOf(pathOf(omission)) <= maxDepth)
    .sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || depthOf(a.path) - depthOf(b.path))
    .map((omission) => pathOf(omission) + (omission.isFolder ? '/' : ''));
}

export function formatSize(bytes: number): string {
  const power = Math.min(SIZE_UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power > 0 ? 1 : 0)}${SIZE_UNITS[power]}`;
}

export const permissionsOf = ({ mode }: Entry): string => (mode & 0o7777).toString(8).padStart(3, '0');

export const modifiedOf = ({ modifiedMs }: Entry): string => new Date(modifiedMs).toISOString();

/** The rows that start within a span of their joined text, so that paging by characters never splits one. */
export function rowsWithin(
  rows: string[],
  { charOffset, charLength }: { charOffset?: number; charLength?: number },
): { from: number; to: number; pagination: CharPagination } | undefined {
  if (charOffset === undefined && charLength === undefined) return undefined;
  const [offset, length] = [charOffset ?? 0, charLength ?? DEFAULT_CHARS];
  const whole = rows.map((row) => `${row}\n`).join('');
  const rowsBefore = (at: number): number =>
    at > 0 ? Math.min(rows.length, whole.slice(0, at - 1).split('\n').length) : 0;
  const to = rowsBefore(offset + length);
  return {
    from: rowsBefore(offset),
    to,
    pagination: {
      currentPage: Math.floor(offset / length) + 1,
      totalPages: Math.max(1, Math.ceil(whole.length / length)),
      hasMore: to < rows.length,
      charOffset: offset,
      charLength: length,
      totalChars: whole.length,
      byteOffset: Buffer.byteLength(whole.slice(0, offset)),
      byteLength: Buffer.byteLength(whole.slice(offset, offset + length)),
      totalBytes: Buffer.byteLength(whole),
    },
  };
}
