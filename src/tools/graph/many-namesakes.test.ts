import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const COUNT = 250;
const classes = (header: string) =>
  Array.from({ length: COUNT }, (_, at) => `export class C${at} ${header} { save() {} }\n`).join('');
const USE = `export function use(last: C${COUNT - 1}) {\n  last.save();\n}\n`;

test('of more namesakes than are traced, the most called come first and all are counted', async () => {
  const { data } = await openProject({ 'a.ts': classes('') + USE }).call('smart_callers', { symbol_name: 'save' });
  expect(data.totalTargets).toBe(COUNT);
  expect(data.targets[0]).toMatchObject({ name: `C${COUNT - 1}.save`, calls: [{ symbol: 'use' }] });
});

test('of more overrides than are traced, each still has its calls found', async () => {
  const { call } = openProject({ 'a.ts': `class Base { save() {} }\n${classes('extends Base')}${USE}` });
  const { data } = await call('impact', { symbol_name: 'Base.save' });
  expect(data.symbols[0].totals).toMatchObject({ overrides: COUNT, calls: 1 });
});
