// A segment is an immutable inverted index over a run of documents, cut into blocks by the top bits of the keys.
// A block lists its keys in order, each as: step from the previous key, length in bytes, entries.
// An entry is the step from the previous document, then that document's postings for the key.
import { ByteReader } from '../../syntax/terms/bytes.js';

export const MAX_BLOCK_BITS = 12;

export const blockOf = (key: number, blockBits: number): number => (blockBits === 0 ? 0 : key >>> (32 - blockBits));

/** Segments and their blocks share one table, under this number. */
export const blockId = (segment: number, block: number): number => segment * 2 ** MAX_BLOCK_BITS + block;

/** A key's entries within its block. */
export function findEntries(block: Uint8Array, wanted: number): Uint8Array | undefined {
  const reader = new ByteReader(block);
  for (let key = 0; reader.at < block.length;) {
    key += reader.varint();
    const length = reader.varint();
    if (key >= wanted >>> 0) return key === wanted >>> 0 ? block.slice(reader.at, reader.at + length) : undefined;
    reader.at += length;
  }
  return undefined;
}
