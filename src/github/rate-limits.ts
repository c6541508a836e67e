import { ToolError } from '../platform/errors.js';
import type { HttpReply } from '../platform/http-client.js';

const UNSTATED_WAIT_MS = 60_000;
const MAX_UNSTATED_WAIT_MS = 15 * 60_000;

export class RateLimited extends ToolError {
  constructor(
    message: string,
    readonly waitMs: number,
  ) {
    super('rate_limited', message);
  }
}

/** What GitHub has said about when one of its resources may be asked again. */
export class RateLimit {
  #resumesAt = 0;
  #unstatedLimits = 0;

  get waitMs(): number {
    return Math.max(0, this.#resumesAt - Date.now());
  }

  /** Takes note of a reply, and tells whether it was a refusal for asking too much. */
  record({ status, headers }: HttpReply, message: string): boolean {
    const retryAfter = headers.get('retry-after');
    const isSpent = headers.get('x-ratelimit-remaining') === '0';
    const isLimited =
      status === 429 || (status === 403 && (retryAfter !== null || isSpent || /rate limit/i.test(message)));
    const resetMs = Number(headers.get('x-ratelimit-reset')) * 1000;
    if (isLimited && retryAfter && /^\d+$/.test(retryAfter)) {
      this.#pause(Number(retryAfter) * 1000);
    } else if (isSpent && resetMs) {
      // By GitHub's clock, since ours may be wrong.
      this.#pause(resetMs - (Date.parse(headers.get('date') ?? '') || Date.now()));
    } else if (isLimited) {
      this.#pause(Math.min(UNSTATED_WAIT_MS * 2 ** this.#unstatedLimits++, MAX_UNSTATED_WAIT_MS));
    }
    if (!isLimited) this.#unstatedLimits = 0;
    return isLimited;
  }

  #pause(ms: number): void {
    this.#resumesAt = Math.max(this.#resumesAt, Date.now() + ms);
  }
}

export function describeWait(ms: number): string {
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} min`;
}
