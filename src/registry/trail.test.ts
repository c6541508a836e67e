import { expect, test } from 'vitest';
import { z } from 'zod';
import { localRunner } from '../app/local-runner.js';
import { openProject } from '../testing/project.js';
import { MAX_RUNNING_CALLS } from './admission.js';
import { defineTool } from './define-tool.js';
import { dispatch } from './dispatch.js';
import { Trail, trail } from './trail.js';

const owner = { isOwner: true };
const token = `ghp_${'a1B2c3'.repeat(6)}`;

test('a call is recorded with its exact reply, and masked', async () => {
  const { services } = openProject({ 'a.txt': 'one\n' });
  const run = localRunner(services, false);
  const body = { path: 'a.txt', researchGoal: `check ${token}`, note: [token] };
  const { text: reply } = await run({ tool: 'read_file', body });
  await run({ tool: token, body: {} });
  const calls = services.get(trail).visibleTo(owner);
  expect(calls).toMatchObject([
    { tool: 'read_file', status: 'hasResults', reply, tokens: Math.ceil(reply.length / 4) },
    { status: 'error', errorKind: 'not_found' },
  ]);
  expect(calls[0]!.research.researchGoal).toMatch(/^check \[REDACTED/);
  expect(JSON.stringify(calls)).not.toContain(token);
});

test("the owner's calls are shown to the owner alone", () => {
  const kept = new Trail();
  for (const isOwner of [true, false]) kept.begin({ caller: { isOwner }, tool: 't', query: {} });
  expect(kept.visibleTo(owner).map(({ id }) => id)).toEqual([1, 2]);
  expect(kept.visibleTo({ isOwner: false }).map(({ id }) => id)).toEqual([2]);
});

test.each([
  [10, 1000],
  [80_000, 99],
])('of replies of %i characters, the latest %i are kept', (size, count) => {
  const kept = new Trail();
  for (let call = 0; call < 1200; call++) {
    kept.begin({ caller: owner, tool: 't', query: {} })({ status: 'empty' }, 'x'.repeat(size));
  }
  expect(kept.visibleTo(owner)).toHaveLength(count);
  expect(kept.visibleTo(owner).at(-1)!.id).toBe(1200);
});

test('an overload is refused at once, and the calls under way are answered', async () => {
  const { services } = openProject({});
  let release!: (data: object) => void;
  const held = new Promise<object>((resolve) => (release = resolve));
  const tool = defineTool({
    name: 'wait',
    description: '',
    input: z.object({}),
    example: {},
    run: () => held,
    isEmpty: () => false,
    render: () => 'done',
  });
  const call = (nested?: boolean) => dispatch(tool, {}, { services, caller: owner, form: 'text', nested });
  const running = [...Array.from({ length: MAX_RUNNING_CALLS }, () => call()), call(true)];
  expect(await call()).toMatchObject({ errorKind: 'rate_limited' });
  release({});
  expect(new Set((await Promise.all([...running])).map(({ text }) => text))).toEqual(new Set(['done']));
  expect((await call()).text).toBe('done');
});
