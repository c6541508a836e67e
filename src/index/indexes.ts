import { join } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import { defineService, type Services } from '../platform/services.js';
import { cache } from '../workspace/cache/cache.js';
import type { Listing } from '../workspace/listing/listing.js';
import { folderOf, listingOf, listings } from '../workspace/listing/listings.js';
import type { Location } from '../workspace/location.js';
import type { IndexKeeper } from './keeper.js';
import type { ProjectIndex } from './project-index.js';
import { indexSettings } from './settings.js';
import { isDependency } from './skip-rules.js';
import { workerPool } from './workers/pool.js';

const IDLE_MS = 30 * 60_000;
const PROGRESS_MS = 500;
const ADVICE = 'Call again shortly. Text search, reading and file outlines work now.';

/** `none`: the first call that needs the index builds it. `stored`: built earlier, and caught up on its next use. */
export type IndexGlance = { status: 'none' | 'stored' | 'indexing' | 'ready' } | { status: 'failed'; error: string };

const keyOf = ({ root, top }: Pick<Listing, 'root' | 'top'>): string => `index of ${top ? `${root}//${top}` : root}`;

/** The open indexes. One that nobody asks for gives back its memory. */
class Indexes {
  readonly #open = new Map<string, { keeper: IndexKeeper; idle: NodeJS.Timeout }>();
  readonly #searches = new WeakMap<Listing, number>();
  #isClosed = false;

  constructor(private readonly services: Services) {
    // Made first, so that they are closed after this.
    services.get(cache);
    services.get(workerPool);
  }

  /** The keeper of a listing's index if it is open; never starts one. */
  peek(listing: Listing): IndexKeeper | undefined {
    const open = this.#open.get(keyOf(listing));
    open?.idle.refresh();
    return open?.keeper;
  }

  isStored(listing: Listing): boolean {
    return this.services.get(cache).has(keyOf(listing));
  }

  /** What is known of a root's index without reading the root. It starts nothing, so it suits a list of thousands. */
  glance(root: string): IndexGlance {
    const key = keyOf({ root, top: '' });
    const keeper = this.#open.get(key)?.keeper;
    if (keeper?.error) return { status: 'failed', error: keeper.error };
    if (keeper) return { status: keeper.isUpdating ? 'indexing' : 'ready' };
    return { status: this.services.get(cache).has(key) ? 'stored' : 'none' };
  }

  /** How many text searches a listing has had, this one included. */
  countSearch(listing: Listing): number {
    const count = (this.#searches.get(listing) ?? 0) + 1;
    this.#searches.set(listing, count);
    return count;
  }

  async keeperOf(listing: Listing): Promise<IndexKeeper> {
    return this.peek(listing) ?? this.#add(listing, (await import('./keeper.js')).IndexKeeper);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#open.keys()].map((key) => this.#release(key)));
  }

  #add(listing: Listing, Keeper: typeof IndexKeeper): IndexKeeper {
    if (this.#isClosed) throw new ToolError('unavailable', 'The server is stopping.');
    const key = keyOf(listing);
    if (!this.#open.has(key)) {
      const keeper = new Keeper(key, listing, this.services);
      const idle = setTimeout(() => (keeper.isUpdating ? idle.refresh() : this.#release(key)), IDLE_MS).unref();
      this.#open.set(key, { keeper, idle });
    }
    return this.#open.get(key)!.keeper;
  }

  async #release(key: string): Promise<void> {
    const { keeper, idle } = this.#open.get(key)!;
    clearTimeout(idle);
    this.#open.delete(key);
    await keeper.close();
  }
}

export const indexes = defineService({
  create: (services) => new Indexes(services),
  close: (instance) => instance.close(),
});

/** The listing whose index covers a location. A named folder of installed packages is a tree of its own. */
export async function indexedListingOf(location: Location, context: CallContext): Promise<Listing> {
  const listing = await listingOf(location, context);
  const folder = folderOf(location);
  return isDependency(folder, listing.top) ? context.services.get(listings).current(listing.root, folder) : listing;
}

interface WaitOptions {
  seconds?: number;
  rebuild?: boolean;
}

/**
 * The complete index that covers a location, caught up with the disk. It starts one if need be. If that takes too
 * long it fails with how far the build is, and the build goes on.
 */
export async function indexOf(location: Location, context: CallContext, wait: WaitOptions = {}): Promise<ProjectIndex> {
  const startedAt = Date.now();
  context.services.get(workerPool).warmUp();
  const listing = await indexedListingOf(location, context);
  const keeper = await context.services.get(indexes).keeperOf(listing);
  const { signal, services } = context;
  let ticker: NodeJS.Timeout | undefined;
  return new Promise<ProjectIndex>((resolve, reject) => {
    keeper.catchUp(listing, wait.rebuild).then(resolve, reject);
    const deadline = startedAt + (wait.seconds ?? indexSettings(services).waitSeconds) * 1000;
    ticker = setInterval(() => {
      const { done = 0, total = 0, percent = 0 } = keeper.report ?? {};
      const state = `indexing ${join(listing.root, listing.top)}, ${Math.floor(percent)}% (${done} of ${total} files)`;
      context.reportProgress({ message: state, done, total });
      if (signal.aborted) reject(signal.reason);
      if (Date.now() >= deadline) reject(new ToolError('not_ready', `Not ready: ${state}. ${ADVICE}`));
    }, PROGRESS_MS);
  }).finally(() => clearInterval(ticker));
}
