import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client as ClientV2, StreamableHTTPClientTransport as HttpV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { Client as SharedServerClient } from '../app/client.js';
import { bundledFile } from '../platform/package-info.js';
import { allPrompts } from '../prompts/prompts.js';
import { defineTool } from '../registry/define-tool.js';
import type { FieldSchema } from '../registry/input-schema.js';
import { listenForTest, openCli, runBin } from '../testing/cli.js';
import { temporaryFolder, writeFiles } from '../testing/project.js';
import { serveProject } from '../testing/server.js';
import { allTools, toolsets } from '../tools/catalog.js';
import { createMcpServer } from './mcp-server.js';
import { definitionOf, selectTools } from './toolsets.js';

const FILES = {
  'src/cart.ts':
    'export class Cart {\n  total() {\n    return retry();\n  }\n}\nexport function retry() {\n  return 1;\n}\n',
  'README.md': '# Shop\n',
};
const INFO = { name: 'test', version: '1' };
const CURRENT_REVISION = { versionNegotiation: { mode: { pin: '2026-07-28' } } };

/** A server whose every upstream is a local one that knows nothing, and ways to reach it. */
async function openServer() {
  const upstream = `http://127.0.0.1:${await listenForTest(createServer((_request, response) => response.writeHead(404).end('{}')))}`;
  const variables = {
    GITHUB_API_URL: upstream,
    npm_config_registry: upstream,
    PIP_INDEX_URL: `${upstream}/simple`,
    HOME: temporaryFolder(),
    CODE_RESEARCH_PORT: '0',
  };
  const server = await serveProject(FILES, { variables });
  const env = server.state.services.environment.variables as Record<string, string>;
  const launch = (args: string[], cwd = server.root, bin = 'code-research.js') => ({
    command: process.execPath,
    args: [bundledFile(bin), ...args],
    cwd,
    env,
  });
  return { ...server, env, launch, url: (path: string) => new URL(`http://127.0.0.1:${server.state.port}${path}`) };
}

async function connect(transport: any, client: any = new Client(INFO)) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

const textOf = (result: any): string => result.content[0].text;
const namesOf = (tools: { name: string }[]) => tools.map(({ name }) => name);

test('clients of both eras list and call every tool over both transports, and get the text that HTTP and the CLI give', async () => {
  const { launch, url, send, root, env } = await openServer();
  const stdio = launch(['mcp', '--toolset', 'all']);
  const clients = await Promise.all([
    connect(new StdioClientTransport(stdio)),
    connect(new StreamableHTTPClientTransport(url('/mcp?toolset=all'))),
    connect(new StdioV2(stdio), new ClientV2(INFO)),
    connect(new HttpV2(url('/mcp?toolset=all')), new ClientV2(INFO)),
    connect(new StdioV2(stdio), new ClientV2(INFO, CURRENT_REVISION)),
    connect(new HttpV2(url('/mcp?toolset=all')), new ClientV2(INFO, CURRENT_REVISION)),
  ]);
  for (const client of clients) expect(namesOf((await client.listTools()).tools)).toEqual(namesOf(allTools));

  const timeless = (text: string) => text.replace(/[\d.]+ ?m?s\b/g, 'N s').trimEnd();
  for (const { name, example } of allTools) {
    const overHttp = () => send(`/tools/call/${name}?format=text`, { body: { queries: [example] } });
    // The first call may build the index, and say so.
    await overHttp();
    const { status, text } = await overHttp();
    expect(status, `${name}: ${text}`).not.toBe(500);
    for (const client of clients) {
      const { content, isError = false } = await client.callTool({ name, arguments: example });
      const blocks = content.map((block: any) => ({ ...block, text: timeless(block.text) }));
      expect({ name, blocks, isError }).toEqual({
        name,
        blocks: [{ type: 'text', text: timeless(text) }],
        isError: status !== 200,
      });
    }
    const { code, stdout, stderr } = await runBin(['call', name, JSON.stringify(example)], {
      cwd: root,
      variables: env,
    });
    expect([code, timeless(code === 0 ? stdout : stderr)]).toEqual([status === 200 ? 0 : 1, timeless(text)]);
  }
}, 240_000);

describe('definitions', () => {
  test('the core toolset fits in 8,000 characters', () => {
    expect(JSON.stringify(toolsets.core.map(definitionOf)).length).toBeLessThanOrEqual(8000);
  });

  test('every toolset and name is within the limits that clients set', () => {
    const { all, ...others } = toolsets;
    for (const tools of Object.values(others)) expect(tools.length).toBeLessThanOrEqual(40);
    // Some clients take only the first 40 tools. The manual names the one that they lose from "all".
    expect(namesOf(all.slice(40))).toEqual(['find_unused']);
    for (const { name } of allTools) expect(`mcp__code-research__${name}`).toMatch(/^[\w-]{1,60}$/);
  });

  test('schemas use only the plain subset that every client accepts', () => {
    function faultsOf(schema: FieldSchema, place: string): string[] {
      const banned = ['oneOf', 'anyOf', 'allOf', '$schema', '$ref'].filter((keyword) => keyword in schema);
      return [
        ...banned.map((keyword) => `${place} has ${keyword}`),
        ...(typeof schema.type === 'string' ? [] : [`${place} has no single type`]),
        ...(schema.type === 'array' ? faultsOf(schema.items ?? {}, `${place}[]`) : []),
        ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => faultsOf(field, `${place}.${name}`)),
      ];
    }
    const definitions = allTools.map(definitionOf);
    expect(definitions.flatMap(({ name, inputSchema }) => faultsOf(inputSchema as FieldSchema, name))).toEqual([]);
    expect(definitions.filter(({ annotations }) => !annotations?.readOnlyHint || annotations.destructiveHint)).toEqual(
      [],
    );
  });

  test('a selection mixes toolsets and names, and a wrong word is named', () => {
    expect(selectTools('smart_index, smart')).toHaveLength(toolsets.smart.length);
    expect(() => selectTools('core,constructor')).toThrow('"constructor" is no toolset or tool');
  });
});

describe('on stdio', () => {
  test('tools and prompts are served with no server running, and none is started for them', async () => {
    const { root, variables, app } = await openCli();
    const launch = {
      command: process.execPath,
      args: [bundledFile('code-research.js'), 'mcp'],
      cwd: root,
      env: variables,
    };
    const client = await connect(new StdioClientTransport(launch));
    expect(namesOf((await client.listTools()).tools)).toEqual(namesOf(toolsets.core));
    expect(namesOf((await client.listPrompts()).prompts)).toEqual(namesOf(allPrompts));
    const { messages } = await client.getPrompt({ name: 'make-plan', arguments: { goal: 'Add retries' } });
    expect(messages[0].content.text).toMatch(/^# Make a plan\n[^]*\n\ngoal: Add retries$/);
    await expect(client.getPrompt({ name: 'nope' })).rejects.toThrow('No prompt is named "nope"');
    expect(await app.status()).toBeUndefined();
  });

  test('stdout holds only protocol, and the process answers what it was sent and exits when stdin closes', async () => {
    const { run } = await openCli();
    const noisy = join(
      temporaryFolder({ 'noisy.mjs': `process.on('exit', () => console.log('noise'));` }),
      'noisy.mjs',
    );
    const input = [
      { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: INFO } },
      { id: 2, method: 'tools/call', params: { name: 'smart_index_status' } },
    ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const variables = { NODE_OPTIONS: `--import ${pathToFileURL(noisy)}`, CODE_RESEARCH_SERVER: 'off' };
    const { code, stdout, stderr } = await run(['mcp', '--toolset', 'smart'], { input: input.join(''), variables });
    expect([code, stderr]).toEqual([0, 'noise\n']);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).id),
    ).toEqual([1, 2]);
  });

  test('the project is the one that the client names, wherever the command was started', async () => {
    const { launch, env } = await openServer();
    const [fromRoots, changed, fromCodex] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
    let folder = fromRoots;
    const client = new Client(INFO, { capabilities: { roots: { listChanged: true } } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(folder).href }] }));
    await connect(new StdioClientTransport(launch(['mcp', '--toolset', 'smart'], env.HOME)), client);
    const status = async (_meta?: any) => textOf(await client.callTool({ name: 'smart_index_status', _meta }));

    expect(await status()).toContain(fromRoots);
    folder = changed;
    await client.sendRootsListChanged();
    await expect.poll(status).toContain(changed);
    expect(await status({ 'codex/sandbox-state-meta': { sandboxCwd: pathToFileURL(fromCodex).href } })).toContain(
      fromCodex,
    );
  });

  test.each(['bare paths', 'a slow first answer', 'the current revision'])(
    "all of a client's roots are searched, given %s",
    async (quirk) => {
      const { launch, env } = await openServer();
      const [shop, billing] = [temporaryFolder(FILES), temporaryFolder({ 'pay.py': 'def charge_card():\n    pass\n' })];
      const uris = [shop, billing].map((folder) => (quirk === 'bare paths' ? folder : pathToFileURL(folder).href));
      const isCurrent = quirk === 'the current revision';
      const client = new ClientV2(INFO, { capabilities: { roots: {} }, ...(isCurrent && CURRENT_REVISION) });
      let asked = 0;
      const isSilent = () => quirk === 'a slow first answer' && asked++ === 0;
      client.setRequestHandler('roots/list', () =>
        isSilent() ? new Promise(() => {}) : { roots: uris.map((uri) => ({ uri })) },
      );
      await connect(new StdioV2(launch(['mcp'], env.HOME)), client);
      const ask = async (name: string, query: any) => textOf(await client.callTool({ name, arguments: query }));

      expect(await ask('grep_search', { query: 'charge_card' })).toContain('pay.py');
      expect(await ask('smart_unfold', { symbol_name: 'charge_card' })).toContain(`In ${billing}:\npay.py:1-2`);
      expect(await ask('explore', { question: 'charge_card' })).toContain('pay.py');
      expect(await ask('read_file', { path: 'pay.py' })).toContain('def charge_card');
      expect(await ask('read_file', { path: 'README.md' })).toContain('# Shop');
    },
  );

  test.each(['on', 'off'])(
    'a call that hangs does not keep the process alive (shared server %s)',
    async (shared) => {
      const upstream = createServer();
      const variables = { GITHUB_API_URL: `http://127.0.0.1:${await listenForTest(upstream)}`, GITHUB_TOKEN: 'test' };
      const cli = await openCli({}, { variables: { ...variables, CODE_RESEARCH_SERVER: shared } });
      const command = spawn(process.execPath, [bundledFile('code-research.js'), 'mcp', '--toolset', 'all'], {
        env: cli.variables,
      });
      const params = { name: 'githubSearchRepositories', arguments: { keywordsToSearch: ['a'] } };
      command.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
      await once(upstream, 'request');
      command.stdin.end();
      expect(await once(command, 'exit')).toEqual([0, null]);
    },
    28_000,
  );

  test('a search that waits for the index reports progress before it answers', async () => {
    // No worker starts until a report has come, however quick the machine is.
    const gate = temporaryFolder({
      'gate.cjs': `const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
        while (!require('worker_threads').isMainThread && !require('fs').existsSync(__dirname + '/open')) pause();`,
    });
    const NODE_OPTIONS = `--require ${JSON.stringify(join(gate, 'gate.cjs'))}`;
    const { root, variables } = await openCli(FILES, { variables: { NODE_OPTIONS } });
    const launch = { command: process.execPath, args: [bundledFile('code-research.js'), 'mcp'], cwd: root };
    const client = await connect(new StdioClientTransport({ ...launch, env: variables }));
    const reports: unknown[] = [];
    const onprogress = (report: unknown) => (reports.push(report), writeFiles(gate, { open: '' }));
    const call = { name: 'smart_search', arguments: { query: 'retry' } };
    expect(textOf(await client.callTool(call, undefined, { onprogress }))).toContain('src/cart.ts');
    expect(reports).toContainEqual(expect.objectContaining({ message: expect.stringMatching(/index/i) }));
  });

  test('a research tool takes several queries, and a list sent as a string', async () => {
    const { launch } = await openServer();
    const client = await connect(new StdioClientTransport(launch(['mcp', '--toolset', 'research'])));
    const queries = [
      { pattern: '[a-z]', path: '.', include: '["*.md"]' },
      { pattern: 'class', path: 'src' },
    ];
    const text = textOf(await client.callTool({ name: 'localSearchCode', arguments: { queries } }));
    expect(text.split('Query 2')).toEqual([expect.not.stringContaining('cart.ts'), expect.stringContaining('Cart')]);
    expect(text).toContain('# Shop');
  });

  test('smart-explore-mcp serves the smart tools under its own name', async () => {
    const { launch, root } = await openServer();
    const client = await connect(new StdioClientTransport(launch([], root, 'smart-explore-mcp.js')));
    expect(client.getServerVersion().name).toBe('smart-explore');
    expect(namesOf((await client.listTools()).tools)).toEqual(namesOf(toolsets.smart));
  });
});

describe('over HTTP', () => {
  test('bad arguments and unlisted tools are results that say how to mend the call', async () => {
    const { url } = await openServer();
    const client = await connect(new StreamableHTTPClientTransport(url('/mcp?toolset=smart_index')));
    const bad = await client.callTool({ name: 'smart_index', arguments: { force: 'sideways' } });
    expect([bad.isError, textOf(bad)]).toEqual([true, expect.stringMatching(/^Error: force: .* A call that works/)]);
    const unlisted = await client.callTool({ name: 'smart_index_status' });
    expect([unlisted.isError, textOf(unlisted)]).toEqual([true, expect.stringContaining('not among')]);
  });

  test('/mcp is behind the same guards as every route, and keeps no stream', async () => {
    const { send } = await openServer();
    expect((await send('/mcp', { body: {}, headers: { origin: 'http://evil.test' } })).status).toBe(403);
    expect((await send('/mcp')).status).toBe(405);
    expect((await send('/mcp?toolset=nope', { body: {} })).status).toBe(400);
    expect((await send('/ready')).json).toEqual({ status: 'ready' });
  });
});

describe.each(['HTTP', "the owner's tunnel"])('through %s', (route) => {
  /** Adds a tool that reports two stages and then waits to be cancelled. */
  async function clientOfSlowTool() {
    const signals: AbortSignal[] = [];
    const slow = defineTool({
      name: 'slow',
      description: 'Waits.',
      input: z.object({}),
      example: {},
      run(_input, { signal, reportProgress }) {
        signals.push(signal);
        reportProgress({ message: 'listing', done: 5 });
        reportProgress({ message: 'parsing', done: 1, total: 9 });
        return new Promise<object>(() => undefined);
      },
      isEmpty: () => false,
      render: () => '',
    });
    allTools.push(slow);
    onTestFinished(() => void allTools.pop());
    const { url, state } = await openServer();
    if (route === 'HTTP')
      return { signals, client: await connect(new StreamableHTTPClientTransport(url('/mcp?toolset=slow'))) };
    const shared = new SharedServerClient(state.services.environment);
    onTestFinished(() => shared.close());
    const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
    await createMcpServer({ name: 'test', toolset: 'slow', run: shared.run }).connect(serverEnd);
    return { signals, client: await connect(clientEnd) };
  }

  test('progress arrives rising while a call runs, and cancelling stops the work', async () => {
    const { client, signals } = await clientOfSlowTool();
    const reports: any[] = [];
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: (report: unknown) => reports.push(report) };
    const call = client.callTool({ name: 'slow' }, undefined, options).catch(() => 'cancelled');
    await expect.poll(() => reports.map(({ message }) => message)).toEqual(['listing', 'parsing']);
    expect(reports[1].progress).toBeGreaterThan(reports[0].progress);
    expect(signals[0]?.aborted).toBe(false);
    cancel.abort();
    expect(await call).toBe('cancelled');
    await expect.poll(() => signals[0]?.aborted).toBe(true);
  });
});

test.each([
  ['grep_search', {}, 'query: required.', 'A call that works: grep_search'],
  ['read_file', { path: '../<x>' }, 'outside the allowed roots', 'Then call read_file again.'],
])('the Tool API gives a bad call of %s as a repairable error', async (name, query, message, advice) => {
  const { url } = await openServer();
  const client = await connect(new StreamableHTTPClientTransport(url('/api')));
  const result = await client.callTool({ name, arguments: query });
  expect(result.isError).toBe(true);
  expect(textOf(result)).toMatch(/^<tool_error>\n<code>invalid_tool_arguments<\/code>\n<message>[^<]+<\/message>/);
  expect(result.structuredContent.error).toEqual({
    code: 'invalid_tool_arguments',
    message: expect.stringContaining(message),
    retry: expect.stringMatching(/^yes/),
    try: expect.stringContaining(advice),
  });
});
