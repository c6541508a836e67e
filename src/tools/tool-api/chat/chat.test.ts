import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { upstreams } from '../../../platform/upstreams.js';
import { dispatch } from '../../../registry/dispatch.js';
import { trail } from '../../../registry/trail.js';
import { roots } from '../../../sources/roots.js';
import { calls, chatEndpoint, completion, refuses, says, toolCall, type Turn } from '../../../testing/chat-endpoint.js';
import { localServer } from '../../../testing/local-server.js';
import { type Files, openProject, temporaryFolder } from '../../../testing/project.js';
import { npmPages, openRegistry, registryVariables } from '../../../testing/registries.js';
import { chat } from './chat.js';

const KEY = 'an-unusual/key-of-no-known-form';
const TOKEN = `ghp_${'k3Zq9x'.repeat(6)}`;
const FILES = {
  'src/cart.ts': 'export function cartTotal(prices: number[]) {\n  return prices.reduce((a, b) => a + b, 0);\n}\n',
  'src/ship.ts': `export function ship() {\n  return post('${TOKEN}');\n}\n`,
  'notes.txt': Array.from({ length: 900 }, (_, at) => `note number ${at + 1} says nothing of interest\n`).join(''),
};
const question = 'What does cartTotal do?';
const ANSWER = 'It sums the prices (src/cart.ts:2).';
const readShip = { path: 'src/ship.ts' };

async function open(turns: Turn[], settings: object = {}, files: Files = FILES) {
  const endpoint = await chatEndpoint(...turns);
  const config = {
    upstreams: { model: { delayMs: 1 } },
    chat: { baseUrl: endpoint.baseUrl, model: 'tiny', ...settings },
  };
  const project = openProject(files, { config, variables: { CHAT_KEY: KEY, OPENAI_API_KEY: 'ambient' } });
  return {
    ...endpoint,
    ...project,
    ask: async (more: object = {}) => (await project.call('chat', { question, ...more })).data,
    /** The tools' replies in a request. */
    replies: (at = -1): string[] =>
      endpoint.bodies.at(at).messages.flatMap(({ role, content }: any) => (role === 'tool' ? [content] : [])),
  };
}

/** Reads on and on for as long as it has tools. */
function endlessReader(more: object = {}): Turn {
  let step = 0;
  return ({ tools }) => (tools ? calls('read_file', { path: 'notes.txt', start_line: ++step }, more) : says(ANSWER));
}

describe('with no model', () => {
  test("it gives explore's evidence, and takes no endpoint from variables or the repository", async () => {
    const { baseUrl, requests } = await chatEndpoint(says(ANSWER));
    const config = JSON.stringify({ chat: { baseUrl, model: 'tiny' } });
    const project = openProject(
      { ...FILES, '.code-research.json': config, 'config.json': config },
      { variables: { OPENAI_BASE_URL: baseUrl, OPENAI_API_BASE: baseUrl, OPENAI_API_KEY: KEY } },
    );
    expect(await project.text('chat', { question })).toMatch(
      /^No model wrote an answer\. None is configured[^]*2\| +return/,
    );
    const { data } = await project.call('chat', { question });
    expect(data).toMatchObject({ answer: null, model: null });
    expect(data.evidence.spans).toEqual((await project.call('explore', { question })).data.spans);
    expect(requests).toEqual([]);
  });
});

describe('an answer', () => {
  test('may rest on the first search alone', async () => {
    const { text, bodies } = await open([says(ANSWER)], { parameters: { temperature: 0 } });
    expect(await text('chat', { question })).toBe(
      `Written by tiny after 1 tool call. Citations of lines that it read: 1 of 1.\n\n${ANSWER}`,
    );
    expect(bodies).toMatchObject([{ model: 'tiny', temperature: 0, max_tokens: 4000 }]);
    expect(bodies[0].messages[1].content).toContain('2|   return prices.reduce');
    expect(bodies[0].tools.map((tool: any) => tool.function.name)).not.toContain('chat');
  });

  test.each([
    ['read_file', readShip],
    ['grep_search', { query: 'post(' }],
    ['smart_unfold', { symbol_name: 'ship' }],
    ['explore', { question: 'ship' }],
    ['fetch_artifacts', { identifiers: ['app::src/ship.ts::ship'] }],
  ])('may cite what %s showed, which is masked and in the trail', async (tool, query) => {
    const { ask, bodies, services } = await open([calls(tool, query), says('See src/ship.ts:2.')]);
    expect((await ask()).citations).toEqual([
      { dataSource: 'app', path: 'src/ship.ts', startLine: 2, endLine: 2, status: 'verified' },
    ]);
    expect(JSON.stringify(bodies)).not.toContain(TOKEN);
    const recorded = services.get(trail).visibleTo({ isOwner: false });
    expect(recorded.map((call) => [call.tool, call.research.mainResearchGoal])).toEqual([
      ['explore', question],
      [tool, question],
    ]);
  });

  test('has its invented citations marked, even those of lines that exist', async () => {
    const { text } = await open([says('A src/cart.ts:2, B src/tax.ts:7, C src/cart.ts:40, D notes.txt:5.')]);
    expect(await text('chat', { question })).toBe(
      'Written by tiny after 1 tool call. Citations of lines that it read: 1 of 4.\n\n' +
        'A src/cart.ts:2, B src/tax.ts:7 [unverified: this file was not read], ' +
        'C src/cart.ts:40 [unverified: these lines were not read], D notes.txt:5 [unverified: this file was not read].',
    );
  });

  test('cannot cite lines that were asked for but did not fit', async () => {
    const { ask } = await open([calls('read_file', { path: 'notes.txt' }), says('notes.txt:5 and notes.txt:899')]);
    expect((await ask()).citations.map(({ status }: any) => status)).toEqual(['verified', 'lines_not_read']);
  });

  test('may cite overloads that lie apart, and a file with no extension', async () => {
    const files = {
      ...FILES,
      'A.java': 'class A {\n  void f() {}\n  int gap;\n  void f(int n) {}\n}\n',
      Procfile: 'web: run\n',
    };
    const fetch = calls('fetch_artifacts', { identifiers: ['app::A.java::A.f', 'app::Procfile'] });
    const { ask } = await open([fetch, says('A.java:2, A.java:3, A.java:4, app::Procfile:1')], {}, files);
    const statuses = (await ask()).citations.map(({ status }: any) => status);
    expect(statuses).toEqual(['verified', 'lines_not_read', 'verified', 'verified']);
  });

  test('that cites nothing, or is cut off, says so', async () => {
    const { text } = await open([completion({ content: 'It sums the' }, {}, 'length')]);
    expect(await text('chat', { question })).toMatch(/cites no lines.*\nThe answer was cut short/);
  });

  test('that overflows max_tokens is not paid for twice', async () => {
    const { ask, bodies } = await open([says('Long. '.repeat(500))]);
    expect(await ask({ max_tokens: 300 })).toMatchObject({ truncated: true });
    expect(bodies).toHaveLength(1);
  });

  test.each([
    ['after thinking', `<think>Maybe tax.ts:1.</think>\n${ANSWER}`],
    ['after thinking that the template opened', `Maybe tax.ts:1.</think>${ANSWER}`],
    ['in parts', [{ type: 'thinking' }, { type: 'text', text: ANSWER }]],
  ])('is read %s', async (_form, content) => {
    const { ask } = await open([completion({ content, tool_calls: null }, { usage: null })]);
    expect((await ask()).answer).toBe(ANSWER);
  });

  test('is asked for again after an empty reply', async () => {
    expect((await (await open([says(''), says(ANSWER)])).ask()).answer).toBe(ANSWER);
  });
});

describe('a tool call', () => {
  const written = JSON.stringify({ name: 'read_file', arguments: readShip });

  test.each([
    ['with an object for arguments and no id', { tool_calls: [{ function: JSON.parse(written) }] }],
    ['with arguments encoded twice', { tool_calls: [toolCall('read_file', JSON.stringify(JSON.stringify(readShip)))] }],
    ['that shares its id', { tool_calls: [toolCall('read_file', readShip), toolCall('read_file', { path: 'a' })] }],
    ['in tags in the text', { content: `Let me look.\n<tool_call>\n${written}\n</tool_call>` }],
    ['as bare JSON', { content: written.replace('arguments', 'parameters') }],
    ['in a fence', { content: `\`\`\`json\n[${written}]\n\`\`\`` }],
  ])('%s is run', async (_form, message) => {
    const { ask, replies } = await open([completion(message), says(ANSWER)]);
    expect((await ask()).answer).toBe(ANSWER);
    expect(replies()[0]).toContain('1| export function ship');
  });

  test.each([
    [calls('read_file', '{"path": "src/sh'), /not one JSON object/],
    [calls('read_file', '[1]'), /not one JSON object/],
    [calls('read_file', ''), /path: required.*A call that works/],
    [calls('read_file', { path: 'src/ship.ts', start_line: 'top' }), /start_line: expected number/],
    [calls('run shell!', {}), /Call one of these tools.*read_file/],
    [calls('chat', { question }), /Call one of these tools/],
    [completion({ tool_calls: [{ id: null }] }), /Call one of these tools/],
    [says('<tool_call>{"name": "read_'), /Call one of these tools/],
  ])('that is malformed is explained to the model, which can mend it (%#)', async (turn, error) => {
    const { ask, replies } = await open([turn, calls('read_file', readShip), says('src/ship.ts:1')]);
    expect((await ask()).citations).toMatchObject([{ status: 'verified' }]);
    expect(replies()[0]).toMatch(error);
  });

  test('goes back with the reasoning that came with it', async () => {
    const call = { ...toolCall('read_file', readShip), extra_content: { signature: 's' } };
    const { ask, bodies } = await open([completion({ reasoning_content: 'Hm.', tool_calls: [call] }), says(ANSWER)]);
    await ask();
    expect(bodies[1].messages[2]).toMatchObject({ reasoning_content: 'Hm.', tool_calls: [call] });
  });
});

describe('the chosen sources', () => {
  const otherFiles = { 'vault.ts': 'export function cartTotalOfVault() {\n  return "elsewhere";\n}\n' };

  test('cannot be left by any argument', async () => {
    const other = temporaryFolder(otherFiles);
    const name = basename(other);
    const registry = await localServer(() => ({ status: 404 }));
    const attempts: [string, object][] = [
      ['read_file', { path: join(other, 'vault.ts') }],
      ['read_file', { path: `../../${name}/vault.ts` }],
      ['read_file', { path: `${name}::vault.ts` }],
      ['read_file', { path: 'vault.ts', data_source: name }],
      ['read_file', { path: 'npm:words-of-the-code::index.js' }],
      ['grep_search', { query: 'return', paths: [name] }],
      ['grep_search', { query: 'return', paths: [`${other}/*.ts`] }],
      ['grep_search', { query: 'return', data_sources: [name] }],
      ['grep_search', { query: 'return', data_sources: ['workspace:all'] }],
      ['grep_search', { query: 'return' }],
      ['semantic_search', { question: 'vault', data_sources: [other] }],
      ['explore', { question: 'vault', path: other }],
      ['fetch_artifacts', { identifiers: [`${name}::vault.ts`] }],
      ['get_file_tree', { data_source: name }],
      ['query_artifact_metadata', { statement: 'SELECT * FROM symbols', data_sources: [name] }],
    ];
    const { baseUrl, bodies } = await chatEndpoint(...attempts.flatMap((each) => [calls(...each), says(ANSWER)]));
    const project = openProject(FILES, {
      config: {
        chat: { baseUrl, model: 'tiny' },
        sources: [{ name, path: other }],
        workspaces: [{ name: 'all', sources: [name] }],
      },
      variables: { ...registryVariables({}), NPM_CONFIG_REGISTRY: registry.url },
    });
    expect(await project.text('grep_search', { query: 'return', data_sources: ['workspace:all'] })).toContain(
      'elsewhere',
    );
    for (const [tool] of attempts) {
      expect((await project.call('chat', { question, data_sources: ['app'] })).data.calls).toMatchObject([{ tool }]);
    }
    expect(JSON.stringify(bodies)).not.toMatch(/elsewhere|OfVault/);
    expect(registry.requests).toEqual([]);
  });

  test('are told apart in citations', async () => {
    const other = temporaryFolder(otherFiles);
    const name = basename(other);
    const { ask, services } = await open([
      calls('read_file', { path: 'app::src/cart.ts' }),
      says(`${name}::vault.ts:2 app::src/cart.ts:2 app::vault.ts:2`),
    ]);
    services.get(roots).serve(other);
    const { citations } = await ask({ question: 'cartTotalOfVault', data_sources: ['app', name] });
    expect(citations.map(({ status }: any) => status)).toEqual(['verified', 'verified', 'file_not_read']);
  });

  test('may be a downloaded package', async () => {
    const { baseUrl } = await chatEndpoint(
      calls('read_file', readShip),
      says('npm:shop@1.0.0::src/ship.ts:1 src/cart.ts:2'),
    );
    const config = { chat: { baseUrl, model: 'tiny' } };
    const { call } = await openRegistry((url) => npmPages(url, 'shop', { '1.0.0': { files: FILES } }), {}, { config });
    const verified = { dataSource: 'npm:shop@1.0.0', status: 'verified' };
    expect((await call('chat', { question, data_sources: ['npm:shop'] })).data.citations).toMatchObject([
      verified,
      verified,
    ]);
  });

  test('are named in the next calls that come with the evidence', async () => {
    const body = Array.from({ length: 400 }, (_, at) => `  step${at}();\n`).join('');
    const other = temporaryFolder({ 'vault.ts': `export function openVault() {\n${body}}\n` });
    const project = openProject(FILES, { config: { sources: [{ name: 'other', path: other }] } });
    const text = await project.text('chat', { question: 'openVault', data_sources: ['other'], max_tokens: 1000 });
    expect(text.match(/smart_unfold .*/g)).toEqual([expect.stringContaining(JSON.stringify(join(other, 'vault.ts')))]);
  });

  test('may be a folder, where searches then look', async () => {
    const turns = [calls('grep_search', { query: 'number' }), says(ANSWER)];
    const { ask, replies, root } = await open(turns);
    await ask({ data_sources: [join(root, 'src')] });
    expect(replies()[0]).toMatch(/^1 matching line in 1 file/);
  });

  test('must exist before anything is sent', async () => {
    const { call, requests } = await open([says(ANSWER)]);
    expect(await call('chat', { question, data_sources: ['nowhere'] })).toMatchObject({ errorKind: 'not_found' });
    expect(requests).toEqual([]);
  });
});

describe('limits', () => {
  test('endless calling ends at maxSteps, with an answer from what was read', async () => {
    const { text, bodies } = await open([endlessReader()], { maxSteps: 3 });
    expect(await text('chat', { question })).toMatch(/after 4 tool calls.*\n.*reached "maxSteps".\n\nIt sums/);
    expect(bodies.map(({ tools }) => !!tools)).toEqual([true, true, true, false]);
    expect(bodies[3].messages[1].content).toContain('note number 3');
  });

  test('a repeated call is not run again, and a model that never answers leaves the evidence', async () => {
    const { ask, bodies } = await open([calls('read_file', readShip)]);
    const result = await ask();
    expect(result).toMatchObject({ answer: null, limit: 'no_progress', calls: [{ tool: 'read_file' }] });
    expect([result.evidence.spans[0].path, bodies.length]).toEqual(['src/cart.ts', 5]);
  });

  test('one step runs six calls at most', async () => {
    const many = Array.from({ length: 40 }, (_, at) => toolCall('grep_search', { query: `number ${at}` }));
    const { ask } = await open([completion({ tool_calls: many }), says(ANSWER)]);
    expect((await ask()).calls).toHaveLength(6);
  });

  test('the tokens of all requests stay under maxTotalTokens', async () => {
    const { ask } = await open([endlessReader()], { maxTotalTokens: 40_000, maxSteps: 50 });
    const { answer, limit, usage } = await ask();
    expect([answer, limit]).toEqual([ANSWER, 'tokens']);
    expect(usage.tokens).toBeLessThanOrEqual(40_000);
  });

  test("the server's own count of tokens is believed", async () => {
    const { ask, bodies } = await open([endlessReader({ usage: { total_tokens: 150_000 } })]);
    expect(await ask()).toMatchObject({ answer: null, failure: expect.stringContaining('maxTotalTokens') });
    expect(bodies).toHaveLength(1);
  });

  test('old replies give way, so that each request fits the context', async () => {
    const { ask, bodies, replies } = await open([endlessReader()], { contextTokens: 8000 });
    expect((await ask()).limit).toBe('steps');
    for (const body of bodies) expect(JSON.stringify(body).length / 3 + body.max_tokens).toBeLessThan(8000 * 1.05);
    expect([replies(-2)[0], replies(-2).at(-1)]).toEqual([
      expect.stringMatching(/^\[Dropped/),
      expect.stringContaining('7| note'),
    ]);
  });

  test('a slow model is asked for its answer while there is still time for it', async () => {
    const clock = vi.spyOn(performance, 'now');
    onTestFinished(() => clock.mockRestore());
    const slowly = () => {
      clock.mockReturnValue(performance.now() + 90_000);
      return calls('read_file', readShip);
    };
    const { ask } = await open([slowly, says(ANSWER)]);
    expect(await ask()).toMatchObject({ answer: ANSWER, limit: 'time' });
  });

  test('a silent endpoint is given up at maxSeconds', async () => {
    const { text } = await open([() => undefined], { maxSeconds: 0.05 });
    expect(await text('chat', { question })).toMatch(/^No model wrote an answer.*"maxSeconds"[^]*cartTotal/);
  });

  test('a client that leaves hangs up on the endpoint', async () => {
    let isClosed = false;
    const { url, requests } = await localServer(
      (_seen, response) => void response.on('close', () => (isClosed = true)),
    );
    const { services } = await open([], { baseUrl: url });
    const client = new AbortController();
    const options = { services, caller: { isOwner: false }, form: 'text', signal: client.signal } as const;
    const reply = dispatch(chat, { question }, options);
    await vi.waitUntil(() => requests.length > 0, 30_000);
    client.abort();
    expect((await reply).errorKind).toBe('cancelled');
    await vi.waitUntil(() => isClosed, 30_000);
  });
});

describe('an endpoint', () => {
  test.each([
    ['a rate limit', refuses(429, 'Slow down.', { 'retry-after': '0.01' })],
    ['a model that is loading', refuses(503, 'Loading model')],
    ['an error under status 200', refuses(200, 'Provider returned error')],
  ])('is asked again after %s', async (_kind, turn) => {
    expect((await (await open([turn, turn, says(ANSWER)])).ask()).answer).toBe(ANSWER);
  });

  test.each([
    [refuses(429, 'Slow down.'), /answered 429: Slow down/, 3],
    [refuses(429, 'Quota.', { 'retry-after': '3600' }), /a wait of 3600 s/, 1],
    [{ status: 404, body: { error: 'model "tiny" not found' } }, /answered 404: model "tiny" not found/, 1],
    [{ body: '<html>Welcome</html>' }, /sent no chat completion/, 1],
    [{ body: { choices: [] } }, /sent no chat completion/, 1],
    [completion({ content: '<think>Let me' }, {}, 'length'), /Raise "maxReplyTokens"/, 2],
  ])('that fails leaves the evidence, and the cause (%#)', async (turn, cause, requests) => {
    const { text, bodies } = await open([turn]);
    const [notice, ...evidence] = (await text('chat', { question })).split('\n');
    expect(notice).toMatch(/^No model wrote an answer/);
    expect(notice).toMatch(cause);
    expect([evidence.includes('3| }'), bodies.length]).toEqual([true, requests]);
  });

  test.each([
    refuses(400, 'tiny does not support tools'),
    refuses(400, 'Unable to generate parser for this template.'),
    refuses(404, 'No endpoints found that support tool use.'),
  ])('that takes no tools answers from the first search (%#)', async (refusal) => {
    const { ask } = await open([({ tools }) => (tools ? refusal : says(ANSWER))]);
    expect(await ask()).toMatchObject({ answer: ANSWER, limit: 'no_tools', citations: [{ status: 'verified' }] });
  });

  test('that keeps failing is left alone for a while', async () => {
    const { ask, bodies, services } = await open([refuses(500, 'Out of memory.')]);
    for (let question = 0; question < 3; question++) await ask();
    expect((await ask()).failure).toMatch(/circuit breaker is open/);
    expect([bodies.length, services.get(upstreams).health().model?.state]).toEqual([9, 'open']);
  });

  test('that wants max_completion_tokens gets it', async () => {
    const refusal = refuses(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const { ask, bodies } = await open([(body) => (body.max_tokens ? refusal : says(ANSWER))]);
    expect([(await ask()).answer, bodies[1].max_completion_tokens]).toEqual([ANSWER, 4000]);
  });

  test('with a smaller context than was set is sent less', async () => {
    const refusal = refuses(400, 'request (5000 tokens) exceeds the available context size (1024 tokens)');
    const { call } = await open([(body) => (JSON.stringify(body).length > 3000 ? refusal : says(ANSWER))]);
    const { data, hints } = await call('chat', { question });
    expect(data).toMatchObject({ answer: ANSWER, limit: 'context' });
    expect(hints).toEqual([expect.stringContaining('"contextTokens"')]);
  });

  test('that finds every request too long is given up', async () => {
    const { ask } = await open([refuses(400, "This model's maximum context length is 8 tokens.")]);
    expect((await ask()).answer).toBeNull();
  });

  test('cannot redirect the code elsewhere', async () => {
    const elsewhere = await chatEndpoint(says(ANSWER));
    const { ask } = await open([{ status: 307, headers: { location: `${elsewhere.baseUrl}/chat/completions` } }]);
    expect((await ask()).failure).toMatch(/307, a redirect/);
    expect(elsewhere.requests).toEqual([]);
  });
});

describe('the key', () => {
  test('is only ever the one that the settings name', async () => {
    const [named, unnamed] = [await open([says(ANSWER)], { apiKeyVariable: 'CHAT_KEY' }), await open([says(ANSWER)])];
    await Promise.all([named.ask(), unnamed.ask()]);
    expect([named, unnamed].map(({ requests }) => requests[0]!.headers.authorization)).toEqual([
      `Bearer ${KEY}`,
      undefined,
    ]);
  });

  test.each([
    refuses(401, `Incorrect key: ${KEY.slice(0, 12)}***`),
    refuses(403, `${'x'.repeat(285)} ${KEY}`),
    { status: 500, body: `Bad header ${KEY}` },
    says(`Your key is ${KEY}`),
    calls('grep_search', { query: KEY }),
  ])('that an endpoint echoes is in no reply (%#)', async (turn) => {
    const { ask, services } = await open([turn], { apiKeyVariable: 'CHAT_KEY' });
    const shown = JSON.stringify([await ask(), services.get(trail).visibleTo({ isOwner: true })]);
    expect(shown).not.toContain(KEY.slice(0, 12));
  });

  test.each([
    [{ apiKeyVariable: 'UNSET_KEY' }, /Set UNSET_KEY/],
    [{ apiKeyVariable: KEY }, /Set the variable that "apiKeyVariable" names/],
    [{ baseUrl: 'localhost:11434' }, /Mend "chat" in [^]*baseUrl/],
  ])('or the address, if wrongly set, is an error before anything is sent (%#)', async (settings, error) => {
    const { ask, requests } = await open([says(ANSWER)], settings);
    expect([(await ask()).error, requests]).toEqual([expect.stringMatching(error), []]);
  });
});

describe('servers with ways of their own', () => {
  const readNotes = calls('read_file', { path: 'notes.txt' });
  const size = ({ messages, tools }: any) => JSON.stringify([messages, tools]).length;

  test('one that silently shortens a prompt is asked again with less, and its first answer is not used', async () => {
    const likeOllama = (body: any) => {
      const usage = { prompt_tokens: Math.min(2048, Math.ceil(size(body) / 4)) };
      return completion({ content: size(body) > 2048 * 5 ? 'A guess.' : ANSWER }, { usage });
    };
    const { text } = await open([readNotes, likeOllama]);
    expect(await text('chat', { question })).toMatch(/It sums the prices[^]*context is smaller/);
  });

  test('one that fails for want of the question is sent less', async () => {
    const turn = (body: any) => (size(body) > 12_000 ? refuses(500, 'no user query found in messages') : says(ANSWER));
    expect((await (await open([readNotes, turn])).ask()).answer).toBe(ANSWER);
  });

  test.each([{ reasoning: 'Look first.' }, { reasoning_details: [{ type: 'reasoning.encrypted', data: 'x' }] }])(
    'thinking in %j is sent back, beside no empty text',
    async (thinking) => {
      const first = completion({ content: '', tool_calls: [toolCall('read_file', readShip)], ...thinking });
      const { ask, bodies } = await open([first, says(ANSWER)]);
      await ask();
      expect(bodies[1].messages[2]).toMatchObject({ content: null, ...thinking });
    },
  );
});
