import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 4;

/** Lets long synchronous work on the request thread stand aside: `if (pace.isDue) await pace.rest()`. */
export class Pace {
  #until = performance.now() + SLICE_MS;

  constructor(private readonly signal?: AbortSignal) {}

  get isDue(): boolean {
    return performance.now() > this.#until;
  }

  async rest(): Promise<void> {
    await nextTurn();
    this.signal?.throwIfAborted();
    this.#until = performance.now() + SLICE_MS;
  }
}
