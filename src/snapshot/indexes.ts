import { join } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import { defineService, type Services } from '../platform/services.js';
import { cache } from '../files/cache/cache.js';
import type { Listing } from '../files/listing/listing.js';
import { folderOf, listingOf, listings } from '../files/listing/listings.js';
import type { Location } from '../files/location.js';
import type { IndexKeeper } from './keeper.js';
import type { StoredTree } from './stored-tree.js';
import { indexSettings } from '../store/settings.js';
import { isDependency } from '../store/skip-rules.js';
import { workerPool } from '../store/workers/pool.js';
import type { Snapshot } from '../model/snapshot.js';

const IDLE_MS = 30 * 60_000;
/** Each holds eight files open, and 1,024 is a common limit for a process. */
const MAX_OPEN = 64;
const PROGRESS_MS = 500;
const ADVICE = 'Call again shortly. Text search, reading and file outlines work now.';

/** `none`: the first call that needs the index builds it. `stored`: built earlier, and caught up on its next use. */
export type IndexGlance = { status: 'none' | 'stored' | 'indexing' | 'ready' } | { status: 'failed'; error: string };

const keyOf = ({ root, top }: Pick<Listing, 'root' | 'top'>): string => `index of ${top ? `${root}//${top}` : root}`;

interface OpenIndex {
  keeper: IndexKeeper;
  idle: NodeJS.Timeout;
  borrowers: number;
  /** 0 if it was only borrowed. */
  usedAt: number;
}

function use(open: OpenIndex): IndexKeeper {
  open.idle.refresh();
  open.usedAt = performance.now();
  return open.keeper;
}

/** The open indexes. One that nobody asks for gives back its memory and its files. */
class Indexes {
  readonly #open = new Map<string, OpenIndex>();
  readonly #closing = new Map<string, Promise<void>>();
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
    return open && use(open);
  }

  /** The keeper of a whole root's index if it is open. Looking does not count as use. */
  watch(root: string): IndexKeeper | undefined {
    return this.#open.get(keyOf({ root, top: '' }))?.keeper;
  }

  /** Of the open index that a call has asked for last, and so the one that the next call is likely about. */
  lastUsed(): Listing | undefined {
    const used = [...this.#open.values()].filter(({ usedAt }) => usedAt > 0);
    return used.sort((a, b) => b.usedAt - a.usedAt)[0]?.keeper.index?.listing;
  }

  isStored(listing: Pick<Listing, 'root' | 'top'>): boolean {
    return this.services.get(cache).has(keyOf(listing));
  }

  /** What is known of a root's index without reading the root. It starts nothing, so it suits a list of thousands. */
  glance(root: string): IndexGlance {
    const keeper = this.watch(root);
    if (keeper?.error) return { status: 'failed', error: keeper.error };
    if (keeper) return { status: keeper.isUpdating ? 'indexing' : 'ready' };
    return { status: this.isStored({ root, top: '' }) ? 'stored' : 'none' };
  }

  /** How many text searches a listing has had, this one included. */
  countSearch(listing: Listing): number {
    const count = (this.#searches.get(listing) ?? 0) + 1;
    this.#searches.set(listing, count);
    return count;
  }

  async keeperOf(listing: Listing): Promise<IndexKeeper> {
    return this.peek(listing) ?? this.#opened(listing, use);
  }

  /**
   * Lends an index, caught up with its listing and with files that changed unseen, and closes it again unless
   * something else has used it.
   */
  async borrow<Result>(
    listing: Listing,
    suspects: string[],
    read: (index: StoredTree) => Promise<Result>,
  ): Promise<Result> {
    const open = await this.#opened(listing, (lent) => Object.assign(lent, { borrowers: lent.borrowers + 1 }));
    try {
      const index = await open.keeper.catchUp(listing);
      for (const path of suspects) index.suspects.add(path);
      return await read(suspects.length > 0 ? await open.keeper.catchUp(listing) : index);
    } finally {
      // A failed one stays, to say why.
      if (--open.borrowers === 0 && open.usedAt === 0 && !open.keeper.error) await this.#release(keyOf(listing));
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const key of [...this.#open.keys()]) void this.#release(key);
    await Promise.all(this.#closing.values());
  }

  /** `take` runs in the turn of the opening, so that nothing closes the index in between. */
  async #opened<Taken>(listing: Listing, take: (open: OpenIndex) => Taken): Promise<Taken> {
    const { IndexKeeper: Keeper } = await import('./keeper.js');
    const key = keyOf(listing);
    // Until then the store is locked, and a new keeper would take it for another process's.
    while (this.#closing.has(key)) await this.#closing.get(key);
    if (this.#isClosed) throw new ToolError('unavailable', 'The server is stopping.');
    if (!this.#open.has(key)) {
      this.#makeRoom();
      const keeper = new Keeper(key, listing, this.services);
      const idle = setTimeout(() => (keeper.isUpdating ? idle.refresh() : this.#release(key)), IDLE_MS).unref();
      this.#open.set(key, { keeper, idle, borrowers: 0, usedAt: 0 });
    }
    return take(this.#open.get(key)!);
  }

  /** Agents make a worktree for one task and delete it, so those of deleted folders go first. */
  #makeRoom(): void {
    const resting = [...this.#open].filter(([, { keeper, borrowers }]) => borrowers === 0 && !keeper.isUpdating);
    resting.sort(([, a], [, b]) => a.usedAt - b.usedAt);
    for (const [key, { keeper }] of resting) if (keeper.index?.listing.isDeleted) void this.#release(key);
    for (const [key] of resting) if (this.#open.size >= MAX_OPEN) void this.#release(key);
  }

  async #release(key: string): Promise<void> {
    const open = this.#open.get(key);
    if (!open) return;
    clearTimeout(open.idle);
    this.#open.delete(key);
    const closing = open.keeper.close().finally(() => this.#closing.delete(key));
    this.#closing.set(key, closing);
    await closing;
  }
}

export const indexes = defineService({
  create: (services) => new Indexes(services),
  close: (instance) => instance.close(),
});

/** The listing whose index covers a location. A named folder of installed packages is a tree of its own. */
export async function indexedListingOf(location: Location, context: CallContext): Promise<Listing> {
  const { name, isExcerpt } = location.root;
  if (isExcerpt) throw new ToolError('not_ready', `That needs all of ${name}. Give it as "path", and the file apart.`);
  const listing = await listingOf(location, context);
  const folder = folderOf(location);
  return isDependency(folder, listing.top) ? context.services.get(listings).current(listing.root, folder) : listing;
}

interface WaitOptions {
  seconds?: number;
  rebuild?: boolean;
}

/**
 * The snapshot of the one tree that covers a location, caught up with the disk. It starts one if need be. If that takes too
 * long it fails with how far the build is, and the build goes on.
 */
export async function snapshotOf(location: Location, context: CallContext, wait: WaitOptions = {}): Promise<Snapshot> {
  const startedAt = Date.now();
  context.services.get(workerPool).warmUp();
  const listing = await indexedListingOf(location, context);
  const keeper = await context.services.get(indexes).keeperOf(listing);
  const { signal, services } = context;
  let ticker: NodeJS.Timeout | undefined;
  return new Promise<Snapshot>((resolve, reject) => {
    keeper.catchUp(listing, wait.rebuild).then((tree) => resolve(tree.snapshot), reject);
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
