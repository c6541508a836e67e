import type { ServerStatus } from '../cli/application.js';
import { codeOf } from '../platform/errors.js';
import { Services } from '../platform/services.js';
import { workerPool } from '../store/workers/pool.js';
import type { RunningServer, ServeOptions } from './serve.js';
import { statusOf } from './server-status.js';
import { findServer, stopServer } from './shared-server.js';
import { tuneForIndexing } from './v8-flags.js';

export function isPortTaken(error: unknown): boolean {
  return error instanceof Error && codeOf(error.cause) === 'EADDRINUSE';
}

/** Makes this process the server, until a signal, `stop` or idleness ends it. */
export async function runServer(options: ServeOptions, onListening: (status: ServerStatus) => void): Promise<never> {
  tuneForIndexing();
  const services = new Services(options.environment);
  startFirstThread(services);
  const { startServer } = await import('./serve.js');
  const start = (): Promise<RunningServer> => startServer({ ...options, warmsUp: true }, services);
  const { state, stopped } = await (options.isPublic ? takeOverPort(options, start) : start());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void state.stop());
  onListening(statusOf(state));
  await stopped;
  process.exit();
}

/** Most first calls need one. It starts on another core while this one loads the web server. */
function startFirstThread(services: Services): void {
  try {
    services.get(workerPool).warmUp();
  } catch {
    // The settings are wrong, which the first call that needs them says.
  }
}

/** A server that a client started for itself gives way to one that the user asks for. */
async function takeOverPort(options: ServeOptions, start: () => Promise<RunningServer>): Promise<RunningServer> {
  try {
    return await start();
  } catch (error) {
    const holder = isPortTaken(error) ? await findServer(options.environment) : undefined;
    if (holder?.connection.port !== options.port || holder.isPublic) {
      holder?.connection.close();
      throw error;
    }
    await stopServer(holder);
    return start();
  }
}
