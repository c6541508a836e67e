import { LRUCache } from 'lru-cache';
import type { CallContext } from '../platform/call-context.js';
import { defineService } from '../platform/services.js';
import { readEntry } from '../files/listing/entry.js';
import type { Listing } from '../files/listing/listing.js';
import { listingOf } from '../files/listing/listings.js';
import type { ProjectConfig } from '../files/listing/project-config.js';
import type { Location } from '../files/location.js';
import { indexes } from './indexes.js';
import type { StoredTree } from './stored-tree.js';
import { workerPool } from '../store/workers/pool.js';
import { type ParsedFile, folderToRead } from '../store/workers/tasks.js';

const CACHED_CHARS = 8 * 2 ** 20;

interface Remembered {
  stamp: number;
  config: ProjectConfig;
  parsed: ParsedFile;
}

const recentlyParsed = defineService({ create: () => new LRUCache<string, Remembered>({ maxSize: CACHED_CHARS }) });

type Context = Pick<CallContext, 'services'>;

/** The listing's index, if it is open and up to date. */
export function openIndexOf(listing: Listing, { services }: Context): StoredTree | undefined {
  return services.peek(indexes)?.peek(listing)?.settledIndex(listing);
}

/** What an index holds on a file, if that is what the disk holds. */
function fromIndex(index: StoredTree | undefined, path: string, withUses: boolean): ParsedFile | undefined {
  const file = index?.file(path);
  if (!index || !file?.language) return undefined;
  const text = index.text(file);
  const facts = index.facts(file);
  if (text === undefined || !facts) return undefined;
  return { text, facts: withUses ? { ...facts, uses: index.uses(file) } : facts, problem: file.problem };
}

/** Each file's text and the facts of that text (`uses` may be absent). It never waits for an index. */
export function parseListed(listing: Listing, paths: string[], context: Context): Promise<ParsedFile[]> {
  const index = openIndexOf(listing, context);
  return Promise.all(paths.map(async (path) => fromIndex(index, path, false) ?? parseInWorker(listing, path, context)));
}

async function parseInWorker(listing: Listing, path: string, context: Context): Promise<ParsedFile> {
  const recent = context.services.get(recentlyParsed);
  const key = `${listing.root}/${path}`;
  const stamp = readEntry(listing.root, path, '')?.stamp ?? NaN;
  const config = listing.projectConfig;
  const known = recent.get(key);
  if (known?.stamp === stamp && known.config === config) return known.parsed;
  const parsed = await context.services.get(workerPool).parseFile(folderToRead(listing), path);
  recent.set(key, { stamp, config, parsed }, { size: (parsed.text?.length ?? 0) + key.length });
  return parsed;
}

/** Starts the workers while the folder is listed. */
export function listingToParse(location: Location, context: Context): Promise<Listing> {
  context.services.get(workerPool).warmUp();
  return listingOf(location, context);
}

/** `parseListed` for one located file, ignored or not, with its `uses`. */
export async function readParsed(location: Location, context: Context): Promise<ParsedFile> {
  const listing = await listingToParse(location, context);
  const path = location.relativePath;
  return fromIndex(openIndexOf(listing, context), path, true) ?? parseInWorker(listing, path, context);
}
