import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import type { FileRef } from '../../model/tree.js';
import type { Database } from '../../store/part.js';
import type { Pace } from '../../platform/pace.js';
import { meanOf, quantise, similarity, type Vector } from './vectors.js';

const FILE_NAME = 'vectors.sqlite';
/** Files past this keep their units' vectors on disk, but are reached only through their words. */
const MAX_RESIDENT_BYTES = 48_000_000;

const SCHEMA = `PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS model (identity TEXT);
  CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, hash TEXT, mean BLOB, units TEXT, vectors BLOB)`;

const asVector = (bytes: Uint8Array): Vector => new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);

/** Opens the store if it is sound and of this identity. Anything else is thrown away, so vectors never mix. */
function open(path: string, identity: string): Database {
  const stored = new DatabaseSync(path);
  try {
    stored.exec(SCHEMA);
    if (stored.prepare('SELECT identity FROM model').get()?.identity === identity) return stored;
  } catch {
    // Damaged, and only a cache.
  }
  stored.close();
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true });
  const fresh = new DatabaseSync(path);
  fresh.exec(SCHEMA);
  fresh.prepare('INSERT INTO model VALUES (?)').run(identity);
  return fresh;
}

/** One model's vectors for one index. Each file's mean is in memory; its units' vectors are read when it is a candidate. */
export class VectorStore {
  readonly #database: Database;
  readonly #sql;
  readonly #files = new Map<string, { hash: string; mean?: Vector }>();

  constructor(
    folder: string,
    modelId: string,
    readonly dimension: number,
  ) {
    this.#database = open(join(folder, FILE_NAME), `${modelId} ${dimension}`);
    this.#sql = {
      put: this.#database.prepare('INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)'),
      remove: this.#database.prepare('DELETE FROM files WHERE path = ?'),
      units: this.#database.prepare('SELECT units, vectors FROM files WHERE path = ? AND hash = ?'),
      after: this.#database.prepare('SELECT path, hash, mean FROM files WHERE path > ? ORDER BY path LIMIT 200'),
    };
  }

  async load(pace: Pace): Promise<void> {
    type Row = { path: string; hash: string; mean: Uint8Array | null };
    for (
      let rows = this.#sql.after.all('') as Row[];
      rows.length > 0;
      rows = this.#sql.after.all(rows.at(-1)!.path) as Row[]
    ) {
      for (const { path, hash, mean } of rows) this.#remember(path, hash, mean ? asVector(mean) : undefined);
      if (pace.isDue) await pace.rest();
    }
  }

  has({ path, content: hash }: FileRef): boolean {
    return this.#files.get(path)?.hash === hash;
  }

  put({ path, content: hash }: FileRef, units: number[], vectors: Float32Array[]): void {
    const mean = units.length > 0 ? quantise(meanOf(vectors)) : undefined;
    const packed = new Int8Array(vectors.length * this.dimension);
    vectors.forEach((vector, position) => packed.set(quantise(vector), position * this.dimension));
    this.#sql.put.run(path, hash, mean ?? null, JSON.stringify(units), mean ? packed : null);
    this.#remember(path, hash, mean);
  }

  keepOnly(exists: (path: string) => boolean): void {
    for (const path of this.#files.keys()) {
      if (exists(path)) continue;
      this.#sql.remove.run(path);
      this.#files.delete(path);
    }
  }

  /** Undefined if this version of the file has no mean in memory. */
  fileSimilarity(query: Float32Array, { path, content: hash }: FileRef): number | undefined {
    const known = this.#files.get(path);
    return known?.hash === hash && known.mean ? similarity(query, known.mean) : undefined;
  }

  unitSimilarities(query: Float32Array, { path, content: hash }: FileRef): Map<number, number> {
    const row = this.#sql.units.get(path, hash) as { units: string; vectors: Uint8Array | null } | undefined;
    if (!row?.vectors) return new Map();
    const vectors = asVector(row.vectors);
    const units = JSON.parse(row.units) as number[];
    return new Map(units.map((unit, position) => [unit, similarity(query, vectors, position * this.dimension)]));
  }

  close(): void {
    this.#database.close();
  }

  #remember(path: string, hash: string, mean?: Vector): void {
    const hasRoom = this.#files.get(path)?.mean || this.#files.size * this.dimension < MAX_RESIDENT_BYTES;
    this.#files.set(path, { hash, mean: hasRoom ? mean : undefined });
  }
}
