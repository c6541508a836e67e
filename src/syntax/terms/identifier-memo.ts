const SLOTS = 2 ** 15;
/** A slot is two hashes that stand for the identifier, how many keys it has, and those keys. */
const SLOT_SIZE = 8;
const COUNT = 2;
const FIRST_KEY = 3;

/**
 * The keys of the identifiers that were seen lately. Code repeats them, and finding one here takes a fifth of the time
 * of splitting it. A newcomer takes over its slot, so the memo never grows.
 */
export class IdentifierMemo {
  readonly #slots = new Int32Array(SLOTS * SLOT_SIZE);

  /** Where the identifier's slot begins, or -1. */
  find(hash: number, check: number): number {
    const slot = slotOf(hash);
    return this.#slots[slot] === hash && this.#slots[slot + 1] === check ? slot : -1;
  }

  countAt(slot: number): number {
    return this.#slots[slot + COUNT]!;
  }

  keyAt(slot: number, position: number): number {
    return this.#slots[slot + FIRST_KEY + position]!;
  }

  /** One with more keys than a slot holds is not kept. */
  keep(hash: number, check: number, keys: number[]): void {
    if (keys.length > SLOT_SIZE - FIRST_KEY) return;
    const slot = slotOf(hash);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = check;
    this.#slots[slot + COUNT] = keys.length;
    for (let at = 0; at < keys.length; at++) this.#slots[slot + FIRST_KEY + at] = keys[at]!;
  }
}

const slotOf = (hash: number): number => ((hash ^ (hash >>> 15)) & (SLOTS - 1)) * SLOT_SIZE;
