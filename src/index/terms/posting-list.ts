import { ByteReader } from '../../syntax/terms/bytes.js';
import { codeCount, commentCount, IN_NAME, PATH_UNIT } from '../../syntax/terms/marks.js';
import { countWhile } from '../../syntax/lines.js';

/** A key's entries in one segment. */
export interface SegmentEntries {
  firstDocument: number;
  bytes: Uint8Array;
}

/** The files that hold one term, as columns with a row for each file, in the order of their slots. */
export class PostingList {
  readonly slots: number[] = [];
  readonly codeCounts: number[] = [];
  readonly commentCounts: number[] = [];
  /** How many of the file's symbols have the term in their name. */
  readonly nameCounts: number[] = [];
  /** The mark of the file's path, or 0. */
  readonly pathMarks: number[] = [];
  readonly #offsets: number[] = [];
  readonly #bytes: Uint8Array;

  /** `slotOf` gives -1 for a document that is gone. */
  constructor(segments: SegmentEntries[], slotOf: (document: number) => number) {
    this.#bytes = Buffer.concat(segments.map(({ bytes }) => bytes));
    const reader = new ByteReader(this.#bytes);
    for (const { firstDocument, bytes } of segments) {
      for (let document = firstDocument, end = reader.at + bytes.length; reader.at < end;) {
        document += reader.varint();
        this.#readEntry(reader, slotOf(document));
      }
    }
  }

  /** Roughly the memory that it takes. */
  get size(): number {
    return 500 + this.#bytes.length + this.slots.length * 48;
  }

  /** Visits the units of one file that hold the term. */
  forEachUnit(slot: number, visit: (unit: number, mark: number) => void): void {
    const row = countWhile(this.slots.length, (position) => this.slots[position]! < slot);
    if (this.slots[row] !== slot) return;
    const reader = new ByteReader(this.#bytes, this.#offsets[row]);
    for (let unit = 0, step = 0; !(step & 1);) {
      step = reader.varint();
      visit((unit += step >>> 1), reader.byte());
    }
  }

  #readEntry(reader: ByteReader, slot: number): void {
    const offset = reader.at;
    let code = 0;
    let comment = 0;
    let names = 0;
    let pathMark = 0;
    for (let unit = 0, step = 0; !(step & 1);) {
      step = reader.varint();
      unit += step >>> 1;
      const mark = reader.byte();
      code += codeCount(mark);
      comment += commentCount(mark);
      if (unit === PATH_UNIT) pathMark = mark;
      else if (mark & IN_NAME) names++;
    }
    if (slot < 0) return;
    this.slots.push(slot);
    this.codeCounts.push(code);
    this.commentCounts.push(comment);
    this.nameCounts.push(names);
    this.pathMarks.push(pathMark);
    this.#offsets.push(offset);
  }
}
