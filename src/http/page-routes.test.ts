import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Ajv } from 'ajv';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createApplication } from '../app/application.js';
import { Client } from '../app/client.js';
import { startServer } from '../app/serve.js';
import { indexes } from '../snapshot/indexes.js';
import { readEnvironment } from '../platform/environment.js';
import { bundledFile } from '../platform/package-info.js';
import { openCli } from '../testing/cli.js';
import { searchBody, serveGitHub } from '../testing/github.js';
import { isolatedVariables, temporaryFolder } from '../testing/project.js';
import { serveProject } from '../testing/server.js';
import { listings } from '../files/listing/listings.js';

type Served = Awaited<ReturnType<typeof serveProject>>;

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** The reply, once it has been checked against the OpenAPI description. */
async function read({ send }: Served, address: string, headers = {}) {
  const [{ json, status }, { json: openApi }] = [
    await send(address, { headers }),
    await send('/openapi.json', { headers }),
  ];
  expect(status).toBe(200);
  const { responses } = openApi.paths[address.split('?')[0]!.replace(/\d+$/, '{id}')].get;
  const ajv = new Ajv({ removeAdditional: 'all' });
  const described = structuredClone(json);
  expect(ajv.validate(responses[200].content['application/json'].schema, described), ajv.errorsText()).toBe(true);
  expect(described).toEqual(json);
  return json;
}

async function callFromProject({ state }: Served, folder: string, tool: string, body: object) {
  const client = new Client(state.services.environment);
  return client.run({ tool, body, folder }).finally(() => client.close());
}

async function newTicket({ state }: Served) {
  return (await createApplication(state.services.environment).signInAddress()).split('#ticket=')[1];
}

describe('the trail', () => {
  test('lists calls, then only what has changed, and gives the exact reply with secrets masked', async () => {
    const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const served = await serveProject({ 'a.ts': `const key = '${secret}';\n` });
    const body = { path: 'a.ts', mainResearchGoal: 'Find keys', reasoning: `I saw ${secret}` };
    const { text } = await served.send('/tools/call/localGetFileContent?format=text', { body });

    const { calls, version } = await read(served, '/trail');
    expect(calls).toMatchObject([{ id: 1, tool: 'localGetFileContent', subject: 'a.ts', status: 'hasResults' }]);
    const entry = await read(served, '/trail/1');
    expect(entry).toMatchObject({ reply: text, tokens: Math.ceil(text.length / 4) });
    expect(JSON.stringify(entry)).not.toContain(secret);

    expect((await read(served, `/trail?after=${version}`)).calls).toEqual([]);
    await served.call('localGetFileContent', { path: 'gone.ts' });
    expect((await read(served, `/trail?after=${version}`)).calls).toMatchObject([{ id: 2, errorKind: 'not_found' }]);
    expect((await served.send('/trail?after=soon')).status).toBe(400);
  });

  test('has one row for each request over HTTP, refusals too, with the body that was sent', async () => {
    const served = await serveProject({ 'a.ts': 'export const a = 1;\n' });
    const [found, gone] = [{ file_path: 'a.ts' }, { file_path: 'gone.ts' }];
    const requests: [path: string, body: unknown, row: object][] = [
      ['/tools/call/smart_outline', found, { status: 'hasResults' }],
      ['/tools/call/smart_outline', { queries: [found, gone] }, { subject: 'a.ts · gone.ts', failedQueries: 1 }],
      ['/api/tools/read_file', { path: 'a.ts' }, { tool: 'read_file', status: 'hasResults' }],
      ['/api/tools/read_file', { path: 'gone.ts' }, { errorKind: 'not_found' }],
      ['/api/tools/read_file', { output_format: 'xml' }, { errorKind: 'invalid' }],
      ['/tools/call/smart_outlien', found, { tool: 'smart_outlien', errorKind: 'not_found' }],
      ['/tools/call/smart_outline', '{"file_path":', { subject: '{"file_path":', errorKind: 'invalid' }],
      ['/tools/call/smart_outline?format=text', { queries: [found, found, found, found] }, { errorKind: 'invalid' }],
    ];
    for (const [at, [path, body, row]] of requests.entries()) {
      const { text } = await served.send(path, { body });
      expect(await read(served, `/trail/${at + 1}`)).toMatchObject({ ...row, reply: text });
    }
    expect((await read(served, '/trail')).calls).toHaveLength(requests.length);
  });

  test.each(['stdio', 'HTTP'])('has the text of each call over MCP on %s, refusals too', async (transport) => {
    const served = await serveProject({ 'a.ts': 'export const a = 1;\n' }, { variables: { CODE_RESEARCH_PORT: '0' } });
    const client = new McpClient({ name: 'ada', version: '1' });
    const args = [bundledFile('code-research.js'), 'mcp', '--toolset', 'tool-api'];
    const env = served.state.services.environment.variables as Record<string, string>;
    await client.connect(
      transport === 'stdio'
        ? new StdioClientTransport({ command: process.execPath, args, cwd: served.root, env })
        : new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${served.state.port}/api`)),
    );
    onTestFinished(() => client.close());
    const calls = [
      ['read_file', 'a.ts', 'hasResults'],
      ['read_file', 'gone.ts', 'error'],
      ['smart_outline', 'a.ts', 'error'],
    ] as const;
    for (const [at, [name, path, status]] of calls.entries()) {
      const { content } = (await client.callTool({ name, arguments: { path } })) as any;
      expect(await read(served, `/trail/${at + 1}`, bearer(served.state.ownerToken))).toMatchObject({
        caller: expect.stringMatching(/^MCP /),
        tool: name,
        status,
        reply: content[0].text,
      });
    }
    expect((await read(served, '/trail')).calls).toHaveLength(transport === 'stdio' ? 0 : calls.length);
  });

  test('leaves out a call that asks for it', async () => {
    const served = await serveProject({ 'a.ts': '' });
    await served.send('/tools/call/smart_outline', { body: {}, headers: { 'x-code-research-trail': 'off' } });
    expect((await read(served, '/trail')).calls).toEqual([]);
  });
});

describe("what was asked with the owner's token", () => {
  test('is shown with the token alone: calls, projects, indexes and language servers', async () => {
    const served = await serveProject({});
    const project = temporaryFolder({ 'a.ts': 'export function tax() {}\ntax();\n' });
    await callFromProject(served, project, 'smart_index', {});
    await callFromProject(served, project, 'lspGotoDefinition', { uri: 'a.ts', symbolName: 'tax', lineHint: 2 });
    const owner = bearer(served.state.ownerToken);
    const index = `/status/index?source=${encodeURIComponent(project)}`;

    expect((await read(served, '/trail', owner)).calls[0]).toMatchObject({ caller: 'CLI', folder: project });
    expect((await read(served, '/status/sources', owner)).sources[0]).toMatchObject({ path: project, isProject: true });
    expect((await read(served, '/status', owner)).languageServers).toMatchObject([{ folder: project, state: 'idle' }]);
    expect(await read(served, index, owner)).toMatchObject({ files: 1 });

    expect((await read(served, '/trail')).calls).toEqual([]);
    expect((await read(served, '/status/sources')).sources).toMatchObject([{ path: served.root }]);
    expect(await read(served, '/status')).toMatchObject({ languageServers: [], isOwner: false });
    for (const address of ['/trail/1', index]) expect((await served.send(address)).status).toBe(404);
  });

  test('lets the owner, and nobody else, read that project and no other', async () => {
    const served = await serveProject({});
    const [project, other] = [temporaryFolder({ 'a.ts': '' }), temporaryFolder({ 'a.ts': '' })];
    await callFromProject(served, project, 'smart_outline', {});
    const statusOf = async (path: string, token: object) => {
      const headers = { ...token, 'x-code-research-project': encodeURIComponent(path) };
      return (await served.send('/tools/call/smart_outline', { body: { path }, headers })).status;
    };
    const owner = bearer(served.state.ownerToken);
    expect([await statusOf(project, owner), await statusOf(project, {}), await statusOf(other, owner)]).toEqual([
      200, 403, 403,
    ]);
  });
});

describe('signing in', () => {
  const redeem = ({ send }: Served, ticket: unknown, headers = {}) => send('/sign-in', { body: { ticket }, headers });

  test('a private server gives anyone the page, under a strict policy, and no data', async () => {
    const { send } = await serveProject({}, { isPublic: false });
    const { text, headers } = await send('/');
    expect(text).toContain('<title>code-research</title>');
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers['content-security-policy']).not.toContain('unsafe');
    expect((await send('/assets/licences/cytoscape.txt')).text).toContain('Permission is hereby granted');
    for (const path of ['/trail', '/trail/1', '/status', '/status/sources', '/assets/../code-research.js']) {
      expect((await send(path)).status).toBe(401);
    }
  });

  test('a ticket that a second browser shows is refused, and ends the session of the first', async () => {
    const served = await serveProject({}, { isPublic: false });
    const ticket = await newTicket(served);
    const headers = bearer((await redeem(served, ticket)).json.session);
    expect((await redeem(served, ticket, headers)).status).toBe(200);
    expect(await read(served, '/status', headers)).toMatchObject({ isOwner: true });
    expect((await redeem(served, ticket)).status).toBe(403);
    expect((await served.send('/status', { headers })).status).toBe(401);
  });

  test('a ticket is no token, and an old or made-up one is refused', async () => {
    const served = await serveProject({}, { isPublic: false });
    const ticket = await newTicket(served);
    expect((await served.send('/status', { headers: bearer(ticket!) })).status).toBe(401);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 5 * 60_000 + 1 });
    onTestFinished(() => void vi.useRealTimers());
    for (const each of [ticket, 'made up', null, {}]) {
      expect((await redeem(served, each)).json.error.message).toContain('Run "code-research open"');
    }
  });

  test('"open --print" starts a server and prints an address that holds no lasting token', async () => {
    const { run, port } = await openCli();
    const { stdout } = await run(['open', '--print']);
    expect(stdout).toMatch(new RegExp(`^http://127\\.0\\.0\\.1:${port}/#ticket=[\\w-]{43}\n$`));
    expect((await run(['open', '--print'])).stdout).not.toBe(stdout);
  });
});

describe('status', () => {
  test('lists 1,000 sources, one of them gone, and opens no listing or index', async () => {
    const names = Array.from({ length: 1000 }, (_, at) => `repo-${at}`);
    const parent = temporaryFolder(Object.fromEntries(names.map((name) => [`${name}/a.py`, ''])));
    const sources = names.map((name) => ({ name, path: join(parent, name) }));
    const served = await serveProject({}, { config: { sources, workspaces: [{ name: 'shop', sources: ['repo-0'] }] } });
    rmSync(join(parent, 'repo-1'), { recursive: true });

    const listed = (await read(served, '/status/sources')).sources;
    expect(listed).toHaveLength(1001);
    expect(listed[0]).toMatchObject({ name: 'repo-0', workspaces: ['workspace:shop'], index: { status: 'none' } });
    expect(listed.at(-1)).toMatchObject({ name: 'repo-1', index: { status: 'missing' } });
    expect((await served.send('/status/index?source=repo-0')).status).toBe(404);
    expect(served.state.services.peek(listings)).toBeUndefined();
    expect(served.state.services.get(indexes).watch(join(parent, 'repo-0'))).toBeUndefined();
  });

  test("gives an index's languages, size and skipped files", async () => {
    const served = await serveProject({ 'a.py': 'def tax(): pass\n', 'logo.png': new Uint8Array([137, 80, 0, 0]) });
    await served.call('smart_index', {});
    expect(await read(served, `/status/index?source=${encodeURIComponent(served.root)}`)).toEqual({
      files: 1,
      symbols: 1,
      bytes: 16,
      languages: [{ language: 'python', files: 1, bytes: 16 }],
      skipped: [{ reason: 'binary', count: 1, files: [{ path: 'logo.png', reason: 'binary' }] }],
      partial: [],
    });
  });

  test("gives GitHub's quota as its last reply had it, without asking", async () => {
    const headers = {
      'x-ratelimit-resource': 'search',
      'x-ratelimit-limit': '30',
      'x-ratelimit-remaining': '29',
      'x-ratelimit-reset': '1900000000',
    };
    const github = await serveGitHub({ '/search/repositories': { ...searchBody([]), headers } });
    const served = await serveProject({}, { variables: github.variables });
    expect((await read(served, '/status')).githubQuotas).toEqual([]);
    await served.call('githubSearchRepositories', { keywordsToSearch: ['cart'] });
    expect(await read(served, '/status')).toMatchObject({
      githubQuotas: [{ resource: 'search', remaining: 29, limit: 30, resetsAt: 1_900_000_000_000 }],
      circuits: { github: { state: 'closed' } },
    });
    expect(github.requests).toHaveLength(1);
  });
});

test('a page that keeps polling does not keep an idle server alive', async () => {
  const environment = readEnvironment(isolatedVariables());
  const { state, stopped } = await startServer({ environment, folders: [], port: 0, isPublic: false, idleMs: 1000 });
  const poll = (path: string) => fetch(`http://127.0.0.1:${state.port}${path}`, { headers: bearer(state.ownerToken) });
  const statuses = new Set<number>();
  await expect(async () => {
    for (;;)
      for (const path of ['/trail?after=0', '/status', '/status/sources']) statuses.add((await poll(path)).status);
  }).rejects.toThrow('fetch failed');
  await stopped;
  expect([...statuses]).toEqual([200]);
});
