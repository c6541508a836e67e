import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tarball } from '../../testing/archives.js';
import { openRepository } from '../../testing/git.js';
import { listPage, openGitHub, sample } from '../../testing/github.js';
import { hintedCall } from '../../testing/hints.js';
import type { Files } from '../../testing/project.js';

const TAX = `export function rate(country: string) {
  return 0.2;
}
export function round(amount: number) {
  return amount;
}
export function legacy() {}
`;
const SHOP = {
  'src/tax.ts': TAX,
  'src/cart.ts': `import { legacy as old, rate, round } from './tax';
export function total() {
  old();
  return round(rate('de'));
}
`,
  'src/cart.test.ts': "import { total } from './cart';\ntest('sums', () => total());\n",
};
const NEW_TAX = TAX.replace('country: string', 'country: string, year: number')
  .replace('return amount', 'return amount | 0')
  .replace('legacy', 'fresh');

async function changed(before: Files, after: Files) {
  const project = openRepository(before);
  project.write(after);
  const { data } = await project.call('impact');
  return {
    symbols: data.symbols.map(({ change, name }: any) => `${change} ${name}`),
    dangling: data.callers.flatMap(({ isDangling, path, line, why }: any) =>
      isDangling ? `${path}:${line}${why ? '?' : ''}` : [],
    ),
  };
}

test('a renamed function is looked for in strings and guides too', async () => {
  const { write, text } = openRepository({
    'jobs.py': 'def send_mail():\n    pass\n',
    'cron.py': 'NIGHTLY = "jobs.send_mail"\n',
    'README.md': 'Call send_mail.\n',
  });
  write({ 'jobs.py': 'def post_mail():\n    pass\n' });
  expect(await text('impact')).toMatch(/^Still in strings, comments or docs \(2\): README.md:1 cron.py:1$/m);
});

test('a diff names what changed, what that leaves dangling, and the tests', async () => {
  const { write, text } = openRepository(SHOP);
  expect(await text('impact')).toBe('Uncommitted change: no files differ.');
  write({ 'src/tax.ts': NEW_TAX, 'notes.md': 'x\n', '.env': 'KEY=1' });
  expect(await text('impact', { diff: 'working' })).toMatchInlineSnapshot(`
    "Uncommitted change: 2 files, +4 -3; 4 symbols (1 removed, 1 signature changed, 1 body changed, 1 added).
    Must change: 2 dangling uses of legacy.
    Not updated for a new signature: 1 call of rate.

    legacy (src/tax.ts): removed
    @@ 7
    -export function legacy() {}
    Left dangling (2):
     src/cart.ts
      1| import { legacy as old, rate, round } from './tax';
      3 total| old();

    rate (src/tax.ts:1): signature changed, 1 call
    @@ 1
    -export function rate(country: string) {
    +export function rate(country: string, year: number) {
       return 0.2;
     }
    Calls left as they were (1):
     src/cart.ts:4 total| return round(rate('de'));

    round (src/tax.ts:4): body changed, 1 call
    @@ 4
     export function round(amount: number) {
    -  return amount;
    +  return amount | 0;
     }
    Called by total src/cart.ts:4

    fresh (src/tax.ts:7): added, no calls
    @@ 7
    +export function fresh() {}

    Other changes (1):
    notes.md: added, not code
    @@ 1
    +x
    Left out: 1 file that may hold credentials.

    Tests, likeliest first (1):
      src/cart.test.ts: reaches rate through total"
  `);
});

test('calls that show no tie to a changed method are counted and placed, and one more call shows them', async () => {
  const store = (name: string, body = 'pass') => `class ${name}:\n    def forget(self):\n        ${body}\n`;
  const { write, text, call } = openRepository({
    ...Object.fromEntries(['Disk', 'Net', 'Ram', 'Tape'].map((name) => [`stores/${name}.py`, store(name)])),
    'app/result.py': 'def drop(backend):\n    backend.forget()\n',
    'tests/test_any.py': 'def test_any(thing):\n    thing.forget()\n',
  });
  write({ 'stores/Net.py': store('Net', 'return 1') });
  expect(await text('impact')).toContain(
    '\nNot listed: up to 2 calls of .forget on unknown receivers, such as app/result.py:2\n',
  );
  for (const { hints } of [await call('impact'), await call('smart_callers', { symbol_name: 'Net.forget' })]) {
    expect(await text(...hintedCall(hints, 'impact')!)).toContain('app/result.py:2| backend.forget()');
  }
});

describe('what counts as a change', () => {
  const PYTHON =
    'LIMIT = 1\n\nclass A:\n    def f(self, a):\n        """Old."""\n        return a\n\ndef g():\n    pass\n';
  const many = Array.from({ length: 40 }, (_, at) => `argument${at}`).join(', ');
  test.each<[string, string | Uint8Array, string[]]>([
    ['comments and blank lines', PYTHON.replace('Old.', 'New.').replace('pass', 'pass  # why\n\n'), []],
    ['line ends and a byte order mark', `\ufeff${PYTHON.replaceAll('\n', '\r\n')}`, []],
    ['the encoding', Buffer.from(`\ufeff${PYTHON.replace('pass', 'return')}`, 'utf16le'), ['body g']],
    ['the order', `def g():\n    pass\n${PYTHON.replace('def g():\n    pass\n', '')}`, []],
    ['a rewrapped signature', PYTHON.replace('(self, a)', '(\n        self,\n        a,\n    )'), ['body A.f']],
    ["a constant's value", PYTHON.replace('= 1', '= 2'), ['body LIMIT']],
    ['a decorator', PYTHON.replace('def g', '@cache\ndef g'), ['body g']],
    ['a base class', PYTHON.replace('A:', 'A(B):'), ['signature A']],
    ['a local function', PYTHON.replace('pass', 'def inner(): pass'), ['body g']],
    ['a new class', `${PYTHON}class C:\n    def m(self): pass\n`, ['added C']],
  ])('%s', async (_, after, expected) => {
    expect((await changed({ 'a.py': PYTHON }, { 'a.py': after })).symbols).toEqual(expected);
  });

  test('the end of a very long signature', async () => {
    const { symbols } = await changed({ 'a.py': `def f(${many}): pass\n` }, { 'a.py': `def f(${many}, z): pass\n` });
    expect(symbols).toEqual(['signature f']);
  });

  test('one overload among several', async () => {
    const java = (type: string) => `class A {\n  void f(int a) {}\n  void f(${type} a) {}\n}\n`;
    expect((await changed({ 'A.java': java('long') }, { 'A.java': java('String') })).symbols).toEqual([
      'signature A.f',
    ]);
  });
});

describe('a removal leaves dangling its own uses, not those of namesakes', () => {
  test('Python', async () => {
    const files = {
      'a.py': 'def gone(): pass\nclass A:\n    def lost(self): pass\n    def keep(self):\n        self.lost()\n',
      'other.py': 'def gone(): pass\nclass B:\n    def lost(self): pass\ngone()\nB().lost()\n',
      'use.py': 'import a\nfrom a import A, gone\ngone()\na.gone()\nA().lost()\ndef f(x):\n    x.lost()\n',
    };
    expect(await changed(files, { 'a.py': 'class A:\n    def keep(self):\n        self.lost()\n' })).toEqual({
      symbols: ['removed gone', 'removed A.lost'],
      dangling: ['use.py:2', 'use.py:3', 'use.py:4', 'a.py:3', 'use.py:5', 'use.py:7?'],
    });
  });

  test('Go', async () => {
    const files = {
      'go.mod': 'module example.test/app\n',
      'tax/a.go': 'package tax\ntype T struct{}\nfunc Gone() {}\nfunc (t T) Lost() {}\n',
      'tax/b.go': 'package tax\nfunc keep(t *T) {\n\tGone()\n\tt.Lost()\n}\n',
      'main.go':
        'package main\nimport "example.test/app/tax"\nfunc Gone() {}\nfunc main() {\n\ttax.Gone()\n\tGone()\n}\n',
    };
    expect((await changed(files, { 'tax/a.go': 'package tax\ntype T struct{}\n' })).dangling).toEqual([
      'main.go:5',
      'tax/b.go:3',
      'tax/b.go:4',
    ]);
  });

  test('TypeScript, in its own file and through a barrel', async () => {
    const files = {
      'a.ts': 'export function gone() {}\ngone();\n',
      'index.ts': "export * from './a';\n",
      'use.ts': "import { gone } from './index';\ngone();\n",
      'library.ts': "import { gone } from 'library';\ngone();\n",
    };
    expect((await changed(files, { 'a.ts': 'export {};\ngone();\n' })).dangling).toEqual([
      'a.ts:2',
      'use.ts:1',
      'use.ts:2',
    ]);
  });
});

test('a removed override hands its calls to the base', async () => {
  const base = 'class A:\n    def f(self): pass\nclass B(A):\n    x = 1\n';
  const { write, text } = openRepository({ 'a.py': `${base}    def f(self): pass\n` });
  write({ 'a.py': base });
  expect(await text('impact')).toContain(
    'B.f (a.py): removed\n@@ 5\n-def f(self): pass\nIts calls now reach A.f (a.py:2)',
  );
});

test('a file that moved leaves its importers behind', async () => {
  const { root, write, text, git } = openRepository(SHOP);
  rmSync(join(root, 'src/tax.ts'));
  write({ 'src/money/vat.ts': TAX });
  expect(await text('impact')).toMatch(/rate \(src\/money\/vat\.ts:1\): moved from src\/tax\.ts[^]*dangling \(2\)/);
  expect(await text('impact', { file_path: 'src/tax.ts' })).toContain('3 symbols');
  git('add', '--all');
  expect(await text('impact', { diff: 'staged' })).toContain('gone (1):\n  src/cart.ts:1 imports src/tax.ts');
});

test("an old commit is told in today's lines, and says what no longer exists", async () => {
  const { write, commit, text } = openRepository(SHOP);
  write({ 'src/tax.ts': NEW_TAX });
  const diff = commit();
  write({ 'src/tax.ts': `\n\n${NEW_TAX.replace('fresh', 'legacy')}` });
  commit();
  const reply = await text('impact', { diff });
  expect(reply).toContain("today's code");
  expect(reply).toContain('rate (src/tax.ts:3): signature changed');
  expect(reply).toContain('fresh (src/tax.ts): added, no longer exists');
  expect(reply).toContain('legacy (src/tax.ts:9): removed, but exists today');
});

test('a test that only history ties to a file is found', async () => {
  const { write, commit, call } = openRepository({ 'cli.js': 'run(0);\n' });
  for (const step of [1, 2]) {
    write({ 'cli.js': `run(${step});\n`, 'e2e/smoke.test.js': `test('exits', () => spawn(${step}));\n` });
    commit();
  }
  write({ 'cli.js': 'run(3);\n' });
  expect((await call('impact')).data.tests).toEqual([
    { path: 'e2e/smoke.test.js', why: 'changed in 2 of the last 2 commits to cli.js' },
  ]);
});

test('a 9,000-line diff gives bounded pages with totals, each leading to the next', async () => {
  const source = (value: number) => Array.from({ length: 4500 }, (_, at) => `def f${at}(): return ${value}\n`).join('');
  const { write, text, call } = openRepository({ 'big.py': source(1) });
  write({ 'big.py': source(2) });
  const reply = await text('impact');
  expect(reply.length).toBeLessThanOrEqual(8000);
  expect(reply).toContain('1 file, +4500 -4500; 4500 symbols (4500 body changed).');
  const [, query] = hintedCall(reply.split('\n'), 'more symbols')!;
  expect(reply).toContain(`\nf${query.offset - 1} (`);
  expect(reply).not.toContain(`\nf${query.offset} (`);
  expect((await call('impact', query)).data.symbols[0].name).toBe(`f${query.offset}`);
  expect(await text('impact', { offset: 4500 })).toContain('offset is past the end');
});

test('a pull request is read from its patches and the code at its head', async () => {
  const { write, git } = openRepository({ ...SHOP, 'src/old.ts': 'export function unused() {}\n' });
  write({ 'src/tax.ts': NEW_TAX });
  git('rm', 'src/old.ts');
  const entry = (filename: string, status: string) => {
    const patch = git('diff', '--unified=1', 'HEAD', '--', filename).replace(/^[^]*?(?=@@)/, '');
    return sample('diff-entry', { filename, status, additions: 1, deletions: 1, patch });
  };
  const huge = sample('diff-entry', { filename: 'src/cart.ts', status: 'modified', additions: 9000, deletions: 0 });
  const files = [entry('src/tax.ts', 'modified'), entry('src/old.ts', 'removed'), huge];
  const head = Object.entries({ ...SHOP, 'src/tax.ts': NEW_TAX }).map(([path, text]) => [`top/${path}`, text]);
  const { text } = await openGitHub({
    '/repos/{owner}/{repo}/pulls/{pull_number}': {
      body: sample('pull-request', { title: 'Tax by year', head: { sha: 'c'.repeat(40) }, changed_files: 3 }),
    },
    '/repos/{owner}/{repo}/pulls/{pull_number}/files': (seen) => listPage(files, seen),
    '/repos/{owner}/{repo}/commits/{ref}': {
      body: 'c'.repeat(40),
      headers: { 'content-type': 'application/vnd.github.sha; charset=utf-8' },
    },
    '/repos/{owner}/{repo}/tarball/{ref}': { status: 302, headers: { location: '/api/v3/repos/o/r/contents/a' } },
    '/repos/{owner}/{repo}/contents/{path}': { body: tarball(Object.fromEntries(head)) },
  });
  const reply = await text('impact', { diff: 'https://github.com/acme/shop/pull/9' });
  expect(reply).toContain('5 symbols (2 removed, 1 signature changed, 1 body changed, 1 added)');
  expect(reply).toContain('\n-export function rate(country: string) {\n');
  expect(reply).toContain('src/cart.ts: unreadable');
  expect(reply).toContain('src/cart.test.ts: ');
});
