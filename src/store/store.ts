import { existsSync, mkdirSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { readSmallFile } from '../files/listing/small-files.js';
import type { Database } from './part.js';

const DATABASE_FILE = 'index.sqlite';
const DATABASE_FILES = [DATABASE_FILE, `${DATABASE_FILE}-wal`];
/** Holds the database's fingerprint while nothing is being written. */
const SEAL_FILE = 'seal';
const BUSY_TIMEOUT_MS = 120_000;

/**
 * The store is attached to an empty database, under the name `store`. The binding keeps a closed connection's own
 * files open until its statements are garbage collected, which a thousand stores cannot wait for; detaching closes
 * them at once.
 */
export function connect(store: string): Database {
  const database = new DatabaseSync(':memory:', { timeout: BUSY_TIMEOUT_MS });
  const close = database.close.bind(database);
  try {
    database.prepare('ATTACH ? AS store').run(join(store, DATABASE_FILE));
    database.exec('PRAGMA store.synchronous = NORMAL; PRAGMA wal_autocheckpoint = 2000');
    database.exec('PRAGMA store.journal_size_limit = 0');
  } catch (error) {
    close();
    throw error;
  }
  const detachAndClose = (): void => {
    try {
      database.exec(`${database.isTransaction ? 'ROLLBACK; ' : ''}DETACH store`);
    } catch {
      // Then the collector closes them.
    }
    close();
  };
  return Object.defineProperty(database, 'close', { value: detachAndClose });
}

export function withConnection<Result>(store: string, use: (database: Database) => Result): Result {
  const database = connect(store);
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** Changes with any write. SQLite keeps no checksums, so this is what gives away another program's. */
export function fingerprintOf(store: string): string {
  return DATABASE_FILES.map((name) => {
    const stats = statSync(join(store, name), { throwIfNoEntry: false });
    return stats?.size ? `${stats.size} ${stats.mtimeMs}` : '';
  }).join();
}

/** Call it after a round of writes. Returns the fingerprint. */
export function seal(store: string): string {
  const fingerprint = fingerprintOf(store);
  try {
    writeFileSync(join(store, SEAL_FILE), fingerprint);
  } catch {
    // Without a seal, the next start checks the store.
  }
  return fingerprint;
}

export function unseal(store: string): void {
  rmSync(join(store, SEAL_FILE), { force: true });
}

/** Folds the log into the database, which the last connection to close would do after the seal. */
export function sealForGood(store: string): void {
  try {
    withConnection(store, (database) => database.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)'));
    seal(store);
  } catch {
    // The next start finds out what state it is in.
  }
}

/** Gives a store's space back at once: a deleted file keeps it for as long as a worker has the file open. */
function discard(store: string): void {
  try {
    for (const name of DATABASE_FILES) if (existsSync(join(store, name))) truncateSync(join(store, name));
    rmSync(store, { recursive: true });
  } catch {
    // Windows does not delete an open file. The next start will.
  }
}

export function discardStores(entry: string): void {
  storesIn(entry).forEach(discard);
}

/** A sealed store must be as it was left. One without a seal was killed in mid-write, and is checked page by page. */
function isSound(store: string, version: string): boolean {
  const sealed = readSmallFile(join(store, SEAL_FILE));
  if (sealed && sealed !== fingerprintOf(store)) return false;
  try {
    return withConnection(store, (database) => {
      if (database.prepare('SELECT version FROM meta').get()?.version !== version) return false;
      return Boolean(sealed) || database.prepare('PRAGMA store.quick_check(1)').get().quick_check === 'ok';
    });
  } catch {
    return false;
  }
}

export interface StoreRequest {
  /** The cache entry. */
  entry: string;
  /** May be another process's entry for the same tree. */
  seedEntry: string;
  /** Stands for all that the content depends on, other than the files. */
  version: string;
  rebuild: boolean;
}

/** Oldest first. Each build has a folder of its own, since connections to the last one may linger. */
function storesIn(entry: string): string[] {
  const names = existsSync(entry) ? readdirSync(entry) : [];
  return names.sort((a, b) => Number(a) - Number(b)).map((name) => join(entry, name));
}

function newStore(entry: string): string {
  const store = join(entry, String(Date.now()));
  return mkdirSync(store, { recursive: true, mode: 0o700 }) ? store : newStore(entry);
}

function copySeed({ entry, seedEntry, version }: StoreRequest): string | undefined {
  const seed = seedEntry === entry ? undefined : storesIn(seedEntry).at(-1);
  if (!seed) return undefined;
  const store = newStore(entry);
  try {
    withConnection(seed, (database) => database.prepare('VACUUM store INTO ?').run(join(store, DATABASE_FILE)));
    withConnection(store, (database) => database.exec('PRAGMA journal_mode = WAL'));
  } catch {
    return undefined;
  }
  return isSound(store, version) ? store : undefined;
}

function createStore({ entry, version }: StoreRequest, schemas: string[]): string {
  const store = newStore(entry);
  // Opened directly, since new tables go to the main database. With no statement prepared, it closes at once.
  const database = new DatabaseSync(join(store, DATABASE_FILE));
  try {
    database.exec('PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL');
    database.exec(`BEGIN; CREATE TABLE meta (version TEXT); ${schemas.join(';')}; COMMIT`);
  } finally {
    database.close();
  }
  withConnection(store, (attached) => attached.prepare('INSERT INTO meta VALUES (?)').run(version));
  return store;
}

/** The folder of a sound store of this version: the one that is there, a copy of the seed, or an empty one. */
export function prepareStore(request: StoreRequest, schemas: string[]): string {
  const last = storesIn(request.entry).at(-1);
  const kept = request.rebuild ? undefined : last && isSound(last, request.version) ? last : copySeed(request);
  const store = kept ?? createStore(request, schemas);
  unseal(store);
  for (const other of storesIn(request.entry)) if (other !== store) discard(other);
  return store;
}
