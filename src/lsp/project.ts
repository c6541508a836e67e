import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import type { Listing } from '../files/listing/listing.js';
import { listings } from '../files/listing/listings.js';
import type { Location, Root } from '../files/location.js';
import { childPath, isUnder, parentPath } from '../files/paths.js';
import { type Choice, chooseServer } from './servers/choose.js';

/** What one server works on. */
export interface Project {
  server: Choice;
  root: Root;
  /** Caught up with the disk. */
  listing: Listing;
  /** From the root; empty for the root itself. */
  path: string;
  /** The same folder, absolute. */
  folder: string;
}

export async function projectOf(file: Location, context: CallContext): Promise<Project> {
  const server = await chooseServer(extname(file.relativePath).toLowerCase(), file.root, context.services);
  const listing = await checkoutAround(file, context);
  const isMarked = (folder: string): boolean =>
    isUnder(folder, listing.top) &&
    !!server.kind.projectMarkers?.some((name) => listing.entry(childPath(folder, name)));
  const path = foldersAbove(file.relativePath).findLast(isMarked) ?? listing.top;
  return { server, root: file.root, listing, path, folder: join(listing.root, path) };
}

/** An ignored file belongs to the project around it, unless it lies in a worktree or a clone of its own. */
async function checkoutAround({ root, relativePath }: Location, { services }: CallContext): Promise<Listing> {
  const whole = await services.get(listings).current(root.path, '');
  const top = foldersAbove(relativePath).find(
    (folder) => whole.omissionOver(folder) && existsSync(join(root.path, folder, '.git')),
  );
  return top ? services.get(listings).current(root.path, top) : whole;
}

/** Nearest first, down to the root's empty path. */
function foldersAbove(path: string): string[] {
  return path ? [parentPath(path), ...foldersAbove(parentPath(path))] : [];
}
