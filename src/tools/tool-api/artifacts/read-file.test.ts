import { describe, expect, test } from 'vitest';
import { openProject } from '../../../testing/project.js';

const files = { 'README.md': 'tax\n', 'src/cart.ts': 'export class Cart {\n  total() {\n    return tax(1);\n  }\n}\n' };

describe('read_file', () => {
  test('gives numbered lines under an identifier that it accepts', async () => {
    const { text } = openProject(files);
    expect(await text('read_file', { path: 'app::src/cart.ts', start_line: 2, end_line: 3 })).toBe(
      'app::src/cart.ts (lines 2-3 of 5)\n2|   total() {\n3|     return tax(1);',
    );
    expect(await text('read_file', { path: 'README.md', data_source: 'app', start_line: 2 })).toBe(
      'app::README.md has 1 line: line 2 is past the end.',
    );
  });

  test("a symbol's identifier gives its lines, and a path may not leave its data source", async () => {
    const { text } = openProject(files);
    expect(await text('read_file', { path: 'app::src/cart.ts::Cart.total' })).toMatch(
      /^app::src.cart.ts \(lines 2-4 of 5/,
    );
    expect(await text('read_file', { path: '../other/a.ts', data_source: 'app' })).toMatch(/^Error: \S+ leaves app/);
  });

  test('stops at 1,000 lines or at the budget, and says how to go on', async () => {
    const { call, text } = openProject({ 'a.txt': 'line\n'.repeat(1500) });
    const { data, hints } = await call('read_file', { path: 'a.txt' });
    expect(data).toMatchObject({ endLine: 1000, totalLines: 1500 });
    expect(hints).toEqual(['Cut short. Next: read_file {"path":"a.txt","start_line":1001}']);
    const [, last, next] = /(\d+)\| line\nhint: .*"start_line":(\d+)/.exec(
      await text('read_file', { path: 'a.txt', max_tokens: 100 }),
    )!;
    expect(Number(next)).toBe(Number(last) + 1);
  });

  test('a one-line bundle is cut, and says so', async () => {
    const text = await openProject({ 'a.js': 'a;'.repeat(150_000) }).text('read_file', { path: 'a.js' });
    expect(text.length).toBeLessThan(2500);
    expect(text).toContain('Very long lines are cut');
  });
});
