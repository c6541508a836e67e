import type { Value } from '../model/values.js';

/** Deeper than any real chain of inference, and well within the stack. */
const MAX_DEPTH = 180;
/** The steps that one question may take. Generic code can otherwise unfold without end. */
const FUEL = 6000;

/**
 * Remembers the steps of a recursive evaluation. A step that runs into itself gets a fallback, and whatever was worked
 * out from that fallback is not kept, so an answer does not depend on which question came first.
 */
export class Memo {
  #depth = 0;
  #fuel = FUEL;
  /** The shallowest unfinished step that the current one has run into; -1 after a limit was hit. */
  #reach = Infinity;
  readonly #unfinished = new Map<string, Value | number>();

  /** While a step is unfinished, its entry holds its depth. */
  once<Key, Result extends object>(
    cache: Map<Key, Result | number>,
    key: Key,
    fallback: Result,
    compute: () => Result,
  ): Result {
    const known = cache.get(key);
    if (typeof known === 'object') return known;
    if (this.#depth === 0) [this.#fuel, this.#reach] = [FUEL, Infinity];
    if (known !== undefined || this.#depth >= MAX_DEPTH || --this.#fuel < 0) {
      this.#reach = Math.min(this.#reach, known ?? -1);
      return fallback;
    }
    const [depth, outerReach] = [this.#depth++, this.#reach];
    this.#reach = Infinity;
    cache.set(key, depth);
    let result: Result | undefined;
    try {
      return (result = compute());
    } finally {
      const isFinal = this.#reach >= depth;
      if (result && (isFinal || depth === 0)) cache.set(key, result);
      else cache.delete(key);
      this.#depth = depth;
      this.#reach = isFinal ? outerReach : Math.min(outerReach, this.#reach);
    }
  }

  /** A step that gets the fallback inside another of the same key, and is not remembered. */
  unnested(key: string, fallback: Value, compute: () => Value): Value {
    const isOutermost = !this.#unfinished.has(key);
    const result = this.once(this.#unfinished, key, fallback, compute);
    if (isOutermost) this.#unfinished.delete(key);
    return result;
  }

  /** A step that is limited like the others, and not remembered. */
  step<Result extends object>(fallback: Result, compute: () => Result): Result {
    return this.once(new Map(), 0, fallback, compute);
  }
}
