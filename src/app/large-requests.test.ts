import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { MAX_REQUEST_BYTES } from '../platform/request-size.js';
import { openCli } from '../testing/cli.js';
import { serveProject } from '../testing/server.js';

const FILES = { 'a.txt': 'the content\n' };

/** Sends one query, given as JSON text, to `read_file`, and returns all of the reply. */
type Transport = (query: string) => Promise<string>;

async function overHttp(path: string, bodyOf = (query: string) => query): Promise<Transport> {
  const { send } = await serveProject(FILES);
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  return async (query) => (await send(path, { body: bodyOf(query), headers })).text;
}

const transports: Record<string, () => Promise<Transport>> = {
  HTTP: () => overHttp('/tools/call/read_file'),
  'the Tool API': () => overHttp('/api/tools/read_file'),
  'MCP over HTTP': () =>
    overHttp(
      '/mcp',
      (query) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_file","arguments":${query}}}`,
    ),
  async 'MCP over stdio'() {
    const { root: cwd, variables: env } = await openCli(FILES);
    const client = new Client({ name: 'test', version: '1' });
    const args = [bundledFile('code-research.js'), 'mcp'];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
    onTestFinished(() => client.close());
    return async (query) => JSON.stringify(await client.callTool({ name: 'read_file', arguments: JSON.parse(query) }));
  },
  async 'the CLI'() {
    const { run } = await openCli(FILES);
    return async (input) => JSON.stringify(await run(['call', 'read_file', '-'], { input }));
  },
};

const queryOf = (bytes: number) => JSON.stringify({ path: 'a.txt', reasoning: 'é '.repeat(bytes / 3) });

describe.each(Object.entries(transports))('%s', (name, open) => {
  test('takes a request just under the limit, refuses one over it, and goes on', async () => {
    const send = await open();
    expect(await send(queryOf(MAX_REQUEST_BYTES - 1000))).toContain('the content');
    expect(await send(queryOf(MAX_REQUEST_BYTES + 1000))).toContain('over the limit of 8 MiB');
    expect(await send(queryOf(0))).toContain('the content');
  });

  // The SDK's client cannot write such a message.
  test.skipIf(name === 'MCP over stdio')('survives JSON nested a hundred thousand deep', async () => {
    const send = await open();
    const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
    expect(await send(`{"path":${nested}}`)).toMatch(/expected string|nested too deeply/);
  });
});
