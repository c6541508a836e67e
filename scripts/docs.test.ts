import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const skills = readdirSync('skills').map((name) => join('skills', name));
const pages = ['.', 'docs', 'references', ...skills].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  (readFileSync(page, 'utf8').match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('every link in %s leads to a file, and to its heading', (page) => {
  const links = readFileSync(page, 'utf8').match(/(?<=\]\()(?!https?:)[\w./#-]+(?=\))/g) ?? [];
  const isBroken = (link: string) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  expect(links.filter(isBroken)).toEqual([]);
});

test('the README lists every page of the manual', () => {
  const readme = readFileSync('README.md', 'utf8');
  expect(readdirSync('docs').filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});
