import { sumOf } from '../../platform/collections.js';
import { ByteReader } from '../../syntax/terms/bytes.js';

/** A stored segment of the terms, in memory, with its keys laid out for a binary search. */
export class ResidentSegment {
  readonly #keys: Uint32Array;
  /** Where each key's entries start in `#bytes`, and where the last ones end. */
  readonly #starts: Uint32Array;
  readonly #bytes: Uint8Array;

  /** `blocks` are in their stored order, which is that of their keys. */
  constructor(
    readonly firstDocument: number,
    readonly lastDocument: number,
    blocks: Uint8Array[],
  ) {
    const keys: number[] = [];
    const starts = [0];
    const bytes = new Uint8Array(sumOf(blocks, ({ length }) => length));
    let end = 0;
    for (const block of blocks) {
      const reader = new ByteReader(block);
      for (let key = 0; reader.at < block.length;) {
        keys.push((key += reader.varint()));
        for (let left = reader.varint(); left > 0; left--) bytes[end++] = reader.byte();
        starts.push(end);
      }
    }
    this.#keys = Uint32Array.from(keys);
    this.#starts = Uint32Array.from(starts);
    this.#bytes = bytes.slice(0, end);
  }

  entriesOf(key: number): Uint8Array | undefined {
    const keys = this.#keys;
    const wanted = key >>> 0;
    let low = 0;
    for (let high = keys.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (keys[middle]! < wanted) low = middle + 1;
      else high = middle;
    }
    return keys[low] === wanted ? this.#bytes.subarray(this.#starts[low], this.#starts[low + 1]) : undefined;
  }
}
