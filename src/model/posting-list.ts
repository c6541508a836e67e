import { countWhile } from '../platform/collections.js';
import { ByteReader } from '../syntax/terms/bytes.js';
import { codeCount, commentCount, IN_NAME, PATH_UNIT } from '../syntax/terms/marks.js';

/** A key's entries in one segment. */
export interface SegmentEntries {
  firstDocument: number;
  bytes: Uint8Array;
}

/** The slots of the live documents, by their ids less `firstId`; -1 for those that are gone. */
export interface SlotTable {
  firstId: number;
  slots: Int32Array;
}

/** Counts stop at a byte, far past where ranking saturates. */
const MAX_COUNT = 255;

/** The files that hold one term, as columns with a row for each file, in the order of their slots. */
export class PostingList {
  readonly slots: number[] = [];
  /** For each row, a byte each: the count in all text, in comments, in symbols' names, and the path's mark. */
  readonly #summaries: number[] = [];
  readonly #offsets: number[] = [];
  readonly #bytes: Uint8Array;
  /** Whether any path or symbol's name holds the term. */
  isInNames = false;
  /** How many files hold the term that are known only by their number. */
  unseenFiles = 0;

  constructor(segments: SegmentEntries[], { firstId, slots }: SlotTable) {
    this.#bytes = Buffer.concat(segments.map(({ bytes }) => bytes));
    const reader = new ByteReader(this.#bytes);
    for (const { firstDocument, bytes } of segments) {
      for (let document = firstDocument, end = reader.at + bytes.length; reader.at < end;) {
        document += reader.varint();
        this.#readEntry(reader, slots[document - firstId] ?? -1);
      }
    }
  }

  /** Roughly the memory that it takes. */
  get size(): number {
    return 500 + this.#bytes.length + this.slots.length * 24;
  }

  textCount(row: number): number {
    return this.#summaries[row]! & 255;
  }

  commentCount(row: number): number {
    return (this.#summaries[row]! >> 8) & 255;
  }

  /** How many of the file's symbols have the term in their name. */
  nameCount(row: number): number {
    return (this.#summaries[row]! >> 16) & 255;
  }

  /** The mark of the file's path, or 0. */
  pathMark(row: number): number {
    return this.#summaries[row]! >>> 24;
  }

  has(slot: number): boolean {
    return this.#rowOf(slot) >= 0;
  }

  /** Visits the units of one file that hold the term. */
  forEachUnit(slot: number, visit: (unit: number, mark: number) => void): void {
    const row = this.#rowOf(slot);
    if (row < 0) return;
    const reader = new ByteReader(this.#bytes, this.#offsets[row]);
    for (let unit = 0, step = 0; !(step & 1);) {
      step = reader.varint();
      visit((unit += step >>> 1), reader.byte());
    }
  }

  #rowOf(slot: number): number {
    const { slots } = this;
    const row = countWhile(slots.length, (position) => slots[position]! < slot);
    return row < slots.length && slots[row] === slot ? row : -1;
  }

  #readEntry(reader: ByteReader, slot: number): void {
    const offset = reader.at;
    let code = 0;
    let comments = 0;
    let names = 0;
    let pathMark = 0;
    for (let unit = 0, step = 0; !(step & 1);) {
      step = reader.varint();
      unit += step >>> 1;
      const mark = reader.byte();
      code += codeCount(mark);
      comments += commentCount(mark);
      if (unit === PATH_UNIT) pathMark = mark;
      else if (mark & IN_NAME) names++;
    }
    if (slot < 0) return;
    this.isInNames ||= names > 0 || pathMark > 0;
    this.slots.push(slot);
    this.#offsets.push(offset);
    this.#summaries.push(
      Math.min(MAX_COUNT, code + comments) |
        (Math.min(MAX_COUNT, comments) << 8) |
        (Math.min(MAX_COUNT, names) << 16) |
        (pathMark << 24),
    );
  }
}
