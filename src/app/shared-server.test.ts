import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { freePort, listenForTest, openCli } from '../testing/cli.js';
import { temporaryFolder } from '../testing/project.js';
import { serveProject } from '../testing/server.js';
import { createApplication } from './application.js';
import { Client } from './client.js';
import { acceptanceOf, CHALLENGE_HEADER, isOlder } from './owner-protocol.js';
import { ownerToken } from './owner-token.js';
import { startServer } from './serve.js';
import { writeRecord } from './server-address.js';

const CALL = ['call', 'smart_index_status'];
const ANSWER = /^No index of .* exists yet/;

/** Makes servers that start in this process report another version. */
const reported = vi.hoisted(() => ({ version: '' }));
vi.mock('./owner-protocol.js', async (importOriginal) => {
  const original = await importOriginal<typeof import('./owner-protocol.js')>();
  return { ...original, thisBuild: () => ({ ...original.thisBuild(), ...(reported.version && reported) }) };
});

async function cliWithServerOfVersion(version: string, isPublic: boolean) {
  const cli = await openCli();
  reported.version = version;
  await startServer({ environment: cli.app.environment, folders: [], port: cli.port, isPublic });
  reported.version = '';
  return cli;
}

test('commands that start together share one server, which is private until "up" and gone after "stop"', async () => {
  const { run, app, port, root } = await openCli();
  const results = await Promise.all([run(CALL), run(CALL), run(CALL)]);
  for (const result of results) expect(result).toEqual({ code: 0, stdout: expect.stringMatching(ANSWER), stderr: '' });
  const log = join(app.environment.logFolder, 'server.log');
  const loggedPids = () =>
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).pid);
  const { pid } = (await app.status())!;
  await expect.poll(loggedPids).toEqual([pid, pid, pid]);

  const statusOfList = async () => (await fetch(`http://127.0.0.1:${port}/tools/list`)).status;
  expect(await statusOfList()).toBe(401);
  expect((await run(['up'])).stdout).toContain(root);
  expect(await statusOfList()).toBe(200);
  expect((await run(['status'])).stdout).toMatch(new RegExp(`pid ${pid}, open .*\\nRoot .*\\nNo index of`));

  expect((await run(['stop'])).stdout).toContain('Stopped');
  await expect(statusOfList()).rejects.toThrow();
  expect((await run(['status'])).stdout).toContain('No server is running');
  expect(await app.status()).toBeUndefined();
});

test('a stranger on the port hears no token or query and is left running, and commands still share a server', async () => {
  const { run, app, port } = await openCli();
  let heard = '';
  const stranger = createServer((socket) =>
    socket
      .on('error', () => undefined)
      .on('data', (data) => {
        heard += data;
        socket.end(acceptanceOf('a guess', '', '127.0.0.1', port));
      }),
  );
  await listenForTest(stranger, port);
  writeRecord(app.environment, { host: '127.0.0.1', port });

  expect((await run(['stop'])).stdout).toContain('No server is running');
  expect((await run(CALL)).stdout).toMatch(ANSWER);
  expect((await app.status())?.port).not.toBe(port);
  expect((await run(['serve'])).stderr).toContain(`Port ${port} is held by another program`);
  expect(heard).toContain('CONNECT');
  expect(heard).not.toMatch(new RegExp(`${ownerToken(app.environment)}|smart_index_status`));
  expect(stranger.listening).toBe(true);
});

test("a stranger that passes on our own server's proof is not believed", async () => {
  const { state } = await serveProject({});
  const { environment } = state.services;
  const relay = createServer((socket) => void socket.pipe(connect(state.port, '127.0.0.1')).pipe(socket));
  writeRecord(environment, { host: '127.0.0.1', port: await listenForTest(relay) });
  const variables = { ...environment.variables, CODE_RESEARCH_PORT: '0' };
  expect(await createApplication({ ...environment, variables }).status()).toBeUndefined();
});

test.each([
  ['no greeting', '{"id":1,"method":"stop","params":null}'],
  ['a wrong token', '{"id":1,"method":"hello","params":{"token":"x"}}\n{"id":2,"method":"stop","params":null}'],
  ['text that is no message', 'null'],
])('a tunnel with %s is closed unanswered, and the server goes on', async (_what, lines) => {
  const { state, send } = await serveProject({});
  const socket = connect(state.port, '127.0.0.1');
  socket.write(`CONNECT a.invalid:1 HTTP/1.1\r\nhost: localhost\r\n${CHALLENGE_HEADER}: 1\r\n\r\n`);
  await once(socket, 'data');
  socket.write(`${lines}\n`);
  expect(await text(socket)).toBe('');
  expect((await send('/health')).status).toBe(200);
});

test('an older server that a client started is replaced', async () => {
  const { run, app } = await cliWithServerOfVersion('0.0.9', false);
  expect((await run(CALL)).stdout).toMatch(ANSWER);
  expect((await app.status())?.pid).not.toBe(process.pid);
});

test.each([
  ['an older server that the user started', '0.0.9', true],
  ['a newer server', '99.0.0', false],
])('%s is used as it is', async (_what, version, isPublic) => {
  const { run, app } = await cliWithServerOfVersion(version, isPublic);
  expect((await run(CALL)).stdout).toMatch(ANSWER);
  expect((await app.status())?.pid).toBe(process.pid);
});

test('versions compare by number, and builds of one version by time', () => {
  expect(isOlder({ version: '0.9.0', builtAt: 2 }, { version: '0.10.0', builtAt: 1 })).toBe(true);
  expect(isOlder({ version: '0.10.0', builtAt: 1 }, { version: '0.10.0', builtAt: 2 })).toBe(true);
  expect(isOlder({ version: '0.10.0', builtAt: 2 }, { version: '0.10.0', builtAt: 2 })).toBe(false);
});

test('"serve" takes the port from a server that a client started, is found on any port, and ends on a signal', async () => {
  const { run, app, root, variables, port } = await openCli();
  await run(CALL);
  const server = spawn(process.execPath, [bundledFile('code-research.js'), 'serve'], { cwd: root, env: variables });
  expect(String((await once(server.stdout, 'data'))[0])).toContain(`http://localhost:${port}`);
  expect((await run(['serve'])).stderr).toContain(`held by code-research`);
  const elsewhere = { variables: { CODE_RESEARCH_PORT: String(await freePort()) } };
  expect(JSON.parse((await run(['status', '--json'], elsewhere)).stdout).server.pid).toBe(server.pid);
  server.kill('SIGTERM');
  // Windows has no such signal, and ends the process at once.
  expect(await once(server, 'exit')).toEqual(process.platform === 'win32' ? [null, 'SIGTERM'] : [0, null]);
  expect(await app.status()).toBeUndefined();
});

test('a private server stops when idle though a client is connected, and the next call starts another', async () => {
  const { app, port, root } = await openCli();
  const { environment } = app;
  const { stopped } = await startServer({ environment, folders: [], port, isPublic: false, idleMs: 500 });
  const client = new Client(environment);
  onTestFinished(() => client.close());
  const call = { tool: 'smart_index_status', body: {}, folder: root };
  expect((await client.run(call)).text).toMatch(ANSWER);
  await stopped;
  expect((await client.run(call)).text).toMatch(ANSWER);
  expect((await app.status())?.pid).not.toBe(process.pid);
});

test('where sockets are forbidden and the home cannot be written, commands run alone and keep their index', async () => {
  const { run, app } = await openCli({ 'a.py': 'def tax(): pass\n' });
  const scratch = temporaryFolder({
    'forbid.mjs': `import net from 'node:net';
      const refusal = () => Object.assign(new Error('not permitted'), { code: 'EPERM' });
      net.Socket.prototype.connect = function () { process.nextTick(() => this.destroy(refusal())); return this; };`,
  });
  writeFileSync(app.environment.cacheFolder, 'a file, so no folder can be made here');
  const variables = {
    NODE_OPTIONS: `--import ${pathToFileURL(join(scratch, 'forbid.mjs'))}`,
    TMPDIR: scratch,
    TEMP: scratch,
  };
  expect(await run(['index'], { variables })).toEqual({
    code: 0,
    stdout: expect.stringContaining('1 parsed'),
    stderr: '',
  });
  expect(readdirSync(scratch, { recursive: true })).toContainEqual(expect.stringMatching(/index\.sqlite$/));
  expect((await run(['status'], { variables })).stdout).toContain('Sockets are forbidden here (EPERM)');
  expect(await app.status()).toBeUndefined();
});

test('a plain web server on the port is a stranger too', async () => {
  const { run, port } = await openCli();
  await listenForTest(
    createHttpServer((_request, response) => response.end('{"name":"code-research"}')),
    port,
  );
  const { code, stdout } = await run(['up']);
  expect(code).toBe(0);
  expect(stdout).toContain(`Port ${port} is held by another program`);
});
