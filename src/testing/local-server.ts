import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Seen {
  /** As it was sent, still encoded. */
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  /** Text and bytes are sent as they are, anything else as JSON. */
  body?: unknown;
}

/** Returns nothing if it writes the response itself, or never does. */
export type Handler = (seen: Seen, response: ServerResponse) => Answer | void | Promise<Answer | void>;

/** Serves on a free loopback port until the running test ends, and gives the origin. */
export async function serveForTest(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** An HTTP server on a free loopback port, which the end of the running test stops. */
export async function localServer(handle: Handler) {
  const requests: Seen[] = [];
  const url = await serveForTest(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
    const seen = { path: pathname, query: Object.fromEntries(searchParams), headers: request.headers };
    requests.push(seen);
    const answer = await handle(seen, response);
    if (!answer) return;
    const { status = 200, headers, body = '' } = answer;
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    response.writeHead(status, { ...(!isRaw && { 'content-type': 'application/json; charset=utf-8' }), ...headers });
    response.end(isRaw ? body : JSON.stringify(body));
  });
  return { url, requests };
}

/** Retries with no delay worth the name. */
export const quickRetries = { upstreams: { github: { delayMs: 1 }, package: { delayMs: 1 } } };
