import { lstatSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { runBin } from '../testing/cli.js';
import { type Files, isolatedVariables, temporaryFolder, writeFiles } from '../testing/project.js';
import { Sources } from './sources.js';

function setUp(files: Files, config?: object) {
  const variables = isolatedVariables({ config });
  const file = join(variables.CODE_RESEARCH_HOME!, 'config.json');
  const saved = () => JSON.parse(readFileSync(file, 'utf8'));
  const names = () => saved().sources.map(({ name }: { name: string }) => name);
  return {
    sources: new Sources(readEnvironment(variables)),
    folder: temporaryFolder(files),
    variables,
    file,
    saved,
    names,
  };
}

test('a folder of checkouts becomes a workspace, with owners and scopes in the names', async () => {
  const { sources, folder } = setUp({
    'api/.git/HEAD': '',
    'api/packages/inner/package.json': '',
    'acme/web/.git/HEAD': '',
    'acme/notes.txt': '',
    '@scope/lib/package.json': '',
    'plain/src/a.c': '',
    '.cache/x/package.json': '',
    'node_modules/x/package.json': '',
    'README.md': '',
  });
  expect(await sources.addWorkspace(folder, 'team')).toBe(
    'workspace:team holds 4 repositories: @scope/lib, acme/web, api, plain',
  );
});

test('a link is followed only from the top, and only to a project', async () => {
  const { sources, folder, names } = setUp({ 'plain/a.c': '' });
  const outside = temporaryFolder({ 'project/.git/HEAD': '', 'private/a.txt': '' });
  symlinkSync(join(outside, 'project'), join(folder, 'plain/deep'));
  symlinkSync(join(outside, 'project'), join(folder, 'linked'));
  symlinkSync(join(outside, 'private'), join(folder, 'private'));
  await sources.addWorkspace(folder);
  expect(names()).toEqual(['linked', 'plain']);
});

test('repeating the command takes in new checkouts and drops those that are gone', async () => {
  const { sources, folder, names } = setUp({ 'a/x': '', 'b/x': '' });
  await sources.addWorkspace(folder, 'team');
  await sources.add(join(folder, 'a'), 'acme/a');
  rmSync(join(folder, 'b'), { recursive: true });
  writeFiles(folder, { 'c/x': '' });
  expect(await sources.addWorkspace(folder, 'workspace:team')).toBe(
    'workspace:team holds 2 repositories: acme/a, c\nNew: c\nRemoved, as their folders are gone: b',
  );
  expect(names()).toEqual(['acme/a', 'c']);
});

test("a name that is taken gets its workspace's in front", async () => {
  const { sources, folder, names } = setUp({ 'one/api/x': '', 'two/api/x': '' });
  await sources.addWorkspace(join(folder, 'one'));
  await sources.addWorkspace(join(folder, 'two'));
  expect(names()).toEqual(['api', 'two/api']);
});

test('sources are grouped, ungrouped and removed, and one that is shared outlives a workspace', async () => {
  const { sources, folder, names, saved } = setUp({ 'a/x': '', 'b/x': '', 'c/x': '' });
  await sources.addWorkspace(folder, 'all');
  expect(await sources.group('some', ['a', join(folder, 'b')])).toBe('workspace:some holds 2 repositories: a, b');
  expect(await sources.group('some', ['b'], true)).toBe('workspace:some holds 1 repository: a');
  expect(await sources.remove('workspace:all', true)).toBe('Removed workspace:all and 2 sources.');
  expect(names()).toEqual(['a']);
  await sources.remove('a');
  expect(saved().workspaces).toEqual([{ name: 'some', sources: [] }]);
});

test('a command that fails midway changes nothing', async () => {
  const { sources, folder, saved } = setUp({ 'a/x': '' }, { sources: [] });
  await expect(sources.group('team', [join(folder, 'a'), join(folder, 'nope')])).rejects.toThrow(
    'nope is not a folder',
  );
  await expect(sources.group('a:b', [join(folder, 'a')])).rejects.toThrow('colon');
  expect(saved()).toEqual({ sources: [] });
});

test('a config from before workspaces opens whole, and keeps all of it', async () => {
  const shop = temporaryFolder();
  const before = {
    version: 1,
    sources: [{ name: 'shop', path: shop }],
    trusted: [shop],
    index: { workers: 2 },
    later: [1],
  };
  const { sources, saved } = setUp({}, before);
  expect(sources.list()).toBe(`shop  ${shop}  trusted`);
  await sources.group('team', ['shop']);
  expect(saved()).toEqual({ ...before, workspaces: [{ name: 'team', sources: ['shop'] }] });
});

test('a config in a newer format is never overwritten', async () => {
  const { sources, folder, saved } = setUp({}, { version: 2, sources: { shop: '/shop' } });
  await expect(sources.add(folder)).rejects.toThrow(/format 2.*Nothing was changed/);
  expect(saved()).toEqual({ version: 2, sources: { shop: '/shop' } });
});

test('a config that is a link stays one', async () => {
  const { sources, folder, file, names } = setUp({}, {});
  renameSync(file, join(folder, 'dotfile.json'));
  symlinkSync(join(folder, 'dotfile.json'), file);
  await sources.add(folder);
  expect([lstatSync(file).isSymbolicLink(), names()]).toEqual([true, [basename(folder)]]);
});

test('commands that run at once lose nothing', async () => {
  const members = ['a', 'b', 'c', 'd', 'e', 'f'];
  const { folder, variables, saved } = setUp(Object.fromEntries(members.map((name) => [`${name}/x`, ''])));
  await Promise.all(members.map((name) => runBin(['sources', 'group', 'team', join(folder, name)], { variables })));
  expect(saved().workspaces[0].sources.sort()).toEqual(members);
});
