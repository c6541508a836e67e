import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Caller } from '../platform/call-context.js';
import { readEnvironment } from '../platform/environment.js';
import { Services } from '../platform/services.js';
import { userConfig } from '../platform/user-config.js';
import { contextOf } from '../testing/indexed-project.js';
import { isolatedVariables, openProject, temporaryFolder } from '../testing/project.js';
import { editSources } from './edit-sources.js';
import { locate, locateSource } from './locate.js';
import { roots } from './roots.js';

function setUp(served: string[], variables: Record<string, string> = {}) {
  const top = temporaryFolder({
    'app/src/a b (1).ts': '',
    'app/.env': 'KEY=1',
    'app2/x': '',
    'app2/.git/HEAD': '',
    'app2/lib/y': '',
    'home/notes.txt': '',
  });
  const home = join(top, 'home');
  const services = new Services(
    readEnvironment(isolatedVariables({ variables: { HOME: home, USERPROFILE: home, ...variables } })),
  );
  onTestFinished(() => services.close());
  symlinkSync(join(top, 'app2'), join(top, 'app/out'));
  symlinkSync(join(top, 'app/.env'), join(top, 'app/settings.txt'));
  symlinkSync(join(top, 'app'), join(top, 'linked'));
  for (const folder of served) services.get(roots).serve(join(top, folder));
  const find = (target?: string, caller: Caller = { isOwner: false }) =>
    locate(target, { services, caller, signal: new AbortController().signal, reportProgress() {}, warn() {} });
  return { top, find, config: services.get(userConfig) };
}

describe('the edge of a root', () => {
  test.each(['app2/x', 'app/../app2/x', 'app/out/x', 'app/out/missing', 'app2/missing'])(
    '%s is refused',
    async (path) => {
      const { top, find } = setUp(['app']);
      await expect(find(`${top}/${path}`)).rejects.toMatchObject({ kind: 'forbidden', message: /sources add/ });
    },
  );

  test.each(['../app2/x', 'app::../app2/x', '.env', 'settings.txt'])('%s is refused', async (target) => {
    await expect(setUp(['app']).find(target)).rejects.toMatchObject({ kind: 'forbidden' });
  });

  test('a root that is itself a link works', async () => {
    const { top, find } = setUp(['linked']);
    expect(await find(join(top, 'linked/src'))).toMatchObject({ relativePath: 'src', isFolder: true });
  });
});

describe('ways to name a place', () => {
  test('absolute, relative, by URI and by identifier', async () => {
    const { top, find } = setUp(['app', 'app2']);
    const file = 'src/a b (1).ts';
    const absolute = join(top, 'app', file);
    for (const target of [absolute, file, pathToFileURL(absolute).href, `app::${file}`, `app::${file}::Cart.total`]) {
      expect((await find(target)).absolutePath).toBe(absolute);
    }
  });

  test('no path means the only root, and with several lists them', async () => {
    expect((await setUp(['app']).find()).root.name).toBe('app');
    await expect(setUp(['app', 'app2']).find()).rejects.toThrow(/Roots: app \(.*\), app2 \(/);
  });

  test('a missing file is not a refusal', async () => {
    await expect(setUp(['app']).find('nope.ts')).rejects.toMatchObject({ kind: 'not_found' });
  });
});

describe('who sees which root', () => {
  test('a root that is gone is said to be, and a source that became a link is followed', async () => {
    const { top, find, config } = setUp(['app']);
    await editSources(config, (edit) => edit.add(join(top, 'app2'), 'acme/api'));
    expect((await find('acme/api::lib/y')).relativePath).toBe('lib/y');
    renameSync(join(top, 'app'), join(top, 'old'));
    renameSync(join(top, 'app2'), join(top, 'moved'));
    for (const target of ['app', join(top, 'app/src'), 'acme/api', 'acme/api::x', undefined]) {
      await expect(find(target)).rejects.toMatchObject({
        kind: 'not_found',
        message: expect.stringContaining('no longer exists'),
      });
    }
    symlinkSync(join(top, 'moved'), join(top, 'app2'));
    expect((await find('acme/api::x')).absolutePath).toBe(join(top, 'moved/x'));
  });

  test("a workspace's repository does not hide the caller's folder of that name", async () => {
    const { top, find, config } = setUp([]);
    await editSources(config, (edit) => edit.group('team', [edit.add(join(top, 'app'), 'lib').name]));
    const owner = { isOwner: true, folder: join(top, 'app2') };
    expect((await find('lib', owner)).absolutePath).toBe(join(top, 'app2/lib'));
    expect((await find('lib::src', owner)).absolutePath).toBe(join(top, 'app/src'));
  });

  test("the owner's project is seen by the owner alone", async () => {
    const { top, find } = setUp(['app']);
    const owner = { isOwner: true, folder: join(top, 'app2/lib') };
    expect(await find(undefined, owner)).toMatchObject({ root: { name: 'app2' }, relativePath: 'lib' });
    expect((await find('x', owner)).relativePath).toBe('x');
    await expect(find(join(top, 'app2/x'))).rejects.toMatchObject({ kind: 'forbidden' });
  });

  test.each(['home', '.'])('running in %s does not make it a root', async (folder) => {
    const { top, find } = setUp([]);
    await expect(find('~/notes.txt', { isOwner: true, folder: join(top, folder) })).rejects.toMatchObject({
      kind: 'forbidden',
    });
  });

  test('ALLOWED_PATHS names roots', async () => {
    expect((await setUp([], { ALLOWED_PATHS: '/no/such/folder, ~' }).find('~/notes.txt')).relativePath).toBe(
      'notes.txt',
    );
  });

  test('a stored source is found by name until it is removed, and trusted only on request', async () => {
    const { top, find, config } = setUp([]);
    const source = await editSources(config, (edit) => edit.add(join(top, 'app2'), 'backend'));
    expect((await find('backend')).root).toEqual({ ...source, trusted: false });
    await editSources(config, (edit) => edit.setTrust(source.path, true));
    expect((await find('backend')).root.trusted).toBe(true);
    await editSources(config, (edit) => edit.remove(source));
    await expect(find(source.path)).rejects.toMatchObject({ kind: 'forbidden' });
  });
});

test.each([
  ['lib/cart.py', 'lib/cart.py does not exist. Of that name: web/lib/cart.py, src/cart.py.'],
  ['other.py', 'Check the spelling'],
])('a read of the missing path %s says how to mend it', async (path, advice) => {
  const { text } = openProject({ 'src/cart.py': '', 'web/lib/cart.py': '' });
  expect(await text('read_file', { path })).toContain(advice);
});

test('a folder named like its repository is the folder, and an identifier names the whole', async () => {
  const { call, root, services } = openProject({ 'app/a.py': 'tax = 1\n', 'b.py': 'tax = 2\n' });
  for (const folder of [undefined, root]) {
    const context = { ...contextOf(services), caller: { isOwner: true, folder } };
    expect((await locate('app', context)).relativePath).toBe('app');
    expect((await locate('app::.', context)).relativePath).toBe('');
    expect((await locateSource('app', context)).relativePath).toBe('');
  }
  expect((await call('localSearchCode', { pattern: 'tax', path: 'app' })).data.totalMatches).toBe(1);
});
