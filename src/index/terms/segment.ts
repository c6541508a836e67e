// A segment is an immutable inverted index over a run of documents, cut into blocks by the top bits of the keys.
// A block lists its keys in order, each as: step from the previous key, length in bytes, entries.
// An entry is the step from the previous document, then that document's postings for the key.
import { ByteReader, ByteWriter } from '../../syntax/terms/bytes.js';
import type { FilePostings } from '../../syntax/terms/file-postings.js';

/** Large enough to fill the database's pages, small enough to read one for each term of a query. */
const BLOCK_BYTES = 16_384;
const MAX_BLOCK_BITS = 12;

export interface Segment {
  blockBits: number;
  blocks: Uint8Array[];
}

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

/** Moves past one document's postings. */
function skipPostings(reader: ByteReader): void {
  for (let isLast = 0; !isLast; reader.at++) isLast = reader.varint() & 1;
}

/** Collects entries, in the order of their documents, and sorts them by key. */
export class SegmentBuilder {
  readonly #postings = new ByteWriter();
  readonly #keys: number[] = [];
  readonly #documents: number[] = [];
  readonly #ends: number[] = [];

  addFile(document: number, { keys, ends, bytes }: FilePostings): void {
    for (let term = 0; term < keys.length; term++)
      this.#add(keys[term]!, document, bytes, ends[term - 1] ?? 0, ends[term]!);
  }

  /** Takes over a stored block, without the documents that are gone. */
  addBlock(block: Uint8Array, firstDocument: number, live: ReadonlySet<number>): void {
    const reader = new ByteReader(block);
    for (let key = 0; reader.at < block.length;) {
      key += reader.varint();
      const end = reader.varint() + reader.at;
      for (let document = firstDocument; reader.at < end;) {
        document += reader.varint();
        const start = reader.at;
        skipPostings(reader);
        if (live.has(document)) this.#add(key, document, block, start, reader.at);
      }
    }
  }

  /** Entries count their documents from `firstDocument`. */
  build(firstDocument: number): Segment {
    const estimatedBytes = this.#postings.length + this.#keys.length * 2;
    const blockBits = Math.min(MAX_BLOCK_BITS, Math.max(0, Math.round(Math.log2(estimatedBytes / BLOCK_BYTES))));
    const blocks = Array.from({ length: 2 ** blockBits }, () => ({ writer: new ByteWriter(), lastKey: 0 }));
    const order = orderOf(new Uint32Array(this.#keys));
    const entries = new ByteWriter();
    for (let at = 0; at < order.length;) {
      const key = this.#keys[order[at]!]!;
      entries.length = 0;
      for (let previous = firstDocument; at < order.length && this.#keys[order[at]!] === key; at++) {
        const entry = order[at]!;
        entries.varint(this.#documents[entry]! - previous);
        entries.copy(this.#postings.bytes, entry === 0 ? 0 : this.#ends[entry - 1]!, this.#ends[entry]!);
        previous = this.#documents[entry]!;
      }
      const block = blocks[blockOf(key, blockBits)]!;
      block.writer.varint((key - block.lastKey) >>> 0);
      block.writer.varint(entries.length);
      block.writer.copy(entries.bytes, 0, entries.length);
      block.lastKey = key;
    }
    return { blockBits, blocks: blocks.map(({ writer }) => writer.written()) };
  }

  #add(key: number, document: number, bytes: Uint8Array, start: number, end: number): void {
    this.#postings.copy(bytes, start, end);
    this.#keys.push(key | 0);
    this.#documents.push(document);
    this.#ends.push(this.#postings.length);
  }
}

const RADIX_BITS = 11;

/** The positions of the keys in ascending order. A radix sort: stable, and several times faster than comparing. */
function orderOf(keys: Uint32Array): Uint32Array {
  let order = new Uint32Array(keys.length);
  let spare = new Uint32Array(keys.length);
  for (let at = 0; at < order.length; at++) order[at] = at;
  const mask = 2 ** RADIX_BITS - 1;
  for (let shift = 0; shift < 32; shift += RADIX_BITS) {
    const starts = new Uint32Array(mask + 2);
    for (let at = 0; at < keys.length; at++) starts[((keys[at]! >>> shift) & mask) + 1]!++;
    for (let digit = 1; digit <= mask; digit++) starts[digit]! += starts[digit - 1]!;
    for (let at = 0; at < order.length; at++) spare[starts[(keys[order[at]!]! >>> shift) & mask]!++] = order[at]!;
    [order, spare] = [spare, order];
  }
  return order;
}
