import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import fc from 'fast-check';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { readEnvironment } from '../../platform/environment.js';
import { Services } from '../../platform/services.js';
import { type Files, temporaryFolder, writeFiles } from '../../testing/project.js';
import type { Listing } from './listing.js';
import { listingOf, Listings, listings, listingWithIgnored } from './listings.js';
import { Watches } from './watches.js';

const onLinux = test.runIf(process.platform === 'linux');
const pathsOf = (listing: Listing) =>
  listing
    .files()
    .map(({ path }) => path)
    .sort();

/** `files` are from a home folder, whose `app` is the root. */
function openHome(files: Files, watches?: Watches) {
  const home = temporaryFolder(files);
  const root = join(home, 'app');
  fs.mkdirSync(root, { recursive: true });
  const variables = { HOME: home, USERPROFILE: home, CODE_RESEARCH_HOME: join(root, '.own') };
  const environment = readEnvironment(variables);
  const kept = new Listings(environment, watches);
  onTestFinished(() => kept.close());
  const current = () => kept.current(root, '');
  function ripgrep(listing: Listing, ...flags: string[]) {
    const args = ['--files', '--no-config', '--path-separator=/', '-g', '!.git', ...listing.ripgrepFlags, ...flags];
    const { stdout } = spawnSync(rgPath, args, { cwd: root, env: variables, encoding: 'utf8' });
    return stdout.split('\n').filter(Boolean).sort();
  }
  return { home, root, environment, kept, current, ripgrep, paths: async () => pathsOf(await current()) };
}

function open(files: Files, watches?: Watches) {
  return openHome(Object.fromEntries(Object.entries(files).map(([path, text]) => [`app/${path}`, text])), watches);
}

afterEach(() => void vi.useRealTimers());

describe('ignore rules', () => {
  test('nested rules apply with no .git, and what they hid is known', async () => {
    const listing = await open({ 'web/.gitignore': 'out/\r\n', 'web/out/a.js': '', 'out/b.js': '' }).current();
    expect(pathsOf(listing)).toEqual(['out/b.js', 'web/.gitignore']);
    expect(listing.omissions()).toEqual([{ path: 'web/out', isFolder: true, reason: 'ignored' }]);
  });

  test('any tree and rules give the files that ripgrep sees, hidden or not', async () => {
    const name = fc.constantFrom('a', 'b', 'ab', '.h', 'x.c', 'a b', 'é');
    const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
    const part = fc.oneof(
      name,
      fc.constantFrom('*', '**', '?', '*.c', 'a*', '[ab]', '[!a]', '{a,b}', '\\a', '.*', 'a**'),
    );
    const rule = fc
      .tuple(
        fc.constantFrom('', '', '!', '/', '!/', '#'),
        fc.array(part, { minLength: 1, maxLength: 3 }),
        fc.constantFrom('', '', '/', ' '),
      )
      .map(([start, parts, end]) => start + parts.join('/') + end);
    const place = fc.constantFrom(
      ...[
        '.gitignore',
        '.ignore',
        '.rgignore',
        '.git/info/exclude',
        'a/.gitignore',
        'a/.ignore',
        'b/.git/info/exclude',
      ].map((path) => `app/${path}`),
      '.config/git/ignore',
    );
    const rules = fc.dictionary(
      place,
      fc.array(rule, { maxLength: 4 }).map((lines) => lines.join('\n')),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(path, { minLength: 8, maxLength: 20 }), rules, async (paths, ruleFiles) => {
        const all = [...paths.map((path) => `app/${path}`), ...Object.keys(ruleFiles)];
        const leaves = all.filter((path) => !all.some((other) => other.startsWith(`${path}/`)));
        const { current, ripgrep, kept } = openHome({
          ...Object.fromEntries(leaves.map((path) => [path, ''])),
          ...ruleFiles,
        });
        const listing = await current();
        expect(pathsOf(listing)).toEqual(ripgrep(listing, '--hidden'));
        expect(pathsOf(listing).filter((path) => !listing.isHiddenByDefault(path))).toEqual(ripgrep(listing));
        kept.close();
      }),
      { seed: 4, numRuns: 100 },
    );
  });

  test.each([
    ['a parent folder', { '.gitignore': '*.log' }, ['a.ts']],
    [
      'an outer repository, which stop at the inner one',
      { '.gitignore': '*', '.git/x': '', 'app/.git/x': '' },
      ['a.log', 'a.ts'],
    ],
    ['a parent that ignores the root itself', { '.gitignore': '*' }, ['a.log', 'a.ts']],
    ["git's excludesFile", { '.gitconfig': '[core]\n\texcludesFile = ~/mine\n', mine: '*.log' }, ['a.ts']],
  ])('the rules of %s', async (_, outside, expected) => {
    const { current, ripgrep } = openHome({ ...outside, 'app/a.ts': '', 'app/a.log': '' });
    const listing = await current();
    expect(pathsOf(listing)).toEqual(expected);
    expect(ripgrep(listing, '--hidden')).toEqual(expected);
  });

  test('a rule with many wildcards is quick to fail', async () => {
    const name = 'a'.repeat(200);
    expect(await open({ '.ignore': `${'*a'.repeat(12)}b`, [name]: '' }).paths()).toEqual(['.ignore', name]);
  });

  test("a project's config adds rules, and a malformed part is named", async () => {
    const listing = await open({
      '.code-research.json': Buffer.from('\ufeff{"ignore": ["gen/"], "extensions": {".inc": "php"}}', 'utf16le'),
      '.claude-mem.json': '{"grammars": {"sol": {"package": "p", "extensions": [".sol"]}, "bad": {"package": "p"}}}',
      'gen/a.ts': '',
    }).current();
    expect(listing.entry('gen')).toBeUndefined();
    expect(listing.projectConfig).toMatchObject({
      extensions: { '.inc': 'php' },
      grammars: { sol: { package: 'p' } },
      problems: [expect.stringContaining('"bad" in .claude-mem.json')],
    });
  });
});

describe('what is listed', () => {
  test("empty folders and links are; credentials and the server's own folders are not", async () => {
    const { root, current } = open({ '.env': '', '.ssh/k': '', '.own/config.json': '', 'a/b': '' });
    fs.mkdirSync(join(root, 'empty'));
    fs.symlinkSync('a', join(root, 'link'));
    const entries = (await current()).entries().map(({ path, type }) => `${type} ${path}`);
    expect(entries).toEqual(['folder a', 'file a/b', 'folder empty', 'link link']);
  });

  onLinux('a name that is not UTF-8 is reported as unreadable', async () => {
    const { root, current } = open({ 'a/b': '' });
    await current();
    fs.writeFileSync(Buffer.concat([Buffer.from(`${root}/a/`), Buffer.from([0xe9])]), '');
    expect((await current()).omissions()).toEqual([{ path: 'a/\ufffd', isFolder: false, reason: 'unreadable' }]);
  });

  test('a named ignored folder is a tree of its own, and ignored files can be walked', async () => {
    const { root, environment } = open({ '.gitignore': 'gen\ndist', 'gen/x/dist/a.js': '', 'gen/.env': '' });
    const context = { services: new Services(environment), signal: new AbortController().signal };
    onTestFinished(() => context.services.peek(listings)?.close());
    const at = (relativePath: string) => ({
      root: { name: 'app', path: root, trusted: false },
      absolutePath: join(root, relativePath),
      relativePath,
      isFolder: true,
    });
    expect(pathsOf(await listingOf(at('gen/x'), context))).toEqual(['gen/x/dist/a.js']);
    expect(pathsOf(await listingWithIgnored(at(''), context))).toEqual(['.gitignore', 'gen/x/dist/a.js']);
    expect((await listingWithIgnored(at('gen'), context, 2)).entries().at(-1)?.path).toBe('gen/x/dist');
  });
});

describe.each([
  ['with watches', () => new Watches()],
  ['past the watch budget', () => new Watches(2)],
  ['with no watches', () => new Watches(0)],
])('freshness %s', (_, watches) => {
  test('after any edits the listing equals a new one, and the feed names each changed file', async () => {
    const path = fc
      .array(fc.constantFrom('a', 'b', 'app'), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join('/'));
    const step = fc.tuple(
      fc.constantFrom('write', 'write', 'write', 'remove', 'move', 'ignore', 'link'),
      path,
      path,
      fc.boolean(),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
        const { root, environment, current, kept } = open({}, watches());
        const mirror = new Map<string, string>();
        let { version } = await current();
        for (const [count, [action, from, to, isChecked]] of steps.entries()) {
          try {
            if (action === 'write') writeFiles(root, { [from]: String(count).padStart(2) });
            if (action === 'ignore') writeFiles(root, { [join(from, '..', '.gitignore')]: to });
            if (action === 'remove') fs.rmSync(join(root, from), { recursive: true });
            if (action === 'move') fs.renameSync(join(root, from), join(root, to));
            if (action === 'link') fs.symlinkSync('nowhere', join(root, from));
          } catch {
            // The step does not fit this tree.
          }
          if (!isChecked) continue;
          const listing = await current();
          for (const { path, kind } of listing.changesSince(version)!) {
            if (kind === 'deleted') mirror.delete(path);
            else mirror.set(path, fs.readFileSync(join(root, path), 'utf8'));
          }
          version = listing.version;
          const other = new Listings(environment, new Watches(0));
          const fresh = await other.current(root, '');
          other.close();
          const shape = (of: Listing) => of.entries().map(({ path, type }) => `${type} ${path}`);
          expect(shape(listing)).toEqual(shape(fresh));
          expect(mirror).toEqual(
            new Map(pathsOf(fresh).map((path) => [path, fs.readFileSync(join(root, path), 'utf8')])),
          );
        }
        kept.close();
        expect(kept.watches.count).toBe(0);
      }),
      { seed: 4, numRuns: 40 },
    );
  });

  test('a same-size edit within one clock tick is seen, even with the time set back', async () => {
    const { root, current } = open({ 'a.ts': '00' }, watches());
    for (let round = 10; round < 60; round++) {
      const { version } = await current();
      fs.writeFileSync(join(root, 'a.ts'), String(round));
      fs.utimesSync(join(root, 'a.ts'), 1, 1);
      expect((await current()).changesSince(version)).toEqual([{ path: 'a.ts', kind: 'changed' }]);
    }
  });

  test('a root that is deleted and made again is followed', async () => {
    const { root, paths } = open({ 'old.ts': '' }, watches());
    await paths();
    fs.rmSync(root, { recursive: true });
    writeFiles(root, { 'new.ts': '' });
    expect(await paths()).toEqual(['new.ts']);
    writeFiles(root, { 'newer.ts': '' });
    expect(await paths()).toEqual(['new.ts', 'newer.ts']);
  });

  test('a change to rules outside the watched folders applies at once', async () => {
    const { root, paths } = open({ '.git/info/exclude': '', 'a.log': '' }, watches());
    expect(await paths()).toEqual(['a.log']);
    writeFiles(root, { '.git/info/exclude': '*.log' });
    expect(await paths()).toEqual([]);
  });
});

describe('watches', () => {
  onLinux('an ignored folder takes none', async () => {
    const packages = Array.from({ length: 200 }, (_, count) => [`node_modules/p${count}/index.js`, '']);
    const { current, kept } = open({ '.gitignore': 'node_modules', 'src/a.ts': '', ...Object.fromEntries(packages) });
    await current();
    expect(kept.watches.count).toBe(2);
  });

  onLinux("a change lost when the kernel's queue overflows is still found", async () => {
    const { root, paths } = open({ 'busy/a': '', 'busy/b': '', 'quiet/old': '' });
    await paths();
    const events = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
    const flood = `const fs = require('fs'), files = ['a', 'b'].map((name) => fs.openSync(name, 'w'));
      for (let n = 0; n < ${events} + 10; n++) fs.writeSync(files[n % 2], 'x', 0);`;
    execFileSync(process.execPath, ['-e', flood], { cwd: join(root, 'busy') });
    fs.renameSync(join(root, 'quiet/old'), join(root, 'quiet/new'));
    expect(await paths()).toEqual(['busy/a', 'busy/b', 'quiet/new']);
  });

  test('an idle listing gives them back, and its versions mean nothing to the next', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const { current, kept } = open({ 'a/b': '' });
    const { version } = await current();
    vi.runAllTimers();
    expect(kept.watches.count).toBe(0);
    expect((await current()).changesSince(version)).toBeUndefined();
  });
});
