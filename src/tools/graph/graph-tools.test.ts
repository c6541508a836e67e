import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dispatch } from '../../registry/dispatch.js';
import { openProject } from '../../testing/project.js';
import { smartCallers } from './smart-callers.js';

const SHOP = {
  'src/cart.ts': [
    "import { rate } from './tax';",
    "import { z } from 'zod';",
    'export class Cart {',
    '  total(plugin: any) {',
    '    plugin.adjust();',
    '    return Math.round(rate() + rate());',
    '  }',
    '}',
  ].join('\n'),
  'src/tax.ts': 'export function rate() {\n  return table();\n}\nfunction table() {}\n',
  'src/checkout.ts': [
    "import { Cart } from './cart';",
    'export function checkout(cart: Cart, other) {',
    '  other.total();',
    '  return cart.total();',
    '}',
    'checkout(new Cart());',
  ].join('\n'),
  'test/cart.test.ts': "import { Cart } from '../src/cart';\nnew Cart().total();\n",
};

test('callers are listed at the line of the call, with guesses apart', async () => {
  const { text, call } = openProject(SHOP);
  expect(await text('smart_callers', { symbol_name: 'Cart.total', depth: 2 })).toBe(
    [
      'Cart.total (src/cart.ts:4): 2 calls, 1 possible',
      '  src/checkout.ts:4 checkout| return cart.total();',
      '  test/cart.test.ts:2| new Cart().total();',
      ' possible (unknown receiver):',
      '  src/checkout.ts:3 checkout| other.total();',
      'Depth 2:',
      'checkout (src/checkout.ts:2): 1 call',
      '  src/checkout.ts:6| checkout(new Cart());',
    ].join('\n'),
  );
  const { data } = await call('smart_callers', { symbol_name: 'app::src/cart.ts::Cart.total', file_pattern: 'CHECK' });
  expect(data.targets).toMatchObject([
    {
      identifier: 'app::src/cart.ts::Cart.total',
      path: 'src/cart.ts',
      line: 4,
      calls: [{ path: 'src/checkout.ts', line: 4, text: 'return cart.total();', symbol: 'checkout' }],
      possible: [{ line: 3, why: 'unknown receiver' }],
    },
  ]);
});

test('callees are resolved, possible or external', async () => {
  const { text } = openProject(SHOP);
  expect(await text('smart_callees', { symbol_name: 'total', depth: 2 })).toBe(
    [
      'Cart.total (src/cart.ts:4): 2 calls, 1 possible',
      '  6| return Math.round(rate() + rate()); -> rate (src/tax.ts:1)',
      ' possible:',
      '  5| adjust (unknown receiver)',
      ' external: round',
      'Depth 2:',
      'rate (src/tax.ts:1): 1 call',
      '  2| return table(); -> table (:4)',
    ].join('\n'),
  );
});

test('namesakes are grouped per definition, and file_path picks one', async () => {
  const { call } = openProject({
    'a.py': 'def init(): pass\n',
    'b.py': 'def init(): pass\n',
    'main.py': 'import a, b\na.init()\nb.init()\nb.init()\n',
  });
  const lines = async (query: object) =>
    (await call('smart_callers', { symbol_name: 'init', ...query })).data.targets.map((each) => [
      each.path,
      ...each.calls.map(({ line }) => line),
    ]);
  expect(await lines({})).toEqual([
    ['b.py', 3, 4],
    ['a.py', 2],
  ]);
  expect(await lines({ file_path: 'a.py' })).toEqual([['a.py', 2]]);
  expect(await lines({ symbol_name: 'b.init' })).toEqual([['b.py', 3, 4]]);
});

test("an edit to the callee's file keeps its callers", async () => {
  const { call, write } = openProject(SHOP);
  const callers = async () => (await call('smart_callers', { symbol_name: 'rate' })).data.targets[0];
  const before = await callers();
  write({ 'src/tax.ts': `// A comment.\n${SHOP['src/tax.ts']}` });
  expect(before.calls).toHaveLength(2);
  expect(await callers()).toEqual({ ...before, line: 2 });
});

test('a cut list gives its total and a call that shows the rest', async () => {
  const { text } = openProject({ 'a.py': `def f(): pass\n${'f()\n'.repeat(50)}` });
  const reply = await text('smart_callers', { symbol_name: 'f' });
  expect(reply).toContain('f (a.py:1): 50 calls');
  expect(reply).toContain('and 10 more');
  expect(reply).toContain('"max_results":50');
});

test('calls of a widely overridden member are counted, with the way to list them', async () => {
  const shapes = ['A', 'B', 'C'].map((name) => `class ${name}(Shape):\n  def area(self): pass\n`).join('');
  const { text } = openProject({
    'a.py': `class Shape:\n  def area(self): pass\n${shapes}def f(s: Shape):\n${'  s.area()\n'.repeat(3)}`,
  });
  const reply = await text('smart_callers', { symbol_name: 'B.area' });
  expect(reply).toContain('no direct calls, 3 possible through Shape.area');
  expect(reply).toContain('"symbol_name":"app::a.py::Shape.area"');
});

test('no callers, no such name, a library name and an unread file all read differently', async () => {
  const { text } = openProject({ ...SHOP, 'src/idle.ts': 'export function idle() {}', 'notes.md': '# Setup\n' });
  const callers = (symbol_name: string) => text('smart_callers', { symbol_name });
  expect(await callers('idle')).toContain('idle (src/idle.ts:1): no calls');
  expect(await callers('Basket.total')).toContain('Near names: Cart.total');
  expect(await callers('round')).toContain("may be a library's");
  expect(await callers('Setup')).toContain('whose language has no call graph');
});

test('CRLF, a byte order mark and UTF-16 give the same sites', async () => {
  const source = 'def f(): pass\n\ndef g():\n    f()\n';
  const { call } = openProject({
    'plain.py': source,
    'crlf.py': `\ufeff${source.replaceAll('\n', '\r\n')}`,
    'wide.py': Buffer.from(`\ufeff${source}`, 'utf16le'),
  });
  const { data } = await call('smart_callers', { symbol_name: 'f' });
  expect(data.targets.map(({ calls }) => calls)).toMatchObject(
    Array(3).fill([{ line: 4, column: 4, text: 'f()', symbol: 'g' }]),
  );
});

test('related files are imports, importers and tests', async () => {
  const { text } = openProject(SHOP);
  expect(await text('smart_related_files', { file_path: 'src/cart.ts' })).toBe(
    [
      'src/cart.ts',
      'Imports (1):',
      '  src/tax.ts',
      'External: zod',
      'Imported by, tests aside (1):',
      '  src/checkout.ts',
      'Likely tests (1):',
      '  test/cart.test.ts (named after it, imports it)',
    ].join('\n'),
  );
});

test('in a package that spans files, a file depends on those whose names it uses', async () => {
  const { call } = openProject({
    'go.mod': 'module app',
    'store/open.go': 'package store\nfunc Open() { lock() }',
    'store/lock.go': 'package store\nfunc lock() {}',
    'store/unused.go': 'package store\nfunc Other() {}',
    'store/open_test.go': 'package store\nfunc TestOpen() { Open() }',
    'main.go': 'package main\nimport "app/store"\nfunc main() { store.Open() }',
  });
  expect((await call('smart_related_files', { file_path: 'store/open.go' })).data).toMatchObject({
    imports: [{ path: 'store/lock.go' }],
    importedBy: [{ path: 'main.go' }],
    tests: [{ path: 'store/open_test.go' }],
  });
});

test("a handler's route is shown", async () => {
  const { text } = openProject({ 'app.py': '@app.post("/orders")\ndef create(): pass\n' });
  expect(await text('smart_callers', { symbol_name: 'create' })).toBe(
    'create (app.py:2): no calls, handles POST /orders',
  );
});

test('calls that a filter leaves out are counted', async () => {
  const { text } = openProject(SHOP);
  expect(await text('smart_callers', { symbol_name: 'total', path: 'src' })).toContain(
    '1 call, 1 possible, 1 more outside',
  );
  expect(await text('smart_callers', { symbol_name: 'rate', file_pattern: 'zzz' })).toBe(
    'rate (src/tax.ts:1): no calls here, 2 more outside the path or file_pattern',
  );
});

test("the caller's own folder hides no calls", async () => {
  const { root, services } = openProject({ ...SHOP, '.git/HEAD': 'ref: refs/heads/main' });
  const caller = { isOwner: true, folder: join(root, 'src') };
  const { text } = await dispatch(smartCallers, { symbol_name: 'total' }, { services, caller, form: 'text' });
  expect(text).toContain('test/cart.test.ts:2');
});

test('a test whose name holds the name of a file is its last likely test', async () => {
  const { call } = openProject({ 'src/ctx.py': '', 'tests/test_appctx.py': '', 'tests/test_other.py': '' });
  const { data } = await call('smart_related_files', { file_path: 'src/ctx.py' });
  expect(data.tests).toEqual([{ path: 'tests/test_appctx.py', why: 'holds its name' }]);
});

test.each(['smart_callers', 'smart_callees', 'impact'])(
  '%s meets a typo with near names, and no word of ignored files that lack it',
  async (tool) => {
    const { text } = openProject({ ...SHOP, '.gitignore': 'made/\n', 'made/a.ts': '', 'notes.md': '# chekcouts\n' });
    const reply = await text(tool, { symbol_name: 'chekcout' });
    expect(reply).toContain('\nNear names: checkout\nhint: Nearest');
    expect(reply).toContain('"symbol_name":"checkout"');
  },
);

test('a prefix need not be a whole folder', async () => {
  const { call } = openProject(SHOP);
  const paths = (items: { path: string }[]) => items.map(({ path }) => path);
  const callers = await call('smart_callers', { symbol_name: 'total', file_path: 'src/cart.ts', prefix: './src/ch' });
  expect(paths(callers.data.targets[0].calls)).toEqual(['src/checkout.ts']);
  const related = await call('smart_related_files', { file_path: 'src/cart.ts', prefix: 'src/ta' });
  expect(paths([...related.data.imports, ...related.data.importedBy, ...related.data.tests])).toEqual(['src/tax.ts']);
});

test('calls in source come before those in tests', async () => {
  const { data } = await openProject({
    'a.py': 'def send():\n    pass\n',
    'a_test.py': 'from a import send\nsend()\n',
    'b.py': 'from a import send\nsend()\n',
  }).call('smart_callers', { symbol_name: 'send' });
  expect(data.targets[0].calls.map(({ path }: any) => path)).toEqual(['b.py', 'a_test.py']);
});
