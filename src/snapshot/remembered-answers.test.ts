import { linkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject, temporaryFolder } from '../testing/project.js';

const source = (rate: number) => `export function taxRate(percent = ${rate}) {\n  return percent;\n}\n`;

test.each([
  ['smart_search', { query: 'taxRate' }],
  ['smart_callers', { symbol_name: 'taxRate' }],
  ['explore', { question: 'taxRate' }],
  ['impact', { symbol_name: 'taxRate' }],
])('%s repeats an answer only while the files stand', async (tool, query) => {
  const { text, write } = openProject({ 'tax.ts': source(1) });
  const first = await text(tool, query);
  expect(await text(tool, query)).toBe(first);
  write({ 'cart.ts': "import { taxRate } from './tax';\nexport const total = () => taxRate();\n" });
  expect(await text(tool, query)).toContain('cart.ts');
});

test('a write that no watch sees is never quoted from memory', async () => {
  const { text, root } = openProject({ 'tax.ts': source(1) });
  const link = join(temporaryFolder(), 'link.ts');
  linkSync(join(root, 'tax.ts'), link);
  expect(await text('smart_search', { query: 'taxRate' })).toContain('percent = 1');
  writeFileSync(link, source(22));
  expect(await text('smart_search', { query: 'taxRate' })).not.toContain('percent = 1');
  expect(await text('smart_search', { query: 'taxRate' })).toContain('percent = 22');
});
