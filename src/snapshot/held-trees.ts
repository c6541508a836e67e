// Keeps the tree of each repository that is searched together with others, open or not.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Listing } from '../files/listing/listing.js';
import { LISTING_LANES } from '../files/listing/listings.js';
import type { Location } from '../files/location.js';
import { type Member, Snapshot } from '../model/snapshot.js';
import type { CallContext } from '../platform/call-context.js';
import { messageOf } from '../platform/errors.js';
import { defineService, type Services } from '../platform/services.js';
import { indexSettings } from '../store/settings.js';
import { workerPool } from '../store/workers/pool.js';
import { indexedListingOf, indexes } from './indexes.js';
import type { StoredTree } from './stored-tree.js';

const PROGRESS_MS = 500;
/** However short the wait for a build, an edit gets this long to be taken in. */
const LEAST_WAIT_MS = 1000;

class HeldTrees {
  /** One for each choice of places. Each holds its trees, so it must not outlive their listings by much. */
  readonly snapshots = new LRUCache<string, Snapshot>({
    max: 3,
    ttl: 30 * 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  // A listing that nobody asks for is dropped, and its tree with it.
  readonly #kept = new WeakMap<Listing, StoredTree>();
  readonly #running = new WeakMap<Listing, Promise<StoredTree>>();
  readonly #builds: LimitFunction;
  /** A queue of their own, so that an edit does not wait behind a thousand first builds. */
  readonly #updates: LimitFunction;
  readonly #indexes;
  isClosed = false;

  constructor(services: Services) {
    this.#indexes = services.get(indexes);
    // One more than there are workers, which would else idle while this thread reads a store.
    const lanes = services.get(workerPool).width + 1;
    [this.#builds, this.#updates] = [pLimit(lanes), pLimit(lanes)];
  }

  /** It may lag the listing. */
  peek(listing: Listing): StoredTree | undefined {
    return this.#kept.get(listing);
  }

  /** Resolves once the tree holds in memory all that the listing does now. */
  async catchUp(listing: Listing): Promise<StoredTree> {
    const { version } = listing;
    let tree = this.peek(listing);
    // A pass that had begun may have been past the latest change.
    while (!tree?.holds(version)) tree = await (this.#running.get(listing) ?? this.#start(listing));
    return tree;
  }

  close(): void {
    this.isClosed = true;
    this.snapshots.clear();
  }

  #start(listing: Listing): Promise<StoredTree> {
    const queue = this.#kept.has(listing) || this.#indexes.isStored(listing) ? this.#updates : this.#builds;
    const running = queue(() => this.#read(listing)).finally(() => this.#running.delete(listing));
    this.#running.set(listing, running);
    return running;
  }

  #read(listing: Listing): Promise<StoredTree> {
    const known = this.peek(listing);
    return this.#indexes.borrow(listing, [...(known?.suspects ?? [])], async (tree) => {
      await tree.hold(known);
      this.#kept.set(listing, tree);
      return tree;
    });
  }
}

export const heldTrees = defineService({
  create: (services) => new HeldTrees(services),
  close: (instance) => instance.close(),
});

export interface LeftOut {
  /** The names of those still being indexed. Their builds go on. */
  notReady: string[];
  failed: { name: string; error: string }[];
}

/**
 * Any number of places, caught up with the disk and built if need be, as far as that gets in time. The snapshot has no
 * home, and serves terms, outlines and text: uses and names need an open store.
 */
export async function snapshotAcross(
  locations: Location[],
  context: CallContext,
  seconds?: number,
): Promise<LeftOut & { snapshot: Snapshot }> {
  const { services, signal } = context;
  const deadline = Date.now() + Math.max(LEAST_WAIT_MS, (seconds ?? indexSettings(services).waitSeconds) * 1000);
  const outcomes = new Map<Location, StoredTree | string>();
  const inLane = pLimit(LISTING_LANES);
  const held = services.get(heldTrees);
  // This goes on after the call has been answered, but must not start a stopped server's services again.
  const listingOf = (location: Location): Promise<Listing> =>
    held.isClosed ? Promise.reject(new Error('The server is stopping.')) : indexedListingOf(location, context);
  const treeOf = async (location: Location): Promise<StoredTree> => held.catchUp(await inLane(listingOf, location));
  let isSettled = false;
  const settled = Promise.all(
    locations.map(async (location) => {
      outcomes.set(location, await treeOf(location).catch(messageOf));
    }),
  ).then(() => (isSettled = true));
  while (!isSettled && Date.now() < deadline) {
    await Promise.race([settled, sleep(PROGRESS_MS, undefined, { ref: false })]);
    signal.throwIfAborted();
    const [done, total] = [outcomes.size, locations.length];
    if (!isSettled) context.reportProgress({ message: `indexing, ${done} of ${total} repositories`, done, total });
  }

  const leftOut: LeftOut = { notReady: [], failed: [] };
  const members: Member[] = [];
  for (const location of locations) {
    const outcome = outcomes.get(location);
    if (outcome === undefined) leftOut.notReady.push(location.root.name);
    else if (typeof outcome === 'string') leftOut.failed.push({ name: location.root.name, error: outcome });
    else members.push({ location, tree: outcome });
  }
  const key = locations.map(({ absolutePath }) => absolutePath).join('\0');
  if (!held.snapshots.get(key)?.consistsOf(members)) held.snapshots.set(key, new Snapshot(members));
  return { ...leftOut, snapshot: held.snapshots.get(key)! };
}
