import type { ServerStatus } from '../cli/application.js';
import { codeOf } from '../platform/errors.js';
import { type RunningServer, type ServeOptions, startServer } from './serve.js';
import { statusOf } from './server-status.js';
import { findServer, stopServer } from './shared-server.js';
import { tuneForIndexing } from './v8-flags.js';

export function isPortTaken(error: unknown): boolean {
  return error instanceof Error && codeOf(error.cause) === 'EADDRINUSE';
}

/** Makes this process the server, until a signal, `stop` or idleness ends it. */
export async function runServer(options: ServeOptions, onListening: (status: ServerStatus) => void): Promise<never> {
  tuneForIndexing();
  const { state, stopped } = await (options.isPublic ? takeOverPort : startServer)({ ...options, warmsUp: true });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void state.stop());
  onListening(statusOf(state));
  await stopped;
  process.exit();
}

/** A server that a client started for itself gives way to one that the user asks for. */
async function takeOverPort(options: ServeOptions): Promise<RunningServer> {
  try {
    return await startServer(options);
  } catch (error) {
    const holder = isPortTaken(error) ? await findServer(options.environment) : undefined;
    if (holder?.connection.port !== options.port || holder.isPublic) {
      holder?.connection.close();
      throw error;
    }
    await stopServer(holder);
    return startServer(options);
  }
}
