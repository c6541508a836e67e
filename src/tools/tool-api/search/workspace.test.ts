import { linkSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { indexes } from '../../../snapshot/indexes.js';
import { workerPool } from '../../../store/workers/pool.js';
import { callIn } from '../../../testing/hints.js';
import { type Files, openProject, temporaryFolder } from '../../../testing/project.js';
import { openWorkspace } from '../../../testing/workspace.js';

const TEAM = { data_sources: ['workspace:team'] };
const steps = Array.from({ length: 60 }, (_, step) => `    total += ${step}\n`).join('');
const repositories: Record<string, Files> = {
  'acme/billing': {
    'package.json': '{"description": "Charges customers and sends invoices"}',
    'src/main.py': `def send_invoice(customer):\n    """Mails the invoice to a customer."""\n    total = 0\n${steps}    return total\n`,
    'docs/guide.md': 'Invoices go out monthly.\n',
  },
  'acme/mail': {
    'README.md': '# Mail\n\nDelivers messages over SMTP.\n',
    'src/main.py': 'def retry_delivery(message):\n    """Retries a bounced message."""\n    return message  # shared\n',
  },
  shop: {
    'src/main.py': 'def cart_total(cart):\n    return sum(cart)  # shared\n',
    'lib/tax.ts': 'export const taxRate = 2;\n',
  },
  four: { 'a.txt': 'nothing\n' },
  five: {
    'a.txt': 'nothing\n',
    'logo.bin': '\0shared\n',
    '.gitignore': 'out\n',
    'out/x.txt': 'shared\n',
    '.env': 'shared',
  },
};
const identifiersOf = ({ data }: { data: any }): string[] => data.results.map(({ identifier }: any) => identifier);

describe('semantic_search', () => {
  test('one ranking covers a workspace, and its hint reads the right repository', async () => {
    const { call, text } = await openWorkspace(repositories);
    const reply = await call('semantic_search', { question: 'How is a bounced message retried?', ...TEAM });
    expect(reply.data).toMatchObject({ repositoriesSearched: 5, notSearched: undefined });
    expect(reply.data.results[0]).toMatchObject({
      identifier: 'acme/mail::src/main.py::retry_delivery',
      kind: 'Symbol',
      startLine: 1,
      endLine: 3,
      dataSource: { id: 'acme/mail', name: 'acme/mail' },
      score: 1,
      description: 'Retries a bounced message.',
    });
    expect(await text(...callIn(reply.hints.at(-1)))).toContain('def retry_delivery');
  });

  test('paths, extensions and exclude_markdown narrow it, in one repository or several', async () => {
    const { call } = await openWorkspace(repositories);
    const found = async (filter: object) => {
      const { data } = await call('semantic_search', { question: 'invoice', ...TEAM, ...filter });
      return [...new Set(data.results.map(({ path }: any) => path))].sort();
    };
    for (const data_sources of [['team'], ['acme/billing']]) {
      expect(await found({ data_sources, paths: ['./doc'] })).toEqual(['docs/guide.md']);
      expect(await found({ data_sources, paths: ['acme/billing::src', '*.json'] })).toEqual([
        'package.json',
        'src/main.py',
      ]);
      expect(await found({ data_sources, extensions: ['.py'] })).toEqual(['src/main.py']);
      expect(await found({ data_sources, exclude_markdown: true })).toEqual(['package.json', 'src/main.py']);
    }
    expect(await found({ paths: ['shop::src'] })).toEqual([]);
  });

  test('scores are those that one repository holding all the files would give', async () => {
    const word = fc.constantFrom('parse', 'retry', 'cache', 'token', 'stream', 'buffer', 'socket');
    const body = fc.array(word, { minLength: 2, maxLength: 9 });
    const bodies = fc.sample(body, { seed: 9, numRuns: 24 });
    const files = bodies.map((words, at): [string, string] => [
      `m${at}.py`,
      `def ${words[0]}_${words[1]}():\n    return "${words.join(' ')}"\n`,
    ]);
    const share = (part: number) => Object.fromEntries(files.filter((_, at) => at % 3 === part));
    const split = await openWorkspace({ a: share(0), b: share(1), c: share(2) });
    const whole = openProject(Object.fromEntries(files));
    const ranking = ({ data }: any) => data.results.map(({ path, score }: any) => `${path} ${score}`);
    for (const words of fc.sample(body, { seed: 10, numRuns: 12 })) {
      const question = words.join(' ');
      const expected = ranking(await whole.call('semantic_search', { question }));
      expect(expected).not.toEqual([]);
      expect(ranking(await split.call('semantic_search', { question, ...TEAM }))).toEqual(expected);
    }
  });

  test.each([
    ['how does shop retry a refund', 'shop'],
    ['retry a refund in billing', 'acme/billing'],
    ['acme/billing retry refund', 'acme/billing'],
    ['retry a refund for the shop', 'a'],
  ])('"%s" prefers %s', async (question, name) => {
    const files = { 'pay.py': 'def retry_refund():\n    pass\n' };
    const { call } = await openWorkspace({ a: files, 'acme/billing': files, shop: files });
    expect((await call('semantic_search', { question, ...TEAM })).data.results[0].dataSource.name).toBe(name);
  });

  test("one repository's newer version folder does not rank down another's", async () => {
    const code = 'def refund():\n    pass\n';
    const { call } = await openWorkspace({ a: { 'v1/pay.py': code }, b: { 'v2/pay.py': code } });
    const { data } = await call('semantic_search', { question: 'refund', ...TEAM });
    expect(data.results.map(({ score }: any) => score)).toEqual([1, 1]);
  });
});

describe('answers are current', () => {
  test.each(['semantic_search', 'grep_search'])(
    '%s sees edits, new files and deletions, across a restart too',
    async (tool) => {
      const { call, write, folder, restart } = await openWorkspace(repositories);
      const holders = async () => {
        const { data } = await call(tool, { query: 'zebra', ...TEAM });
        return [...new Set(data.results.map(({ dataSource, path }: any) => `${dataSource.name} ${path}`))].sort();
      };
      await call('semantic_search', { question: 'zebra', ...TEAM });
      expect(await holders()).toEqual([]);
      write({ 'shop/src/main.py': 'def zebra():\n    pass\n', 'four/new/z.py': 'def zebra():\n    pass\n' });
      expect(await holders()).toEqual(['four new/z.py', 'shop src/main.py']);
      rmSync(join(folder, 'four/new'), { recursive: true });
      expect(await holders()).toEqual(['shop src/main.py']);
      await restart();
      write({ 'shop/src/main.py': 'def horse():\n    pass\n', 'five/z.py': 'zebra = 1\n' });
      expect(await holders()).toEqual(['five z.py']);
    },
  );

  test('a write that no watch sees is taken in once a hit shows it', async () => {
    const { call, folder } = await openWorkspace(repositories);
    const link = join(temporaryFolder(), 'link');
    linkSync(join(folder, 'shop/src/main.py'), link);
    await call('semantic_search', { question: 'cart total', ...TEAM });
    writeFileSync(link, 'def cart_weight(cart):\n    pass\n');
    await call('semantic_search', { question: 'cart total', ...TEAM });
    expect(identifiersOf(await call('semantic_search', { question: 'cart', ...TEAM }))).toEqual([
      'shop::src/main.py::cart_weight',
    ]);
  });
});

describe('what was not searched is named', () => {
  test.each(['semantic_search', 'grep_search', 'explore'])(
    '%s names a repository whose folder is gone',
    async (tool) => {
      const { text, folder } = await openWorkspace(repositories);
      const ask = () => text(tool, { query: 'cart_total', ...TEAM });
      expect(await ask()).toContain('shop::src/main.py');
      renameSync(join(folder, 'shop'), join(folder, 'moved'));
      expect(await ask()).toContain('Left out, as the folder is gone: shop.');
      renameSync(join(folder, 'moved'), join(folder, 'shop'));
      expect(await ask()).toContain('shop::src/main.py');
    },
  );

  test('one that is still being indexed, or whose index failed', async () => {
    const { call, text, services } = await openWorkspace(repositories, {
      config: { index: { waitSeconds: 0, workers: 2 } },
    });
    const pool = services.get(workerPool);
    const indexBatch = pool.indexBatch.bind(pool);
    let resume!: () => void;
    const paused = new Promise<void>((resolve) => (resume = resolve));
    vi.spyOn(pool, 'indexBatch').mockImplementation(async (task, signal) => {
      if (task.folder.root.endsWith('mail')) throw new Error('disk on fire');
      if (task.folder.root.endsWith('shop')) await paused;
      return indexBatch(task, signal);
    });
    const ask = () => text('semantic_search', { question: 'invoice', ...TEAM });
    await expect
      .poll(ask, { timeout: 20_000 })
      .toMatch(
        /Not ready, so not searched: shop\.[^]*Failed, so not searched: acme\/mail \(.*disk on fire[^]*send_invoice/,
      );
    expect((await call('get_data_sources')).data.message).toBe('Left out, as they cannot answer: acme/mail (Failed).');
    resume();
    await expect.poll(ask, { timeout: 20_000 }).not.toContain('Not ready');
  });

  test('a wrong name gets the nearest, and a tool for one repository refuses a workspace', async () => {
    const { text } = await openWorkspace(repositories);
    expect(await text('grep_search', { query: 'x', data_sources: ['billing'] })).toContain(
      'nearest name is "acme/billing"',
    );
    expect(await text('grep_search', { query: 'x', data_sources: ['workspace:tam'] })).toContain(
      'Workspaces: workspace:team.',
    );
    expect(await text('grep_search', { query: 'x', data_sources: ['lib'] })).toContain('"lib" is no data source.');
    expect(await text('smart_outline', { path: 'workspace:team' })).toContain(
      'reads one repository, and workspace:team holds acme/billing',
    );
  });
});

describe('grep_search', () => {
  test('finds what a search of each repository finds, with or without indexes', async () => {
    const { call } = await openWorkspace({
      ...repositories,
      six: { 'old.txt': Buffer.from('caf\xe9 shared\r\n', 'latin1') },
    });
    const queries = [
      { query: 'shared' },
      { query: 'café' },
      { query: 'main' },
      { query: 'd.f \\w+_t', regex: true },
      { query: '=', paths: ['li', 'src/*.py'] },
      { query: 'e', extensions: ['md'] },
    ];
    const sorted = (results: any[]) => results.toSorted((a, b) => a.identifier.localeCompare(b.identifier));
    for (const isIndexed of [false, true]) {
      if (isIndexed) await call('semantic_search', { question: 'x', ...TEAM });
      for (const query of queries) {
        const { data } = await call('grep_search', { ...query, ...TEAM, max_tokens: 20_000 });
        const each = [...Object.keys(repositories), 'six'].map((name) =>
          call('grep_search', { ...query, data_sources: [name], max_tokens: 20_000 }),
        );
        expect(data.results).not.toEqual([]);
        expect(sorted(data.results)).toEqual(
          sorted((await Promise.all(each)).flatMap((reply) => reply.data.results ?? [])),
        );
      }
    }
  });

  test('a bad pattern is an error even when no file could match', async () => {
    const { call } = await openWorkspace(repositories);
    await call('semantic_search', { question: 'x', ...TEAM });
    expect((await call('grep_search', { query: 'zebras(', regex: true, ...TEAM })).errorKind).toBe('invalid');
  });

  test('a hint about one file leads to its repository alone', async () => {
    const lines = { 'a.txt': 'hit\n'.repeat(300) };
    const { call } = await openWorkspace({ one: lines, two: lines });
    const { hints } = await call('grep_search', { query: 'hit', ...TEAM, max_tokens: 900 });
    expect(identifiersOf(await call(...callIn(hints.at(-1))))).toEqual(['one::a.txt']);
  });
});

test('explore answers from the repository that ranks best, and its hint stays there', async () => {
  const { call, text } = await openWorkspace(repositories);
  const question = 'How is the invoice mailed to a customer?';
  const { data, hints } = await call('explore', { question, path: 'workspace:team', max_tokens: 400 });
  expect(data.spans[0]).toMatchObject({ dataSource: 'acme/billing', path: 'src/main.py' });
  expect(await text('explore', { question, ...TEAM })).toContain('acme/billing::src/main.py:1-64 send_invoice');
  expect(await text(...callIn(hints.at(-1)))).toContain('total += 30');
  const trace = 'Traceback (most recent call last):\n  File "/srv/src/main.py", line 2, in cart_total\nTypeError: boom';
  expect((await call('explore', { question: trace, ...TEAM })).data.spans[0].dataSource).toBe('shop');
});

describe('get_data_sources', () => {
  test("a new user's first call lists the project, and builds no index", async () => {
    const { call, root, services } = openProject({ 'README.md': '# App\n\nSells shoes to people who walk.\n' });
    expect((await call('get_data_sources', { ready_only: true })).data.data_sources).toMatchObject([
      { id: 'app', name: 'app', type: 'Repository', state: 'New', description: 'Sells shoes to people who walk.' },
    ]);
    expect(services.get(indexes).glance(root).status).toBe('none');
  });

  test('a missing one is listed only on request, and named otherwise', async () => {
    const { call, folder } = await openWorkspace(repositories);
    rmSync(join(folder, 'four'), { recursive: true });
    const { data } = await call('get_data_sources');
    expect(data.data_sources[0]).toMatchObject({ id: 'workspace:team', type: 'Workspace', repositoryCount: 5 });
    expect(data.message).toBe('Left out, as they cannot answer: four (Missing).');
    expect((await call('get_data_sources', { ready_only: false })).data.data_sources.at(-1)).toMatchObject({
      name: 'four',
      state: 'Missing',
    });
  });

  test('a query ranks by description and by code, and one that fits nothing keeps all', async () => {
    const { call } = await openWorkspace(repositories);
    await call('semantic_search', { question: 'x' });
    const names = async (query: string) =>
      (await call('get_data_sources', { query })).data.data_sources.map(({ name }: any) => name);
    expect(await names('who charges customers?')).toEqual(['acme/billing', 'workspace:team']);
    expect(await names('tax rate')).toEqual(['shop', 'workspace:team']);
    expect(await names('zebra')).toHaveLength(7);
  });
});

test.runIf(process.platform === 'linux')(
  'open files do not grow with the number of repositories',
  async () => {
    const many = Object.fromEntries(
      Array.from({ length: 90 }, (_, at) => [`r${at}`, { 'a.txt': `word${at} common\n` }]),
    );
    const { call, text, folder, services } = await openWorkspace(many, { config: { index: { workers: 1 } } });
    const before = readdirSync('/proc/self/fd').length;
    expect((await call('semantic_search', { question: 'common', ...TEAM })).data.filesSearched).toBe(90);
    expect(readdirSync('/proc/self/fd').length - before).toBeLessThan(60);
    for (const path of Object.keys(many))
      expect((await call('smart_search', { query: 'common', path })).status).toBe('hasResults');
    expect(Object.keys(many).filter((name) => services.get(indexes).watch(join(folder, name)))).toHaveLength(64);
    expect(await text('smart_search', { query: 'common' })).toMatch(
      /^Error: .* and 83 more, which get_data_sources lists\.$/,
    );
  },
  60_000,
);
