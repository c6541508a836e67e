import { ToolError } from '../platform/errors.js';
import { defineService } from '../platform/services.js';

/** Room for 50 clients that each send three queries at once. */
export const MAX_RUNNING_CALLS = 200;

export class Overload extends ToolError {
  readonly retryAfterSeconds = 1;

  constructor() {
    super('rate_limited', `The server is busy with ${MAX_RUNNING_CALLS} calls. Try again in a second.`);
  }
}

/** Refuses at once the calls that could only wait, and would slow those under way. */
class Admission {
  #running = 0;

  async admit<T>(work: () => Promise<T>): Promise<T> {
    if (this.#running >= MAX_RUNNING_CALLS) {
      throw new Overload();
    }
    this.#running += 1;
    try {
      return await work();
    } finally {
      this.#running -= 1;
    }
  }
}

export const admission = defineService({ create: () => new Admission() });
