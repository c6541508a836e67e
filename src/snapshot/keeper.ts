import { join } from 'node:path';
import { cache } from '../files/cache/cache.js';
import { readEntry } from '../files/listing/entry.js';
import type { Listing } from '../files/listing/listing.js';
import { messageOf, ToolError } from '../platform/errors.js';
import { log } from '../platform/log.js';
import { Passes } from '../platform/passes.js';
import type { Services } from '../platform/services.js';
import { fingerprintOf, seal, unseal } from '../store/seal.js';
import { workerPool } from '../store/workers/pool.js';
import { REFUSAL } from '../store/workers/tasks.js';
import { recentReads, StoredTree } from './stored-tree.js';
import { TreeCache } from './tree-cache.js';
import { update, type UpdateProgress } from './update.js';

/** By its words, since an error loses its code on the way from a worker. */
const CANNOT_WRITE = /disk is full|disk I\/O error|readonly database|ENOSPC|EDQUOT|EROFS/;

interface UpdateReport extends UpdateProgress {
  startedAt: number;
  endedAt?: number;
}

/** The project's own say in how its files are parsed. */
function languageSettings({ root, top, projectConfig: { extensions, grammars } }: Listing): string {
  const files = Object.values(grammars).flatMap(({ wasm, query }) => [wasm, query]);
  const entries = files.map((path) => (path ? readEntry(join(root, top), path, '') : undefined));
  return JSON.stringify([extensions, grammars, entries.map((entry) => [entry?.size, entry?.modifiedMs])]);
}

const isRefusal = (error: unknown): boolean => (error as Error).cause === REFUSAL;

/** Opens one tree's index, keeps it up with the listing, and rebuilds it when it cannot be trusted. */
export class IndexKeeper {
  index?: StoredTree;
  /** The running update, or else the last one that had work. */
  report?: UpdateReport;
  error?: string;
  readonly #cache: TreeCache;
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
  ) {
    this.#cache = new TreeCache(key, services);
  }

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
    if (isDamaged) this.#cache.discard();
    await this.#cache.close(isDamaged ? undefined : index?.stores);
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
    const advice = `Free some space for ${this.#cache.folder}, or set CODE_RESEARCH_HOME to a folder on another disk`;
    this.error = CANNOT_WRITE.test(cause) ? `the cache cannot be written (${cause}). ${advice}` : cause;
    this.#cache.discard(CANNOT_WRITE.test(cause));
    return new ToolError('unavailable', `Indexing failed: ${this.error}. Text search and file outlines still work.`);
  }

  #startOver(error: unknown, settings: string, report: UpdateReport): Promise<StoredTree> {
    if (this.#isClosed || isRefusal(error)) throw error;
    this.services.get(log).write('warn', `Rebuilding ${this.key}: ${messageOf(error)}`);
    this.#closeIndex();
    const isFull = CANNOT_WRITE.test(messageOf(error));
    this.#cache.discard(isFull);
    if (isFull) this.services.get(cache).moveToStandIn(error);
    this.#mustRebuild = true;
    return this.#update(settings, Object.assign(report, { done: 0, percent: 0, parsed: 0, reused: 0 }));
  }

  async #update(settings: string, report: UpdateReport): Promise<StoredTree> {
    const index = this.index ?? (await this.#open(settings));
    index.listing = this.listing;
    unseal(index.cacheFolder);
    await update(index, this.services.get(workerPool), report);
    this.#fingerprint = seal(index.cacheFolder);
    this.#cache.grew(index.stores, report.parsed + report.reused);
    return index;
  }

  async #open(settings: string): Promise<StoredTree> {
    this.#throwIfClosed();
    const rebuild = this.#mustRebuild;
    this.#mustRebuild = false;
    const stores = await this.#cache.open(this.listing, settings, rebuild);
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
