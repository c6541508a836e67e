import type { RequestHandler } from 'express';
import { packageVersion } from '../platform/package-info.js';
import { upstreams } from '../platform/upstreams.js';
import type { ServerState } from './server-state.js';

const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);

export function healthRoute(state: ServerState): RequestHandler {
  return (_request, response) => {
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
    });
  };
}
