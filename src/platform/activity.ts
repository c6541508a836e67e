import { EventEmitter, once } from 'node:events';

/** Counts the calls under way, and emits `busy` when one begins and `quiet` when the last one ends. */
export class Activity extends EventEmitter<{ busy: []; quiet: [] }> {
  #running = 0;

  get isQuiet(): boolean {
    return this.#running === 0;
  }

  async during<T>(work: Promise<T>): Promise<T> {
    this.#running += 1;
    this.emit('busy');
    try {
      return await work;
    } finally {
      this.#running -= 1;
      if (this.isQuiet) this.emit('quiet');
    }
  }

  /** Waits for the calls under way, but no longer than this. */
  async finish(graceMs: number): Promise<void> {
    if (!this.isQuiet) await once(this, 'quiet', { signal: AbortSignal.timeout(graceMs) }).catch(() => undefined);
  }
}
