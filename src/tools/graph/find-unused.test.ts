import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Files, openProject } from '../../testing/project.js';

const lines = (...all: string[]) => all.join('\n');
const APP = { 'package.json': '{"name":"app","private":true,"bin":{"app":"dist/cli.js"}}' };
const PROGRAM = {
  'pyproject.toml': '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cli:run"',
  'shop/__init__.py': '',
};

async function judge(files: Files, query = {}) {
  const { data } = await openProject(files).call('find_unused', query);
  const names = (list: { name: string }[]) => list.map(({ name }) => name).sort();
  return { unused: names(data.unused), testOnly: names(data.testOnly), uncertain: names(data.uncertain) };
}

test('chains, cycles and whole files of dead code are unused, and what only tests reach is apart', async () => {
  const { text } = openProject({
    ...APP,
    'src/cli.ts': "import { Cart } from './shop';\nnew Cart().total();",
    'src/shop/index.ts': "export { Cart, oldTotal } from './cart';",
    'src/shop/cart.ts': lines(
      "import { rate, oldRate } from './tax';",
      'export class Cart {',
      '  total() { return rate(); }',
      '  emptyAll() {}',
      '  toString() { return ""; }',
      '}',
      '// oldTotal is kept for now.',
      'export function oldTotal() { return oldRate() + ping(); }',
      'function ping() { return pong(); }',
      'function pong() { return ping(); }',
      'export function sample() {}',
    ),
    'src/shop/tax.ts': 'export const rate = () => 1;\nexport const oldRate = () => 2;',
    'src/shop/coupon.ts': 'export interface Coupon { code: string }',
    'src/shop/cart.test.ts': "import { sample } from './cart';\nsample();",
  });
  expect(await text('find_unused')).toBe(
    lines(
      'Unused (7):',
      '  src/shop/cart.ts: Cart.emptyAll:4, oldTotal:8 (imported at src/shop/index.ts:1), ping:9, pong:10',
      '  src/shop/coupon.ts: whole file, Coupon:1',
      '  src/shop/tax.ts: oldRate:2 (imported at src/shop/cart.ts:1)',
      'Reached only by tests (1):',
      '  src/shop/cart.ts: sample:11',
    ),
  );
});

test("a library's surface is used, through any re-export", async () => {
  expect(
    await judge({
      'package.json': '{"name":"lib","exports":{".":"./dist/index.js","./tools/*":"./dist/tools/*.js"}}',
      'src/index.ts': "export * from './a';\nexport { b as renamed } from './b';\nexport * as space from './c';",
      'src/a.ts': 'export class A { open() {} private shut() {} }\nfunction hidden() {}',
      'src/b.ts': 'export function b() {}\nexport function notPassedOn() {}',
      'src/c.ts': 'export const c = 1;',
      'src/tools/saw.ts': 'export function saw() {}',
    }),
  ).toEqual({ unused: ['A.shut', 'hidden', 'notPassedOn'], testOnly: [], uncertain: [] });
});

test.each<[string, Files, string]>([
  ['a string', { 'src/cli.ts': "import './a';\nrun('target');", 'src/a.ts': 'export function target() {}' }, 'target'],
  [
    'a template',
    { 'src/cli.ts': "import './a';", 'src/a.ts': 'export function StarBadge() {}', 'page.html': '<star-badge/>' },
    'StarBadge',
  ],
  [
    'a config file',
    { 'src/jobs/nightly.ts': 'export function go() {}', 'cron.yml': 'run: src/jobs/nightly.ts' },
    'nightly.ts',
  ],
  [
    'a computed import',
    { 'src/cli.ts': 'import(`./plugins/${name}.js`);', 'src/plugins/zip.ts': 'export const a = 1;' },
    'zip.ts',
  ],
  [
    'a whole module',
    { 'src/cli.ts': "import * as all from './a';\nall[name]();", 'src/a.ts': 'export function target() {}' },
    'target',
  ],
  ['a computed member', { 'src/cli.ts': 'class A { target() {} }\nnew A()[name]();' }, 'A.target'],
  [
    'a library base',
    { 'src/cli.ts': "import { Base } from 'lib';\nclass A extends Base { onStart() {} }\nnew A();" },
    'A.onStart',
  ],
  [
    'a library call',
    { 'src/cli.ts': "import { pipe } from 'lib';\nclass A { flush() {} }\npipe({ to: new A() });" },
    'A.flush',
  ],
  ['a decorator', { 'src/cli.ts': "import { tag } from 'lib';\n@tag('x') class A {}" }, 'A'],
  ['an initialiser', { 'src/cli.ts': "import { listen } from 'lib';\nconst server = listen();" }, 'server'],
  [
    'an unresolved import',
    { 'src/cli.ts': "import page from 'ui/views/page';\npage();", 'src/views/page.ts': 'export default () => 1;' },
    'page.ts',
  ],
  [
    'a framework',
    {
      'package.json': '{"private":true,"bin":"src/cli.ts","dependencies":{"next":"1"}}',
      'src/app/layout.ts': 'export const metadata = 1;',
    },
    'layout.ts',
  ],
  [
    'a misread import',
    {
      'src/cli.ts': "import { target } from 'tax';\nimport './tax';\ntarget();",
      'src/tax.ts': 'export function target() {}',
    },
    'target',
  ],
  ['a static block', { 'src/cli.ts': 'class A { static { define(this); } }' }, 'A'],
  [
    'an ignored file',
    { '.gitignore': 'local/', 'local/run.js': 'target();', 'src/cli.ts': 'export function target() {}' },
    'target',
  ],
  ['a file with no parser', { 'src/cli.ts': 'export function target() {}', 'run.coffee': 'target 1' }, 'target'],
])('in TypeScript, what %s may reach is uncertain', async (_, files, name) => {
  expect(await judge({ ...APP, 'src/cli.ts': 'start();', ...files })).toMatchObject({ unused: [], uncertain: [name] });
});

test.each<[string, string, string]>([
  [
    'a computed name',
    'class A:\n    def on_save(self): ...\n    def go(self, e): getattr(self, e)()\ndef run(): A().go(1)',
    'A.on_save',
  ],
  ['a prefix', 'def visit_leaf(): pass\ndef run(kind): find(f"visit_{kind}")', 'visit_leaf'],
  ['globals', 'def target(): pass\ndef run(name): globals()[name]()', 'target'],
  ['a decorator', 'import lib\n@lib.register\ndef target(): pass\ndef run(): pass', 'target'],
  ['a library base', 'import lib\nclass Note(lib.Model): pass\ndef run(): pass', 'Note'],
  [
    'a registering base',
    'class Base:\n    def __init_subclass__(cls): pass\nclass Zip(Base): pass\ndef run(): Base()',
    'Zip',
  ],
  ['a keyword argument', 'import lib\nclass A:\n    def flush(self): pass\ndef run(): lib.go(out=A())', 'A.flush'],
])('in Python, what %s may reach is uncertain', async (_, source, name) => {
  expect(await judge({ ...PROGRAM, 'shop/cli.py': source.replace('...', 'pass') })).toEqual({
    unused: [],
    testOnly: [],
    uncertain: [name],
  });
});

test("a Python program's public names are judged, and a library's are not", async () => {
  const code = {
    'shop/cli.py': 'from shop import tax\ndef run(): tax.rate()\ndef orphan(): pass',
    'shop/tax.py':
      'LIMIT = 1\ndef rate(): pass\ndef _old(): return LIMIT\nclass Kind:\n    def __eq__(self, other): pass',
    'shop/lost.py': 'def gone(): pass',
  };
  expect((await judge({ ...PROGRAM, ...code })).unused).toEqual(['Kind', 'LIMIT', '_old', 'gone', 'lost.py', 'orphan']);
  expect((await judge({ ...PROGRAM, ...code, 'shop/py.typed': '' })).unused).toEqual(['_old']);
});

test.each([
  'export default { target };',
  'use({ nested: { target } });',
  'const table = {};\ntable.target = target;\nuse(table);',
  'module.exports = { target };',
  'exports.target = target;',
  'const { a = target } = options;',
  'class A { static field = target; }\nuse(A);',
  'use(<T,>(x = target) => x);',
  'use(`${target}`);',
  'let x: typeof target;\nuse(x);',
  'use({ [target.name]: 1 });',
  'const first = 1, second = target;\nuse(second);',
  'const first = 1; use(target);',
])('a function is not unused after %j', async (code) => {
  const { unused } = await judge({
    ...APP,
    'src/cli.ts': "use(require('./a'));",
    'src/a.ts': `function target() {}\n${code}`,
  });
  expect(unused).not.toContain('target');
});

test('a chain of dead code may be longer than the call stack', async () => {
  const chain = Array.from({ length: 12_000 }, (_, at) => `function dead${at}() { ${at ? `dead${at - 1}();` : ''} }`);
  const { data } = await openProject({ ...APP, 'src/cli.ts': lines('export {};', ...chain) }).call('find_unused');
  expect(data.totals.unused).toBe(chain.length);
  expect(data.unused[0].name).toBe('dead11999');
}, 120_000);

test('a function that is wrapped further down is used', async () => {
  const source = 'import lib\ndef target(): pass\ndef run(): pass\nif lib.on:\n    target = lib.post("x")(target)';
  expect(await judge({ ...PROGRAM, 'shop/cli.py': source })).toEqual({ unused: [], testOnly: [], uncertain: [] });
});

test('a value that shares its statement with a used one is left alone', async () => {
  expect((await judge({ ...PROGRAM, 'shop/cli.py': 'low, high = 1, 2\ndef run(): return high' })).unused).toEqual([]);
});

test('routes and tasks are entry points', async () => {
  expect(
    await judge({
      'web.py': lines(
        'from flask import Flask',
        'from celery import shared_task',
        'app = Flask(__name__)',
        '@app.get("/notes")',
        'def notes(): load()',
        '@shared_task',
        'def resize(): pass',
        'def load(): pass',
        'def orphan(): pass',
      ),
    }),
  ).toEqual({ unused: ['orphan'], testOnly: [], uncertain: [] });
});

test('what a loader takes from a module may have a private name', async () => {
  const { unused, testOnly } = await judge({
    ...PROGRAM,
    'shop/cli.py':
      'from importlib import import_module\ndef run(name): return vars(import_module("shop.sites." + name))',
    'shop/sites/first.py': 'class _1stSite: pass',
  });
  expect([...unused, ...testOnly]).toEqual([]);
});

test('in Go, builds for other platforms, interfaces and numbered constants are respected', async () => {
  expect(
    await judge({
      'go.mod': 'module example.com/app',
      'main.go': lines(
        'package main',
        'const (\n\tfirst = iota\n\tsecond\n)',
        'type closer interface{ shut() }',
        'type file struct{}',
        'func (file) shut() {}',
        'func (file) spare() {}',
        'func (file) String() string { return "" }',
        'type old struct{}',
        'func (old) Run() { helper() }',
        'func helper() {}',
        'func init() {}',
        'func main() { var c closer = file{}; _ = c; open(second) }',
      ),
      'open_linux.go': 'package main\nfunc open(int) {}',
      'open_windows.go': 'package main\nfunc open(int) { drive() }\nfunc drive() {}',
      'internal/a/a.go': 'package a\nfunc Inner() {}\nfunc Println() {}\nfunc Used() {}',
      'show.go':
        'package main\nimport (\n"fmt"\nb "example.com/app/internal/a"\n)\nfunc init() { fmt.Println(b.Used) }',
      'api/api.go': 'package api\nfunc Outer() {}',
    }),
  ).toEqual({
    unused: ['Inner', 'Println', 'file.spare', 'helper', 'old', 'old.Run'],
    testOnly: [],
    uncertain: ['Outer', 'file.String'],
  });
});

test('a type that only an annotation in a comment names is uncertain', async () => {
  const source = 'package main\ntype NoteReq struct{}\n// @Param data body NoteReq true "note"\nfunc main() {}';
  expect(await judge({ 'go.mod': 'module app', 'main.go': source })).toMatchObject({
    unused: [],
    uncertain: ['NoteReq'],
  });
});

test('Rust and Java have their private code judged, and other languages only doubted', async () => {
  expect(
    await judge({
      'Cargo.toml': '[package]\nname = "app"',
      'src/main.rs': lines(
        'struct A;',
        'impl Drop for A { fn drop(&mut self) { freed() } }',
        'impl A { fn spare(&self) {} }',
        'fn freed() {}',
        'fn probe() {}',
        'fn main() { let _a = A; }',
        '#[cfg(test)]\nmod tests { #[test] fn works() { super::probe() } }',
      ),
      'App.java':
        'public class App {\n  public static void main(String[] a) {}\n  private void idle() {}\n  public void api() {}\n}',
      'tool.c': 'static void hidden(void) {}',
    }),
  ).toEqual({ unused: ['A.spare', 'App.idle'], testOnly: ['probe'], uncertain: ['App.api', 'hidden'] });
});

test('with a path, what dead code outside it uses is kept', async () => {
  const files = {
    ...APP,
    'src/cli.ts': "import { a } from './lib/a';\nfunction dead() { a(); }",
    'src/lib/a.ts': 'export function a() {}\nexport function b() {}',
  };
  expect((await judge(files)).unused).toEqual(['a', 'b', 'dead']);
  expect((await judge(files, { path: 'src/lib' })).unused).toEqual(['b']);
});

test('in any graph of calls, exactly the unreached functions are unused, and users come first where no cycle forbids', async () => {
  const { write, call } = openProject(APP);
  const graphs = fc.array(fc.uniqueArray(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(graphs, async (calls) => {
      const part = (side: number) =>
        calls.flatMap((callees, at) =>
          at % 2 === side ? `export function step${at}() { ${callees.map((each) => `step${each}();`).join(' ')} }` : [],
        );
      const imports = (side: number) =>
        `import { ${[0, 2, 4, 6].map((at) => `step${at + side}`)} } from './${side ? 'odd' : 'cli'}';`;
      write({ 'src/cli.ts': lines(imports(1), ...part(0), 'step0();'), 'src/odd.ts': lines(imports(0), ...part(1)) });
      const from = (start: number) => {
        const reached = new Set([start]);
        for (const each of reached) for (const callee of calls[each]) reached.add(callee);
        return reached;
      };
      const found: number[] = (await call('find_unused')).data.unused.map(({ name }: any) => Number(name.slice(4)));
      expect(found.toSorted()).toEqual([...calls.keys()].filter((at) => !from(0).has(at)));
      found.forEach((user, at) => {
        for (const earlier of found.slice(0, at))
          if (calls[user].includes(earlier)) expect(from(earlier)).toContain(user);
      });
    }),
    { seed: 21, numRuns: 15 },
  );
});
