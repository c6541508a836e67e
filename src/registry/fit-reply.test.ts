import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../testing/project.js';
import { fit } from './fit-reply.js';
import { Sizes } from './sizes.js';

const numbers = Array.from({ length: 60 }, (_, number) => number);

test.each([100, 200, 400, 900])('JSON within %i tokens holds only whole paths, names and hints', async (max_tokens) => {
  const callers = numbers.map((n) => [
    `examples/tutorial/page${n}.py`,
    `from tax import rate\ndef login_required(): rate()\n`,
  ]);
  const project = openProject({ 'tax.py': 'def rate(): pass\n', ...Object.fromEntries(callers) });
  const { data, hints } = await project.call('smart_callers', { symbol_name: 'rate', max_tokens });
  expect(data.truncated).toBe(true);
  expect(JSON.stringify({ data, hints }).length).toBeLessThanOrEqual(max_tokens * 4);
  for (const call of data.targets.flatMap(({ calls }: any) => calls)) {
    expect(call).toMatchObject({ path: expect.stringMatching(/page\d+\.py$/), symbol: 'login_required' });
  }
  for (const hint of hints) expect(hint).toMatch(/[.}]$/);
});

test('a script that pages through JSON with a small budget loses nothing', async () => {
  const content = numbers.map((n) => `line "${n}" of a file with quotes\n`).join('');
  const project = openProject({ 'notes.txt': content });
  let read = '';
  for (let charOffset = 0, hasMore = true; hasMore;) {
    const { data } = await project.call('localGetFileContent', { path: 'notes.txt', charOffset, max_tokens: 300 });
    read += data.content;
    ({ hasMore } = data.pagination);
    charOffset += data.pagination.charLength;
  }
  expect(read).toBe(content);
});

test('a larger budget never shows fewer rows, and each form holds whole rows within its limit', () => {
  const view = { isEmpty: () => false, render: ({ rows }: any) => rows.join('\n'), hints: () => [] };
  const rowLists = fc.array(fc.stringMatching(/^[a-z" ]{1,40}$/), { minLength: 1, maxLength: 200, size: 'max' });
  const form = fc.constantFrom('text', 'data');
  const property = fc.property(rowLists, form, fc.integer({ min: 200, max: 4000 }), (rows, form, limit) => {
    const sizes = new Sizes(rows.length, (count) => ({ rows: rows.slice(0, count) }));
    const [smaller, larger] = [limit, limit * 2].map((chars) => fit(sizes, view, { [form]: chars }) as any);
    expect(form === 'text' ? smaller.text.length : JSON.stringify(smaller.data).length).toBeLessThanOrEqual(limit);
    expect(smaller.data).toEqual({ rows: rows.slice(0, smaller.data.rows.length) });
    expect(larger.data.rows.length).toBeGreaterThanOrEqual(Math.min(rows.length, smaller.data.rows.length + 1));
  });
  fc.assert(property, { seed: 16, numRuns: 100 });
});
