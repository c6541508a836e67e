import express, { type Request, Router } from 'express';
import { MAX_REQUEST_BYTES } from '../platform/request-size.js';
import type { ToolRunner } from '../tools/tool-runner.js';
import type { OpenCalls } from './http-exchange.js';
import { LongCalls } from './long-calls.js';

/** Streamable HTTP at `/mcp`, and at `/api` for clients of the Tool API. */
export function mcpRoutes(runnerFor: (request: Request) => ToolRunner): Router {
  const openCalls: OpenCalls = new Map();
  const longCalls = new LongCalls();
  const router = Router();
  router.post(['/mcp', '/api'], express.json({ limit: MAX_REQUEST_BYTES }), async (request, response) => {
    const toolset = request.path.startsWith('/api') ? 'tool-api' : String(request.query.toolset ?? 'core');
    const { exchange } = await import('./http-exchange.js');
    const clientName = request.get('user-agent')?.split(/[ /]/)[0];
    const run = longCalls.around(runnerFor(request), request.get('authorization'));
    await exchange(request, response, { name: 'code-research', toolset, clientName, run }, openCalls);
  });
  router.all(['/mcp', '/api'], (_request, response) => {
    const error = { code: -32000, message: 'Send MCP messages with POST. This server keeps no stream or session.' };
    response.status(405).set('Allow', 'POST').json({ jsonrpc: '2.0', error, id: null });
  });
  // Nothing is loaded after the port opens, so a server that answers is ready.
  router.get('/ready', (_request, response) => void response.json({ status: 'ready' }));
  return router;
}
