import { readFile } from 'node:fs/promises';
import type { Dispatcher } from 'undici';
import { codeOf, ToolError, UpstreamFault } from './errors.js';
import { packageVersion } from './package-info.js';
import { defineService } from './services.js';

export interface HttpRequest {
  url: string;
  method?: 'GET' | 'HEAD' | 'POST';
  headers?: Record<string, string>;
  body?: string;
  /** By default, redirects are followed. */
  redirect?: 'manual';
  /** The longest silence. Zero sets no limit. */
  timeoutMs: number;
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

/** As curl takes it, with or without a scheme. */
const proxyUrl = (value: string): string => (value && !value.includes('://') ? `http://${value}` : value);

/** Node.js read that variable when the server started, perhaps for another client. As there, a missing file is ignored. */
async function authoritiesIn(file: string | undefined): Promise<{ ca: string[] } | undefined> {
  if (!file || file === process.env.NODE_EXTRA_CA_CERTS) return undefined;
  const { rootCertificates } = await import('node:tls');
  return { ca: [...rootCertificates, await readFile(file, 'utf8').catch(() => '')] };
}

/**
 * Every outside request, through the user's proxy if there is one. A redirect to another origin loses the
 * `authorization` header. A broken connection, or silence for `timeoutMs`, is an `UpstreamFault`.
 */
class HttpClient {
  #dispatcher?: Dispatcher;

  constructor(private readonly variables: NodeJS.ProcessEnv) {}

  async send(request: HttpRequest): Promise<HttpReply> {
    const { fetch } = await import('undici');
    const { method, body: sent, redirect, signal, timeoutMs } = request;
    const timeouts = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
    const dispatcher = (await this.#proxied()).compose(
      (dispatch) => (options, handler) => dispatch({ ...options, ...timeouts }, handler),
    );
    const { status, headers, url, body } = await fetch(request.url, {
      headers: { ...request.headers, 'user-agent': `code-research/${packageVersion}` },
      ...{ method, body: sent, redirect, signal, dispatcher },
    }).catch((error: unknown) => this.#fail(error, request));
    return { status, headers: new Headers([...headers]), url, chunks: this.#chunksOf(body ?? [], request) };
  }

  async #proxied(): Promise<Dispatcher> {
    const { EnvHttpProxyAgent } = await import('undici');
    const variable = (name: string): string => this.variables[name] ?? this.variables[name.toUpperCase()] ?? '';
    const exempt = variable('no_proxy');
    const tls = this.#dispatcher ? undefined : await authoritiesIn(this.variables.NODE_EXTRA_CA_CERTS);
    return (this.#dispatcher ??= new EnvHttpProxyAgent({
      ...(tls && { connect: tls, requestTls: tls }),
      httpProxy: proxyUrl(variable('http_proxy')),
      httpsProxy: proxyUrl(variable('https_proxy')),
      // undici knows the wildcard only as the whole value.
      noProxy: exempt.split(/[\s,]/).includes('*') ? '*' : `localhost,127.0.0.1,[::1],${exempt}`,
    }));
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

  #fail(error: unknown, { upstream, signal, timeoutMs }: HttpRequest): never {
    signal.throwIfAborted();
    // Only the cause is quoted: fetch's own messages can hold a header's value.
    const cause = (error as Error).cause as Error | undefined;
    if (/^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(codeOf(cause) ?? '')) {
      const message = `${upstream} sent nothing for ${timeoutMs / 1000} s. Try again in a minute.`;
      throw new UpstreamFault(message, { kind: 'timeout' });
    }
    const reason = cause?.message || codeOf(cause) || 'its address or credentials are malformed';
    throw new UpstreamFault(`${upstream} cannot be reached (${reason}). Check the network, then try again.`);
  }
}

export const httpClient = defineService({
  create: ({ environment }) => new HttpClient(environment.variables),
  close: (instance) => instance.close(),
  perClient: /_proxy$|^NODE_EXTRA_CA_CERTS$/i,
});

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
