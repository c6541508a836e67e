import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isLoopback } from '../http/access.js';
import { createApp } from '../http/create-app.js';
import type { ServerState } from '../http/server-state.js';
import type { Environment } from '../platform/environment.js';
import { codeOf, ToolError } from '../platform/errors.js';
import { Services } from '../platform/services.js';
import { roots } from '../sources/roots.js';
import { ownerToken } from './owner-token.js';
import { describeTakenPort } from './port-holder.js';

const SHUTDOWN_GRACE_MS = 10_000;
const MIN_NETWORK_TOKEN_LENGTH = 16;

export interface ServeOptions {
  environment: Environment;
  folders: string[];
  /** 0 takes any free port. */
  port: number;
  host?: string;
  /** False for a server that a client starts for itself. */
  isPublic: boolean;
  /** Stops a server that is not public after this long without a request. */
  idleMs?: number;
}

export interface RunningServer {
  state: ServerState;
  /** Settles once the server has stopped and released everything. */
  stopped: Promise<void>;
}

export async function startServer(options: ServeOptions): Promise<RunningServer> {
  const { environment, host = '127.0.0.1' } = options;
  const networkToken = isLoopback(host) ? undefined : requireNetworkToken(environment, host);
  const services = new Services(environment);
  for (const folder of options.folders) services.get(roots).serve(folder);

  const server = createServer();
  const stopped = new Promise((resolve) => server.once('close', resolve)).then(() => services.close());
  const state: ServerState = {
    services,
    port: options.port,
    ownerToken: ownerToken(environment),
    networkToken,
    isPublic: options.isPublic,
    stop: () => {
      drain(server);
      return stopped;
    },
  };
  server.on('request', createApp(state));
  state.port = await listen(server, options.port, host);
  if (options.idleMs) stopWhenIdle(server, state, options.idleMs);
  return { state, stopped };
}

function requireNetworkToken({ variables }: Environment, host: string): string {
  const token = variables.CODE_RESEARCH_TOKEN ?? '';
  if (token.length >= MIN_NETWORK_TOKEN_LENGTH) return token;
  throw new ToolError(
    'invalid',
    `Other machines can reach ${host}. Set CODE_RESEARCH_TOKEN to a secret of ${MIN_NETWORK_TOKEN_LENGTH} or more ` +
      'characters, which callers then send as a bearer token, or leave out --host.',
  );
}

async function listen(server: Server, port: number, host: string): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new ToolError('unavailable', await describeTakenPort(port), { cause: error });
  }
}

/** Takes no new request, and gives those under way a while to finish. */
function drain(server: Server): void {
  if (!server.listening) return;
  // A kept-alive connection only falls idle when its last reply has gone out.
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  server.close(() => {
    clearInterval(sweep);
    clearTimeout(deadline);
  });
}

function stopWhenIdle(server: Server, state: ServerState, idleMs: number): void {
  let active = 0;
  const timer = setTimeout(() => {
    if (active === 0 && !state.isPublic) void state.stop();
  }, idleMs).unref();
  server.on('request', (_request, response) => {
    active += 1;
    response.once('close', () => {
      active -= 1;
      timer.refresh();
    });
  });
}
