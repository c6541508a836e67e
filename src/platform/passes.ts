/** Runs a catching-up job one pass at a time. */
export class Passes<Result> {
  #running: Promise<unknown> = Promise.resolve();
  #queued?: Promise<Result>;

  constructor(private readonly job: () => Promise<Result>) {}

  /** A pass that has begun may be past the caller's latest change, so callers share only one that has not. */
  next(): Promise<Result> {
    this.#queued ??= this.#running.then(() => {
      this.#queued = undefined;
      return this.job();
    });
    this.#running = this.#queued.catch(() => undefined);
    return this.#queued;
  }

  async finished(): Promise<void> {
    await this.#running;
  }
}
