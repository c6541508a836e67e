import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { Database } from './part.js';

export const DATABASE_FILE = 'index.sqlite';
export const DATABASE_FILES = [DATABASE_FILE, `${DATABASE_FILE}-wal`];
export const BUSY_TIMEOUT_MS = 120_000;
/** Many rows are of 2 to 3 KB, and would each leave much of a usual page empty. */
const PAGE_BYTES = 2048;

/** The folders of the two stores that a tree is read from. */
export interface Stores {
  /** Shared by the trees of one repository. */
  facts: string;
  /** The tree's own: its files, names, terms and signatures. */
  store: string;
}

/**
 * Each store is attached to an empty database, under its field's name. The binding keeps a closed connection's own
 * files open until its statements are garbage collected, which a thousand stores cannot wait for; detaching closes
 * them at once.
 */
export function connect(stores: Partial<Stores>, readOnly = false): Database {
  // SQLite commits in this order, so after a kill no file refers to facts that were not written.
  const names = (['facts', 'store'] as const).filter((name) => stores[name]);
  const database = new DatabaseSync(':memory:', { timeout: BUSY_TIMEOUT_MS, readOnly });
  const close = database.close.bind(database);
  try {
    for (const name of names) {
      database.prepare(`ATTACH ? AS ${name}`).run(join(stores[name]!, DATABASE_FILE));
      database.exec(`PRAGMA ${name}.synchronous = NORMAL; PRAGMA ${name}.journal_size_limit = 0`);
    }
    database.exec('PRAGMA wal_autocheckpoint = 4000');
  } catch (error) {
    close();
    throw error;
  }
  const detachAndClose = (): void => {
    try {
      if (database.isTransaction) database.exec('ROLLBACK');
      for (const name of names) database.exec(`DETACH ${name}`);
    } catch {
      // Then the collector closes them.
    }
    close();
  };
  return Object.defineProperty(database, 'close', { value: detachAndClose });
}

/** Open another tree's store `readOnly`, or closing it might fold in its log, and so break its seal. */
export function withConnection<Result>(
  stores: Partial<Stores>,
  use: (database: Database) => Result,
  readOnly = false,
): Result {
  const database = connect(stores, readOnly);
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** Oldest first. Each build has a folder of its own, since connections to the last one may linger. */
export function storesIn(entry: string): string[] {
  const names = existsSync(entry) ? readdirSync(entry).filter(Number) : [];
  return names.sort((a, b) => Number(a) - Number(b)).map((name) => join(entry, name));
}

export function newFolderIn(entry: string): string {
  const store = join(entry, String(Date.now()));
  return mkdirSync(store, { recursive: true, mode: 0o700 }) ? store : newFolderIn(entry);
}

/** By schema. Writing a copy is far quicker than making the tables, which a thousand repositories feel. */
const emptyStores = new Map<string, Buffer>();

function makeEmpty(path: string, schema: string, pragmas: string): Buffer {
  // Opened directly, since new tables go to the main database. With no statement prepared, it closes at once.
  const database = new DatabaseSync(path);
  try {
    database.exec(`PRAGMA page_size = ${PAGE_BYTES}; PRAGMA synchronous = OFF; ${pragmas}`);
    database.exec(`PRAGMA journal_mode = WAL; BEGIN; ${schema}; COMMIT; PRAGMA wal_checkpoint(TRUNCATE)`);
  } finally {
    database.close();
  }
  return readFileSync(path);
}

export function createStore(entry: string, schema: string, pragmas = ''): string {
  const store = newFolderIn(entry);
  const [path, empty] = [join(store, DATABASE_FILE), emptyStores.get(schema)];
  if (empty) writeFileSync(path, empty);
  else emptyStores.set(schema, makeEmpty(path, schema, pragmas));
  return store;
}

/** Gives the space back at once: a deleted file keeps it for as long as a worker has the file open. */
export function discardStores(entry: string, kept?: string): void {
  for (const store of storesIn(entry).filter((each) => each !== kept)) {
    try {
      for (const name of DATABASE_FILES) if (existsSync(join(store, name))) truncateSync(join(store, name));
      rmSync(store, { recursive: true });
    } catch {
      // Windows does not delete an open file. The next start will.
    }
  }
}
