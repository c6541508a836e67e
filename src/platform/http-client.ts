import type { Dispatcher } from 'undici';
import { codeOf, ToolError, UpstreamFault } from './errors.js';
import { packageVersion } from './package-info.js';

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  /** Who is asked, as a message would name them. */
  upstream: string;
  signal: AbortSignal;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  /** After redirects. */
  url: string;
  chunks: AsyncIterable<Uint8Array>;
}

/** Takes a download's bytes. It is called anew for each attempt. */
export type Receiver = (reply: HttpReply) => Promise<void>;

export const MEGABYTE = 2 ** 20;

/**
 * GET requests through the user's proxy, if any. A redirect to another origin loses the `authorization` header.
 * A broken connection, or silence for `timeoutMs`, is an `UpstreamFault`.
 */
export class HttpClient {
  #dispatcher?: Dispatcher;

  constructor(
    private readonly variables: NodeJS.ProcessEnv,
    private readonly timeoutMs: number,
  ) {}

  async get(request: HttpRequest): Promise<HttpReply> {
    const { fetch, EnvHttpProxyAgent } = await import('undici');
    const variable = (name: string): string => this.variables[name] ?? this.variables[name.toUpperCase()] ?? '';
    this.#dispatcher ??= new EnvHttpProxyAgent({
      httpProxy: variable('http_proxy'),
      httpsProxy: variable('https_proxy'),
      noProxy: `localhost,127.0.0.1,${variable('no_proxy')}`,
      headersTimeout: this.timeoutMs,
      bodyTimeout: this.timeoutMs,
    });
    const { status, headers, url, body } = await fetch(request.url, {
      headers: { ...request.headers, 'user-agent': `code-research/${packageVersion}` },
      signal: request.signal,
      dispatcher: this.#dispatcher,
    }).catch((error: unknown) => this.#fail(error, request));
    return { status, headers: new Headers([...headers]), url, chunks: this.#chunksOf(body ?? [], request) };
  }

  async close(): Promise<void> {
    await this.#dispatcher?.destroy();
  }

  async *#chunksOf(body: AsyncIterable<Uint8Array> | [], request: HttpRequest): AsyncGenerator<Uint8Array> {
    try {
      yield* body;
    } catch (error) {
      this.#fail(error, request);
    }
  }

  #fail(error: unknown, { upstream, signal }: HttpRequest): never {
    signal.throwIfAborted();
    // Only the cause is quoted: fetch's own messages can hold a header's value.
    const cause = (error as Error).cause as Error | undefined;
    if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(codeOf(cause) ?? '')) {
      const message = `${upstream} sent nothing for ${this.timeoutMs / 1000} s. Try again in a minute.`;
      throw new UpstreamFault(message, { kind: 'timeout' });
    }
    const reason = cause?.message || codeOf(cause) || 'its address or credentials are malformed';
    throw new UpstreamFault(`${upstream} cannot be reached (${reason}). Check the network, then try again.`);
  }
}

const MAX_BODY_BYTES = 100 * MEGABYTE;

export async function readBody(reply: Pick<HttpReply, 'url' | 'chunks'>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of reply.chunks) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) {
      throw new ToolError('too_large', `${new URL(reply.url).host} sent over ${MAX_BODY_BYTES / MEGABYTE} MB.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
