import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, ToolError } from '../platform/errors.js';
import { log } from '../platform/log.js';
import { bundledFile, packageVersion } from '../platform/package-info.js';
import { defineService, type Services } from '../platform/services.js';
import { cache, type CacheEntry } from '../files/cache/cache.js';
import { readEntry } from '../files/listing/entry.js';
import type { Listing } from '../files/listing/listing.js';
import { Passes } from '../platform/passes.js';
import { recentReads, StoredTree } from './stored-tree.js';
import { discardStores, fingerprintOf, seal, sealForGood, unseal } from '../store/store.js';
import { update, type UpdateProgress } from './update.js';
import { WORKER_FILE, workerPool } from '../store/workers/pool.js';

/** An update of fewer files grows the cache too little to be worth measuring it. */
const FILES_BEFORE_TRIM = 50;
/** By its words, since an error loses its code on the way from a worker. */
const CANNOT_WRITE = /disk is full|disk I\/O error|readonly database|ENOSPC|EDQUOT|EROFS/;

interface UpdateReport extends UpdateProgress {
  startedAt: number;
  endedAt?: number;
}

/** The bundle names its chunks by their content, so this changes with any code that a worker runs. */
const codeVersion = defineService({
  create: () =>
    `${packageVersion} ${createHash('sha1')
      .update(readFileSync(bundledFile(WORKER_FILE)))
      .digest('hex')}`,
});

/** The project's own say in how its files are parsed. */
function languageSettings({ root, top, projectConfig: { extensions, grammars } }: Listing): string {
  const files = Object.values(grammars).flatMap(({ wasm, query }) => [wasm, query]);
  const entries = files.map((path) => (path ? readEntry(join(root, top), path, '') : undefined));
  return JSON.stringify([extensions, grammars, entries.map((entry) => [entry?.size, entry?.modifiedMs])]);
}

/** Opens one tree's index, keeps it up with the listing, and rebuilds it when it cannot be trusted. */
export class IndexKeeper {
  index?: StoredTree;
  /** The running update, or else the last one that had work. */
  report?: UpdateReport;
  error?: string;
  #entry?: CacheEntry;
  #settings?: string;
  /** Of the store, as the last update left it. */
  #fingerprint?: string;
  #mustRebuild = false;
  #isClosed = false;
  readonly #passes = new Passes(() => this.#pass());

  constructor(
    private readonly key: string,
    private listing: Listing,
    private readonly services: Services,
  ) {}

  get isUpdating(): boolean {
    return this.report !== undefined && this.report.endedAt === undefined;
  }

  /** The index if no worker is writing to it and it was parsed with today's settings. It may lag the listing. */
  settledIndex(listing: Listing): StoredTree | undefined {
    const isUsable = !this.isUpdating && !this.#isDamaged() && this.#settings === languageSettings(listing);
    return isUsable ? this.index : undefined;
  }

  /** Resolves once the index holds all that `listing` does. */
  catchUp(listing: Listing, rebuild = false): Promise<StoredTree> {
    this.listing = listing;
    this.#mustRebuild ||= rebuild;
    return this.#passes.next();
  }

  async close(): Promise<void> {
    const { index } = this;
    const isDamaged = this.#isDamaged();
    this.#isClosed = true;
    this.#closeIndex();
    await this.#passes.finished();
    if (index && isDamaged) discardStores(dirname(index.cacheFolder));
    else if (index) sealForGood(index.cacheFolder);
    this.#entry?.release();
  }

  /** Whether a read has failed, or something other than our workers has written to the store. */
  #isDamaged(): boolean {
    const { index } = this;
    if (!index) return false;
    return index.isDamaged || (!this.isUpdating && fingerprintOf(index.cacheFolder) !== this.#fingerprint);
  }

  async #pass(): Promise<StoredTree> {
    const settings = languageSettings(this.listing);
    this.#mustRebuild ||= this.#isDamaged();
    if (this.#mustRebuild || settings !== this.#settings) this.#closeIndex();
    if (this.index?.listingVersion === this.listing.version && this.index.suspects.size === 0) return this.index;

    const report: UpdateReport = { total: 0, done: 0, percent: 0, parsed: 0, deleted: 0, startedAt: performance.now() };
    this.report = report;
    this.error = undefined;
    try {
      return await this.#update(settings, report).catch((error: unknown) => this.#startOver(error, settings, report));
    } catch (error) {
      this.#closeIndex();
      if (this.#isClosed) throw error;
      throw this.#giveUp(messageOf(error));
    } finally {
      report.endedAt = performance.now();
    }
  }

  #giveUp(cause: string): ToolError {
    const place = this.#entry?.folder ?? this.services.environment.cacheFolder;
    const advice = `Free some space for ${place}, or set CODE_RESEARCH_HOME to a folder on another disk`;
    this.error = CANNOT_WRITE.test(cause) ? `the cache cannot be written (${cause}). ${advice}` : cause;
    this.#dropStore();
    return new ToolError('unavailable', `Indexing failed: ${this.error}. Text search and file outlines still work.`);
  }

  #dropStore(): void {
    if (this.#entry) discardStores(this.#entry.folder);
    this.#entry?.release();
    this.#entry = undefined;
  }

  #startOver(error: unknown, settings: string, report: UpdateReport): Promise<StoredTree> {
    if (this.#isClosed) throw error;
    this.services.get(log).write('warn', `Rebuilding ${this.key}: ${messageOf(error)}`);
    this.#closeIndex();
    this.#dropStore();
    if (CANNOT_WRITE.test(messageOf(error))) this.services.get(cache).moveToStandIn(error);
    this.#mustRebuild = true;
    return this.#update(settings, Object.assign(report, { done: 0, percent: 0, parsed: 0 }));
  }

  async #update(settings: string, report: UpdateReport): Promise<StoredTree> {
    const wasOpen = this.index !== undefined;
    const index = this.index ?? (await this.#open(settings));
    index.listing = this.listing;
    unseal(index.cacheFolder);
    await update(index, this.services.get(workerPool), report);
    this.#fingerprint = seal(index.cacheFolder);
    if (report.parsed > (wasOpen ? FILES_BEFORE_TRIM : 0)) void this.services.get(cache).trim();
    return index;
  }

  async #open(settings: string): Promise<StoredTree> {
    this.#throwIfClosed();
    // A store has one writing process. Another server on the same cache keeps its own, which starts as a copy.
    for (let slot = 0; !this.#entry; slot++) {
      this.#entry = await this.services.get(cache).claim(slot ? `${this.key}\0${slot}` : this.key, 'exclusive');
    }
    const rebuild = this.#mustRebuild;
    this.#mustRebuild = false;
    const folder = await this.services.get(workerPool).prepare({
      entry: this.#entry.folder,
      seedEntry: this.services.get(cache).folderOf(this.key),
      version: `${this.services.get(codeVersion)} ${settings}`,
      rebuild,
    });
    this.#throwIfClosed();
    const index = new StoredTree(this.listing, folder, this.services.get(recentReads));
    this.index = index;
    this.#settings = settings;
    await index.load();
    return index;
  }

  #throwIfClosed(): void {
    if (this.#isClosed) throw new ToolError('unavailable', 'The server is stopping.');
  }

  #closeIndex(): void {
    this.index?.close();
    this.index = undefined;
  }
}
