import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { openProject } from '../testing/project.js';
import { defineTool, type Tool } from './define-tool.js';
import { type CallOptions, dispatch } from './dispatch.js';

const echo = defineTool({
  name: 'echo',
  description: 'Returns its input.',
  input: z.object({
    text: z.string(),
    limit: z.int().min(1).max(50).default(10),
    exact: z.boolean().optional(),
    paths: z.array(z.string()).optional(),
    direction: z.enum(['incoming', 'outgoing']).optional(),
  }),
  aliases: { maxResults: 'limit' },
  example: { text: 'hello' },
  run: async (input) => input,
  isEmpty: ({ text }) => text === '',
  render: ({ text }) => text,
  hints: ({ text }) => (text === '' ? [{ text: 'Say something', tool: 'echo', query: { text: 'hi' } }] : []),
});

function caller(tool: Tool = echo) {
  const { services } = openProject({});
  const send = (query: unknown, options: Partial<CallOptions> = {}) =>
    dispatch(tool, query, { services, caller: { isOwner: false }, form: 'data', ...options });
  return Object.assign(send, { services });
}

describe('input', () => {
  test.each([
    [
      { limit: '7', exact: 'true' },
      { limit: 7, exact: true },
    ],
    [{ paths: '["a.ts","b.ts"]' }, { paths: ['a.ts', 'b.ts'] }],
    [{ paths: 'a.ts' }, { paths: ['a.ts'] }],
    [{ paths: '*.{ts,js}, docs' }, { paths: ['*.{ts,js}', 'docs'] }],
    [{ paths: ['a', ' '] }, { paths: ['a'] }],
    [{ maxResults: 3 }, { limit: 3 }],
    [{ maxResults: 3, limit: 4 }, { limit: 4 }],
    [{ limit: null, sessionId: 'x', id: 1 }, { limit: 10 }],
  ])('%j is read as %j', async (sent, read) => {
    expect(await caller()({ text: 'a', ...sent })).toMatchObject({ data: read, hints: [] });
  });

  test('a clamped number and an unknown field each get a hint', async () => {
    expect(await caller()({ text: 'a', limit: 900, constructor: 1 })).toMatchObject({
      data: { limit: 50 },
      hints: ['Ignored "constructor": echo has no such field.', 'limit 900 is out of range; used 50.'],
    });
  });

  test.each([
    [{ text: 'a', direction: 'sideways' }, 'direction: expected one of "incoming"|"outgoing"'],
    [{ text: 'a', limit: 'many' }, 'limit: expected number, received string'],
    [{}, 'text: required'],
    ['text', 'A query must be a JSON object'],
  ])('%j names the field and shows a call that works', async (query, problem) => {
    expect(await caller()(query)).toMatchObject({
      errorKind: 'invalid',
      text: `Error: ${problem}. A call that works: echo {"text":"hello"}`,
    });
  });

  test('any JSON is answered or refused as invalid', async () => {
    const send = caller();
    const field = fc.constantFrom('text', 'limit', 'exact', 'paths', 'direction', 'max_tokens', '__proto__');
    await fc.assert(
      fc.asyncProperty(fc.dictionary(field, fc.jsonValue()), async (query) => {
        expect([undefined, 'invalid']).toContain((await send(query)).errorKind);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('output', () => {
  test('a hint carries the next call', async () => {
    expect(await caller()({ text: '' }, { form: 'text' })).toMatchObject({
      status: 'empty',
      text: '\nhint: Say something: echo {"text":"hi"}',
    });
  });

  test('a token is masked in data, text, errors and the log', async () => {
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const send = caller({
      ...echo,
      run: (input) => (input.exact ? Promise.reject(new Error(token)) : Promise.resolve(input)),
    });
    const replies = [
      await send({ text: token, researchGoal: `find ${token}` }, { form: 'text', requestId: 'request-1' }),
      await send({ text: 'a', exact: true }),
    ];
    await send.services.close();
    const logged = readFileSync(join(send.services.environment.logFolder, 'server.log'), 'utf8');
    expect(JSON.stringify(replies) + logged).not.toContain(token);
    expect(JSON.parse(logged.split('\n')[0]!)).toMatchObject({
      requestId: 'request-1',
      tool: 'echo',
      goal: expect.stringMatching(/^find \[REDACTED/),
    });
  });

  test('each form stays within max_tokens and says when it was cut', async () => {
    const send = caller();
    const lines = fc.array(fc.string({ unit: 'grapheme', maxLength: 200 }), { size: 'large' });
    await fc.assert(
      fc.asyncProperty(lines, fc.integer({ min: 50, max: 600 }), async (paths, max_tokens) => {
        const query = { text: paths.join('\n') || 'a', paths: paths.filter((path) => path.trim()), max_tokens };
        const { text } = await send(query, { form: 'text' });
        expect(text.length).toBeLessThanOrEqual(max_tokens * 4);
        expect(text === query.text || text.includes('Cut short')).toBe(true);
        const { data, hints } = (await send(query)) as any;
        expect(JSON.stringify({ data, hints }).length).toBeLessThanOrEqual(max_tokens * 4);
        expect(data.limit).toBe(10);
        expect(data.truncated ?? false).toBe(data.text !== query.text || data.paths.length < query.paths.length);
      }),
      { seed: 2, numRuns: 150 },
    );
  });

  test('no reply passes 20,000 tokens, however many queries share it', async () => {
    const query = { text: 'line\n'.repeat(50_000), max_tokens: 1e9 };
    expect((await caller()(query, { form: 'text' })).text.length).toBeLessThanOrEqual(80_000);
    expect((await caller()(query, { form: 'text', sharedBy: 2 })).text.length).toBeLessThanOrEqual(40_000);
  });
});

describe('stopping', () => {
  function hanging(timeoutMs?: number) {
    const signals: AbortSignal[] = [];
    const run: Tool['run'] = (_input, { signal }) => new Promise(() => signals.push(signal));
    return { signals, send: caller({ ...echo, timeoutMs, run }) };
  }

  test('a time-out is an error, not an empty answer', async () => {
    const { send, signals } = hanging(5);
    expect(await send({ text: 'a' })).toMatchObject({
      errorKind: 'timeout',
      text: expect.stringContaining('timed out'),
    });
    expect(signals[0]?.aborted).toBe(true);
  });

  test('the work is told when the client leaves', async () => {
    const { send, signals } = hanging();
    const client = new AbortController();
    const pending = send({ text: 'a' }, { signal: client.signal });
    client.abort();
    expect((await pending).errorKind).toBe('cancelled');
    expect(signals[0]?.aborted).toBe(true);
  });
});

test.each(['text', 'data'] as const)(
  'a reply cut in its %s form offers no next page, which would skip the cut part',
  async (form) => {
    const hints = () => [{ text: 'Next', tool: 'echo', query: { charOffset: 900 } }, 'Advice.'];
    const send = caller({ ...echo, hints } as Tool);
    const shown = async (length: number) => {
      const reply = await send({ text: 'x'.repeat(length), max_tokens: 200 }, { form });
      return reply.text || reply.hints.join();
    };
    expect(await shown(100)).toContain('charOffset');
    expect(await shown(900)).toMatch(/Cut short at 200 tokens[^{]*Advice\.$/);
  },
);
