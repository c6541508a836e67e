// Keeps a digest of each repository that is searched together with others.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CallContext } from '../../platform/call-context.js';
import { messageOf } from '../../platform/errors.js';
import { defineService, type Services } from '../../platform/services.js';
import type { Listing } from '../../files/listing/listing.js';
import { LISTING_LANES } from '../../files/listing/listings.js';
import type { Location } from '../../files/location.js';
import { indexedListingOf, indexes } from '../indexes.js';
import { indexSettings } from '../../store/settings.js';
import { workerPool } from '../../store/workers/pool.js';
import type { Digest } from './digest.js';

const PROGRESS_MS = 500;
/** However short the wait for a build, an edit gets this long to be taken in. */
const LEAST_WAIT_MS = 1000;

class Digests {
  // A listing that nobody asks for is dropped, and its digest with it.
  readonly #kept = new WeakMap<Listing, Digest>();
  readonly #running = new WeakMap<Listing, Promise<Digest>>();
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
  peek(listing: Listing): Digest | undefined {
    return this.#kept.get(listing);
  }

  /** Resolves once the digest holds all that the listing does now. */
  async catchUp(listing: Listing): Promise<Digest> {
    const { version } = listing;
    let digest = this.peek(listing);
    // A pass that had begun may have been past the latest change.
    while (!digest || digest.listingVersion! < version || digest.suspects.size > 0) {
      digest = await (this.#running.get(listing) ?? this.#start(listing));
    }
    return digest;
  }

  #start(listing: Listing): Promise<Digest> {
    const queue = this.#kept.has(listing) || this.#indexes.isStored(listing) ? this.#updates : this.#builds;
    const running = queue(() => this.#read(listing)).finally(() => this.#running.delete(listing));
    this.#running.set(listing, running);
    return running;
  }

  async #read(listing: Listing): Promise<Digest> {
    const { Digest } = await import('./digest.js');
    const known = this.peek(listing);
    const suspects = [...(known?.suspects ?? [])];
    known?.suspects.clear();
    return this.#indexes.borrow(listing, suspects, async (index) => {
      const digest = known?.folder === index.folder ? known : new Digest(listing, index.folder);
      await digest.takeIn(index).catch((error: unknown) =>
        index.guarded(() => {
          throw error;
        }),
      );
      this.#kept.set(listing, digest);
      return digest;
    });
  }
}

export const digests = defineService({
  create: (services) => new Digests(services),
  close: (instance) => void (instance.isClosed = true),
});

export interface Member {
  location: Location;
  digest: Digest;
}

export interface Readiness {
  /** Caught up with the disk, in the order given. */
  members: Member[];
  /** The names of those still being indexed. Their builds go on. */
  notReady: string[];
  failed: { name: string; error: string }[];
}

/** The digests of several places, built if need be, as far as that gets in time. */
export async function digestsOf(locations: Location[], context: CallContext, seconds?: number): Promise<Readiness> {
  const { services, signal } = context;
  const deadline = Date.now() + Math.max(LEAST_WAIT_MS, (seconds ?? indexSettings(services).waitSeconds) * 1000);
  const outcomes = new Map<Location, Digest | string>();
  const inLane = pLimit(LISTING_LANES);
  const kept = services.get(digests);
  // This goes on after the call has been answered, but must not start a stopped server's services again.
  const listingOf = (location: Location): Promise<Listing> =>
    kept.isClosed ? Promise.reject(new Error('The server is stopping.')) : indexedListingOf(location, context);
  const digestOf = async (location: Location): Promise<Digest> => kept.catchUp(await inLane(listingOf, location));
  let isSettled = false;
  const settled = Promise.all(
    locations.map(async (location) => {
      outcomes.set(location, await digestOf(location).catch(messageOf));
    }),
  ).then(() => (isSettled = true));
  while (!isSettled && Date.now() < deadline) {
    await Promise.race([settled, sleep(PROGRESS_MS, undefined, { ref: false })]);
    signal.throwIfAborted();
    const [done, total] = [outcomes.size, locations.length];
    if (!isSettled) context.reportProgress({ message: `indexing, ${done} of ${total} repositories`, done, total });
  }

  const readiness: Readiness = { members: [], notReady: [], failed: [] };
  for (const location of locations) {
    const outcome = outcomes.get(location);
    if (outcome === undefined) readiness.notReady.push(location.root.name);
    else if (typeof outcome === 'string') readiness.failed.push({ name: location.root.name, error: outcome });
    else readiness.members.push({ location, digest: outcome });
  }
  return readiness;
}
