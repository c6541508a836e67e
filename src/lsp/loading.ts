import { EventEmitter, once } from 'node:events';

/** What a server is busy loading. It can begin again at any time. */
export class Loading {
  /** Rises whenever loading begins, so that an answer computed meanwhile can be thrown away. */
  round = 0;
  since = 0;
  /** What the server says is wrong with the project. */
  problem?: string;
  readonly #tasks = new Set<string | number>();
  readonly #events = new EventEmitter();

  get isDone(): boolean {
    return this.#tasks.size === 0;
  }

  begin(task: string | number = 'project'): void {
    if (this.isDone) {
      this.round++;
      this.since = Date.now();
    }
    this.#tasks.add(task);
  }

  end(task: string | number = 'project'): void {
    this.#tasks.delete(task);
    if (this.isDone) this.#events.emit('done');
  }

  async done(signal: AbortSignal): Promise<void> {
    while (!this.isDone) await once(this.#events, 'done', { signal });
  }
}
