import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { bundledFile } from '../../src/platform/package-info.js';
import type { Launch } from './launch.js';
import { type McpSession, openMcpSession } from './mcp-session.js';

export interface ProductOptions {
  /** Keep the cache here between runs. By default it is a scratch folder, removed on `stop`. */
  home?: string;
  /** Embeddings are off unless these turn them on. */
  variables?: Record<string, string>;
}

/** The built product, serving one folder, through each interface that users call. */
export interface Product {
  pid: number;
  port: number;
  home: string;
  data<Data>(tool: string, query: object): Promise<Data>;
  text(tool: string, query: object): Promise<string>;
  get(path: string): Promise<string>;
  mcp(): Promise<McpSession>;
  cli(...args: string[]): string;
  launch(...args: string[]): Launch;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function send(port: number, path: string, body?: object): Promise<string> {
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path, method: body ? 'POST' : 'GET' }, (response) => {
      text(response).then((reply) => (response.statusCode === 200 ? resolve(reply) : reject(new Error(reply))), reject);
    })
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}

/** Resolves as soon as `/health` answers. */
export async function startProduct(folder: string, options: ProductOptions = {}): Promise<Product> {
  const port = await freePort();
  const home = options.home ?? mkdtempSync(join(tmpdir(), 'bench-home-'));
  const env = {
    ...(process.env as Record<string, string>),
    CODE_RESEARCH_HOME: home,
    CODE_RESEARCH_PORT: String(port),
    CODE_RESEARCH_EMBEDDINGS: 'off',
    ...options.variables,
  };
  const bin = bundledFile('code-research.js');
  const launch = (...args: string[]): Launch => ({ command: process.execPath, args: [bin, ...args], cwd: folder, env });
  const server = spawn(process.execPath, [bin, 'serve', folder], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  while (!(await send(port, '/health').catch(() => ''))) {
    if (server.exitCode !== null) throw new Error('The server did not start. Run "npm run build" first.');
    await sleep(3);
  }
  return {
    pid: server.pid ?? NaN,
    port,
    home,
    data: async <Data>(tool: string, query: object) =>
      (JSON.parse(await send(port, `/tools/call/${tool}`, query)) as { data: Data }).data,
    text: (tool, query) => send(port, `/tools/call/${tool}?format=text`, query),
    get: (path) => send(port, path),
    mcp: () => openMcpSession(launch('mcp', '--toolset', 'all')),
    cli: (...args) => execFileSync(process.execPath, [bin, ...args], { cwd: folder, env, encoding: 'utf8' }),
    launch,
    async stop(signal = 'SIGTERM') {
      server.kill(signal);
      await exited;
      if (!options.home) rmSync(home, { recursive: true, force: true });
    },
  };
}
