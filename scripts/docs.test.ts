import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const skills = readdirSync('skills').map((name) => join('skills', name));
const pages = ['.', 'docs', 'references', ...skills].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

test.each(pages)('every link in %s leads to a file', (page) => {
  const targets = readFileSync(page, 'utf8').match(/(?<=\]\()(?!https?:)[\w./-]+(?=[#)])/g) ?? [];
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});

test('the README lists every page of the manual', () => {
  const readme = readFileSync('README.md', 'utf8');
  expect(readdirSync('docs').filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});
