import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ToolError } from '../platform/errors.js';
import { log } from '../platform/log.js';
import { bundledFile, packageVersion } from '../platform/package-info.js';
import { defineService, type Services } from '../platform/services.js';
import { cache, type CacheEntry } from '../files/cache/cache.js';
import { readEntry } from '../files/listing/entry.js';
import type { Listing } from '../files/listing/listing.js';
import { Passes } from '../platform/passes.js';
import { recentReads, StoredTree } from './stored-tree.js';
import { repositoryAround } from './repository.js';
import { discardStores } from '../store/connection.js';
import { FACTS_LAYOUT } from '../store/facts/facts-store.js';
import { fingerprintOf, seal, unseal } from '../store/seal.js';
import { REFUSAL } from '../store/workers/tasks.js';
import { update, type UpdateProgress } from './update.js';
import { WORKER_FILE, workerPool } from '../store/workers/pool.js';

/** Fewer files grow the cache too little to be worth measuring it. */
const FILES_BEFORE_TRIM = 50;
/** The most of the cache that one repository's unused facts may take. */
const SPARE_SHARE = 0.1;
/** By its words, since an error loses its code on the way from a worker. */
const CANNOT_WRITE = /disk is full|disk I\/O error|readonly database|ENOSPC|EDQUOT|EROFS/;

interface UpdateReport extends UpdateProgress {
  startedAt: number;
  endedAt?: number;
}

/** The bundle names its chunks by their content, so this changes with any code or grammar that a worker runs. */
const codeVersion = defineService({
  create: () =>
    `${packageVersion} ${createHash('sha1')
      .update(readFileSync(bundledFile(WORKER_FILE)))
      .update(readFileSync(bundledFile('extractors.json')))
      .digest('hex')}`,
});

/** The project's own say in how its files are parsed. */
function languageSettings({ root, top, projectConfig: { extensions, grammars } }: Listing): string {
  const files = Object.values(grammars).flatMap(({ wasm, query }) => [wasm, query]);
  const entries = files.map((path) => (path ? readEntry(join(root, top), path, '') : undefined));
  return JSON.stringify([extensions, grammars, entries.map((entry) => [entry?.size, entry?.modifiedMs])]);
}

const factsKeyOf = (repository: string): string => `facts ${FACTS_LAYOUT} of ${repository}`;
const isRefusal = (error: unknown): boolean => (error as Error).cause === REFUSAL;

/** Opens one tree's index, keeps it up with the listing, and rebuilds it when it cannot be trusted. */
export class IndexKeeper {
  index?: StoredTree;
  /** The running update, or else the last one that had work. */
  report?: UpdateReport;
  error?: string;
  #entry?: CacheEntry;
  #factsEntry?: CacheEntry;
  /** How many more files may be written before the cache is trimmed. */
  #untilTrim = 1;
  #settings?: string;
  /** Of the store, as the last update left it. */
  #fingerprint?: string;
  #trimming?: Promise<void>;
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
    await this.#trimming;
    if (index && isDamaged) discardStores(dirname(index.cacheFolder));
    // Without a seal, the next start checks the store.
    else if (index)
      await this.services
        .get(workerPool)
        .run('seal', index.stores)
        .catch(() => undefined);
    this.#releaseEntries();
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

    const report: UpdateReport = {
      total: 0,
      done: 0,
      percent: 0,
      parsed: 0,
      reused: 0,
      deleted: 0,
      startedAt: performance.now(),
    };
    this.report = report;
    this.error = undefined;
    try {
      return await this.#update(settings, report).catch((error: unknown) => this.#startOver(error, settings, report));
    } catch (error) {
      this.#closeIndex();
      if (this.#isClosed) throw error;
      if (!isRefusal(error)) throw this.#giveUp(messageOf(error));
      this.error = messageOf(error);
      throw error;
    } finally {
      report.endedAt = performance.now();
    }
  }

  #giveUp(cause: string): ToolError {
    const place = this.#entry?.folder ?? this.services.environment.cacheFolder;
    const advice = `Free some space for ${place}, or set CODE_RESEARCH_HOME to a folder on another disk`;
    this.error = CANNOT_WRITE.test(cause) ? `the cache cannot be written (${cause}). ${advice}` : cause;
    this.#dropStore(cause);
    return new ToolError('unavailable', `Indexing failed: ${this.error}. Text search and file outlines still work.`);
  }

  #dropStore(cause: string): void {
    if (this.#entry) discardStores(this.#entry.folder);
    if (this.#factsEntry && CANNOT_WRITE.test(cause)) discardStores(this.#factsEntry.folder);
    this.#releaseEntries();
  }

  #releaseEntries(): void {
    this.#entry?.release();
    this.#factsEntry?.release();
    this.#entry = this.#factsEntry = undefined;
  }

  #startOver(error: unknown, settings: string, report: UpdateReport): Promise<StoredTree> {
    if (this.#isClosed || isRefusal(error)) throw error;
    this.services.get(log).write('warn', `Rebuilding ${this.key}: ${messageOf(error)}`);
    this.#closeIndex();
    this.#dropStore(messageOf(error));
    if (CANNOT_WRITE.test(messageOf(error))) this.services.get(cache).moveToStandIn(error);
    this.#mustRebuild = true;
    return this.#update(settings, Object.assign(report, { done: 0, percent: 0, parsed: 0, reused: 0 }));
  }

  async #update(settings: string, report: UpdateReport): Promise<StoredTree> {
    const index = this.index ?? (await this.#open(settings));
    index.listing = this.listing;
    unseal(index.cacheFolder);
    await update(index, this.services.get(workerPool), report);
    this.#fingerprint = seal(index.cacheFolder);
    if ((this.#untilTrim -= report.parsed + report.reused) <= 0) this.#trimming = this.#trim(index);
    return index;
  }

  async #trim({ stores: { facts } }: StoredTree): Promise<void> {
    this.#untilTrim = FILES_BEFORE_TRIM;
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

  async #open(settings: string): Promise<StoredTree> {
    this.#throwIfClosed();
    // A store has one writing process. Another server on the same cache keeps its own, which starts as a copy.
    for (let slot = 0; !this.#entry; slot++) {
      this.#entry = await this.services.get(cache).claim(slot ? `${this.key}\0${slot}` : this.key, 'exclusive');
    }
    const { root, top } = this.listing;
    const repository = repositoryAround(join(root, top));
    // It is refused only for the moment that another process takes to evict it.
    while (!(this.#factsEntry ??= await this.services.get(cache).claim(factsKeyOf(repository.name), 'shared')))
      await sleep(10);
    const rebuild = this.#mustRebuild;
    this.#mustRebuild = false;
    const stores = await this.services.get(workerPool).run('prepare', {
      entry: this.#entry.folder,
      factsEntry: this.#factsEntry.folder,
      version: JSON.stringify([this.services.get(codeVersion), settings, repository.folder]),
      rebuild,
    });
    this.#throwIfClosed();
    const index = new StoredTree(this.listing, stores, rebuild, this.services.get(recentReads));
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
