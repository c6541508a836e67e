import { join } from 'node:path';
import type { CallContext } from '../../platform/call-context.js';
import type { Environment } from '../../platform/environment.js';
import { defineService } from '../../platform/services.js';
import { type Location, pathWithin, type Root } from '../location.js';
import { parentPath } from '../paths.js';
import { type EventSource, SystemEvents } from './event-source.js';
import { Listing } from './listing.js';
import { RecursiveWatch } from './recursive-watch.js';
import { Watches } from './watches.js';

/** How many listings catch up at a time. Each takes its turn on the request thread, so more would stall other calls. */
export const LISTING_LANES = 8;
const HAS_RECURSIVE_WATCH = process.platform === 'darwin' || process.platform === 'win32';
const IDLE_MS = 30 * 60_000;
// More than any listing's changes, so that no two listings share a version.
const VERSIONS_PER_LISTING = 2 ** 32;

/** The kept listings. One that nobody asks for gives back its memory and its watches. */
export class Listings {
  readonly #kept = new Map<string, { listing: Listing; idle: NodeJS.Timeout }>();
  #made = 0;

  constructor(
    private readonly environment: Environment,
    readonly watches: Watches = new Watches(),
    private readonly events: EventSource | undefined = HAS_RECURSIVE_WATCH ? new SystemEvents() : undefined,
  ) {}

  /** The listing of `top`, a folder within `root`, caught up with the disk. */
  async current(root: string, top: string): Promise<Listing> {
    const key = `${root}\0${top}`;
    let kept = this.#kept.get(key);
    if (!kept) {
      for (const [other, { listing }] of this.#kept) if (listing.isDeleted) this.#release(other);
      const { environment, events } = this;
      // A download never changes, and Windows could not evict one that is watched.
      const isDownload = pathWithin(environment.cacheFolder, root) !== undefined;
      const watches = events && !isDownload ? new RecursiveWatch(join(root, top), events) : this.watches;
      const firstVersion = ++this.#made * VERSIONS_PER_LISTING;
      const listing = new Listing({ root, top, environment, watches, firstVersion });
      kept = { listing, idle: setTimeout(() => this.#release(key), IDLE_MS).unref() };
      this.#kept.set(key, kept);
    }
    kept.idle.refresh();
    await kept.listing.catchUp();
    return kept.listing;
  }

  close(): void {
    for (const key of this.#kept.keys()) this.#release(key);
  }

  #release(key: string): void {
    const { listing, idle } = this.#kept.get(key)!;
    clearTimeout(idle);
    listing.close();
    this.#kept.delete(key);
  }
}

export const listings = defineService({
  create: ({ environment }) => new Listings(environment),
  close: (instance) => instance.close(),
});

type Context = Pick<CallContext, 'services'>;

export function folderOf({ isFolder, relativePath }: Location): string {
  return isFolder ? relativePath : parentPath(relativePath);
}

const excerptListings = new WeakMap<Root, Promise<Listing>>();

/** Nothing changes an excerpt, so it is read once and not watched. */
function listingOfExcerpt(root: Root, environment: Environment): Promise<Listing> {
  if (!excerptListings.has(root)) {
    const listing = new Listing({ root: root.path, top: '', environment, firstVersion: 0, includesIgnored: true });
    excerptListings.set(
      root,
      listing.catchUp().then(() => listing),
    );
  }
  return excerptListings.get(root)!;
}

/**
 * The current listing that covers a location. An ignored folder or a nested worktree that the caller names gets a
 * listing of its own, whose paths are still from the root.
 */
export async function listingOf(location: Location, { services }: Context): Promise<Listing> {
  if (location.root.isExcerpt) return listingOfExcerpt(location.root, services.environment);
  const folder = folderOf(location);
  for (let top = ''; ;) {
    const listing = await services.get(listings).current(location.root.path, top);
    const omission = listing.omissionOver(folder);
    if (!omission) return listing;
    top = omission.reason === 'worktree' ? omission.path : folder;
  }
}

/** A walk of the location's folder with ignore rules off. It is neither kept nor watched. */
export async function listingWithIgnored(
  location: Location,
  { services, signal }: Context & Pick<CallContext, 'signal'>,
  maxDepth?: number,
): Promise<Listing> {
  const listing = new Listing({
    root: location.root.path,
    top: folderOf(location),
    environment: services.environment,
    firstVersion: 0,
    includesIgnored: true,
    maxDepth,
  });
  signal.addEventListener('abort', () => listing.close(), { once: true });
  await listing.catchUp();
  return listing;
}
