import { createHmac } from 'node:crypto';
import type { RequestHandler } from 'express';
import { packageVersion } from '../platform/package-info.js';
import { upstreams } from '../platform/upstreams.js';
import type { ServerState } from './server-state.js';

const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);

export function healthRoute(state: ServerState): RequestHandler {
  return ({ query: { challenge } }, response) => {
    const { heapUsed, heapTotal, rss } = process.memoryUsage();
    response.json({
      status: 'ok',
      name: 'code-research',
      port: state.port,
      pid: process.pid,
      version: packageVersion,
      uptime: Math.round(process.uptime()),
      memory: { heapUsed: megabytes(heapUsed), heapTotal: megabytes(heapTotal), rss: megabytes(rss) },
      circuits: state.services.peek(upstreams)?.health() ?? {},
      // Lets a client check that this server knows the owner's token before it sends the token.
      ...(typeof challenge === 'string' && {
        proof: createHmac('sha256', state.ownerToken).update(`${state.port}:${challenge}`).digest('hex'),
      }),
    });
  };
}
