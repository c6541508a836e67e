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

/** Most files have few terms, and a small table stays in the processor's cache. */
const FIRST_SLOTS = 1024;
/** A term is a key, its first posting and its last. Terms and postings are known by where they begin, which is never 0. */
const TERM_SIZE = 3;
/** A posting is a unit, its mark and the term's next posting. */
const POSTING_SIZE = 3;

function withRoom(numbers: Int32Array, length: number): Int32Array {
  if (length <= numbers.length) return numbers;
  const grown = new Int32Array(length * 2);
  grown.set(numbers);
  return grown;
}

/** Collects a file's occurrences, which must come in the order of their units. */
export class PostingsCollector {
  /** An open-addressed table from key to term. It is several times faster than a `Map`. */
  #table: Int32Array = new Int32Array(FIRST_SLOTS);
  #slots = FIRST_SLOTS;
  #terms: Int32Array = new Int32Array(FIRST_SLOTS);
  #termsEnd = TERM_SIZE;
  #postings: Int32Array = new Int32Array(FIRST_SLOTS);
  #postingsEnd = POSTING_SIZE;
  readonly #writer = new ByteWriter();

  clear(): void {
    this.#termsEnd = TERM_SIZE;
    this.#postingsEnd = POSTING_SIZE;
    this.#writer.length = 0;
    this.#layOut(FIRST_SLOTS);
  }

  add(key: number, unit: number, mark: number): void {
    const slot = this.#slotOf(key);
    const term = this.#table[slot]!;
    if (term === 0) return this.#addTerm(key, slot, this.#addPosting(unit, mark));
    const last = this.#terms[term + 2]!;
    if (this.#postings[last] === unit) {
      const known = this.#postings[last + 1]!;
      const hasRoom = (mark & ONCE_IN_CODE ? codeCount(known) : commentCount(known)) < MAX_COUNT;
      this.#postings[last + 1] = (known | (mark & ~COUNTS)) + (hasRoom ? mark & COUNTS : 0);
    } else {
      const posting = this.#addPosting(unit, mark);
      this.#postings[last + 2] = this.#terms[term + 2] = posting;
    }
  }

  finish(): FilePostings {
    const [terms, postings, writer] = [this.#terms, this.#postings, this.#writer];
    const keys = new Int32Array(this.#termsEnd / TERM_SIZE - 1);
    const ends = new Uint32Array(keys.length);
    for (let at = 0, term = TERM_SIZE; at < keys.length; at++, term += TERM_SIZE) {
      for (let posting = terms[term + 1]!, previous = 0; posting !== 0; posting = postings[posting + 2]!) {
        const unit = postings[posting]!;
        writer.varint((unit - previous) * 2 + (postings[posting + 2] === 0 ? 1 : 0));
        writer.byte(postings[posting + 1]!);
        previous = unit;
      }
      keys[at] = terms[term]!;
      ends[at] = writer.length;
    }
    return { keys, ends, bytes: writer.bytes.slice(0, writer.length) };
  }

  #slotOf(key: number): number {
    const table = this.#table;
    const mask = this.#slots - 1;
    let slot = key & mask;
    while (table[slot] !== 0 && this.#terms[table[slot]!] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  #addPosting(unit: number, mark: number): number {
    const posting = this.#postingsEnd;
    const postings = (this.#postings = withRoom(this.#postings, (this.#postingsEnd += POSTING_SIZE)));
    postings[posting] = unit;
    postings[posting + 1] = mark;
    postings[posting + 2] = 0;
    return posting;
  }

  #addTerm(key: number, slot: number, posting: number): void {
    const term = (this.#table[slot] = this.#termsEnd);
    const terms = (this.#terms = withRoom(this.#terms, (this.#termsEnd += TERM_SIZE)));
    terms[term] = key;
    terms[term + 1] = terms[term + 2] = posting;
    if (term * 2 > this.#slots * TERM_SIZE) this.#layOut(this.#slots * 4);
  }

  #layOut(slots: number): void {
    this.#slots = slots;
    this.#table = withRoom(this.#table, slots).fill(0, 0, slots);
    for (let term = TERM_SIZE; term < this.#termsEnd; term += TERM_SIZE)
      this.#table[this.#slotOf(this.#terms[term]!)] = term;
  }
}
