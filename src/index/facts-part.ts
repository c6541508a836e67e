import { deflateSync, inflateSync } from 'node:zlib';
import type { IndexPart } from './part.js';

/** Below this, starting the compressor costs more than it saves. */
const MIN_COMPRESSED_CHARS = 500;

export type Packed = string | Uint8Array;

/** The fastest level takes JSON to about a fifth. */
function pack(value: unknown): Packed {
  const json = JSON.stringify(value);
  return json.length < MIN_COMPRESSED_CHARS ? json : deflateSync(json, { level: 1 });
}

export const unpack = (packed: Packed): string =>
  typeof packed === 'string' ? packed : inflateSync(packed).toString();

/** A file's facts, with the uses apart: outlines and search do not read those. */
export const factsPart: IndexPart<[outline: Packed, uses: Packed | null] | undefined> = {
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
