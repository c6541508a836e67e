import { setImmediate as nextTurn } from 'node:timers/promises';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { roots } from '../sources/roots.js';
import { gitIn } from '../testing/git.js';
import { contentOf, indexAt, openIndexedProject, otherServices } from '../testing/indexed-project.js';
import { temporaryFolder } from '../testing/project.js';

const fn = (name: string, body = '') => `export function ${name}() {${body}}\n`;

afterEach(() => void vi.useRealTimers());

describe('freshness', () => {
  test('after any edits and restarts, an updated index equals a fresh one', async () => {
    const path = fc.constantFrom('a.ts', 'b.ts', 'lib/a.ts', 'lib/c.py', 'lib', 'other');
    const name = fc.constantFrom('one', 'two', 'One');
    const step = fc.tuple(fc.constantFrom('write', 'write', 'remove', 'move', 'restart'), path, path, name, name);
    const { root, write, index, restart } = openIndexedProject({});
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 8 }), async (steps) => {
        for (const [action, from, to, defined, called] of steps) {
          const text = from.endsWith('.py') ? `def ${defined}(): ${called}()\n` : fn(defined, `${called}()`);
          if (action === 'restart') await restart();
          try {
            if (action === 'write') write({ [from]: text });
            if (action === 'remove') fs.rmSync(join(root, from), { recursive: true });
            if (action === 'move') fs.renameSync(join(root, from), join(root, to));
          } catch {
            // The step does not fit this tree.
          }
          (await index()).files();
        }
        const fresh = otherServices(root);
        expect(contentOf(await index())).toEqual(contentOf(await indexAt(fresh)));
        await fresh.close();
      }),
      { seed: 4, numRuns: 4, endOnFailure: true },
    );
  });

  test('same-size edits in one clock tick are each seen, by calls that overlap too', async () => {
    const { write, definers } = openIndexedProject({ 'a.ts': fn('f00'), 'b.ts': '' });
    for (let round = 10; round < 40; round++) {
      write({ 'b.ts': fn(`g${round}`) });
      const earlier = definers(`g${round}`);
      if (round % 2) await new Promise(setImmediate).then(() => new Promise(setImmediate));
      write({ 'a.ts': fn(`f${round}`) });
      expect([await definers(`f${round}`), await definers(`f${round - 1}`), await earlier]).toEqual([
        ['a.ts'],
        [],
        ['b.ts'],
      ]);
    }
  });

  test('a restart parses only what changed while stopped, and drops what was deleted', async () => {
    const { root, write, call, restart, definers } = openIndexedProject({
      'old.ts': fn('old'),
      'kept.ts': fn('kept'),
      'touched.ts': fn('touched'),
      'edited.ts': fn('before'),
    });
    await call('smart_index');
    await restart();
    fs.rmSync(join(root, 'old.ts'));
    write({ 'edited.ts': fn('afters'), 'touched.ts': fn('touched') });
    expect((await call('smart_index')).data).toMatchObject({ files: 3, parsed: 1, deleted: 1 });
    expect([await definers('old'), await definers('afters')]).toEqual([[], ['edited.ts']]);
    expect((await call('smart_index')).data.parsed).toBe(0);
    expect((await call('smart_index', { force: true })).data.parsed).toBe(3);
  });

  test('source is never given with the facts of other bytes, even after a write that no watch sees', async () => {
    const { root, index, definers } = openIndexedProject({ 'a.ts': fn('first') });
    const link = join(root, '..', 'link.ts');
    fs.linkSync(join(root, 'a.ts'), link);
    const current = await index();
    expect(current.text(current.file('a.ts')!)).toBe(fn('first'));
    fs.writeFileSync(link, fn('other'));
    expect(current.text(current.file('a.ts')!)).toBeUndefined();
    expect(await definers('other')).toEqual(['a.ts']);
  });

  test("a change to the project's extensions applies at once", async () => {
    const { write, definers } = openIndexedProject({ 'a.inc': 'def area(): pass\n' });
    expect(await definers('area')).toEqual([]);
    write({ '.code-research.json': '{"extensions": {".inc": "python"}}' });
    expect(await definers('area')).toEqual(['a.inc']);
  });

  test('an idle index is closed, and comes back without parsing', async () => {
    const { index, call } = openIndexedProject({ 'a.ts': fn('a') });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const { closed } = (await index()).home;
    vi.runAllTimers();
    vi.useRealTimers();
    expect(closed.aborted).toBe(true);
    expect((await call('smart_index')).data).toMatchObject({ files: 1, parsed: 0 });
  });
});

describe('what an index covers', () => {
  test("a worktree's symbols are found from there and not from the main checkout, which stays clean", async () => {
    const { root, write, definers } = openIndexedProject({ 'a.ts': fn('alpha') });
    const { git, commit } = gitIn(root);
    git('init', '-q');
    commit();
    await definers('alpha');
    expect(git('status', '--porcelain', '--ignored')).toBe('');
    git('worktree', 'add', '-q', '.wt/b');
    write({ '.wt/b/b.ts': fn('beta') });
    expect([await definers('alpha'), await definers('beta')]).toEqual([['a.ts'], []]);
    expect([await definers('alpha', '.wt/b/b.ts'), await definers('beta', '.wt/b')]).toEqual([
      ['.wt/b/a.ts'],
      ['.wt/b/b.ts'],
    ]);
  });

  test('installed packages are indexed only when named, ignored or not', async () => {
    const { definers, write } = openIndexedProject({ 'node_modules/p/a.ts': fn('inside') });
    for (const rules of ['', 'node_modules']) {
      write({ '.gitignore': rules });
      expect([await definers('inside'), await definers('inside', 'node_modules/p')]).toEqual([
        [],
        ['node_modules/p/a.ts'],
      ]);
    }
  });

  test('several roots are indexed at once', async () => {
    const { root, services, definers } = openIndexedProject({ 'a.ts': fn('same') });
    const second = temporaryFolder({ 'b.ts': fn('same') });
    services.get(roots).serve(second);
    expect(await Promise.all([definers('same', root), definers('same', second)])).toEqual([['a.ts'], ['b.ts']]);
  });

  test('awkward files are parsed or named with the reason, and the rest are indexed', async () => {
    const { call, definers, text } = openIndexedProject({
      'big.ts': `${'// a comment that fills the file up\n'.repeat(20_000)}${fn('big')}`,
      'deep.ts': `const deep =\n${'[\n'.repeat(5000)}${']\n'.repeat(5000)}${fn('afterDeep')}`,
      'wide.ts': Buffer.from(`\ufeff${fn('wide')}`.replace('\n', '\r\n'), 'utf16le'),
      'bundle.js': 'function a(){return 1};'.repeat(12_000),
      'huge.ts': '\n'.repeat(5 * 2 ** 20),
      'one.png': Buffer.from([1, 0]),
      'two.png': Buffer.from([2, 0]),
      'broken.ts': `${fn('before')}const = = ;\n`,
      'empty.ts': '',
    });
    for (const name of ['big', 'afterDeep', 'wide', 'before']) expect(await definers(name)).toHaveLength(1);
    expect((await call('smart_index')).data.skipped).toEqual([
      { path: 'bundle.js', reason: 'minified' },
      { path: 'huge.ts', reason: 'over 4 MiB' },
      { path: 'one.png', reason: 'binary' },
      { path: 'two.png', reason: 'binary' },
    ]);
    expect(await text('smart_index_status', { list: 'partial' })).toMatch(/^broken\.ts: syntax .* line 2$/m);
  });

  test('no secret reaches the store', async () => {
    const token = `ghp_${'zq7x'.repeat(9)}`;
    const { index, restart } = openIndexedProject({
      '.env': 'KEY=envsecret9',
      'app.yaml': 'password: k9xq2w7z\n',
      'a.ts': `export const key = '${token}';\n`,
    });
    const current = await index();
    const said = JSON.stringify([contentOf(current), current.files().map((file) => current.text(file))]);
    await restart();
    const stored = fs.readFileSync(join(current.home.cacheFolder, 'index.sqlite'), 'latin1');
    expect(stored).toContain('app.yaml');
    expect(said + stored).not.toMatch(/envsecret|k9xq|zq7x/);
  });
});

describe('waiting', () => {
  test('a call past its wait reports progress and says how far the index is, which is never "done" early', async () => {
    const files = Array.from({ length: 40 }, (_, file) => [`f${file}.ts`, fn('f', 'g(1);\n'.repeat(2000))]);
    const { services, call } = openIndexedProject(Object.fromEntries(files), { config: { index: { waitSeconds: 0 } } });
    expect((await call('smart_index_status')).data.status).toBe('none');
    const reportProgress = vi.fn();
    // The clock is moved by hand, since a quick build would end before the first report is due.
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    const outcome = indexAt(services, undefined, { reportProgress }).then(() => 'ready', String);
    while (!(await Promise.race([outcome, nextTurn()]))) vi.advanceTimersByTime(500);
    vi.useRealTimers();
    expect(await outcome).toMatch(/: Not ready: indexing .*, \d+% /);
    expect(reportProgress).toHaveBeenCalled();
    await expect
      .poll(async () => (await call('smart_index_status')).data, { timeout: 50_000 })
      .toMatchObject({ status: 'done' });
    expect((await call('smart_index_status')).data).toMatchObject({ percent: 100, files: 40, symbols: 40 });
  });
});
