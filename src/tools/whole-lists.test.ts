// Each list that a reply may cut can be read to its end by following the hints.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRepository } from '../testing/git.js';
import { callIn } from '../testing/hints.js';

const NUMBERS = Array.from({ length: 40 }, (_, at) => at + 10);
const IMPORT = "import { rate } from './rate.js';\n";
const FILES = {
  'package.json': '{ "dependencies": { "express": "5" } }',
  'rate.ts': 'export function rate() {}\n',
  'all.ts': `${IMPORT}export function all() {\n${'  rate();\n'.repeat(40)}}\n`,
  ...Object.fromEntries(
    NUMBERS.flatMap((at) => [
      [`use${at}.ts`, `${IMPORT}import express from 'express';\nexpress().get('/r${at}', () => rate());\n`],
      [`use${at}.test.ts`, `${IMPORT}test('rate', () => rate());\n`],
    ]),
  ),
};

async function readAll(project: any, tool: string, first: object, rowsIn: (data: any) => any[]) {
  const pages: string[][] = [];
  for (let query: any = first; query;) {
    const { data, hints } = await project.call(tool, { ...query, max_tokens: 900 });
    pages.push(rowsIn(data).map(({ path, line }) => `${path}:${line}`));
    query = hints.map(callIn).find((call: any) => call?.[0] === tool)?.[1];
  }
  expect(pages.length).toBeGreaterThan(1);
  expect(new Set(pages.flat()).size).toBe(pages.flat().length);
  return pages.flat().length;
}

test('callers, callees and related files', async () => {
  const project = openRepository(FILES);
  const sites = ({ targets }: any) => targets.flatMap(({ calls }: any) => calls);
  const paged = { offset: 0, max_results: 7 };
  expect(await readAll(project, 'smart_callers', { symbol_name: 'rate', ...paged }, sites)).toBe(120);
  expect(await readAll(project, 'smart_callees', { symbol_name: 'all', ...paged }, sites)).toBe(40);
  const related = { file_path: 'rate.ts', max_results: 7 };
  expect(await readAll(project, 'smart_related_files', related, (data) => data.importedBy)).toBe(41);
});

test("the lists of a symbol's impact", async () => {
  const project = openRepository(FILES);
  const read = (list: string, rowsIn: (data: any) => any[]) =>
    readAll(project, 'impact', { symbol_name: 'rate', list }, rowsIn);
  expect(await read('routes', (data) => data.routes)).toBe(40);
  expect(await read('mentions', (data) => data.occurrences.lines)).toBe(81);
  const text = (query: object) => project.text('impact', { symbol_name: 'rate', ...query });
  expect(await text({ list: 'tests', list_offset: 38 })).toMatch(/^Tests, likeliest first \(2 of 40\):\n.*\n.*$/);
  expect(await text({ list: 'tasks' })).toBe('No more tasks: the list has 0.');
});

test("the lists of a change's impact", async () => {
  const project = openRepository(FILES);
  rmSync(join(project.root, 'rate.ts'));
  project.write(Object.fromEntries(NUMBERS.map((at) => [`notes${at}.txt`, 'A note.\n'])));
  expect(await readAll(project, 'impact', { list: 'imports' }, (data) => data.change.brokenImports)).toBe(81);
  expect(await readAll(project, 'impact', { list: 'files' }, (data) => data.change.files)).toBe(41);
});
