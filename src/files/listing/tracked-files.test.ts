import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitIn } from '../../testing/git.js';
import { openProject } from '../../testing/project.js';

const call = (path: string) => `import { tax } from '${path}';\nexport const due = tax(1);\n`;

function openTracked(init: string[] = [], update: string[] = []) {
  const project = openProject({
    '.gitignore': 'lib/\n*.gen.ts\n',
    'tax.ts': 'export function tax(n: number) { return n; }\n',
    'a.gen.ts': call('./tax'),
    'lib/deep/é bill.ts': call('../../tax'),
    'lib/deep/untracked.ts': call('../../tax'),
    'later.ts': '',
  });
  const { git } = gitIn(project.root);
  git('init', '--quiet', ...init);
  git('add', '--force', '.gitignore', 'tax.ts', 'a.gen.ts', 'lib/deep/é bill.ts');
  if (update.length > 0) git(...update);
  const grep = async (query: object = {}) =>
    (await project.call('grep_search', { query: 'tax(1)', ...query })).data.results.map(({ path }: any) => path).sort();
  return { ...project, git, grep };
}

test.each([
  ['version 2', [], []],
  ['version 3', [], ['add', '--intent-to-add', 'later.ts']],
  ['version 4', [], ['update-index', '--index-version=4']],
  ['a split index', [], ['update-index', '--split-index']],
  ['SHA-256', ['--object-format=sha256'], []],
])("tracked files beat .gitignore, with git's index in %s", async (_, init, update) => {
  expect(await openTracked(init, update).grep()).toEqual(['a.gen.ts', 'lib/deep/é bill.ts']);
});

test('a tracked file is found once, under any filter, and its calls count', async () => {
  const { grep, call, text } = openTracked();
  expect(await grep({ paths: ['lib'] })).toEqual(['lib/deep/é bill.ts']);
  expect(await grep({ extensions: ['py'] })).toEqual([]);
  expect((await call('localSearchCode', { pattern: 'due', path: '.', type: 'ts' })).data.totalMatches).toBe(2);
  expect(await text('smart_callers', { symbol_name: 'tax' })).toContain('2 calls');
});

test('an edit to a tracked file is a change to what exists', async () => {
  const { git, write, text } = openTracked();
  write({ 'lib/rate.ts': 'export function rate() { return 1; }\n' });
  git('add', '--force', 'lib/rate.ts');
  git('commit', '--quiet', '--message', 'Start');
  write({ 'lib/rate.ts': 'export function rate() { return 2; }\n' });
  expect(await text('impact')).toContain('rate (lib/rate.ts:1)');
});

test('the listing follows git add and git rm, and .ignore still hides', async () => {
  const { git, grep, write, root } = openTracked();
  await grep();
  git('add', '--force', 'lib/deep/untracked.ts');
  git('rm', '--quiet', '--cached', 'a.gen.ts');
  expect(await grep()).toEqual(['lib/deep/untracked.ts', 'lib/deep/é bill.ts']);
  write({ '.ignore': 'untracked.ts\n' });
  expect(await grep()).toEqual(['lib/deep/é bill.ts']);
  rmSync(join(root, '.git'), { recursive: true });
  expect(await grep()).toEqual([]);
});
