import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import limitConcurrency from 'p-limit';
import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import { httpClient, type HttpReply, MEGABYTE, readBody, type Receiver } from '../platform/http-client.js';
import { defineService, type Services } from '../platform/services.js';
import { upstreams } from '../platform/upstreams.js';
import { githubQuotas } from './quotas.js';
import { describeWait, RateLimit, RateLimited } from './rate-limits.js';
import { reasonIn, refusalOf } from './refusals.js';
import { apiUrlOf, findGitHubToken, type GitHubToken, HOW_TO_SIGN_IN } from './settings.js';

const API_VERSION = '2022-11-28';
const DEFAULT_TIMEOUT_MS = 30_000;
const MIN_TIMEOUT_MS = 5000;
const MAX_WAITS = 3;
const MAX_WAITING_MS = 55_000;
const TOKEN_KEPT_MS = 60_000;
const CACHE_BYTES = 64 * MEGABYTE;

export type GitHubContext = Pick<CallContext, 'services' | 'signal' | 'reportProgress' | 'warn'>;

interface Resource {
  name: string;
  limit: RateLimit;
  enqueue<T>(action: () => Promise<T>): Promise<T>;
}

interface KeptReply {
  headers: Headers;
  body: Buffer;
  freshUntil: number;
}

interface Exchange<T> {
  url: string;
  headers: Record<string, string>;
  signal: AbortSignal;
  read(reply: HttpReply): Promise<T>;
}

function resource(name: string, concurrency: number, limit = new RateLimit()): Resource {
  return { name, limit, enqueue: limitConcurrency(concurrency) };
}

/** Every request to GitHub: the token, the ETag cache, merging, and a queue, limit and breaker for each resource. */
export class GitHubTransport {
  readonly apiUrl: string;
  readonly #timeoutMs: number;
  readonly #closing = new AbortController();
  readonly #core = resource('The GitHub API', 6);
  readonly #search = resource('GitHub search', 1);
  readonly #codeSearch = resource('GitHub code search', 1);
  // Counted as the core resource is, but slow, and served by another host.
  readonly #archives = resource('The GitHub archive service', 3, this.#core.limit);
  readonly #kept = new LRUCache<string, KeptReply>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ body }) => body.length + 1000,
  });
  readonly #inFlight = new Map<string, Promise<KeptReply>>();
  #token?: { found: Promise<GitHubToken | undefined>; at: number };

  constructor(private readonly services: Services) {
    const { variables } = services.environment;
    this.apiUrl = apiUrlOf(services.environment);
    this.#timeoutMs = Math.max(MIN_TIMEOUT_MS, Math.floor(Number(variables.REQUEST_TIMEOUT)) || DEFAULT_TIMEOUT_MS);
  }

  /** Looked up again now and then, so that `gh auth login` needs no restart. */
  token(): Promise<GitHubToken | undefined> {
    if (!this.#token || Date.now() - this.#token.at > TOKEN_KEPT_MS) {
      this.#token = { found: findGitHubToken(this.services.environment), at: Date.now() };
    }
    return this.#token.found;
  }

  async get(url: string, accept: string, context: GitHubContext): Promise<Response> {
    const key = `${(await this.token())?.value} ${accept} ${url}`;
    const kept = this.#kept.get(key);
    const { body, headers } =
      kept && kept.freshUntil > Date.now() ? kept : await waitOutLimits(() => this.#merged(key, url, accept), context);
    return new Response(body as Buffer<ArrayBuffer>, { headers });
  }

  download(url: string, receive: Receiver, context: GitHubContext): Promise<void> {
    const exchange = { url, headers: {}, signal: context.signal, read: receive };
    return waitOutLimits(() => this.#send(this.#archives, exchange), context);
  }

  close(): void {
    this.#closing.abort(new ToolError('cancelled', 'The server is stopping.'));
  }

  /** A shared request runs on no caller's signal, so that one who leaves does not fail the others. */
  #merged(key: string, url: string, accept: string): Promise<KeptReply> {
    const flight = this.#inFlight.get(key) ?? this.#refresh(key, url, accept).finally(() => this.#inFlight.delete(key));
    this.#inFlight.set(key, flight);
    return flight;
  }

  async #refresh(key: string, url: string, accept: string): Promise<KeptReply> {
    const kept = this.#kept.get(key);
    const etag = kept?.headers.get('etag');
    const reply = await this.#send(this.#resourceOf(url), {
      url,
      headers: { accept, ...(etag && { 'if-none-match': etag }) },
      signal: this.#closing.signal,
      async read(fresh) {
        const seconds = Number(/\bmax-age=(\d+)/.exec(fresh.headers.get('cache-control') ?? '')?.[1] ?? 0);
        const content = kept && fresh.status === 304 ? kept : { headers: fresh.headers, body: await readBody(fresh) };
        return { ...content, freshUntil: Date.now() + seconds * 1000 };
      },
    });
    this.#kept.set(key, reply);
    return reply;
  }

  #resourceOf(url: string): Resource {
    if (url.startsWith(`${this.apiUrl}/search/code`)) return this.#codeSearch;
    return url.startsWith(`${this.apiUrl}/search/`) ? this.#search : this.#core;
  }

  async #send<T>({ name, limit, enqueue }: Resource, { url, signal, read, ...exchange }: Exchange<T>): Promise<T> {
    // A `Link` header decides the address of a next page.
    if (new URL(url).origin !== new URL(this.apiUrl).origin) {
      throw new ToolError('upstream', `${name} pointed to another host, which is not followed. Check GITHUB_API_URL.`);
    }
    const token = await this.token();
    const headers = {
      ...exchange.headers,
      'x-github-api-version': API_VERSION,
      ...(token && { authorization: `Bearer ${token.value}` }),
    };
    const limited = (): RateLimited => {
      const message = `${name} has reached its rate limit. Try again in ${describeWait(limit.waitMs)}.`;
      return new RateLimited(token ? message : `${message} A token raises the limit. ${HOW_TO_SIGN_IN}`, limit.waitMs);
    };
    const attempt = async (): Promise<T> => {
      const reply = await this.services
        .get(httpClient)
        .send({ url, headers, upstream: name, signal, timeoutMs: this.#timeoutMs });
      const reason = reply.status >= 400 ? reasonIn(await readBody(reply), token) : undefined;
      this.services.get(githubQuotas).record(reply.headers);
      if (limit.record(reply, reason ?? '')) throw limited();
      if (reason === undefined) return read(reply);
      if (reply.status === 401) this.#token = undefined;
      throw refusalOf(reply.status, reason, name, url, token);
    };
    return enqueue(async () => {
      if (limit.waitMs > 0) throw limited();
      return this.services.get(upstreams).call({ family: 'github', name }, attempt, signal);
    });
  }
}

/** Short waits are sat out; a long one is the caller's to decide on. */
async function waitOutLimits<T>(send: () => Promise<T>, { signal, reportProgress }: GitHubContext): Promise<T> {
  const deadline = Date.now() + MAX_WAITING_MS;
  for (let waits = 0; ; waits++) {
    signal.throwIfAborted();
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof RateLimited) || waits === MAX_WAITS || Date.now() + error.waitMs > deadline) throw error;
      reportProgress({ message: `Waiting ${describeWait(error.waitMs)} for GitHub's rate limit`, done: waits });
      // A timer can fire a millisecond early.
      await sleep(error.waitMs + 5, undefined, { signal });
    }
  }
}

export const githubTransport = defineService({
  create: (services) => new GitHubTransport(services),
  perClient: /^(GH_|GITHUB_(API_URL|\w*TOKEN)$|OCTOCODE_TOKEN$|REQUEST_TIMEOUT$|NODE_EXTRA_CA_CERTS$)|_proxy$/i,
  close: (instance) => instance.close(),
});
