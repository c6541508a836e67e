import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { sumOf } from '../../platform/collections.js';
import { messageOf } from '../../platform/errors.js';
import { type Log, log } from '../../platform/log.js';
import { defineService } from '../../platform/services.js';
import { type UserConfig, userConfig } from '../../platform/user-config.js';
import { Passes } from '../../platform/passes.js';
import { renameWhenFree } from '../../platform/rename.js';
import { tryLock } from './file-lock.js';

const settingsSchema = z.object({ maxMegabytes: z.number().positive().default(5120) }).prefault({});

/** Beside each entry's folder. It outlives the folder, or two processes could each lock a file of that name. */
const LOCK_SUFFIX = '.lock';
const TRASH_SUFFIX = '.trash';
/** A trim measures every entry, so many builds in a row would keep it running. It rests this many times its length. */
const REST_FACTOR = 20;

/** A folder of the cache, which is not evicted until it is released. */
export interface CacheEntry {
  folder: string;
  release(): void;
}

interface Usage {
  folder: string;
  bytes: number;
  usedMs: number;
}

function nameOf(key: string): string {
  const label = basename(key)
    .replace(/[^\w.-]+/g, '_')
    .slice(0, 40);
  return `${label}-${createHash('sha256').update(key).digest('hex').slice(0, 16)}`;
}

async function bytesIn(folder: string): Promise<number> {
  let bytes = 0;
  for (const child of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, child.name);
    bytes += child.isDirectory()
      ? await bytesIn(path)
      : await lstat(path).then(
          ({ size }) => size,
          () => 0,
        );
  }
  return bytes;
}

/** The folders that indexes and downloads are kept in, under one size cap. */
export class Cache {
  #folder: string;
  #standIn?: string;
  /** A lock is an open connection, which the garbage collector would close if its holder dropped the entry. */
  readonly #heldLocks = new Set<object>();
  readonly #trims = new Passes(() => this.#evictAfterRest());
  readonly #closing = new AbortController();
  #restsUntil = 0;

  constructor(
    cacheFolder: string,
    private readonly config: UserConfig,
    private readonly log: Log,
  ) {
    this.#folder = join(cacheFolder, 'entries');
  }

  get maxBytes(): number {
    return this.config.section('cache', settingsSchema).maxMegabytes * 2 ** 20;
  }

  /** Where the entry for `key` is or would be. Without a claim, it may be evicted at any moment. */
  folderOf(key: string): string {
    return join(this.#folder, nameOf(key));
  }

  has(key: string): boolean {
    return existsSync(this.folderOf(key));
  }

  /** The entry for `key`, made if need be. Undefined if another holder's lock rules this one out. */
  async claim(key: string, kind: 'shared' | 'exclusive'): Promise<CacheEntry | undefined> {
    const lockPath = this.#prepareLock(nameOf(key) + LOCK_SUFFIX);
    const lock = await tryLock(lockPath, kind);
    if (!lock) return undefined;
    this.#heldLocks.add(lock);
    const folder = lockPath.slice(0, -LOCK_SUFFIX.length);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const markUsed = (): void => {
      try {
        utimesSync(lockPath, new Date(), new Date());
      } catch {
        // The user has emptied the cache.
      }
    };
    markUsed();
    return {
      folder,
      release: () => {
        markUsed();
        this.#heldLocks.delete(lock);
        lock.release();
      },
    };
  }

  /** Evicts the least recently used entries until the rest fit the cap. Call it after an entry has grown. */
  trim(): Promise<void> {
    return this.#trims
      .next()
      .catch((error: unknown) => this.log.write('warn', `Cache not trimmed: ${messageOf(error)}`));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#trims.finished();
    if (this.#standIn) rmSync(this.#standIn, { recursive: true, force: true });
  }

  /** Where the cache is read-only or its disk is full, a temporary folder serves until the server stops. */
  moveToStandIn(cause: unknown): void {
    if (this.#standIn && existsSync(this.#standIn)) return;
    this.log.write('warn', `The cache cannot be written, so nothing is kept after this run: ${messageOf(cause)}`);
    this.#folder = this.#standIn = mkdtempSync(join(tmpdir(), 'code-research-cache-'));
  }

  #prepareLock(name: string): string {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      // Not the lock file: closing any handle on that would drop this process's locks. An empty file fits a full disk.
      writeFileSync(join(this.#folder, '.writable'), '\n');
    } catch (error) {
      this.moveToStandIn(error);
    }
    return join(this.#folder, name);
  }

  async #evictAfterRest(): Promise<void> {
    const restMs = this.#restsUntil - performance.now();
    if (restMs > 0) await sleep(restMs, undefined, { signal: this.#closing.signal }).catch(() => undefined);
    const started = performance.now();
    await this.#evict();
    this.#restsUntil = performance.now() + (performance.now() - started) * REST_FACTOR;
  }

  async #evict(): Promise<void> {
    const limit = this.maxBytes;
    const entries = await this.#usage();
    let total = sumOf(entries, ({ bytes }) => bytes);
    for (const { folder, bytes } of entries.sort((a, b) => a.usedMs - b.usedMs)) {
      if (total <= limit) return;
      const lock = await tryLock(folder + LOCK_SUFFIX, 'exclusive');
      if (!lock) continue;
      // Moved first, so that a kill leaves no half of an entry under its name.
      const moving = renameWhenFree(folder, folder + TRASH_SUFFIX).finally(() => lock.release());
      if (
        !(await moving.then(
          () => true,
          () => false,
        ))
      )
        continue;
      await rm(folder + TRASH_SUFFIX, { recursive: true, force: true });
      total -= bytes;
    }
  }

  async #usage(): Promise<Usage[]> {
    const entries: Usage[] = [];
    for (const child of await readdir(this.#folder, { withFileTypes: true })) {
      const folder = join(this.#folder, child.name);
      if (child.name.endsWith(TRASH_SUFFIX)) await rm(folder, { recursive: true, force: true });
      else if (child.isDirectory()) {
        const usedMs = await lstat(folder + LOCK_SUFFIX).then(
          ({ mtimeMs }) => mtimeMs,
          () => 0,
        );
        entries.push({ folder, usedMs, bytes: await bytesIn(folder) });
      }
    }
    return entries;
  }
}

export const cache = defineService({
  create: (services) => new Cache(services.environment.cacheFolder, services.get(userConfig), services.get(log)),
  close: (instance) => instance.close(),
});
