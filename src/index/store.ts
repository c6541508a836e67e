import { existsSync, mkdirSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { readSmallFile } from '../workspace/listing/small-files.js';
import type { Database } from './part.js';

const DATABASE_FILE = 'index.sqlite';
const DATABASE_FILES = [DATABASE_FILE, `${DATABASE_FILE}-wal`];
/** Holds the database's fingerprint while nothing is being written. */
const SEAL_FILE = 'seal';
const BUSY_TIMEOUT_MS = 120_000;

export function connect(store: string): Database {
  const database = new DatabaseSync(join(store, DATABASE_FILE), { timeout: BUSY_TIMEOUT_MS });
  try {
    database.exec('PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 0');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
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
      return Boolean(sealed) || database.prepare('PRAGMA quick_check(1)').get().quick_check === 'ok';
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
    withConnection(seed, (database) => database.prepare('VACUUM INTO ?').run(join(store, DATABASE_FILE)));
    withConnection(store, (database) => database.exec('PRAGMA journal_mode = WAL'));
  } catch {
    return undefined;
  }
  return isSound(store, version) ? store : undefined;
}

function createStore({ entry, version }: StoreRequest, schemas: string[]): string {
  const store = newStore(entry);
  withConnection(store, (database) => {
    database.exec(`PRAGMA journal_mode = WAL; BEGIN; CREATE TABLE meta (version TEXT); ${schemas.join(';')}`);
    database.prepare('INSERT INTO meta VALUES (?)').run(version);
    database.exec('COMMIT');
  });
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
