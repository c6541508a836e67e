// Requests to OpenSearch. None returns a part of an answer as if it were whole.
import { readFileSync } from 'node:fs';
import { Client } from '@opensearch-project/opensearch';
import retry from 'p-retry';
import type { CallContext } from '../platform/call-context.js';
import { remembered } from '../platform/collections.js';
import { messageOf, ToolError } from '../platform/errors.js';
import { defineService } from '../platform/services.js';
import { type ClusterSettings, clusterSettings } from './settings.js';

const MAX_OTHER_NODES_TRIED = 3;
/** A write may wait for a merge, or for a replica to be promoted. */
const WRITE_SECONDS = 120;
const RETRIES = { read: { retries: 2, minTimeout: 150 }, write: { retries: 8, minTimeout: 250, maxTimeout: 10_000 } };
/** The most hits that OpenSearch gives at once. */
export const PAGE_SIZE = 10_000;
const MAX_REASON_CHARS = 200;

export type IndexName = 'repositories' | 'files' | 'contents';
export type Context = Pick<CallContext, 'services' | 'signal'>;

/** The cluster answered, but is busy or has lost a shard. Either may pass at once. */
class PassingFault extends ToolError {}

interface Failure {
  type?: string;
  reason?: string;
  root_cause?: Failure[];
}

interface Request {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  querystring?: Record<string, string | number | boolean>;
  body?: object;
  bulkBody?: object[];
  /** Statuses that are an answer, and no failure. */
  accepts?: number[];
  isWrite?: boolean;
}

export interface SearchHit {
  _source?: unknown;
  fields?: Record<string, unknown[]>;
  sort?: unknown[];
}

export interface SearchResult {
  timed_out?: boolean;
  _shards?: { total: number; successful: number; failures?: { reason?: Failure }[] };
  hits: { total?: { value: number }; hits: SearchHit[] };
  aggregations?: Record<string, { buckets: { key: string; doc_count: number }[] }>;
  error?: Failure;
  status?: number;
}

export interface Stored<Source> {
  _id: string;
  found?: boolean;
  _source: Source;
  _seq_no: number;
  _primary_term: number;
  error?: Failure;
}

/** An action of the bulk API, and its document if it takes one. */
export type Write = [action: object, document?: object];

function reasonOf(failure: Failure | string | undefined): string {
  if (typeof failure === 'string') return failure.slice(0, MAX_REASON_CHARS);
  const { type = 'no reason given', reason } = failure?.root_cause?.[0] ?? failure ?? {};
  return (reason ? `${type}: ${reason}` : type).slice(0, MAX_REASON_CHARS);
}

function authorityIn(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new ToolError(
      'invalid',
      `The cluster's CA file cannot be read (${messageOf(error)}). Give a PEM file's absolute path.`,
    );
  }
}

function connect({ nodes, authorization, caFile }: ClusterSettings): Client {
  return new Client({
    nodes,
    headers: authorization ? { authorization } : {},
    ssl: caFile ? { ca: authorityIn(caFile) } : undefined,
    maxRetries: Math.min(MAX_OTHER_NODES_TRIED, nodes.length),
    // The check reads every reply twice, and no reply is merged into another object.
    disablePrototypePoisoningProtection: true,
  });
}

/** One for each set of settings, since each client of the server has its own. */
const clients = defineService({
  create: () => new Map<string, Client>(),
  close: async (open) => void (await Promise.all([...open.values()].map((client) => client.close()))),
});

export class Cluster {
  readonly settings: ClusterSettings;
  /** The same for every call with these settings. */
  readonly client: Client;

  constructor(readonly context: Context) {
    const settings = (this.settings = clusterSettings(context.services));
    this.client = remembered(context.services.get(clients), JSON.stringify(settings), () => connect(settings));
  }

  /** As a message names it. */
  get label(): string {
    return `The cluster at ${this.settings.nodes.map((node) => new URL(node).host).join(', ')}`;
  }

  index(name: IndexName): string {
    return `${this.settings.prefix}-${name}`;
  }

  /** `check` may throw a passing fault, to have the request sent again. */
  send<Body>(request: Request, check?: (body: Body) => void): Promise<{ status: number; body: Body }> {
    const attempt = async (): Promise<{ status: number; body: Body }> => {
      const reply = await this.#sendOnce<Body>(request);
      check?.(reply.body);
      return reply;
    };
    return retry(attempt, {
      ...RETRIES[request.isWrite ? 'write' : 'read'],
      signal: this.context.signal,
      shouldRetry: ({ error }) => error instanceof PassingFault,
    });
  }

  /** Several searches of one index, in one request. */
  async search(index: IndexName, searches: object[]): Promise<SearchResult[]> {
    if (searches.length === 0) return [];
    const header = { index: this.index(index), allow_partial_search_results: false };
    const bulkBody = searches.flatMap((search) => [header, search]);
    const { body } = await this.send<{ responses: SearchResult[] }>(
      { method: 'POST', path: '/_msearch', bulkBody },
      ({ responses }) => responses.forEach((result) => this.#requireWhole(result)),
    );
    return body.responses;
  }

  /** Every hit of a search, page by page. `field` tells the documents apart. */
  async *scan(index: IndexName, search: object, field: string): AsyncGenerator<SearchHit[]> {
    for (let after: unknown[] | undefined; ;) {
      const page = { ...search, size: PAGE_SIZE, sort: [field], search_after: after, track_total_hits: false };
      const { hits } = (await this.search(index, [page]))[0]!.hits;
      yield hits;
      if (hits.length < PAGE_SIZE) return;
      after = hits.at(-1)!.sort;
    }
  }

  /** Documents as last written, in the order of their ids. A writer reads the primary shard, and waits for one. */
  async get<Source>(
    index: IndexName,
    ids: string[],
    options: Request['querystring'] = {},
    isWrite = false,
  ): Promise<Stored<Source>[]> {
    if (ids.length === 0) return [];
    const { body } = await this.send<{ docs: Stored<Source>[] }>(
      {
        method: 'POST',
        path: `/${this.index(index)}/_mget`,
        querystring: { ...options, ...(isWrite && { preference: '_primary' }) },
        body: { ids },
        isWrite,
      },
      ({ docs }) => {
        const failed = docs.find(({ error }) => error);
        if (failed) throw this.#shardFault(failed.error);
      },
    );
    return body.docs;
  }

  /** Returns each write's status. Any but a success, or one that `accepts` lists, is thrown. */
  async write(index: IndexName, writes: Write[], accepts: number[] = []): Promise<number[]> {
    if (writes.length === 0) return [];
    type Outcome = { status: number; error?: Failure };
    const outcomesOf = (items: Record<string, Outcome>[]): Outcome[] => items.flatMap((item) => Object.values(item));
    const request: Request = {
      method: 'POST',
      path: `/${this.index(index)}/_bulk`,
      querystring: { filter_path: 'items.*.status,items.*.error' },
      bulkBody: writes.flat() as object[],
      isWrite: true,
    };
    const { body } = await this.send<{ items: Record<string, Outcome>[] }>(request, ({ items }) => {
      const failed = outcomesOf(items).find(({ status, error }) => error && !accepts.includes(status));
      if (failed) throw this.#refusal(failed.status, failed.error);
    });
    return outcomesOf(body.items).map(({ status }) => status);
  }

  /** Makes all that was written so far visible to searches. */
  async refresh(index: IndexName): Promise<void> {
    const request: Request = { method: 'POST', path: `/${this.index(index)}/_refresh`, isWrite: true };
    await this.send<{ _shards: { failed: number; failures?: { reason?: Failure }[] } }>(request, ({ _shards }) => {
      if (_shards.failed > 0) throw this.#shardFault(_shards.failures?.[0]?.reason);
    });
  }

  #requireWhole({ error, status = 500, timed_out: isLate, _shards: shards }: SearchResult): void {
    if (error) throw status < 500 ? this.#refusal(status, error) : this.#shardFault(error);
    if (isLate) throw new ToolError('timeout', `${this.label} ran out of time, so the answer is unknown.`);
    if (shards!.successful < shards!.total) throw this.#shardFault(shards!.failures?.[0]?.reason);
  }

  #shardFault(failure: Failure | undefined): ToolError {
    const advice = 'Run "code-research cluster status".';
    return new PassingFault('upstream', `${this.label} cannot read all its shards (${reasonOf(failure)}). ${advice}`);
  }

  #refusal(status: number, failure: Failure | string | undefined): ToolError {
    if (status === 401 || status === 403) {
      const advice = 'Check CODE_RESEARCH_CLUSTER_TOKEN, or _USERNAME and _PASSWORD, and the rights of that user.';
      return new ToolError('forbidden', `${this.label} refused the request (${status}). ${advice}`);
    }
    const message = `${this.label} answered ${status} (${reasonOf(failure)}).`;
    return status === 429 || status >= 500 ? new PassingFault('upstream', message) : new ToolError('upstream', message);
  }

  async #sendOnce<Body>({ accepts, isWrite, ...params }: Request): Promise<{ status: number; body: Body }> {
    const { signal } = this.context;
    const seconds = isWrite ? Math.max(WRITE_SECONDS, this.settings.timeoutSeconds) : this.settings.timeoutSeconds;
    signal.throwIfAborted();
    const sent = this.client.transport.request(params, { ignore: accepts, requestTimeout: seconds * 1000 });
    const abort = (): void => sent.abort();
    signal.addEventListener('abort', abort);
    try {
      const { statusCode, body } = await sent;
      if (typeof body !== 'object') throw new ToolError('upstream', `${this.label} is not OpenSearch. Check its URL.`);
      return { status: statusCode!, body: body as Body };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ToolError) throw error;
      const { name, statusCode, body } = error as { name: string; statusCode: number; body?: { error?: Failure } };
      if (name === 'ResponseError') throw this.#refusal(statusCode, body?.error);
      if (name === 'TimeoutError') throw new ToolError('timeout', `${this.label} sent nothing for ${seconds} s.`);
      const advice = /certificate/i.test(messageOf(error)) ? ' Name its CA in CODE_RESEARCH_CLUSTER_CA.' : '';
      throw new ToolError('unavailable', `${this.label} cannot be reached (${messageOf(error) || name}).${advice}`);
    } finally {
      signal.removeEventListener('abort', abort);
    }
  }
}
