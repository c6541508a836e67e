import { deflateSync, inflateSync } from 'node:zlib';
import type { IndexPart } from './part.js';

// The fastest level takes JSON to about a fifth, and its checksum shows damage.
const pack = (value: unknown): Uint8Array => deflateSync(JSON.stringify(value), { level: 1 });

export const unpack = (blob: Uint8Array): string => inflateSync(blob).toString();

/** A file's facts, with the uses apart: outlines and search do not read those. */
export const factsPart: IndexPart<[outline: Uint8Array, uses: Uint8Array | null] | undefined> = {
  schema: 'CREATE TABLE facts (id INTEGER PRIMARY KEY, outline BLOB NOT NULL, uses BLOB)',
  extract({ facts }) {
    if (!facts) return undefined;
    const { uses, ...outline } = facts;
    return [pack(outline), uses ? pack(uses) : null];
  },
  openWriter(database) {
    const insert = database.prepare('INSERT INTO facts VALUES (?, ?, ?)');
    const remove = database.prepare('DELETE FROM facts WHERE id = ?');
    return { insert: (id, row) => row && insert.run(id, ...row), remove: (id) => remove.run(id) };
  },
};
