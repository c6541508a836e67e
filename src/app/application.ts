import { resolve } from 'node:path';
import type { Application, ServerStatus } from '../cli/application.js';
import { type Environment, readEnvironment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import { Client } from './client.js';
import { chosenPort, wantedPort } from './server-address.js';
import { ensureServer, findServer, type FoundServer, launchServer, stopServer } from './shared-server.js';

export function createApplication(environment: Environment = readEnvironment()): Application {
  const onPort = (port?: string): Environment =>
    port ? { ...environment, variables: { ...environment.variables, CODE_RESEARCH_PORT: port } } : environment;
  const rootsOf = (folders: string[]): { folders: string[]; currentFolder: string } => ({
    folders: folders.map((folder) => resolve(folder)),
    currentFolder: process.cwd(),
  });

  return {
    environment,

    async withTools(use, options) {
      const client = new Client(environment, options?.startServer);
      return use(client.run).finally(() => client.close());
    },

    async serve(folders, { port, host }, onListening) {
      const { runServer } = await import('./run-server.js');
      const placed = onPort(port);
      return runServer(
        { ...rootsOf(folders), environment: placed, port: wantedPort(placed), host, isPublic: true },
        onListening,
      );
    },

    async start() {
      const found = await ensureServer(environment);
      return statusOf(found).finally(() => found.connection.close());
    },

    async up(folders, { port }) {
      const { connection } = await serverOnChosenPort(onPort(port));
      return connection.request('up', rootsOf(folders)).finally(() => connection.close());
    },

    async signInAddress() {
      const { connection, version } = await ensureServer(environment);
      const address = await connection.request('signIn', { folder: process.cwd() }).finally(() => connection.close());
      if (address) return address;
      throw new ToolError(
        'unavailable',
        `The running server (${version}) has no page. Run "code-research stop" first.`,
      );
    },

    async stop({ port }) {
      const found = await findServer(onPort(port));
      if (!found || (port && found.connection.port !== Number(port))) return void found?.connection.close();
      return statusOf(found).finally(() => stopServer(found));
    },

    async status() {
      const found = await findServer(environment);
      return found && statusOf(found).finally(() => found.connection.close());
    },
  };
}

function statusOf({ connection }: FoundServer): Promise<ServerStatus> {
  return connection.request('status', null);
}

/** Whoever runs `up` is about to call a port, so a server elsewhere moves if it is a client's own. */
async function serverOnChosenPort(environment: Environment): Promise<FoundServer> {
  const found = await ensureServer(environment);
  const chosen = chosenPort(environment);
  if (!chosen || found.connection.port === chosen) return found;
  if (found.isPublic) {
    found.connection.close();
    throw new ToolError(
      'invalid',
      `The server is up on port ${found.connection.port}. Run "code-research stop" to move it.`,
    );
  }
  await stopServer(found);
  return launchServer(environment);
}
