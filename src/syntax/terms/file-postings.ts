import { ByteWriter } from './bytes.js';
import { codeCount, commentCount, MAX_COUNT, ONCE_IN_CODE, ONCE_IN_COMMENT } from './marks.js';

/**
 * Where each term occurs in one file. Term `n` has the key `keys[n]` and the bytes up to `ends[n]`: for each of its
 * units, a varint (twice the step from the previous unit, plus one on the last) and a mark.
 */
export interface FilePostings {
  keys: Int32Array;
  ends: Uint32Array;
  bytes: Uint8Array;
}

const COUNTS = ONCE_IN_CODE | ONCE_IN_COMMENT;

/** Collects occurrences, which must come in the order of their units. */
export class PostingsCollector {
  /** An open-addressed table from key to term, which counts from 1. It is several times faster than a `Map`. */
  #table = new Int32Array(1024);
  // One entry per term.
  readonly #keys: number[] = [0];
  readonly #first: number[] = [0];
  readonly #last: number[] = [0];
  // One entry per term and unit, each linked to the term's next.
  readonly #units: number[] = [];
  readonly #marks: number[] = [];
  readonly #next: number[] = [];

  add(key: number, unit: number, mark: number): void {
    const slot = this.#slotOf(key);
    const term = this.#table[slot]!;
    const last = this.#last[term]!;
    if (term !== 0 && this.#units[last] === unit) {
      const known = this.#marks[last]!;
      const hasRoom = (mark & ONCE_IN_CODE ? codeCount(known) : commentCount(known)) < MAX_COUNT;
      this.#marks[last] = (known | (mark & ~COUNTS)) + (hasRoom ? mark & COUNTS : 0);
      return;
    }
    const posting = this.#units.push(unit) - 1;
    this.#marks.push(mark);
    this.#next.push(-1);
    if (term === 0) this.#addTerm(key, slot, posting);
    else this.#next[last] = this.#last[term] = posting;
  }

  finish(): FilePostings {
    const writer = new ByteWriter();
    const ends = new Uint32Array(this.#keys.length - 1);
    for (let term = 1; term < this.#keys.length; term++) {
      for (let posting = this.#first[term]!, previous = 0; posting >= 0; posting = this.#next[posting]!) {
        const unit = this.#units[posting]!;
        writer.varint((unit - previous) * 2 + (this.#next[posting]! < 0 ? 1 : 0));
        writer.byte(this.#marks[posting]!);
        previous = unit;
      }
      ends[term - 1] = writer.length;
    }
    return { keys: new Int32Array(this.#keys).subarray(1), ends, bytes: writer.written() };
  }

  #slotOf(key: number): number {
    const table = this.#table;
    const mask = table.length - 1;
    let slot = key & mask;
    while (table[slot] !== 0 && this.#keys[table[slot]!] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  #addTerm(key: number, slot: number, posting: number): void {
    this.#table[slot] = this.#keys.push(key) - 1;
    this.#first.push(posting);
    this.#last.push(posting);
    if (this.#keys.length * 2 < this.#table.length) return;
    this.#table = new Int32Array(this.#table.length * 4);
    for (let term = 1; term < this.#keys.length; term++) this.#table[this.#slotOf(this.#keys[term]!)] = term;
  }
}
