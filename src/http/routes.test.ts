import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { serveProject } from '../testing/server.js';
import { MAX_REQUEST_BYTES } from '../platform/request-size.js';
import { allTools, toolsets } from '../tools/catalog.js';

const files = { 'app.js': 'const [count] = useState(0);\n' };
const goals = { mainResearchGoal: 'a', researchGoal: 'b', reasoning: 'c' };
const hit = { pattern: 'useState', path: '.' };
const miss = { pattern: 'absent', path: '.' };
const broken = { pattern: 'foo(', path: '.' };

function expectRoleEnvelope(body: any, payload: object) {
  expect(body).toMatchObject({ isError: false, structuredContent: payload });
  expect(body.content.map(({ annotations }: any) => annotations)).toEqual([
    { role: 'system', audience: ['assistant'], priority: 1 },
    { role: 'assistant', audience: ['assistant', 'user'], priority: 0.8 },
    { role: 'user', audience: ['user'], priority: 0.6 },
  ]);
}

describe('calls', () => {
  test('one query, in a list or bare, whatever the content type', async () => {
    const { send } = await serveProject(files);
    const headers = { 'content-type': 'application/x-www-form-urlencoded', 'x-request-id': 'mine' };
    for (const body of [{ queries: [{ ...hit, ...goals }] }, { ...hit, ...goals }]) {
      expect(await send('/tools/call/localSearchCode', { body, headers })).toMatchObject({
        status: 200,
        headers: { 'x-request-id': 'mine' },
        json: { tool: 'localSearchCode', success: true, data: { totalMatches: 1 }, research: goals },
      });
    }
  });

  test('several queries keep their order and their own status', async () => {
    const { status, json } = await (
      await serveProject(files)
    ).call('localSearchCode', { queries: [broken, hit, miss] });
    expect(status).toBe(200);
    expect(json).toMatchObject({
      bulk: true,
      success: true,
      results: [
        { id: 1, status: 'error', data: { error: expect.stringContaining('unclosed') } },
        { id: 2, status: 'hasResults' },
        { id: 3, status: 'empty' },
      ],
      counts: { total: 3, hasResults: 1, empty: 1, error: 1 },
    });
  });

  test.each([
    [{ queries: [broken, broken] }, 400],
    [{ pattern: 'a', path: '/' }, 403],
    [{ pattern: 'a', path: 'missing' }, 404],
  ])('%j fails in its envelope with status %i', async (body, status) => {
    const reply = await (await serveProject(files)).call('localSearchCode', body);
    expect(reply).toMatchObject({ status, json: { tool: 'localSearchCode', success: false } });
  });

  test("a caller's mistakes leave the breaker closed", async () => {
    const { call, send } = await serveProject(files);
    for (let round = 0; round < 3; round++) await call('localSearchCode', { queries: [broken, broken, broken] });
    expect((await send('/health')).json.circuits).toEqual({ local: { state: 'closed', failures: 0, isHealthy: true } });
  });

  test('the text form is asked for by query or by header', async () => {
    const { send } = await serveProject(files);
    const byQuery = await send('/tools/call/localSearchCode?format=text', { body: hit });
    const byHeader = await send('/tools/call/localSearchCode', { body: hit, headers: { accept: 'text/plain' } });
    expect(byQuery.headers['content-type']).toBe('text/plain; charset=utf-8');
    expect(byQuery.text).toContain('const [count] = useState(0);');
    expect(byHeader.text).toBe(byQuery.text);
  });
});

describe('requests that reach no tool', () => {
  test.each([{}, [], { queries: [] }, { queries: hit }, { queries: [hit, hit, hit, hit] }].map((body) => [body]))(
    '%j',
    async (body) => {
      const { status, json } = await (await serveProject(files)).call('localSearchCode', body);
      expect(status).toBe(400);
      expectRoleEnvelope(json, { status: 'empty' });
    },
  );

  test('an unknown tool, prompt or route', async () => {
    const { call, send } = await serveProject(files);
    for (const { status, json } of [await call('nope', hit), await send('/tools/info/nope')]) {
      expect(status).toBe(404);
      expectRoleEnvelope(json, { status: 'empty' });
    }
    expect(await send('/prompts/info/PLAN')).toMatchObject({
      status: 404,
      json: { availablePrompts: expect.arrayContaining(['plan']) },
    });
    expect(await send('/tools/call/localSearchCode')).toMatchObject({
      status: 404,
      json: { error: { code: 'NOT_FOUND' } },
    });
  });

  test.each([
    ['{"pattern":', 400, 'INVALID_JSON', 'not JSON'],
    [JSON.stringify({ pattern: 'a'.repeat(MAX_REQUEST_BYTES) }), 413, 'BODY_TOO_LARGE', 'limit of 8 MiB'],
  ])('unreadable body %#', async (body, status, code, cause) => {
    expect(await (await serveProject(files)).call('localSearchCode', body)).toMatchObject({
      status,
      json: { success: false, error: { code, message: expect.stringContaining(cause) } },
    });
  });
});

describe('discovery', () => {
  const names = allTools.map(({ name }) => name);

  test('every route names the same tools', async () => {
    const { send } = await serveProject({});
    const get = async (path: string) => (await send(path)).json;
    expect((await get('/tools/list')).tools.map(({ name }: any) => name)).toEqual(names);
    expectRoleEnvelope(await get('/tools/info'), { totalTools: names.length, toolNames: names });
    expectRoleEnvelope(await get('/tools/metadata'), { toolCount: names.length, promptCount: 6 });
    expect(Object.keys((await get('/tools/schemas')).data.schemas)).toEqual(names);
    expect(Object.keys((await get('/tools/initContext')).tools_schema)).toEqual(names);
    const { paths } = await get('/openapi.json');
    const namesUnder = (prefix: string) =>
      Object.keys(paths).flatMap((path) =>
        path.startsWith(prefix) && paths[path].post ? path.slice(prefix.length) : [],
      );
    expect(namesUnder('/tools/call/')).toEqual(names);
    expect(namesUnder('/api/tools/')).toEqual(toolsets['tool-api'].map(({ name }) => name));
  });

  test("each tool's example fits its published schema", async () => {
    const { send } = await serveProject({});
    for (const { name, example } of allTools) {
      const { inputSchema } = (await send(`/tools/info/${name}`)).json.structuredContent;
      const validate = new Ajv().compile(inputSchema);
      expect([name, validate(example), validate.errors]).toEqual([name, true, null]);
    }
  });

  test('schema and hints come and go on request', async () => {
    const { send } = await serveProject({});
    const payload = async (path: string) => (await send(path)).json.structuredContent;
    expect(Object.keys(await payload('/tools/info/read_file?schema=false&hints=false'))).toEqual([
      'name',
      'description',
    ]);
    const { tools, baseHints } = await payload('/tools/info?schema=true&hints=true');
    expect(Object.keys(tools[0])).toEqual(['name', 'description', 'schema', 'hints']);
    expect(Object.keys(baseHints)).toEqual(['hasResults', 'empty']);
  });

  test('the prompts name only tools that exist', async () => {
    const { send } = await serveProject({});
    const { prompts } = (await send('/prompts/list')).json;
    expect(prompts.map(({ name }: any) => name)).toEqual([
      'research',
      'research_local',
      'reviewPR',
      'plan',
      'make-plan',
      'do',
    ]);
    const texts = [(await send('/tools/system')).json.instructions];
    for (const { name } of prompts) texts.push((await send(`/prompts/info/${name}`)).json.content);
    const mentioned = texts.join('\n').match(/(?<=`)(smart_\w+|(local|lsp|github)[A-Z]\w+)(?=`)/g) ?? [];
    expect(names).toEqual(expect.arrayContaining([...mentioned]));
  });
});
