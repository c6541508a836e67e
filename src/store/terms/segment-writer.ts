// Makes segments, from files or from other segments.
import { sumOf } from '../../platform/collections.js';
import { ByteReader, ByteWriter } from '../../syntax/terms/bytes.js';
import type { FilePostings } from '../../syntax/terms/file-postings.js';
import { blockOf, MAX_BLOCK_BITS } from './segment.js';

/** A query reads and scans one block of every segment for each of its terms. */
const BLOCK_BYTES = 4096;
const RADIX_BITS = 11;

export interface Segment {
  blockBits: number;
  blocks: Uint8Array[];
}

/** Takes each key's entries in the order of their documents, and the keys in ascending order. */
class SegmentWriter {
  readonly #blockBits: number;
  readonly #output: ByteWriter;
  readonly #blockStarts: number[] = [];
  readonly #entries = new ByteWriter();
  #lastKey = 0;
  #lastDocument: number;

  constructor(
    private readonly firstDocument: number,
    expectedBytes: number,
  ) {
    this.#blockBits = Math.min(MAX_BLOCK_BITS, Math.max(0, Math.round(Math.log2(expectedBytes / BLOCK_BYTES))));
    this.#output = new ByteWriter(Math.ceil(expectedBytes));
    this.#lastDocument = firstDocument;
  }

  addEntry(document: number, bytes: Uint8Array, start: number, end: number): void {
    this.#entries.varint(document - this.#lastDocument);
    this.#entries.copy(bytes, start, end);
    this.#lastDocument = document;
  }

  /** Writes the entries since the last key under this one. */
  endKey(key: number): void {
    const entries = this.#entries;
    if (entries.length === 0) return;
    this.#startBlocksUpTo(blockOf(key, this.#blockBits));
    this.#output.varint((key - this.#lastKey) >>> 0);
    this.#output.varint(entries.length);
    this.#output.copy(entries.bytes, 0, entries.length);
    this.#lastKey = key | 0;
    this.#lastDocument = this.firstDocument;
    entries.length = 0;
  }

  finish(): Segment {
    this.#startBlocksUpTo(2 ** this.#blockBits - 1);
    const bytes = this.#output.written();
    const blocks = this.#blockStarts.map((start, block, starts) => bytes.subarray(start, starts[block + 1]));
    return { blockBits: this.#blockBits, blocks };
  }

  #startBlocksUpTo(block: number): void {
    while (this.#blockStarts.length <= block) {
      this.#blockStarts.push(this.#output.length);
      this.#lastKey = 0;
    }
  }
}

export interface FileDocument {
  document: number;
  terms: FilePostings;
}

/** The documents rise, and entries count theirs from the first. */
export function buildSegment(files: FileDocument[]): Segment {
  const total = sumOf(files, ({ terms }) => terms.keys.length);
  // The terms of all files in a row.
  const keys = new Int32Array(total);
  const fileOf = new Int32Array(total);
  const starts: number[] = [];
  let [start, bytes] = [0, 0];
  files.forEach(({ terms }, file) => {
    starts.push(start);
    keys.set(terms.keys, start);
    fileOf.fill(file, start, (start += terms.keys.length));
    bytes += terms.bytes.length;
  });

  const writer = new SegmentWriter(files[0]!.document, bytes + total * 2);
  const order = orderOf(keys);
  for (let at = 0; at < total; at++) {
    const entry = order[at]!;
    const { document, terms } = files[fileOf[entry]!]!;
    const term = entry - starts[fileOf[entry]!]!;
    writer.addEntry(document, terms.bytes, term === 0 ? 0 : terms.ends[term - 1]!, terms.ends[term]!);
    if (at + 1 === total || keys[order[at + 1]!] !== keys[entry]) writer.endKey(keys[entry]!);
  }
  return writer.finish();
}

/** The positions of the keys in ascending order, without sign. A radix sort: stable, and faster than comparing. */
function orderOf(keys: Int32Array): Int32Array {
  let order: Int32Array = keys.map((_, at) => at);
  for (let shift = 0; shift < 32; shift += RADIX_BITS) order = sortedByDigit(order, keys, shift);
  return order;
}

function sortedByDigit(order: Int32Array, keys: Int32Array, shift: number): Int32Array {
  const mask = 2 ** RADIX_BITS - 1;
  const starts = new Int32Array(mask + 2);
  const sorted = new Int32Array(order.length);
  for (let at = 0; at < keys.length; at++) starts[((keys[at]! >>> shift) & mask) + 1]!++;
  for (let digit = 1; digit <= mask; digit++) starts[digit]! += starts[digit - 1]!;
  for (let at = 0; at < order.length; at++) sorted[starts[(keys[order[at]!]! >>> shift) & mask]!++] = order[at]!;
  return sorted;
}

export interface StoredBlocks {
  firstDocument: number;
  /** In order, and none empty. */
  blocks: Uint8Array[];
}

/** Goes through a stored segment key by key. */
class KeyCursor {
  /** Without sign; infinite past the last. */
  key = Infinity;
  #reader = new ByteReader(new Uint8Array());
  #nextBlock = 0;

  constructor(private readonly segment: StoredBlocks) {
    this.#advance();
  }

  /** Hands on the key's entries for the documents that are left, and moves to the next key. */
  moveEntries(writer: SegmentWriter, isLive: (document: number) => boolean): void {
    const reader = this.#reader;
    const end = reader.varint() + reader.at;
    for (let document = this.segment.firstDocument; reader.at < end;) {
      document += reader.varint();
      const start = reader.at;
      for (let isLast = 0; !isLast; reader.at++) isLast = reader.varint() & 1;
      if (isLive(document)) writer.addEntry(document, reader.bytes, start, reader.at);
    }
    this.#advance();
  }

  #advance(): void {
    if (this.#reader.at < this.#reader.bytes.length) {
      this.key += this.#reader.varint();
      return;
    }
    const block = this.segment.blocks[this.#nextBlock++];
    if (block) this.#reader = new ByteReader(block);
    this.key = block ? this.#reader.varint() : Infinity;
  }
}

/** One segment of neighbouring ones, oldest first, with only `documents`, which rise. */
export function mergeSegments(segments: StoredBlocks[], documents: number[], expectedBytes: number): Segment {
  const { firstDocument } = segments[0]!;
  const live = new Uint8Array(documents.at(-1)! - firstDocument + 1);
  for (const document of documents) live[document - firstDocument] = 1;
  const isLive = (document: number): boolean => live[document - firstDocument] === 1;
  const writer = new SegmentWriter(documents[0]!, expectedBytes);
  const cursors = segments.map((segment) => new KeyCursor(segment));
  for (;;) {
    let key = Infinity;
    for (let at = 0; at < cursors.length; at++) key = Math.min(key, cursors[at]!.key);
    if (key === Infinity) return writer.finish();
    for (let at = 0; at < cursors.length; at++) if (cursors[at]!.key === key) cursors[at]!.moveEntries(writer, isLive);
    writer.endKey(key);
  }
}
