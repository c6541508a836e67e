import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { contentOf, indexAt, openIndexedProject, otherServices } from '../testing/indexed-project.js';
import { temporaryFolder } from '../testing/project.js';
import { storesIn, withConnection } from '../store/connection.js';
import type { Snapshot } from '../model/snapshot.js';
import { seal } from '../store/seal.js';
import type { StoredTree } from './stored-tree.js';
import { WORKER_FILE, WorkerPool, workerPool } from '../store/workers/pool.js';

const FILES = { 'a.ts': 'export function a() {}\n', 'b.ts': 'export function b() { a(); }\n' };

const factsOf = ({ home }: Snapshot) => (home as StoredTree).stores.facts;

function overwrite(path: string, from: number) {
  fs.writeFileSync(path, fs.readFileSync(path).fill(0x5a, from));
}

describe('a store that cannot be trusted is rebuilt', () => {
  test.each<[string, (folder: string, file: string) => void]>([
    ['garbage', (_, file) => overwrite(file, 0)],
    ['cut short', (_, file) => fs.truncateSync(file, 6000)],
    [
      'damaged after a kill',
      (folder, file) => (overwrite(file, fs.statSync(file).size - 4096), fs.rmSync(join(folder, 'seal'))),
    ],
    [
      'of another version',
      (folder) => (
        withConnection({ store: folder }, (store) => store.exec("UPDATE meta SET version = '0'")),
        seal(folder)
      ),
    ],
    [
      'altered while stopped',
      (folder) =>
        withConnection({ store: folder }, (store) => store.exec('DELETE FROM term_documents; PRAGMA wal_checkpoint')),
    ],
  ])('%s', async (_, damage) => {
    const { index, restart, call } = openIndexedProject(FILES);
    const before = await index();
    const expected = contentOf(before);
    await restart();
    damage(before.home.cacheFolder, join(before.home.cacheFolder, 'index.sqlite'));
    expect((await call('smart_index')).data).toMatchObject({ parsed: 0, reused: 2 });
    expect(contentOf(await index())).toEqual(expected);
  });

  // In another process: closing a file of the store would drop this one's locks on it.
  const edit = (script: string) => (folder: string) =>
    execFileSync(process.execPath, ['-e', `for (const file of ['index.sqlite', 'index.sqlite-wal']) ${script}`], {
      cwd: folder,
    });
  const misspell = edit(
    `fs.existsSync(file) && fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replaceAll('total', 'wrong'), 'latin1')`,
  );
  const SHOP = { 'cart.ts': 'export function total() {}\nexport function pay() { total(); }\n' };

  test.each([
    ['cut short', edit('fs.truncateSync(file, fs.statSync(file).size >> 1)')],
    ['filled with garbage', edit('fs.writeFileSync(file, fs.readFileSync(file).fill(90, 100))')],
    ['changed where SQLite cannot tell', misspell],
  ])('%s while open', async (_, damage) => {
    const { index, text } = openIndexedProject(SHOP);
    damage((await index()).home.cacheFolder);
    expect(await text('smart_outline', { file_path: 'cart.ts' })).toContain('total');
    expect(await text('smart_callers', { symbol_name: 'total' })).toContain('pay');
  });

  test.each([
    ['cut short', edit('fs.existsSync(file) && fs.truncateSync(file, fs.statSync(file).size >> 1)')],
    ['filled with garbage', edit('fs.existsSync(file) && fs.writeFileSync(file, fs.readFileSync(file).fill(90, 100))')],
    ['changed where SQLite cannot tell', misspell],
    ['evicted', (folder: string) => fs.rmSync(join(folder, '..'), { recursive: true })],
  ])("the repository's facts, %s while stopped", async (_, damage) => {
    const { index, restart, text } = openIndexedProject(SHOP);
    const facts = factsOf(await index());
    await restart();
    damage(facts);
    expect(await text('smart_callers', { symbol_name: 'total' })).toContain('pay');
    expect(await text('smart_outline', { file_path: 'cart.ts' })).toContain('total');
  });

  test('changed while open, and not asked again before the server stops', async () => {
    const { index, restart, text } = openIndexedProject(SHOP);
    misspell((await index()).home.cacheFolder);
    await restart();
    expect(await text('smart_callers', { symbol_name: 'total' })).toContain('pay');
  });

  test('a read that fails in mid-call', async () => {
    const { index, call } = openIndexedProject(SHOP);
    const before = await index();
    withConnection({ facts: factsOf(before) }, (store) => store.exec("UPDATE uses SET json = '{}'"));
    expect((await call('smart_callers', { symbol_name: 'total' })).data.targets[0].calls).toHaveLength(1);
    expect(await index()).not.toBe(before);
  });

  test.skipIf(process.platform === 'win32')('deleted while open', async () => {
    const { index, services, write, definers } = openIndexedProject(FILES);
    await index();
    fs.rmSync(services.environment.cacheFolder, { recursive: true });
    write({ 'c.ts': 'function c() {}' });
    expect([await definers('a'), await definers('c')]).toEqual([['a.ts'], ['c.ts']]);
  });
});

test("a caller's mistake is not taken for damage", async () => {
  const { index, call } = openIndexedProject(FILES);
  const before = await index();
  expect((await call('semantic_search', { question: 'a', paths: ['*a'.repeat(3000)] })).errorKind).toBe('too_large');
  expect(await index()).toBe(before);
});

test('a second server on the same cache writes to a copy of its own', async () => {
  const { root, services, index, write } = openIndexedProject(FILES);
  const first = await index();
  const other = otherServices(root, services.environment.variables);
  const second = await indexAt(other);
  expect(second.home.cacheFolder).not.toBe(first.home.cacheFolder);
  expect(second.generation).toBe(0);
  write({ 'a.ts': 'export function renamed() {}\n' });
  const [mine, theirs] = await Promise.all([index(), indexAt(other)]);
  expect(contentOf(theirs)).toEqual(contentOf(mine));
  expect(theirs.filesDefining('renamed')).toHaveLength(1);
});

test('a cache that cannot be written still gives an index', async () => {
  const { services, definers } = openIndexedProject(FILES);
  fs.writeFileSync(services.environment.cacheFolder, 'not a folder');
  expect(await definers('a')).toEqual(['a.ts']);
});

test('an index killed midway is finished, not taken for whole', async () => {
  const callers = Array.from({ length: 300 }, (_, file) => [
    `f${file}.ts`,
    `function f(n = ${file}) {${'target();\n'.repeat(400)}}`,
  ]);
  const { root, services, call, definers } = openIndexedProject(Object.fromEntries(callers));
  const { variables, cacheFolder } = services.environment;
  const child = spawn(process.execPath, [bundledFile('code-research.js'), 'call', 'smart_index'], {
    cwd: root,
    env: { ...variables, CODE_RESEARCH_SERVER: 'off' },
    stdio: 'ignore',
  });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  function storedFiles() {
    const entries = join(cacheFolder, 'entries');
    const entry = fs
      .readdirSync(entries)
      .find((name) => !/^\.|lock$/.test(name) && !fs.existsSync(join(entries, name, 'gate')));
    return withConnection(
      { store: storesIn(join(entries, entry!))[0]! },
      (db) => db.prepare('SELECT id FROM files').all().length,
      true,
    );
  }
  await vi.waitFor(() => expect(storedFiles()).toBeGreaterThan(0), { interval: 5, timeout: 50_000 });
  child.kill('SIGKILL');
  await exited;
  const stored = storedFiles();
  const { data } = await call('smart_index');
  expect(data).toMatchObject({ files: 300 });
  expect(data.parsed + data.reused).toBe(300 - stored);
  expect(await definers('f')).toHaveLength(300);
});

test.runIf(process.platform === 'linux')(
  'with too little virtual memory the parser refuses, and stores nothing',
  async () => {
    const { root, services, call } = openIndexedProject(FILES);
    const limited = (...args: string[]) => {
      const command = [
        '-c',
        'ulimit -v 8000000; exec "$@" 2>&1',
        'sh',
        process.execPath,
        bundledFile('code-research.js'),
      ];
      const env = { ...services.environment.variables, CODE_RESEARCH_SERVER: 'off' };
      return spawnSync('sh', [...command, ...args], { cwd: root, env, encoding: 'utf8' }).stdout;
    };
    expect(limited('call', 'smart_callers', '{"symbol_name":"a"}')).toContain('ulimit -v');
    expect(limited('call', 'smart_outline', '{"file_path":"a.ts"}')).toContain('ulimit -v');
    expect(limited('call', 'grep_search', '{"query":"function b"}')).toContain('b.ts');
    expect((await call('smart_index')).data).toMatchObject({ files: 2, symbols: 2, parsed: 2 });
  },
);

test('a file that crashes or hangs a worker costs that file alone', async () => {
  // The real worker, on a disk where one file kills the thread twice, one stalls it, and one is in hand at a death.
  const folder = temporaryFolder({
    'faulty.mjs': `
      import fs from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      export default () => {};
      const { openSync } = fs;
      fs.openSync = (path, ...rest) => {
        const fault = /(crash|hang|bystander)\\.ts$/.exec(path)?.[1];
        const isNew = (mark) => fs.mkdirSync(new URL(mark, import.meta.url), { recursive: true });
        if (fault && (isNew(fault) || (fault === 'crash' && isNew('again')))) {
          while (fault === 'hang');
          process.exit(1);
        }
        return openSync(path, ...rest);
      };
      syncBuiltinESMExports();
      export const { prepare, collect, seal, indexBatch } = await import('${pathToFileURL(bundledFile(WORKER_FILE))}');`,
  });
  const pool = new WorkerPool({ workers: 2, fileSeconds: 3, waitSeconds: 60 }, join(folder, 'faulty.mjs'));
  const create = vi.spyOn(workerPool, 'create').mockReturnValue(pool);
  onTestFinished(() => create.mockRestore());
  const { call, definers, restart } = openIndexedProject({
    ...FILES,
    'crash.ts': 'function survivor() {}',
    'hang.ts': 'x',
    'bystander.ts': 'function bystander() {}',
    'z.ts': 'function z() {}',
  });
  expect((await call('smart_index')).data.skipped).toEqual([
    { path: 'crash.ts', reason: 'crashed the parser' },
    { path: 'hang.ts', reason: 'took over 3 s' },
  ]);
  for (const name of ['a', 'bystander', 'z']) expect(await definers(name)).toEqual([`${name}.ts`]);
  // The crash may have been the machine's fault, so the next start tries again.
  create.mockRestore();
  await restart();
  expect(await definers('survivor')).toEqual(['crash.ts']);
});
