import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { readSmallFile } from '../workspace/listing/small-files.js';
import type { Database } from './part.js';

const DATABASE_FILE = 'index.sqlite';
/** Written on a clean close, with the database's size and time. */
const SEAL_FILE = 'seal';
const BUSY_TIMEOUT_MS = 120_000;

export function connect(folder: string): Database {
  const database = new DatabaseSync(join(folder, DATABASE_FILE), { timeout: BUSY_TIMEOUT_MS });
  try {
    database.exec('PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 0');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function withConnection<Result>(folder: string, use: (database: Database) => Result): Result {
  const database = connect(folder);
  try {
    return use(database);
  } finally {
    database.close();
  }
}

function sealOf(folder: string): string {
  const stats = statSync(join(folder, DATABASE_FILE), { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.mtimeMs}`;
}

/** Call it once the last connection has closed. */
export function seal(folder: string): void {
  if (existsSync(join(folder, DATABASE_FILE))) writeFileSync(join(folder, SEAL_FILE), sealOf(folder));
}

/** A sealed store must be as it was left. One without a seal was cut off by a kill, and is checked page by page. */
function isSound(folder: string, version: string): boolean {
  const sealed = readSmallFile(join(folder, SEAL_FILE));
  if (sealed && sealed !== sealOf(folder)) return false;
  try {
    return withConnection(folder, (database) => {
      if (database.prepare('SELECT version FROM meta').get()?.version !== version) return false;
      return Boolean(sealed) || database.prepare('PRAGMA quick_check(1)').get().quick_check === 'ok';
    });
  } catch {
    return false;
  }
}

export interface StoreRequest {
  folder: string;
  /** Stands for all that the content depends on, other than the files. */
  version: string;
  rebuild: boolean;
  /** May hold another process's store of the same tree. */
  seedFolder: string;
}

function empty(folder: string): void {
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true, force: true });
}

function copySeed({ folder, seedFolder, version }: StoreRequest): boolean {
  if (seedFolder === folder || !existsSync(join(seedFolder, DATABASE_FILE))) return false;
  empty(folder);
  try {
    withConnection(seedFolder, (seed) => seed.prepare('VACUUM INTO ?').run(join(folder, DATABASE_FILE)));
  } catch {
    return false;
  }
  return isSound(folder, version);
}

/** Leaves a sound store of this version in the folder: the one that is there, a copy of the seed, or an empty one. */
export function prepareStore(request: StoreRequest, schemas: string[]): void {
  const { folder, version, rebuild } = request;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const isKept = !rebuild && (isSound(folder, version) || copySeed(request));
  if (isKept) rmSync(join(folder, SEAL_FILE), { force: true });
  else empty(folder);
  withConnection(folder, (database) => {
    database.exec('PRAGMA journal_mode = WAL');
    if (isKept) return;
    database.exec(`BEGIN; CREATE TABLE meta (version TEXT); ${schemas.join(';')}`);
    database.prepare('INSERT INTO meta VALUES (?)').run(version);
    database.exec('COMMIT');
  });
}
