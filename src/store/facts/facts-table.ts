// A store with many writers cannot be sealed, so each row has a checksum.
import { crc32 } from 'node:zlib';
import type { FileFacts } from '../../syntax/facts.js';
import type { Database } from '../part.js';
import { type PackedOutline, type PackedUses, packOutline, packUses, unpackOutline, unpackUses } from './packing.js';

export interface PackedFacts {
  /** Absent if another parse of the same text might give other facts. */
  key?: Uint8Array;
  outline: PackedOutline;
  uses?: PackedUses;
  /** Whether it was read from the store. */
  isReused?: boolean;
}

const STATEMENTS = {
  find: 'SELECT id FROM contents WHERE key = ?',
  add: 'INSERT INTO contents (key, bytes) VALUES (?, ?)',
  release: 'UPDATE contents SET released = ? WHERE id = ?',
  outline: 'SELECT checksum, outline FROM outlines WHERE id = ?',
  uses: 'SELECT checksum, json, integers FROM contents LEFT JOIN uses USING (id) WHERE id = ?',
  putOutline: 'REPLACE INTO outlines VALUES (?, ?, ?)',
  putUses: 'REPLACE INTO uses VALUES (?, ?, ?, ?)',
};

const checksumOf = ([json, integers]: PackedUses): number => crc32(integers, crc32(json));

export function packFacts({ uses, ...outline }: FileFacts, key?: Uint8Array): PackedFacts {
  return { key, outline: packOutline(outline), uses: uses && packUses(uses) };
}

export function unpackFacts({ outline, uses }: PackedFacts): FileFacts {
  return { ...unpackOutline(outline), uses: uses && unpackUses(uses) };
}

export class FactsTable {
  readonly #prepared: Partial<Record<keyof typeof STATEMENTS, ReturnType<Database['prepare']>>> = {};

  constructor(private readonly database: Database) {}

  outline(id: number): PackedOutline {
    const row = this.#sql('outline').get(id);
    if (!row || row.checksum !== crc32(row.outline)) throw new Error('an outline is lost or altered');
    return row.outline;
  }

  uses(id: number): PackedUses | undefined {
    const row = this.#sql('uses').get(id);
    if (row?.json === null) return undefined;
    if (!row || row.checksum !== checksumOf([row.json, row.integers])) throw new Error('uses are lost or altered');
    return [row.json, row.integers];
  }

  find(key: Uint8Array): PackedFacts | undefined {
    const id = this.#sql('find').get(key)?.id;
    if (id === undefined) return undefined;
    try {
      return { key, uses: this.uses(id), outline: this.outline(id), isReused: true };
    } catch {
      // Damaged, or collected this instant.
      return undefined;
    }
  }

  /** Returns their id. Facts that were parsed anew replace those of their key, which may be damaged. */
  put({ key, outline, uses, isReused }: PackedFacts): number {
    const known: number | undefined = key && this.#sql('find').get(key)?.id;
    if (known && isReused) return known;
    const bytes = outline.length + (uses ? uses[0].length + uses[1].length : 0);
    const id = known ?? Number(this.#sql('add').run(key ?? null, bytes).lastInsertRowid);
    this.#sql('putOutline').run(id, crc32(outline), outline);
    if (uses) this.#sql('putUses').run(id, checksumOf(uses), ...uses);
    return id;
  }

  release(id: number): void {
    this.#sql('release').run(Date.now(), id);
  }

  #sql(name: keyof typeof STATEMENTS): ReturnType<Database['prepare']> {
    return (this.#prepared[name] ??= this.database.prepare(STATEMENTS[name]));
  }
}
