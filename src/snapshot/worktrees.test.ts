import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractorVersions } from '../../scripts/extractor-versions.js';
import { roots } from '../sources/roots.js';
import { withConnection } from '../store/connection.js';
import { gitIn, openRepository } from '../testing/git.js';
import { contentOf, indexAt, otherServices } from '../testing/indexed-project.js';
import { type Files, openProject, temporaryFolder, writeFiles } from '../testing/project.js';
import { repositoryAround } from './repository.js';
import type { StoredTree } from './stored-tree.js';

const fn = (name: string, body = '') => `export function ${name}() { ${body} }\n`;
const FILES = {
  'a.ts': fn('alpha'),
  'b.ts': `import { alpha } from './a';\n${fn('beta', 'alpha();')}`,
  'c.py': 'def c(): pass\n',
};

function withWorktree(files: Files = FILES) {
  const repository = openRepository(files);
  const second = join(temporaryFolder(), 'second');
  repository.git('worktree', 'add', '-q', second);
  repository.services.get(roots).serve(second);
  const indexed = async (path: string) => (await repository.call('smart_index', { path })).data;
  return { ...repository, second, indexed };
}

const fresh = async (root: string) => contentOf(await indexAt(otherServices(root)));

test("two worktrees parse only their own edits, and never see each other's", async () => {
  const { root, second, services, write, indexed, text } = withWorktree();
  write({ 'a.ts': fn('alpha') + fn('harbour', 'alpha();') });
  writeFiles(second, { 'a.ts': fn('alpha') + fn('lantern', 'alpha();') });
  expect(await indexed(root)).toMatchObject({ parsed: 3 });
  expect(await indexed(second)).toMatchObject({ files: 3, parsed: 1, reused: 0 });
  for (const [path, own, other] of [
    [root, 'harbour', 'lantern'],
    [second, 'lantern', 'harbour'],
  ] as const) {
    const callers = await text('smart_callers', { symbol_name: 'alpha', path });
    expect([callers.includes(own), callers.includes(other)]).toEqual([true, false]);
    expect(await text('smart_search', { query: other.slice(0, 5), path })).not.toContain(other);
    expect(contentOf(await indexAt(services, path))).toEqual(await fresh(path));
  }
});

test.runIf(process.platform === 'linux')("a deleted worktree's index is closed when another is opened", async () => {
  const { root, second, git, services, indexed } = withWorktree();
  await indexed(second);
  const tree = await indexAt(services, second);
  git('worktree', 'remove', second);
  await indexed(root);
  expect(tree.home.closed.aborted).toBe(true);
});

test('a worktree within the root, and a clone, parse nothing', async () => {
  const { root, git, services, indexed, call } = withWorktree();
  await indexed(root);
  git('worktree', 'add', '-q', '.agents/tests');
  expect(await indexed(join(root, '.agents/tests'))).toMatchObject({ files: 3, parsed: 0, reused: 0 });
  const { results } = (await call('smart_search', { query: 'beta', path: join(root, '.agents/tests') })).data;
  expect(results[0].path).toBe('.agents/tests/b.ts');
  const clone = join(temporaryFolder(), 'clone');
  git('clone', '-q', root, clone);
  services.get(roots).serve(clone);
  expect(await indexed(clone)).toMatchObject({ files: 3, parsed: 0 });
});

test('going back to a branch parses nothing, and neither does a rename', async () => {
  const { root, git, commit, write, indexed, restart, services } = withWorktree();
  await indexed(root);
  git('checkout', '-q', '-b', 'topic');
  write({ 'a.ts': fn('other'), 'yarn.lock': 'x' });
  git('rm', '-q', 'c.py');
  commit();
  expect(await indexed(root)).toMatchObject({ parsed: 1, deleted: 1 });
  await restart();
  git('checkout', '-q', 'main');
  expect(await indexed(root)).toMatchObject({ parsed: 0, reused: 2 });
  git('checkout', '-q', 'topic');
  git('mv', 'b.ts', 'moved.ts');
  expect(await indexed(root)).toMatchObject({ parsed: 0, reused: 2 });
  expect(contentOf(await indexAt(services, root))).toEqual(await fresh(root));
});

test('the same text has other facts in another language, and force parses it again', async () => {
  const { call, services } = openProject({ 'a.py': 'def a(): pass\n', 'a.txt': 'def a(): pass\n' });
  expect((await indexAt(services)).files().map(({ symbols }) => symbols)).toEqual([1, 0]);
  expect((await call('smart_index', { force: true })).data).toMatchObject({ parsed: 2, reused: 0 });
});

test('two servers that write at once, in two worktrees, each end as a fresh index', async () => {
  const many = Object.fromEntries(
    Array.from({ length: 120 }, (_, at) => [`f${at}.ts`, fn(`f${at}`, 'g();'.repeat(200))]),
  );
  const { root, second, services } = withWorktree(many);
  const other = otherServices(second, services.environment.variables);
  const both = () => Promise.all([indexAt(services, root), indexAt(other)]);
  await both();
  const edits = fc.array(fc.tuple(fc.constantFrom(root, second), fc.nat(9), fc.option(fc.nat(3))), { minLength: 8 });
  for (const round of fc.sample(edits, { seed: 16, numRuns: 8 })) {
    for (const [folder, file, version] of round) {
      if (version === null) fs.rmSync(join(folder, `f${file}.ts`), { force: true });
      else writeFiles(folder, { [`f${file}.ts`]: fn(`version${version}`, 'g();') });
    }
    await both();
  }
  expect((await both()).map(contentOf)).toEqual([await fresh(root), await fresh(second)]);
});

test('facts that no tree uses are collected, those released last going last', async () => {
  const { root, services, write, call, restart } = openProject({}, { config: { cache: { maxMegabytes: 3 } } });
  const large = (version: number) => Array.from({ length: 700 }, (_, at) => fn(`v${version}n${at}`, 'g();')).join('');
  const { git, commit } = gitIn(root);
  git('init', '-q');
  write({ 'big.ts': large(0) });
  commit();
  git('worktree', 'add', '-q', '.wt/old');
  const old = contentOf(await indexAt(services, '.wt/old'));
  for (let version = 1; version <= 8; version++) {
    write({ 'big.ts': large(version) });
    await indexAt(services);
    await restart();
  }
  const { facts } = ((await indexAt(services)).home as StoredTree).stores;
  expect(withConnection({ facts }, (store) => store.prepare('SELECT id FROM outlines').all().length)).toBeLessThan(7);
  expect((await call('smart_index', { path: '.wt/old' })).data).toMatchObject({ parsed: 0, reused: 0 });
  expect(contentOf(await indexAt(services, '.wt/old'))).toEqual(old);
  write({ 'big.ts': large(7) });
  expect((await call('smart_index')).data).toMatchObject({ parsed: 0, reused: 1 });
  write({ 'big.ts': large(1) });
  expect((await call('smart_index')).data).toMatchObject({ parsed: 1, reused: 0 });
});

describe("a language's version", () => {
  const before = extractorVersions();
  function changedBy(edited: string) {
    const after = extractorVersions((path) => fs.readFileSync(path, 'utf8') + (path === edited ? ';' : ''));
    return Object.keys(before).filter((id) => before[id] !== after[id]);
  }

  test('follows its own extractor and the shared one, and not the resolver', () => {
    expect(changedBy('src/languages/go/outline.ts')).toEqual(['go']);
    expect(changedBy('src/languages/typescript/uses/types.ts')).toEqual(expect.arrayContaining(['tsx', 'vue']));
    expect(changedBy('src/syntax/uses/walker.ts')).toEqual(Object.keys(before));
    expect(changedBy('src/languages/go/rules.ts')).toEqual([]);
  });
});

test.each([
  'https://github.com/Acme/Shop.git',
  'https://me:secret@github.com/acme/shop/',
  'git@github.com:acme/shop.git',
  'ssh://git@github.com:22/acme/shop',
])('a clone of %s is known by its origin', (url) => {
  const config = `[remote "fork"]\r\n\turl = x:y\r\n[remote "origin"]\r\n\tprune = true\r\n\turl = ${url}\r\n`;
  const folder = temporaryFolder({ '.git/config': config });
  expect(repositoryAround(join(folder, 'src'))).toEqual({ name: 'github.com/acme/shop', folder: 'src' });
});
