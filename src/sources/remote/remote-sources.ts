import { existsSync } from 'node:fs';
import type { CallContext, Caller, Progress } from '../../platform/call-context.js';
import { messageOf, ToolError } from '../../platform/errors.js';
import { defineService, type Services } from '../../platform/services.js';
import { userConfig } from '../../platform/user-config.js';
import { type Cache, cache, type CacheEntry } from '../../files/cache/cache.js';
import type { Root } from '../../files/location.js';
import { supplyOf } from './archive-supply.js';
import { type Download, downloadSource, type Supply, waitFor } from './download.js';
import { filesIn, readRecord } from './entry-layout.js';
import { limitsOf } from './limits.js';
import { type Archive, findArchive, originOf } from './origins.js';
import { formatSpec, type SourceSpec } from './spec.js';

/** A source in use cannot be evicted. */
const IN_USE_MS = 10 * 60_000;
/** How long `latest`, a range or a branch keeps its meaning. GitHub lets its own replies be kept as long. */
const RESOLVED_MS = 60_000;
const OUTAGES = ['upstream', 'timeout', 'unavailable', 'rate_limited'];

export const isOutage = (error: unknown): boolean => error instanceof ToolError && OUTAGES.includes(error.kind);

export interface RemoteRoot extends Root {
  /** Paths of the archive that were not unpacked. */
  leftOut: string[];
}

interface OpenSource {
  root: RemoteRoot;
  gaps?: string;
  entry: CacheEntry;
  idle: NodeJS.Timeout;
  /** When each caller last used it. */
  usedAt: Map<string, number>;
}

const callerKey = ({ isOwner, folder }: Caller): string => `${isOwner} ${folder}`;

/** An archive is fetched with the credentials that found it, so it is kept apart for each client. */
const resolvedSpecs = defineService({
  create: () => new Map<string, { archive: Archive; at: number }>(),
  perClient: /token|auth|passw|^(npm_config|pip|uv|gh)_|_proxy$/i,
});

/** The downloaded repositories and packages. Anyone who may call a tool may read them, and none is trusted. */
class RemoteSources {
  readonly #open = new Map<string, OpenSource>();
  readonly #downloads = new Map<string, Download>();
  readonly #closing = new AbortController();
  readonly #cache: Cache;

  constructor(private readonly services: Services) {
    this.#cache = services.get(cache);
  }

  /** The source's root, downloaded if need be. An exact version that is in the cache needs no network. */
  async open(spec: SourceSpec, context: CallContext): Promise<RemoteRoot> {
    const origin = await originOf(spec, context.services.environment);
    const keyOf = (source: string): string => `${origin}/${source}`;
    const exact = await this.#whenReady(keyOf(formatSpec(spec)), context);
    if (exact) return exact;
    const archive = await this.#resolve(keyOf(formatSpec(spec)), spec, context);
    return this.supplied(keyOf(archive.source), supplyOf(archive), context);
  }

  /** The root that the cache holds under `key`, which is filled if need be. */
  async supplied(key: string, supply: Supply, context: CallContext): Promise<RemoteRoot> {
    const kept = await this.#whenReady(key, context);
    if (kept) return kept;
    if (!this.#downloads.has(key)) this.#start(key, supply);
    const root = await this.#whenReady(key, context);
    if (root) return root;
    throw new ToolError('unavailable', `${supply.source} was removed from the cache meanwhile. Repeat the call.`);
  }

  /** Undefined unless the cache has it. */
  async reopen(key: string, context: CallContext): Promise<RemoteRoot | undefined> {
    const held = this.#open.get(key);
    if (held && !existsSync(held.root.path)) this.#release(key);
    if (!this.#open.has(key) && this.#cache.has(key)) this.#hold(key, await this.#cache.claim(key, 'shared'));
    const source = this.#open.get(key);
    source?.idle.refresh();
    source?.usedAt.set(callerKey(context.caller), performance.now());
    if (source?.gaps) context.warn(source.gaps);
    return source?.root;
  }

  /** The sources that a caller has used lately, the latest first. */
  usedBy(caller: Caller): RemoteRoot[] {
    const usedAt = (source: OpenSource): number => source.usedAt.get(callerKey(caller)) ?? 0;
    return [...this.#open.values()]
      .filter(usedAt)
      .sort((a, b) => usedAt(b) - usedAt(a))
      .map(({ root }) => root);
  }

  async close(): Promise<void> {
    this.#closing.abort(new ToolError('cancelled', 'The server is stopping.'));
    await Promise.allSettled([...this.#downloads.values()].map(({ outcome }) => outcome));
    for (const key of this.#open.keys()) this.#release(key);
  }

  async #resolve(key: string, spec: SourceSpec, context: CallContext): Promise<Archive> {
    const resolved = context.services.get(resolvedSpecs);
    const known = resolved.get(key);
    if (known && Date.now() - known.at < RESOLVED_MS) return known.archive;
    try {
      const archive = await findArchive(spec, context);
      resolved.set(key, { archive, at: Date.now() });
      return archive;
    } catch (error) {
      if (!known || !isOutage(error)) throw error;
      context.warn(`Used ${known.archive.source}, and could not check for a newer one. ${messageOf(error)}`);
      return known.archive;
    }
  }

  /** Keeps the claim if the entry holds a whole source that is not open already, and else gives it back. */
  #hold(key: string, entry?: CacheEntry): void {
    if (!entry) return;
    const [path, record] = [filesIn(entry.folder), readRecord(entry.folder)];
    if (!path || !record || this.#open.has(key)) return entry.release();
    const root = { name: record.source, path, trusted: false, leftOut: record.leftOut };
    const idle = setTimeout(() => this.#release(key), IN_USE_MS).unref();
    this.#open.set(key, { root, gaps: record.gaps, entry, idle, usedAt: new Map() });
  }

  #release(key: string): void {
    const { idle, entry } = this.#open.get(key)!;
    clearTimeout(idle);
    entry.release();
    this.#open.delete(key);
  }

  async #whenReady(key: string, context: CallContext): Promise<RemoteRoot | undefined> {
    const download = this.#downloads.get(key);
    if (download) {
      await waitFor(download, limitsOf(this.services.get(userConfig)).waitSeconds, context);
      if (this.#downloads.get(key) === download) this.#downloads.delete(key);
      for (const caveat of await download.outcome) context.warn(caveat);
    }
    return this.reopen(key, context);
  }

  /** A download belongs to no call: it goes on when one gives up, and the next one joins it. */
  #start(key: string, supply: Supply): void {
    const download: Download = {
      progress: { message: `Downloading ${supply.source}`, done: 0 },
      outcome: this.#run(key, supply, (progress) => (download.progress = progress)),
    };
    download.outcome.catch(() => undefined);
    this.#downloads.set(key, download);
  }

  async #run(key: string, supply: Supply, report: (progress: Progress) => void): Promise<string[]> {
    const limits = limitsOf(this.services.get(userConfig));
    const entry = await this.#cache.claim(key, 'shared');
    if (!entry) throw new ToolError('unavailable', `${supply.source} is being evicted. Repeat the call.`);
    try {
      const { signal } = this.#closing;
      return await downloadSource(supply, { key, entryFolder: entry.folder, limits, signal, report });
    } finally {
      this.#hold(key, entry);
      void this.#cache.trim();
    }
  }
}

export const remoteSources = defineService({
  create: (services) => new RemoteSources(services),
  close: (instance) => instance.close(),
});
