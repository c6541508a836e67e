import { defineService } from '../platform/services.js';

export interface Quota {
  /** GitHub's name for it: `core`, `search` or `code_search`. */
  resource: string;
  remaining: number;
  limit: number;
  /** In milliseconds since 1970. */
  resetsAt: number;
}

/** What GitHub's replies last said was left, so that showing it costs no request. */
class Quotas {
  readonly #byResource = new Map<string, Quota>();

  record(headers: Headers): void {
    const figure = (name: string): number => Number(headers.get(`x-ratelimit-${name}`) ?? NaN);
    const [remaining, limit, reset] = [figure('remaining'), figure('limit'), figure('reset')];
    if (Number.isNaN(remaining + limit + reset)) return;
    const resource = headers.get('x-ratelimit-resource') ?? 'core';
    this.#byResource.set(resource, { resource, remaining, limit, resetsAt: reset * 1000 });
  }

  all(): Quota[] {
    return [...this.#byResource.values()];
  }
}

export const githubQuotas = defineService({ create: () => new Quotas() });
