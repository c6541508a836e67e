// The facts of one repository, by content. All its worktrees and clones write to it, from any number of processes.
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { sumOf } from '../../platform/collections.js';
import {
  BUSY_TIMEOUT_MS,
  createStore,
  DATABASE_FILES,
  discardStores,
  storesIn,
  withConnection,
} from '../connection.js';
import type { Database } from '../part.js';

/** Raise it with any change to the schema. */
export const FACTS_LAYOUT = 1;

/**
 * `contents` holds one row for each parsed text; one with no key serves a single tree. `released` is when a tree last
 * let go of it. The uses lie apart, since outlines and search do not read them.
 */
const SCHEMA = `
  CREATE TABLE contents (id INTEGER PRIMARY KEY AUTOINCREMENT, key BLOB UNIQUE, bytes INTEGER NOT NULL, released INTEGER);
  CREATE TABLE outlines (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, outline BLOB NOT NULL);
  CREATE TABLE uses (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, json TEXT NOT NULL, integers BLOB NOT NULL);
  CREATE TABLE trees (store TEXT PRIMARY KEY, version TEXT NOT NULL, opened INTEGER NOT NULL) WITHOUT ROWID`;

/** Unused facts may take as much room as those in use, or this much if that is more. */
const LEAST_SPARE_BYTES = 16 * 2 ** 20;

function isUsable(facts: string, isDoubted: boolean): boolean {
  try {
    return withConnection({ facts }, (database) => {
      database.prepare('SELECT 1 FROM trees').get();
      return !isDoubted || database.prepare('PRAGMA facts.quick_check(1)').get().quick_check === 'ok';
    });
  } catch {
    return false;
  }
}

/** The folder of the entry's store, which is made or replaced if need be. A doubted one is checked page by page. */
export function factsStoreIn(entry: string, isDoubted: boolean): { facts: string; isNew: boolean } {
  mkdirSync(entry, { recursive: true, mode: 0o700 });
  // A lock that waits, so that two trees which start together agree on one store.
  const gate = new DatabaseSync(join(entry, 'gate'), { timeout: BUSY_TIMEOUT_MS });
  try {
    gate.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    const last = storesIn(entry).at(-1);
    const facts =
      last && isUsable(last, isDoubted) ? last : createStore(entry, SCHEMA, 'PRAGMA auto_vacuum = INCREMENTAL');
    discardStores(entry, facts);
    return { facts, isNew: facts !== last };
  } finally {
    gate.close();
  }
}

/** Makes a tree's store known, so that its facts are kept and others can start from it. */
export function enrol(database: Database, store: string, version: string): void {
  database.prepare('REPLACE INTO trees VALUES (?, ?, ?)').run(store, version, Date.now());
}

/** The stores of one version, the last one opened first. */
export function treesOf(facts: string, version: string): string[] {
  const select = 'SELECT store FROM trees WHERE version = ? ORDER BY opened DESC';
  const rows = withConnection({ facts }, (database) => database.prepare(select).all(version) as { store: string }[]);
  return rows.map(({ store }) => store).filter((store) => existsSync(store));
}

function factsInUse(database: Database): Set<number> {
  const used = new Set<number>();
  for (const { store } of database.prepare('SELECT store FROM trees').all() as { store: string }[]) {
    try {
      const select = 'SELECT json_group_array(facts) AS ids FROM files';
      const { ids } = withConnection({ store }, (tree) => tree.prepare(select).get(), true);
      for (const id of JSON.parse(ids)) used.add(id);
    } catch {
      // It is gone or damaged. Should it come back, it is checked for lost facts.
      database.prepare('DELETE FROM trees WHERE store = ?').run(store);
    }
  }
  return used;
}

/** Deletes facts that no tree uses, but for those released last, which a return to a branch would need. */
export function collectFacts(facts: string, mostSpareBytes: number): void {
  const leastSpare = Math.min(LEAST_SPARE_BYTES, mostSpareBytes);
  const sizes = DATABASE_FILES.map((name) => statSync(join(facts, name), { throwIfNoEntry: false })?.size ?? 0);
  if (sizes.reduce((sum, size) => sum + size) <= leastSpare) return;
  withConnection({ facts }, (database) => {
    if (database.prepare('SELECT total(bytes) AS bytes FROM contents').get().bytes <= leastSpare) return;
    // A batch writes to its tree under this lock too, so no tree changes meanwhile.
    database.exec('BEGIN IMMEDIATE');
    const used = factsInUse(database);
    const select = database.prepare('SELECT id, bytes FROM contents ORDER BY released DESC, id DESC');
    const rows = select.all() as { id: number; bytes: number }[];
    const usedBytes = sumOf(rows, ({ id, bytes }) => (used.has(id) ? bytes : 0));
    let room = Math.min(Math.max(usedBytes, leastSpare), mostSpareBytes);
    const surplus = rows.filter(({ id, bytes }) => !used.has(id) && (room -= bytes) < 0).map(({ id }) => id);
    for (const table of ['contents', 'outlines', 'uses'])
      database
        .prepare(`DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?))`)
        .run(JSON.stringify(surplus));
    database.exec('PRAGMA facts.incremental_vacuum; COMMIT');
  });
}
