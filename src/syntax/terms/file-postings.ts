import { ByteWriter } from './bytes.js';
import { codeCount, commentCount, MAX_COUNT, ONCE_IN_CODE, ONCE_IN_COMMENT } from './marks.js';

/**
 * Where each term occurs in one file. Term `n` has the key `keys[n]` and the bytes up to `ends[n]`: for each of its
 * units, a varint (twice the step from the previous unit, plus one on the last) and a mark.
 */
export interface FilePostings {
  keys: Uint32Array;
  ends: Uint32Array;
  bytes: Uint8Array;
}

/** Collects occurrences, which must come in the order of their units. */
export class PostingsCollector {
  readonly #lastPostingOfKey = new Map<number, number>();
  readonly #keys: number[] = [];
  readonly #firstPostings: number[] = [];
  // One entry per term and unit, each linked to the term's next.
  readonly #units: number[] = [];
  readonly #marks: number[] = [];
  readonly #next: number[] = [];

  add(key: number, unit: number, mark: number): void {
    // As a signed integer the key needs no allocation.
    const last = this.#lastPostingOfKey.get(key | 0);
    if (last !== undefined && this.#units[last] === unit) {
      this.#marks[last] = combine(this.#marks[last]!, mark);
      return;
    }
    const posting = this.#units.length;
    this.#units.push(unit);
    this.#marks.push(mark);
    this.#next.push(-1);
    this.#lastPostingOfKey.set(key | 0, posting);
    if (last === undefined) {
      this.#keys.push(key);
      this.#firstPostings.push(posting);
    } else this.#next[last] = posting;
  }

  finish(): FilePostings {
    const writer = new ByteWriter();
    const ends = new Uint32Array(this.#keys.length);
    this.#firstPostings.forEach((first, term) => {
      for (let posting = first, previous = 0; posting >= 0; posting = this.#next[posting]!) {
        const unit = this.#units[posting]!;
        writer.varint((unit - previous) * 2 + (this.#next[posting]! < 0 ? 1 : 0));
        writer.byte(this.#marks[posting]!);
        previous = unit;
      }
      ends[term] = writer.length;
    });
    return { keys: new Uint32Array(this.#keys), ends, bytes: writer.written() };
  }
}

function combine(mark: number, more: number): number {
  const counts = ONCE_IN_CODE | ONCE_IN_COMMENT;
  const hasRoom = (more & ONCE_IN_CODE ? codeCount(mark) : commentCount(mark)) < MAX_COUNT;
  return (mark | (more & ~counts)) + (hasRoom ? more & counts : 0);
}
