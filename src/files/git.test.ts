import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { gitIn, openRepository } from '../testing/git.js';
import { contextOf } from '../testing/indexed-project.js';
import { openProject, temporaryFolder, writeFiles } from '../testing/project.js';
import { Git } from './git-process.js';
import { readBlobs, readDiff } from './git.js';

type Project = Pick<ReturnType<typeof openProject>, 'root' | 'services'>;

const open = async ({ root, services }: Project) => (await Git.open(root, contextOf(services)))!;
const code = (name: string) => `export function ${name}() {\n  const value = '${name}';\n  return value.length;\n}\n`;

async function listed(project: Project, change: string) {
  const { files } = await readDiff(await open(project), change);
  return files.map(({ status, previousPath, path }) => [status, previousPath, path].filter(Boolean).join(' '));
}

test('working is all that is not committed, and staged only what is staged', async () => {
  const project = openRepository({ 'a.ts': code('a'), 'b.ts': code('b'), 'c.ts': code('c'), '.gitignore': 'out\n' });
  project.write({ 'a.ts': code('x'), 'staged.ts': '1' });
  project.git('add', 'staged.ts');
  project.git('mv', 'b.ts', 'moved.ts');
  rmSync(join(project.root, 'c.ts'));
  project.write({ 'new/untracked.ts': '2', 'out/ignored.ts': '3' });
  const staged = ['renamed b.ts moved.ts', 'added staged.ts'];
  expect(await listed(project, 'staged')).toEqual(staged);
  expect(await listed(project, 'working')).toEqual([
    'modified a.ts',
    'removed c.ts',
    staged[0],
    'added new/untracked.ts',
    staged[1],
  ]);
});

test('a file that was only touched has not changed', async () => {
  const project = openRepository({ 'a.ts': code('a'), 'logo.png': new Uint8Array([0, 1, 2]) });
  for (const name of ['a.ts', 'logo.png']) utimesSync(join(project.root, name), 1, 1);
  expect(await listed(project, 'working')).toEqual([]);
  project.write({ 'logo.png': new Uint8Array([0, 1, 3]) });
  expect(await listed(project, 'working')).toEqual(['modified logo.png']);
});

test('a commit, the first commit, a merge and both kinds of range', async () => {
  const project = openRepository({ 'a.ts': '1' });
  project.git('switch', '--create', 'topic');
  project.write({ 'topic.ts': '2' });
  const topic = project.commit();
  project.git('switch', 'main');
  project.write({ 'main.ts': '3' });
  project.commit();
  expect(await listed(project, project.first)).toEqual(['added a.ts']);
  expect(await listed(project, topic.slice(0, 7))).toEqual(['added topic.ts']);
  expect(await listed(project, 'main..topic')).toEqual(['removed main.ts', 'added topic.ts']);
  expect(await listed(project, 'main...topic')).toEqual(['added topic.ts']);
  expect(await listed(project, 'HEAD~1..')).toEqual(['added main.ts']);
  project.git('merge', '--no-edit', 'topic');
  expect(await listed(project, 'HEAD')).toEqual(['added topic.ts']);
});

test.skipIf(process.platform === 'win32')('odd names, and a file named like a revision', async () => {
  const names = ['-p.ts', ':1 2.ts', 'HEAD', 'a\nb.ts', 'say "hi"\t.ts', 'ünï/日本.ts'];
  const project = openRepository(Object.fromEntries(names.map((name) => [name, code('a')])));
  project.write(Object.fromEntries(names.map((name) => [name, code('b')])));
  expect(await listed(project, 'working')).toEqual(names.map((name) => `modified ${name}`));
  expect(await listed(project, 'HEAD')).toEqual(names.map((name) => `added ${name}`));
});

test('a root below the top sees only its own files, by its own paths', async () => {
  const project = openProject({ 'a.ts': code('a'), '../outside.ts': code('b'), '../comes.ts': code('c') });
  const { git, commit } = gitIn(dirname(project.root));
  git('init');
  commit();
  project.write({ 'a.ts': code('x'), 'new.ts': '1', '../outside.ts': code('y'), '../other.ts': '2' });
  git('mv', 'comes.ts', 'app/comes.ts');
  const expected = ['modified a.ts', 'added comes.ts', 'added new.ts'];
  expect(await listed(project, 'working')).toEqual(expected);
  commit();
  expect(await listed(project, 'HEAD')).toEqual(expected);
});

test('no repository, no commits yet, and a folder that the repository ignores', async () => {
  const project = openProject({ 'a.ts': '1', 'b.ts': '2' });
  expect(await open(project)).toBeUndefined();
  const { git } = gitIn(dirname(project.root));
  git('init');
  git('add', 'app/a.ts');
  expect(await listed(project, 'staged')).toEqual(['added a.ts']);
  expect(await listed(project, 'working')).toEqual(['added a.ts', 'added b.ts']);
  await expect(listed(project, 'HEAD')).rejects.toThrow('has no commit "HEAD"');
  git('rm', '--cached', 'app/a.ts');
  project.write({ '../.gitignore': 'app\n' });
  await expect(listed(project, 'working')).rejects.toThrow('ignores it');
});

test('a conflict is a change like any other', async () => {
  const project = openRepository({ 'a.ts': code('a') });
  project.git('switch', '--create', 'topic');
  project.write({ 'a.ts': code('b') });
  project.commit();
  project.git('switch', 'main');
  project.write({ 'a.ts': code('c') });
  project.commit();
  expect(() => project.git('merge', 'topic')).toThrow();
  expect(await listed(project, 'working')).toEqual(['modified a.ts']);
  expect(await listed(project, 'staged')).toEqual(['modified a.ts']);
});

test('the edge of a shallow clone is not taken for the first commit', async () => {
  const origin = openRepository({ 'a.ts': '1' });
  origin.commit();
  const project = openProject({});
  gitIn(project.root).git('clone', '--depth=1', pathToFileURL(origin.root).href, '.');
  await expect(listed(project, 'HEAD')).rejects.toThrow('shallow clone');
});

test('a revision is never read as an option', async () => {
  const project = openRepository({ 'a.ts': '1' });
  const target = join(temporaryFolder(), 'written');
  for (const change of [`--output=${target}`, `HEAD..--output=${target}`, '-p...HEAD', '^HEAD', 'HEAD\0', 'a\nb'])
    await expect(listed(project, change)).rejects.toThrow('is not a revision');
  expect(existsSync(target)).toBe(false);
});

test.skipIf(process.platform === 'win32')('credential files are only counted, and links are not read', async () => {
  const project = openRepository({ '.env': 'A=1\nB=2\n', 'key.pem': 'k' });
  project.git('mv', '.env', 'settings.py');
  project.write({ 'key.pem': 'other', 'deep/.npmrc': 'x' });
  symlinkSync(join(temporaryFolder({ 'a.ts': code('a') }), 'a.ts'), join(project.root, 'link.ts'));
  project.git('add', 'link.ts');
  const { files, withheld } = await readDiff(await open(project), 'working');
  expect({ files, withheld }).toMatchObject({ files: [{ path: 'link.ts', after: undefined }], withheld: 3 });
});

test('blobs come back whole, unless too large or absent', async () => {
  const project = openRepository({ a: 'one\n\0two', b: 'x'.repeat(100), c: '' });
  const ids = ['a', 'b', 'c'].map((name) => project.git('rev-parse', `HEAD:${name}`));
  const blobs = await readBlobs(await open(project), [...ids, 'f'.repeat(40)], 50);
  expect(ids.map((id) => blobs.get(id)?.toString())).toEqual(['one\n\0two', undefined, '']);
});

describe.skipIf(process.platform === 'win32')('a repository chooses nothing that runs', () => {
  /** A program that leaves a mark and passes its input on. */
  function tripwire() {
    const folder = temporaryFolder();
    const [program, mark] = [join(folder, 'program'), join(folder, 'ran')];
    writeFiles(folder, { program: `#!/bin/sh\necho >> '${mark}'\nexit 1\n` });
    chmodSync(program, 0o755);
    return { folder, program, hasRun: () => existsSync(mark) };
  }

  const stateOf = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map(
      (path) => `${path} ${statSync(join(folder, path)).mtimeMs}`,
    );

  test.each([
    'filter.x.clean',
    'filter.x.process',
    'core.fsmonitor',
    'diff.external',
    'diff.x.command',
    'diff.x.textconv',
    'core.hooksPath',
  ])('%s, which plain git runs, stays off, and nothing is written', async (setting) => {
    const project = openRepository({
      'a.ts': code('a'),
      'same.ts': code('s'),
      '.gitattributes': '* filter=x diff=x\n',
    });
    const { folder, program, hasRun } = tripwire();
    symlinkSync(program, join(folder, 'post-index-change'));
    project.write({ 'a.ts': code('b') });
    utimesSync(join(project.root, 'same.ts'), 1, 1);
    project.git('config', setting, setting === 'core.hooksPath' ? folder : program);
    for (const key of ['filter.x.smudge', 'core.pager', 'pager.diff-index']) project.git('config', key, program);
    if (setting.startsWith('filter')) project.git('config', 'filter.x.required', 'true');
    const before = stateOf(join(project.root, '.git'));
    for (const diff of ['working', 'staged', 'HEAD'])
      expect((await project.call('impact', { diff })).status).not.toBe('error');
    expect(await listed(project, 'working')).toEqual(['modified a.ts']);
    expect(hasRun()).toBe(false);
    expect(stateOf(join(project.root, '.git'))).toEqual(before);
    await Promise.allSettled([(async () => project.git('--no-pager', 'diff'))()]);
    expect(hasRun()).toBe(true);
  });

  test('a filter whose name cannot be overridden is refused', async () => {
    const project = openRepository({ 'a.ts': '1' });
    project.git('config', 'filter.a=b.clean', tripwire().program);
    await expect(open(project)).rejects.toThrow('cannot be turned off');
  });

  test("a submodule's own settings stay off", async () => {
    const project = openRepository({ 'a.ts': '1' });
    project.write({ 'inner/b.ts': '1', 'inner/.gitattributes': '* filter=y\n' });
    const inner = gitIn(join(project.root, 'inner'));
    inner.git('init');
    inner.commit();
    project.commit();
    const { program, hasRun } = tripwire();
    inner.git('config', 'filter.y.clean', program);
    project.write({ 'inner/b.ts': '2' });
    expect(await listed(project, 'working')).toEqual([]);
    expect(hasRun()).toBe(false);
  });

  test('a partial clone fetches nothing', async () => {
    const origin = openRepository({ 'a.ts': code('a') });
    origin.write({ 'a.ts': code('b') });
    origin.commit();
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const project = openProject({});
    const { git } = gitIn(project.root);
    git('clone', '--filter=blob:none', pathToFileURL(origin.root).href, '.');
    const { program, hasRun } = tripwire();
    git('config', 'remote.origin.uploadpack', program);
    git('config', 'protocol.allow', 'always');
    expect(await project.text('impact', { diff: 'HEAD' })).toMatch(/^Error: This partial clone lacks/);
    expect(hasRun()).toBe(false);
  });
});
