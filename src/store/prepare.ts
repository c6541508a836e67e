// Finds or makes the stores of a tree.
import { join } from 'node:path';
import {
  createStore,
  DATABASE_FILE,
  discardStores,
  newFolderIn,
  type Stores,
  storesIn,
  withConnection,
} from './connection.js';
import { enrol, factsStoreIn, treesOf } from './facts/facts-store.js';
import { parts } from './parts.js';
import { sealOf, unseal } from './seal.js';
import { SIGNATURES_SCHEMA } from './signatures/signatures.js';
import { FILES_SCHEMA } from './stored-file.js';

const SCHEMA = [
  'CREATE TABLE meta (version TEXT)',
  FILES_SCHEMA,
  SIGNATURES_SCHEMA,
  ...parts.map(({ schema }) => schema),
];
const LOST_FACTS = 'SELECT 1 FROM files WHERE facts NOT NULL AND facts NOT IN (SELECT id FROM contents) LIMIT 1';
/** The next update then reads these files as new. */
const RETRY_FAILURES = "UPDATE files SET stamp = NULL, content = '' WHERE retry";

export interface StoreRequest {
  /** The cache entries of the tree and of its repository. */
  entry: string;
  factsEntry: string;
  /** Stands for all that the content depends on, other than the files. Trees of one version can seed each other. */
  version: string;
  rebuild: boolean;
}

/** One with no seal was killed in mid-write, and is checked page by page. */
function isSound(stores: Stores, version: string, seal = sealOf(stores.store)): boolean {
  if (seal === 'broken') return false;
  try {
    return withConnection(stores, (database) => {
      // First, so that no collection takes facts that this has found.
      enrol(database, stores.store, version);
      if (database.prepare('SELECT version FROM meta').get()?.version !== version) return false;
      if (seal === 'none' && database.prepare('PRAGMA store.quick_check(1)').get().quick_check !== 'ok') return false;
      return database.prepare(LOST_FACTS).get() === undefined;
    });
  } catch {
    return false;
  }
}

/** A copy of the tree that was opened last. Its files are then compared by content, and few will differ. */
function copySibling(facts: string, entry: string, version: string): string | undefined {
  for (const sibling of treesOf(facts, version)) {
    if (storesIn(entry).includes(sibling) || sealOf(sibling) === 'broken') continue;
    const store = newFolderIn(entry);
    try {
      const copy = join(store, DATABASE_FILE);
      withConnection({ store: sibling }, (database) => database.prepare('VACUUM store INTO ?').run(copy), true);
      withConnection({ store }, (database) =>
        database.exec('PRAGMA journal_mode = WAL; UPDATE files SET stamp = NULL'),
      );
    } catch {
      continue;
    }
    if (isSound({ facts, store }, version, 'intact')) return store;
  }
  return undefined;
}

function emptyStore(facts: string, entry: string, version: string): string {
  const store = createStore(entry, SCHEMA.join(';'));
  withConnection({ facts, store }, (database) => {
    database.prepare('INSERT INTO meta VALUES (?)').run(version);
    enrol(database, store, version);
  });
  return store;
}

/** The tree's store is the one that is there if it is sound, else a copy of a sibling's, else an empty one. */
export function prepareStores({ entry, factsEntry, rebuild, ...request }: StoreRequest): Stores {
  const { facts, isNew } = factsStoreIn(factsEntry, rebuild);
  // A file's row holds the id of its facts, which means nothing in another store.
  const version = `${request.version} ${facts}`;
  const last = storesIn(entry).at(-1);
  const findKept = (): string | undefined =>
    last && isSound({ facts, store: last }, version) ? last : copySibling(facts, entry, version);
  const kept = rebuild || isNew ? undefined : findKept();
  const store = kept ?? emptyStore(facts, entry, version);
  unseal(store);
  if (kept) withConnection({ store }, (database) => database.exec(RETRY_FAILURES));
  discardStores(entry, store);
  return { facts, store };
}
