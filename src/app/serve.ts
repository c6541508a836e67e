import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { isLoopback } from '../platform/loopback.js';
import { callerOf } from '../http/access.js';
import { createApp } from '../http/create-app.js';
import type { ServerState } from '../http/server-state.js';
import { mcpRoutes } from '../mcp/http-routes.js';
import type { Environment } from '../platform/environment.js';
import { codeOf, ToolError } from '../platform/errors.js';
import { Services } from '../platform/services.js';
import { Activity } from '../platform/activity.js';
import { localRunner } from './local-runner.js';
import { ownerToken } from './owner-token.js';
import { OwnerTunnels } from './owner-tunnels.js';
import { describeTakenPort } from './port-holder.js';
import { removeRecord, writeRecord } from './server-address.js';
import { serveFolders } from './server-status.js';
import { WarmUp } from './warm-up.js';

const SHUTDOWN_GRACE_MS = 10_000;
const KEEP_ALIVE_MS = 10 * 60_000;
const MIN_NETWORK_TOKEN_LENGTH = 16;
/** A monitor or an open page must not keep an unused server alive. */
const POLLED_ROUTE = /^\/(health|trail|status)\b/;

export interface ServeOptions {
  environment: Environment;
  folders: string[];
  /** Served if `folders` is empty. */
  currentFolder?: string;
  /** 0 takes any free port. */
  port: number;
  host?: string;
  /** False for a server that a client starts for itself. */
  isPublic: boolean;
  /** Stops a server that is not public after this long without a request. */
  idleMs?: number;
  /** Whether it prepares for the next calls while none runs. */
  warmsUp?: boolean;
}

export interface RunningServer {
  state: ServerState;
  /** Settles once the server has stopped and released everything. */
  stopped: Promise<void>;
}

export async function startServer(
  options: ServeOptions,
  services = new Services(options.environment),
): Promise<RunningServer> {
  const { environment, host = '127.0.0.1' } = options;
  const networkToken = isLoopback(host) ? undefined : requireNetworkToken(environment, host);
  serveFolders(services, options.folders, options.currentFolder);

  // With the default of 5 s, a client that pauses between calls can send on a connection that was just closed.
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const activity = new Activity();
  const warmUp = options.warmsUp ? new WarmUp(services, activity) : undefined;
  const stopRequest = new AbortController();
  const released = once(stopRequest.signal, 'abort').then(async () => {
    removeRecord(environment, state.port);
    warmUp?.stop();
    server.close();
    await activity.finish(SHUTDOWN_GRACE_MS);
    server.closeAllConnections();
    await services.close();
  });
  const state: ServerState = {
    services,
    host,
    port: options.port,
    ownerToken: options.isPublic ? tokenOrThrowaway(environment) : ownerToken(environment),
    networkToken,
    isPublic: options.isPublic,
    stop: () => {
      stopRequest.abort();
      return released;
    },
  };
  const tunnels = new OwnerTunnels(server, state, activity);
  // A turn later, so that whoever asked for the stop has heard that it is done.
  const stopped = released.finally(() => setImmediate().then(() => tunnels.close()));

  const app = createApp(state, [mcpRoutes((request) => localRunner(state.services, callerOf(request, state).isOwner))]);
  server.on('request', (request, response) => {
    if (!POLLED_ROUTE.test(request.url ?? ''))
      void activity.during(new Promise((resolve) => response.once('close', resolve)));
    app(request, response);
  });
  state.port = await listen(server, options.port, host);
  writeRecord(environment, state);
  if (options.idleMs) stopWhenIdle(state, activity, options.idleMs);
  return { state, stopped };
}

/** Where the home cannot be written, a server that the user starts still answers plain HTTP. Nobody is its owner. */
function tokenOrThrowaway(environment: Environment): string {
  try {
    return ownerToken(environment);
  } catch {
    return randomUUID();
  }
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

function stopWhenIdle(state: ServerState, activity: Activity, idleMs: number): void {
  const timer = setTimeout(() => {
    if (activity.isQuiet && !state.isPublic) void state.stop();
  }, idleMs).unref();
  activity.on('quiet', () => timer.refresh());
}
