import { randomUUID } from 'node:crypto';
import { NodeStreamableHTTPServerTransport, toNodeHandler, toWebRequest } from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest } from '@modelcontextprotocol/server';
import type { Request, Response } from 'express';
import { createMcpServer, type McpOptions } from './mcp-server.js';

const SESSION_HEADER = 'mcp-session-id';

/** The calls under way, by session and request id. */
export type OpenCalls = Map<string, AbortController>;

interface Message {
  id?: string | number;
  method?: string;
  params?: { requestId?: string | number; _meta?: { progressToken?: unknown } };
}

/** Answers one POST with a server of its own, so clients outlive a restart. */
export async function exchange(
  request: Request,
  response: Response,
  options: McpOptions,
  openCalls: OpenCalls,
): Promise<void> {
  // The SDK's adapter would write the parsed body out again, which is slow for a large one and fails for a deep one.
  const parsedBody: unknown = request.body;
  if (await isLegacyRequest(await toWebRequest(request, {}), parsedBody)) {
    return exchangeWithHandshake(request, response, options, openCalls);
  }
  const server = createMcpServer(options);
  const handler = createMcpHandler(() => server, { legacy: 'reject' });
  await toNodeHandler({ fetch: (sent) => handler.fetch(sent, { parsedBody }) })(request, response, {});
}

/**
 * For the revisions before 2026. The session id that a client is given names no stored state: it only tells whose
 * call a cancellation means, as that arrives in a POST of its own.
 */
async function exchangeWithHandshake(
  request: Request,
  response: Response,
  options: McpOptions,
  openCalls: OpenCalls,
): Promise<void> {
  const { id, method, params } = (request.body ?? {}) as Message;
  const session = request.get(SESSION_HEADER);
  if (method === 'initialize') response.set(SESSION_HEADER, randomUUID());
  if (session && method === 'notifications/cancelled') openCalls.get(`${session} ${params?.requestId}`)?.abort();
  const call = new AbortController();
  if (session && method === 'tools/call') openCalls.set(`${session} ${id}`, call);

  const run: McpOptions['run'] = (toolCall, controls) => options.run(toolCall, { ...controls, signal: call.signal });
  const server = createMcpServer({ ...options, run });
  response.once('close', () => {
    openCalls.delete(`${session} ${id}`);
    call.abort();
    void server.close();
  });
  const transport = new NodeStreamableHTTPServerTransport({
    enableJsonResponse: params?._meta?.progressToken === undefined,
  });
  await server.connect(transport);
  await transport.handleRequest(request, response, request.body);
}
