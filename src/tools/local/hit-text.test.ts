import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const IMPORT = "import { taxRate } from '../tax.js';";
const users = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `src/part${n % 3}/use${n}.ts`,
      `const a${n} = taxRate(${n}) + taxRate(0);\n`,
    ]),
  );
const TAX = { 'src/zone/rates.ts': 'export function taxRate(zone: number) {\n  return zone;\n}\n' };
const SEARCHES = [
  ['grep_search', { query: 'taxRate' }],
  ['localSearchCode', { pattern: 'taxRate', sort: 'relevance' }],
] as const;

test.each(SEARCHES)('%s gives the definition first, and a shared line once', async (tool, query) => {
  const { text } = openProject({
    ...TAX,
    'src/cart/cart.ts': `${IMPORT}\nfunction total() {\n    return taxRate(1);\n}\n`,
    'src/cart/a.ts': `${IMPORT}\n`,
    'src/cart/b.ts': `\n${IMPORT}\n`,
    'src/cart/cart.test.ts': 'function taxRate() {}\n',
  });
  expect((await text(tool, query)).split('\n').slice(1)).toEqual([
    'src/zone/rates.ts',
    '1| export function taxRate(zone: number) {',
    'src/cart/cart.ts',
    '1| [1]',
    'in total',
    '3| return taxRate(1);',
    'src/cart/cart.test.ts',
    '1| function taxRate() {}',
    `Line [1], the only match in the files below: ${IMPORT}`,
    '  src/cart/a.ts:1',
    '  src/cart/b.ts:2',
  ]);
});

test.each(SEARCHES)(
  '%s names every file before it pages, and leads with a definition among many',
  async (tool, query) => {
    const files = { ...users(200), ...TAX };
    const { text, call } = openProject(files);
    await call('smart_index');
    const reply = await text(tool, query);
    expect(reply.split('\n')[1]).toBe('src/zone/rates.ts');
    for (const path of Object.keys(files)) expect(reply).toContain(path.split('/').at(-1));
    expect(reply.length).toBeLessThan(5000);
  },
);
