import { chmodSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openCli } from '../../testing/cli.js';
import { gitIn, openRepository } from '../../testing/git.js';
import { type Files, openProject, temporaryFolder, writeFiles } from '../../testing/project.js';
import { openWorkspace } from '../../testing/workspace.js';

const LIB = {
  'tax.ts': 'export function rate() {\n  return 1;\n}\n',
  'cart.ts': "import { rate } from './tax';\nrate();\n",
};
const RENAMED = { 'tax.ts': LIB['tax.ts'].replace('rate', 'share') };

test("a commit's review has its message, every changed line, and the calls that it left behind", async () => {
  const { write, commit, text } = openRepository({
    'package.json': '{ "scripts": { "test": "TZ=UTC vitest" } }',
    'src/tax.ts':
      'export function rate(country: string) {\n  return 1;\n}\n\n// Never negative.\nexport function round() {}\n',
    'src/cart.ts': "import { rate } from './tax';\nexport function total() {\n  return rate(\n    'de',\n  );\n}\n",
    'src/quote.ts': "import { rate } from './tax';\nexport const quote = () => rate('fr');\n",
    'src/tax.test.ts': "import { rate } from './tax';\ntest('rates', () => {\n  check(rate);\n});\n",
  });
  write({
    'src/tax.ts':
      "import { table } from 'rates';\nexport function rate(country: string, year: number) {\n  return 1;\n}\n\n// Half up.\nexport function round() {}\n",
    'src/cart.ts':
      "import { rate } from './tax';\nexport function total() {\n  return rate(\n    'de',\n    2030,\n  );\n}\n",
    'src/tax.test.ts': "import { rate } from './tax';\ntest('rates', () => {\n  check(rate, 2030);\n});\n",
    'yarn.lock': 'rates 1\n',
  });
  const diff = commit('Tax by year\n\nThe rate differs because the law changes.\n\nSigned-off-by: A <a@b.test>');
  expect((await text('impact', { diff })).replace(diff.slice(0, 8), 'ID')).toMatchInlineSnapshot(`
    "Commit ID: 4 files, +6 -3; 2 symbols (1 signature changed, 1 body changed).
    > Tax by year
    > The rate differs because the law changes.
    Outside the hunks, lines, callers and tests are those of today's code.
    Not updated for a new signature: 1 call of rate.

    rate (src/tax.ts:2): signature changed, 2 calls, 1 possible
    @@ 2
    -export function rate(country: string) {
    +export function rate(country: string, year: number) {
       return 1;
     }
    Calls left as they were (1):
     src/quote.ts:2 quote| export const quote = () => rate('fr');
    Updated in total src/cart.ts:3
    Possible (1):
     src/tax.test.ts:3 (passed as a value)| check(rate, 2030);

    total (src/cart.ts:2): body changed, no calls
    @@ 3
       return rate(
         'de',
    +    2030,
       );
     }

    Other changes (3):
    src/tax.ts: top-level code
    @@ 1
    +import { table } from 'rates';
    @@ 6 round
    -// Never negative.
    +// Half up.
     export function round() {}
    yarn.lock: added, not code
    @@ 1
    +rates 1
    src/tax.test.ts: test
    @@ 2 rates
     test('rates', () => {
    -  check(rate);
    +  check(rate, 2030);
     });

    Tests, likeliest first (1):
      src/tax.test.ts: changed in this diff
    Run: yarn run test --run src/tax.test.ts"
  `);
});

test.each([
  ['a: number, b = 1', false],
  ['a: number, b?: Map<string, number>, ...rest: string[]', false],
  ['a: number, b: () => void', true],
  ['a: string, b = 1', true],
  ['', true],
])('the calls of f(a: number) are in question when it becomes f(%s): %s', async (parameters, isInQuestion) => {
  const code = (list: string) => `export function f(${list}) {}\nf(1);\n`;
  const { write, text } = openRepository({ 'a.ts': code('a: number') });
  write({ 'a.ts': code(parameters) });
  expect((await text('impact')).includes('Not updated for a new signature: 1 call of f.')).toBe(isInQuestion);
});

test('a symbol that was renamed or moved shows only what else changed', async () => {
  const body = (name: string, last: string) =>
    `def ${name}(items):\n    total = sum(item.price * item.count for item in items)\n    log.debug("summed all items", total)\n    return ${last}\n`;
  const { write, call } = openRepository({ 'a.py': body('add', 'total') + body('far', 'None').replace('summed', 'x') });
  write({ 'a.py': body('add_up', 'total'), 'b.py': body('far', 'True').replace('summed', 'x') });
  const { symbols } = (await call('impact')).data;
  expect(symbols.map(({ name, change, otherName, hunk }: any) => [name, change, otherName, hunk?.changed])).toEqual([
    ['add', 'removed', 'add_up', undefined],
    ['far', 'moved', undefined, 2],
    ['add_up', 'added', 'add', 2],
  ]);
});

test('the hunks of a reply hold every line that came or went', async () => {
  const { write, commit, call } = openRepository({});
  const part = fc.record({ kind: fc.nat(3), isOld: fc.boolean(), isNew: fc.boolean(), isEdited: fc.boolean() });
  const textOf = (kind: number, at: number, value: string) =>
    [
      `# note ${at} ${value}`,
      `def f${at}():\n    return "${value}${at}"`,
      `class C${at}:\n    def m${at}(self):\n        # why ${at} ${value}\n        pass${at}\n    size${at} = "${value}"`,
      `print(${at}, "${value}")`,
    ][kind]!;
  await fc.assert(
    fc.asyncProperty(fc.array(part, { minLength: 3, maxLength: 8 }), async (parts) => {
      const before = parts.flatMap(({ kind, isOld }, at) => (isOld ? textOf(kind, at, 'a') : [])).join('\n');
      const after = parts
        .flatMap(({ kind, isNew, isEdited }, at) => (isNew ? textOf(kind, at, isEdited ? 'b' : 'a') : []))
        .join('\n');
      write({ 'a.py': `${before}\n` });
      commit();
      write({ 'a.py': `${after}\n` });
      const { symbols, change } = (await call('impact', { max_tokens: 20_000 })).data;
      const shown = [...symbols, ...change.files]
        .flatMap(({ hunk }) => hunk?.lines ?? [])
        .map((line) => line[0] + line.slice(1).trim());
      const only = (sign: string, own: string, other: string) =>
        own.split('\n').flatMap((line) => (line && !other.split('\n').includes(line) ? sign + line.trim() : []));
      expect(shown).toEqual(expect.arrayContaining([...only('-', before, after), ...only('+', after, before)]));
    }),
    { seed: 19, numRuns: 20 },
  );
});

test('a secret in a hunk is masked', async () => {
  const { write, text } = openRepository({ 'ci.yml': 'password: k9x7Lq2w\n' });
  write({ 'ci.yml': 'user: bob\n' });
  expect(await text('impact')).toMatch(/-password: \[REDACTED[^]*\+user: bob/);
});

test('a file that usually changes with these is named, unless it did', async () => {
  const { write, commit, text } = openRepository({});
  for (const step of [1, 2, 3, 4]) {
    write({ 'model.py': `N = ${step}\n`, 'schema.sql': `-- ${step}\n`, ...(step === 1 && { 'once.txt': '1' }) });
    commit();
  }
  write({ 'model.py': 'N = 5\n' });
  const notice = 'Usually changed too, but not here: schema.sql (in 4 of the last 4 commits to model.py).\n';
  expect(await text('impact')).toContain(notice);
  expect(await text('impact', { diff: commit() })).toContain(notice);
  write({ 'model.py': 'N = 6\n', 'schema.sql': '-- 6\n' });
  expect(await text('impact')).not.toContain('Usually');
});

test('the few likeliest tests are listed, and the rest counted', async () => {
  const user = "import { rate } from './tax';\ntest('x', () => rate());\n";
  const tests = Array.from({ length: 30 }, (_, at) => [`t${at}.test.ts`, user]);
  const { text } = openProject({ ...LIB, ...Object.fromEntries(tests) });
  expect(await text('impact', { symbol_name: 'rate' })).toContain('Tests, likeliest first (3 of 30)');
});

test.each<[string, Files]>([
  [
    "(cd web && pnpm exec jest 'a b.test.js')",
    {
      'pnpm-lock.yaml': '',
      'web/package.json': '{ "scripts": { "test": "lint && jest src" }, "devDependencies": { "jest": "1" } }',
      'web/a.js': 'export function pay() {}',
      'web/a b.test.js': "import { pay } from './a.js';\ntest('x', () => pay());",
    },
  ],
  [
    'uv run pytest tests/test_a.py',
    {
      'uv.lock': '',
      'pyproject.toml': '[project]\nname = "a"\n',
      'a.py': 'def pay(): pass\n',
      'tests/test_a.py': 'from a import pay\ndef test_it():\n    pay()\n',
    },
  ],
  [
    "go test ./shop -run '^(TestOne|TestTwo)$'",
    {
      'go.mod': 'module example.test/a\n',
      'shop/a.go': 'package shop\nfunc pay() {}\n',
      'shop/a_test.go': 'package shop\nfunc TestOne(t *T) { pay() }\nfunc TestTwo(t *T) {}\nfunc helper() {}\n',
    },
  ],
  [
    'cargo test shop::till::',
    {
      'Cargo.toml': '[package]\nname = "a"\n',
      'src/shop/till.rs':
        'fn pay() {}\n#[cfg(test)]\nmod tests {\n  use super::*;\n  #[test]\n  fn it() { pay(); }\n}\n',
    },
  ],
  [
    'mvn test -Dtest=TillTest',
    {
      'pom.xml': '<project><artifactId>a</artifactId></project>',
      'src/main/java/a/Till.java': 'package a;\nclass Till { static void pay() {} }\n',
      'src/test/java/a/TillTest.java': 'package a;\nclass TillTest { @Test void it() { Till.pay(); } }\n',
    },
  ],
])('the tests come with their command: %s', async (command, files) => {
  expect((await openProject(files).call('impact', { symbol_name: 'pay' })).data.testCommands).toEqual([command]);
});

describe('a repository within the repository', () => {
  test('that is only nested has its own change', async () => {
    const { root, write, text } = openRepository({ 'a.ts': '1\n' });
    writeFiles(join(root, 'lib'), LIB);
    const inner = gitIn(join(root, 'lib'));
    inner.git('init');
    inner.commit();
    write({ 'lib/tax.ts': RENAMED['tax.ts'], 'odd/.git/HEAD': '' });
    expect(await text('impact')).toMatch(
      /^Uncommitted change: 1 file[^]*Must change: 2 dangling uses of rate[^]*lib\/cart.ts/,
    );
  });

  test('that is a submodule is compared from the commit that is recorded for it', async () => {
    const origin = temporaryFolder(LIB);
    gitIn(origin).git('init');
    gitIn(origin).commit();
    const { root, git, commit, write, text } = openRepository({ 'a.ts': '1\n' });
    git('-c', 'protocol.file.allow=always', 'submodule', 'add', origin, 'lib');
    commit();
    const broken = 'Must change: 2 dangling uses of rate.';
    write({ 'lib/tax.ts': RENAMED['tax.ts'] });
    expect(await text('impact')).toContain(broken);
    gitIn(join(root, 'lib')).commit();
    expect(await text('impact')).toContain(broken);
    const diff = commit();
    expect(await text('impact')).toBe('Uncommitted change: no files differ.');
    expect(await text('impact', { diff })).toContain(broken);
    rmSync(join(root, 'lib'), { recursive: true });
    expect(await text('impact', { diff })).toMatch(/lib: submodule, \w{8}\.\.\w{8}/);
  });
});

test.skipIf(process.platform === 'win32')(
  'in the hook of git commit -a, staged is what is being committed',
  async () => {
    const { root, run } = await openCli(LIB);
    const { git, commit } = gitIn(root);
    git('init');
    commit();
    writeFiles(root, {
      ...RENAMED,
      '.git/hooks/pre-commit': '#!/bin/sh\ncp "$GIT_INDEX_FILE" .git/next-index\nexit 1\n',
    });
    chmodSync(join(root, '.git/hooks/pre-commit'), 0o755);
    expect(() => git('commit', '--all', '--message', 'x')).toThrow();
    const staged = async (GIT_INDEX_FILE?: string) =>
      (await run(['impact', '--diff', 'staged'], { variables: GIT_INDEX_FILE ? { GIT_INDEX_FILE } : {} })).stdout;
    expect(await staged('.git/next-index')).toContain('2 dangling uses of rate');
    expect(await staged()).toContain('no files differ');
    // That of another repository's hook.
    expect(await staged(join(temporaryFolder(), 'index'))).toContain('no files differ');
  },
);

test.skipIf(process.platform === 'win32')('a file behind a filter is named, and not taken for new code', async () => {
  const { root, git, commit, write, text } = openRepository({ '.gitattributes': 'tax.ts filter=turn\n' });
  git('config', 'filter.turn.clean', 'tr a-z n-za-m');
  write(LIB);
  commit();
  utimesSync(join(root, 'tax.ts'), 1, 1);
  const reply = await text('impact');
  expect(reply).toContain('tax.ts: stored through a git filter, so not compared');
  expect(reply).toContain('no symbols');
});

test('calls are followed into the other repositories of a workspace', async () => {
  const { folder, write, text } = await openWorkspace({
    billing: { 'package.json': '{ "name": "billing", "main": "tax.ts" }', 'tax.ts': LIB['tax.ts'] },
    shop: {
      'package.json': '{ "name": "shop", "dependencies": { "billing": "1" } }',
      'cart.ts': "import { rate } from 'billing';\nexport function total() {\n  return rate();\n}\n",
      'test/cart.ts': "import { total } from '../cart';\ntest('sums', () => total());\n",
    },
  });
  const { git, commit } = gitIn(join(folder, 'billing'));
  rmSync(join(folder, 'billing/.git'), { recursive: true });
  git('init');
  commit();
  expect(await text('impact', { symbol_name: 'rate', path: 'billing' })).toMatch(
    /shop::cart.ts:3 total[^]*shop::test\/cart.ts: reaches rate through total/,
  );
  write({ 'billing/tax.ts': RENAMED['tax.ts'] });
  expect(await text('impact', { path: 'billing' })).toMatch(/Left dangling \(2\):\n shop::cart.ts\n {2}1\| import/);
});
