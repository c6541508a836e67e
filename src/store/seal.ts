// SQLite keeps no checksums, so a tree's store is sealed while nothing is writing to it.
import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSmallFile } from '../files/listing/small-files.js';
import { DATABASE_FILE, DATABASE_FILES, type Stores, withConnection } from './connection.js';

const SEAL_FILE = 'seal';

/** Changes with any write, and so gives away another program's. */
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

/** A store has no seal while it is being written, and after a kill. */
export function sealOf(store: string): 'none' | 'intact' | 'broken' {
  const sealed = readSmallFile(join(store, SEAL_FILE));
  return !sealed ? 'none' : sealed === fingerprintOf(store) ? 'intact' : 'broken';
}

/** Folds the logs into the databases, which the last connection to close would do after the seal. */
export function sealForGood(stores: Stores): void {
  try {
    if ([stores.store, stores.facts].some((folder) => existsSync(join(folder, `${DATABASE_FILE}-wal`))))
      withConnection(stores, (database) => database.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)'));
    seal(stores.store);
  } catch {
    // The next start finds out what state it is in.
  }
}
