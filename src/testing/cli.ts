import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { onTestFinished } from 'vitest';
import { createApplication } from '../app/application.js';
import { readEnvironment } from '../platform/environment.js';
import { bundledFile } from '../platform/package-info.js';
import { type Files, isolatedVariables, type ProjectOptions, temporaryFolder } from './project.js';

export interface Running {
  cwd?: string;
  variables?: NodeJS.ProcessEnv;
  input?: string;
  bin?: string;
}

/** Listens on a free port until the running test ends. */
export async function listenForTest(server: Server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

export async function freePort() {
  const server = createServer();
  const port = await listenForTest(server);
  await once(server.close(), 'close');
  return port;
}

export function runBin(args: string[], { cwd, variables, input = '', bin = bundledFile('code-research.js') }: Running) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [bin, ...args], { cwd, env: variables }, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode ?? -1, stdout, stderr }),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** The built CLI in a temporary project, with a home and a port of its own. The test's end stops what it started. */
export async function openCli(files: Files = {}, options: ProjectOptions = {}) {
  const root = temporaryFolder(files);
  const port = await freePort();
  const variables = { CODE_RESEARCH_PORT: String(port), ...isolatedVariables(options) } as Record<string, string>;
  const app = createApplication(readEnvironment(variables));
  onTestFinished(async () => void (await app.stop({})));
  const run = (args: string[], running: Running = {}) =>
    runBin(args, { cwd: root, ...running, variables: { ...variables, ...running.variables } });
  return { root, port, variables, app, run };
}
