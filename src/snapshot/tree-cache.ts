import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cache, type CacheEntry } from '../files/cache/cache.js';
import type { Listing } from '../files/listing/listing.js';
import { messageOf } from '../platform/errors.js';
import { log } from '../platform/log.js';
import type { Services } from '../platform/services.js';
import { entryFolderAround, PARCEL_FILE, readRecord } from '../sources/remote/entry-layout.js';
import { discardStores, type Stores } from '../store/connection.js';
import { FACTS_LAYOUT } from '../store/facts/facts-store.js';
import { codeVersion } from '../store/workers/code-version.js';
import { workerPool } from '../store/workers/pool.js';
import { repositoryAround } from './repository.js';

/** Fewer files grow the cache too little to be worth measuring it. */
const FILES_BEFORE_TRIM = 50;
/** The most of the cache that one repository's unused facts may take. */
const SPARE_SHARE = 0.1;
const EVICTION_MS = 10;

/** A tree's two entries in the cache: its own, and the one that it shares with the rest of its repository. */
export class TreeCache {
  #own?: CacheEntry;
  #shared?: CacheEntry;
  /** How many more files may be written before the cache is trimmed. */
  #untilTrim = 1;
  #trimming?: Promise<void>;

  constructor(
    private readonly key: string,
    private readonly services: Services,
  ) {}

  get folder(): string {
    return this.#own?.folder ?? this.services.environment.cacheFolder;
  }

  /** `settings` stands for the project's own say in how its files are parsed. */
  async open({ root, top }: Listing, settings: string, rebuild: boolean): Promise<Stores> {
    const { services } = this;
    // A tree's store has one writing process. Another server on the same cache keeps its own, which starts as a copy.
    for (let slot = 0; !this.#own; slot++) {
      this.#own = await services.get(cache).claim(slot ? `${this.key}\0${slot}` : this.key, 'exclusive');
    }
    const repository = repositoryAround(join(root, top));
    const sharedKey = `facts ${FACTS_LAYOUT} of ${repository.name}`;
    // It is refused only for the moment that another process takes to evict it.
    while (!(this.#shared ??= await services.get(cache).claim(sharedKey, 'shared'))) await sleep(EVICTION_MS);
    const pool = services.get(workerPool);
    const stores = await pool.run('prepare', {
      entry: this.#own.folder,
      factsEntry: this.#shared.folder,
      version: JSON.stringify([services.get(codeVersion), settings, repository.folder]),
      rebuild,
    });
    const parcel = this.#parcelOf(root);
    if (parcel) await pool.run('importParcel', { parcel, facts: stores.facts });
    return stores;
  }

  /** Call it after each update, with the number of files that it wrote. */
  grew(stores: Stores, files: number): void {
    if ((this.#untilTrim -= files) > 0) return;
    this.#untilTrim = FILES_BEFORE_TRIM;
    this.#trimming = this.#trim(stores);
  }

  /** Seals the `sound` stores, if any, and lets the entries be evicted. */
  async close(sound?: Stores): Promise<void> {
    await this.#trimming;
    // Without a seal, the next start checks the store.
    if (sound)
      await this.services
        .get(workerPool)
        .run('seal', sound)
        .catch(() => undefined);
    this.#release();
  }

  /** The facts go too only if the disk needs the room: other trees use them, and a rebuild checks them. */
  discard(needsRoom = false): void {
    if (this.#own) discardStores(this.#own.folder);
    if (this.#shared && needsRoom) discardStores(this.#shared.folder);
    this.#release();
  }

  /** Only one in our own cache: a folder of the user's may be named like a download's. */
  #parcelOf(root: string): string | undefined {
    const download = entryFolderAround(root);
    const key = download && readRecord(download)?.key;
    const isOurs = key && this.services.get(cache).folderOf(key) === download;
    return isOurs && existsSync(join(download, PARCEL_FILE)) ? join(download, PARCEL_FILE) : undefined;
  }

  async #trim({ facts }: Stores): Promise<void> {
    const { services } = this;
    try {
      await services
        .get(workerPool)
        .run('collect', { facts, mostSpareBytes: services.get(cache).maxBytes * SPARE_SHARE });
    } catch (error) {
      services.get(log).write('warn', `Unused facts not collected: ${messageOf(error)}`);
    }
    void services.get(cache).trim();
  }

  #release(): void {
    this.#own?.release();
    this.#shared?.release();
    this.#own = this.#shared = undefined;
  }
}
