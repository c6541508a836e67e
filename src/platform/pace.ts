import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 4;

/** Lets long synchronous work on the request thread stand aside: `if (pace.isDue) await pace.rest()`. */
export class Pace {
  #until: number;

  constructor(
    private readonly signal?: AbortSignal,
    private readonly sliceMs = SLICE_MS,
  ) {
    this.#until = performance.now() + sliceMs;
  }

  get isDue(): boolean {
    return performance.now() > this.#until;
  }

  /** For a step that is one of many in a row: it runs after a rest, if one is due. */
  async step<Result>(work: () => Result): Promise<Result> {
    if (this.isDue) await this.rest();
    return work();
  }

  /** Like `map`, with rests between the items. */
  async map<Item, Result>(items: Iterable<Item>, work: (item: Item) => Result): Promise<Result[]> {
    const results: Result[] = [];
    for (const item of items) {
      if (this.isDue) await this.rest();
      results.push(work(item));
    }
    return results;
  }

  async rest(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.#until = performance.now() + this.sliceMs;
  }
}
