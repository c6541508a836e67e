import type { Signed } from './grams.js';
import type { Requirement } from './required-words.js';

function grown<List extends Uint8Array | Uint32Array>(
  list: List,
  length: number,
  Kind: new (length: number) => List,
): List {
  if (length <= list.length) return list;
  const larger = new Kind(2 * length);
  larger.set(list);
  return larger;
}

/** Signatures by id, in flat arrays: a search goes through every one. */
export class SignatureTable {
  readonly #needingWalk = new Set<number>();
  #bytes = new Uint8Array(0);
  #used = 0;
  #offsets = new Uint32Array(0);
  /** 0 where there is no file, or a binary one. */
  #lengths = new Uint32Array(0);

  set(id: number, { signature, needsWalk }: Signed): void {
    this.#offsets = grown(this.#offsets, id + 1, Uint32Array);
    this.#lengths = grown(this.#lengths, id + 1, Uint32Array);
    if (this.#lengths[id]! < signature.length) {
      this.#offsets[id] = this.#used;
      this.#used += signature.length;
      this.#bytes = grown(this.#bytes, this.#used, Uint8Array);
    }
    this.#lengths[id] = signature.length;
    this.#bytes.set(signature, this.#offsets[id]);
    if (needsWalk) this.#needingWalk.add(id);
    else this.#needingWalk.delete(id);
  }

  delete(id: number): void {
    this.#lengths[id] = 0;
  }

  needsWalk(id: number): boolean {
    return this.#needingWalk.has(id);
  }

  /** The ids of the files that may match. */
  candidates(requirement: Requirement): Uint32Array {
    return this.#meeting(presentIds(this.#lengths), requirement);
  }

  #meeting(among: Uint32Array, { bits, choices }: Requirement): Uint32Array {
    let ids: Uint32Array = among.slice();
    for (const bit of bits) ids = this.#keepHaving(ids, bit);
    for (const options of choices) {
      const met = options.map((option) => this.#meeting(ids, option));
      ids = met.length === 1 ? met[0]! : Uint32Array.from(new Set(met.flatMap((each) => [...each])));
    }
    return ids;
  }

  /** In place. One bit at a time and with no branch, so that the processor overlaps the cache misses. */
  #keepHaving(ids: Uint32Array, bit: number): Uint32Array {
    const [bytes, offsets, lengths] = [this.#bytes, this.#offsets, this.#lengths];
    let kept = 0;
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at]!;
      ids[kept] = id;
      kept += (bytes[offsets[id]! + ((bit >>> 3) & (lengths[id]! - 1))]! >>> (bit & 7)) & 1;
    }
    return ids.subarray(0, kept);
  }
}

function presentIds(lengths: Uint32Array): Uint32Array {
  const ids = new Uint32Array(lengths.length);
  let count = 0;
  for (let id = 0; id < lengths.length; id++) if (lengths[id]! > 0) ids[count++] = id;
  return ids.subarray(0, count);
}
