import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Files, openProject } from '../../testing/project.js';

type Project = ReturnType<typeof openProject>;

async function found(project: Project, query: string, more = {}): Promise<string[]> {
  const { data } = await project.call('smart_search', { query, ...more });
  return data.results.map(({ path, name, kind }: any) => (kind === 'text' ? path : `${path} ${name}`));
}

const best = async (files: Files, query: string) => (await found(openProject(files), query))[0];

const RETRY = {
  'src/backoff.ts': 'export function retryDelayMs(attempt: number) {\n  return 2 ** attempt;\n}\n',
  'src/client.ts': 'export function send() {\n  wait(retryDelayMs(1));\n  wait(retryDelayMs(2));\n}\n',
  'src/retry-delay.test.ts':
    "test('retry delay grows', () => {\n  retryDelayMs(1); // retry delay\n  retryDelayMs(2);\n});\n",
};

describe('ranking', () => {
  test('words find the identifier that joins them, above its uses and its tests', async () => {
    expect((await found(openProject(RETRY), 'retry delay'))[0]).toBe('src/backoff.ts retryDelayMs');
    expect(await best(RETRY, 'retryDelayMs')).toBe('src/backoff.ts retryDelayMs');
    expect(await best(RETRY, 'retry_delay_ms')).toBe('src/backoff.ts retryDelayMs');
  });

  test('tests come first when they are asked for', async () => {
    expect(await best(RETRY, 'tests for the retry delay')).toMatch(/^src\/retry-delay.test.ts/);
  });

  test.each([
    ['订单', 'def 取消订单():\n    pass\n', '取消订单'],
    ['订单', 'def cancel():\n    """用户可以取消订单。"""\n', 'cancel'],
    ['キャンセル', 'def cancel():\n    # 注文をキャンセルする\n    pass\n', 'cancel'],
    ['größe', 'def berechneGröße():\n    pass\n', 'berechneGröße'],
    ['caching results', 'def cacheResult():\n    pass\n', 'cacheResult'],
    ['auth', 'def authenticate():\n    pass\n', 'authenticate'],
    ['configuration', 'def read_config():\n    pass\n', 'read_config'],
    ['context', 'def push_ctx():\n    pass\n', 'push_ctx'],
    ['addr', 'def getaddrinfo():\n    pass\n', 'getaddrinfo'],
    ['websocket', 'class WebSocketClient:\n    pass\n', 'WebSocketClient'],
    ['g', 'def g():\n    pass\n', 'g'],
  ])('%s finds its symbol', async (query, source, name) => {
    expect(await best({ 'a.py': `def other():\n    pass\n${source}`, 'b.py': 'def 用户():\n    pass\n' }, query)).toBe(
      `a.py ${name}`,
    );
  });

  test.each(['vendor/a/tax.ts', 'legacy/tax.ts', 'examples/tax.ts', 'a/tax.generated.ts', '__tests__/tax.ts'])(
    'source outranks the same text in %s',
    async (path) => {
      const source = 'export function tax() {}\n';
      expect(await found(openProject({ [path]: source, 'z/tax.ts': source }), 'tax')).toEqual([
        'z/tax.ts tax',
        `${path} tax`,
      ]);
    },
  );

  test('a qualified name picks among namesakes', async () => {
    const files = { 'a.py': 'class Bill:\n    def total(self): pass\nclass Cart:\n    def total(self): pass\n' };
    expect(await best(files, 'Cart.total')).toBe('a.py Cart.total');
    expect(await best(files, 'Bill::total')).toBe('a.py Bill.total');
  });

  test('the exact spelling of a name comes before its other spellings', async () => {
    const files = { 'tally.py': 'def tally(items):\n    return len(items)\n', 'z.py': 'class _Tally:\n    pass\n' };
    expect(await best(files, '_Tally')).toBe('z.py _Tally');
    expect(await best(files, 'tally')).toBe('tally.py tally');
  });

  test('a language that the query names comes first', async () => {
    const files = { 'a/tax.ts': 'export function roundTax() {}\n', 'b/tax.py': 'def round_tax(): pass\n' };
    expect(await best(files, 'how is tax rounded in Python')).toBe('b/tax.py round_tax');
    expect(await best(files, 'how is tax rounded in TypeScript')).toBe('a/tax.ts roundTax');
  });

  test('a message is found although the source has a placeholder in it', async () => {
    const project = openProject({
      'match.ts': '/** Cannot match if not used with a string. */\nexport function toMatch() {}\n',
      'guard.test.ts': `test('refuses', () => expect(run).toThrow('toMatch cannot be used with "not"'));\n`,
      'guard.ts':
        'export function refuse(name: string) {\n  log(name);\n  throw new Error(`${name} cannot be used with "not"`);\n}\n',
    });
    const { data } = await project.call('smart_search', { query: 'toMatch cannot be used with "not"' });
    expect(data.results[0]).toMatchObject({ name: 'refuse', preview: [{ line: 1 }, { line: 3 }] });
  });

  test.each([
    [['v3/a.ts', 'v4/a.ts'], 'tax', 'v4/a.ts'],
    [['v3/a.ts', 'v4/a.ts'], 'tax in v3', 'v3/a.ts'],
    [['v1/x.ts', 'v1/y.ts', 'v1/z.ts', 'x.ts', 'y.ts', 'z.ts'], 'tax', 'x.ts'],
  ])('the current version comes first unless another is named (%j, %s)', async (paths, query, first) => {
    const files = Object.fromEntries(paths.map((path) => [path, 'export function tax() {}\n']));
    expect(await best(files, query)).toBe(`${first} tax`);
  });

  test('hits are spread over files', async () => {
    const many = ['A', 'B', 'C', 'D'].map((name) => `export function parse${name}x() {}\n`).join('');
    const paths = await found(openProject({ 'a.ts': many, 'b.ts': 'export function parseEx() {}\n' }), 'parse');
    expect(paths.slice(0, 3)).toContain('b.ts parseEx');
  });

  test('an updated index ranks as a fresh one', async () => {
    const word = fc.constantFrom('cart', 'total', 'tax', 'taxable', 'rate', 'web', 'socket', 'websocket');
    const source = fc
      .array(fc.tuple(word, word, word), { maxLength: 4 })
      .map((rows) => rows.map(([a, b, c]) => `def ${a}_${b}():\n    return "${c} ${a} ${b}"\n`).join(''));
    const edit = fc.tuple(fc.constantFrom('a.py', 'tax.py', 'web/c.py', 'tests/d.py', 'e.py'), fc.option(source));
    const [project, files] = [openProject({}), {} as Files];
    for (const [path, text] of fc.sample(edit, { seed: 7, numRuns: 60 })) {
      if (text === null) rmSync(join(project.root, path), { force: true });
      else project.write({ [path]: text });
      if (text === null) delete files[path];
      else files[path] = text;
      await project.call('smart_search', { query: 'tax' });
    }
    const fresh = openProject(files);
    for (const query of ['tax', 'cart total rate', 'web socket', 'sock', 'tax_rate']) {
      const [updated, rebuilt] = await Promise.all(
        [project, fresh].map((each) => each.text('smart_search', { query, include_scores: true })),
      );
      expect(updated).toBe(rebuilt);
    }
  });
});

describe('the reply', () => {
  test('gives locations with the lines that match, not whole files', async () => {
    const body = Array.from({ length: 200 }, (_, line) => `    step(${line})\n`).join('');
    const project = openProject({ 'shop.py': `def tax(price):\n${body}\ndef bill():\n${body}    return tax(1)\n` });
    expect(await project.text('smart_search', { query: 'Where is `tax`?' })).toMatchInlineSnapshot(`
      "2 hits for "Where is \`tax\`?" (fts)
      shop.py:1-201 function tax
      1| def tax(price):
      shop.py:203-404 function bill
      203| def bill():
      404| return tax(1)
      hint: Read one: smart_unfold {"file_path":"shop.py","symbol_name":"tax"}"
    `);
    expect((await project.call('smart_search', { query: 'tax' })).data).toMatchObject({
      mode: 'fts',
      results: expect.arrayContaining([
        expect.objectContaining({ identifier: 'app::shop.py::tax', startLine: 1, endLine: 201, kind: 'function' }),
      ]),
    });
  });

  test('shows a short window of a very long line', async () => {
    const line = `${'some words '.repeat(90_000)}needle ${'more words '.repeat(90_000)}`;
    const text = await openProject({ 'notes.txt': line }).text('smart_search', { query: 'needle' });
    expect(text).toMatch(/notes.txt:1\n1\| \.\.\..*needle.*\.\.\./);
    expect(text.length).toBeLessThan(300);
  });

  test('shows the line of a bundle that holds the word', async () => {
    const project = openProject({ 'a.ts': 'export {};\n', 'bundle.js': `${'var a=1;'.repeat(250_000)}needle()` });
    expect(await project.text('smart_search', { query: 'needle' })).toMatch(
      /^No match.*\n.*\n {2}bundle\.js:1 \(minified\)\| .*needle\(\)/,
    );
  });

  test('tells an empty scope from no match, and names words that no file holds', async () => {
    const project = openProject(RETRY);
    expect(await project.text('smart_search', { query: 'retry', file_pattern: '*.go' })).toMatch(
      /nothing was searched/,
    );
    expect(await project.text('smart_search', { query: 'retry zeppelin' })).toMatch(/No file holds: zeppelin/);
    expect(await project.text('smart_search', { query: 'delayline' })).toMatch(
      /retryDelayMs[^]*No file holds: delayline/,
    );
    expect(await project.text('smart_search', { query: ' ' })).toMatch(/query: give 1 to/);
  });

  test('is the same for CRLF, a byte order mark and UTF-16', async () => {
    const source = '"""Money."""\n\ndef tax():\n    # the rate of tax\n    return 1\n';
    const saved = [
      source,
      source.replaceAll('\n', '\r\n'),
      `\ufeff${source}`,
      Buffer.from(`\ufeff${source}`, 'utf16le'),
    ];
    const replies = await Promise.all(
      saved.map((text) =>
        openProject({ 'a.py': text }).text('smart_search', { query: 'tax rate', include_scores: true }),
      ),
    );
    expect(new Set(replies).size).toBe(1);
    expect(replies[0]).toMatch(/function tax \(score [\d.]+\)/);
  });

  test('merges several queries, and badges each hit with how many found it', async () => {
    const project = openProject({
      'a.py': 'def apple(): pass\n',
      'b.py': 'def pear(): pass\n',
      'c.py': 'def apple_pear(): pass\n',
    });
    const text = await project.text('smart_search', { query: 'apple', also: ['pear'] });
    expect(text.match(/^\w\.py.*/gm)).toEqual([
      'c.py:1 function apple_pear [2/2]',
      'a.py:1 function apple [1/2]',
      'b.py:1 function pear [1/2]',
    ]);
  });

  test('shows only declarations in signature mode', async () => {
    const project = openProject(
      { 'a.py': 'def bill():\n    return tax_rate\n' },
      { config: { search_preview_mode: 'signature' } },
    );
    const { data } = await project.call('smart_search', { query: 'tax rate' });
    expect(data.results[0].preview).toEqual([{ line: 1, text: 'def bill():' }]);
  });

  test('answers any text without failing', async () => {
    const project = openProject(RETRY);
    for (const query of fc
      .sample(fc.string({ unit: 'grapheme', minLength: 1 }), { seed: 3, numRuns: 100 })
      .concat('(', 'a.*[', 'the', '__proto__')) {
      expect((await project.call('smart_search', { query: `${query}?` })).status).not.toBe('error');
    }
  });
});

test.each([
  [{ path: 'api' }, ['api/a.py', 'api/old/b.ts']],
  [{ path: 'api/a.py' }, ['api/a.py']],
  [{ prefix: 'api' }, ['api/a.py', 'api/old/b.ts', 'apis/c.py']],
  [{ prefix: './api/' }, ['api/a.py', 'api/old/b.ts']],
  [{ file_pattern: 'API*.py' }, ['api/a.py', 'apis/c.py']],
  [{ exclude_paths: ['api/'] }, ['apis/c.py']],
  [{ path: 'api', exclude_dirs: ['old'] }, ['api/a.py']],
  [{ exclude_paths: ['apis'], exclude_dirs: ['api'] }, ['api/a.py', 'api/old/b.ts']],
  [{ max_results: 1 }, ['api/a.py']],
  [{ max_results: 0 }, ['api/a.py', 'api/old/b.ts', 'apis/c.py']],
])('%j narrows the search', async (filter, paths) => {
  const project = openProject({
    'api/a.py': 'def tax(): pass\n',
    'api/old/b.ts': 'function tax() {}\n',
    'apis/c.py': 'def tax(): pass\n',
  });
  expect((await found(project, 'tax', filter)).sort()).toEqual(paths.map((path) => `${path} tax`));
});
