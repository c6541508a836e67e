import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { roots } from '../../sources/roots.js';
import { fixtures } from '../../testing/outlines.js';
import { type Files, openProject, temporaryFolder } from '../../testing/project.js';

function open(files: Files = Object.fromEntries(fixtures.map(({ path, source }) => [path, source]))) {
  const project = openProject(files);
  return {
    ...project,
    unfold: (file_path: string | undefined, symbol_name: string | undefined, more = {}) =>
      project.text('smart_unfold', { file_path, symbol_name, ...more }),
    symbols: async (query: object) => (await project.call('smart_unfold', query)).data.symbols,
  };
}

test.each([false, true])('lines added above a function move its source at once (indexed: %s)', async (isIndexed) => {
  const source = 'function tax() {\n  return 1;\n}\n';
  const { unfold, write, call } = open({ 'a.ts': source });
  if (isIndexed) await call('smart_index');
  for (const added of [0, 9, 3]) {
    write({ 'a.ts': '\n'.repeat(added) + source });
    const [first, second, third] = [added + 1, added + 2, added + 3];
    const expected = `a.ts:${first}-${third} function tax\n${first}| function tax() {\n${second}|   return 1;\n${third}| }`;
    expect(await unfold('a.ts', 'tax')).toBe(expected);
  }
});

test('comments and decorators come with the symbol', async () => {
  expect(await open().unfold('shapes.py', 'area')).toMatch(
    /^shapes.py:6-14 function area\n6\| # Kept for speed.\n7\| @cache\n/,
  );
});

test('every overload is given, and the implementation is marked', async () => {
  const { unfold } = open();
  expect((await unfold('shapes.py', 'Workflow.run')).match(/^shapes.*/gm)).toEqual([
    'shapes.py:20-21 method Workflow.run [signature]',
    'shapes.py:22-23 method Workflow.run [signature]',
    'shapes.py:24-25 method Workflow.run [implementation]',
  ]);
  expect((await unfold('Cache.java', 'Cache.put')).match(/void put.*?\)/g)).toEqual([
    'void put(int key)',
    'void put(String key)',
  ]);
});

test('a Go method is found by its bare name, by its type and by its identifier', async () => {
  const { symbols } = open({ 'q/queue.go': 'package q\r\n\r\nfunc (q *Queue) Pop() {\r\n}\r\n' });
  const identifier = 'app::q/queue.go::Queue.Pop';
  const expected = [{ identifier, path: 'q/queue.go', startLine: 3, endLine: 4, source: 'func (q *Queue) Pop() {\n}' }];
  for (const query of [
    { file_path: 'q/queue.go', symbol_name: 'Pop' },
    { file_path: 'queue.go', path: 'q', symbol_name: 'Queue.Pop' },
    { file_path: 'q/queue.go', line: 4 },
    { symbol_name: identifier },
    { file_path: identifier },
    { symbol_name: 'Queue.Pop' },
  ]) {
    expect(await symbols(query)).toMatchObject(expected);
  }
});

test("a function in a component's script has its line in the file", async () => {
  expect(await open().unfold('Form.vue', 'save')).toBe(
    'Form.vue:12-13 function save\n12| function save(): void {\n13| }',
  );
});

test('a Markdown section runs to the next heading of its rank', async () => {
  expect(await open().symbols({ file_path: 'guide.md', symbol_name: '## Install' })).toMatchObject([
    { startLine: 6, endLine: 13 },
  ]);
});

test('a type comes before its impl blocks, which are listed, and a line picks one', async () => {
  const { unfold } = open();
  expect(await unfold('pool.rs', 'Pool')).toMatch(
    /^pool.rs:1-6 struct Pool\n[^]*not shown:\npool.rs:9-11 impl Pool\npool.rs:12-16 impl Pool$/,
  );
  expect(await unfold('pool.rs', 'Pool', { line: 12 })).toMatch(/^pool.rs:12-16 impl Pool\n/);
});

test('a miss offers near names, or else the symbols that there are', async () => {
  const { unfold } = open({ 'a.py': 'class Cart:\n  def total(self): pass\n' });
  expect(await unfold('a.py', 'totl')).toBe(
    'No symbol named "totl" in a.py.\nNear names: Cart.total\n' +
      'hint: Nearest: smart_unfold {"file_path":"a.py","symbol_name":"Cart.total"}',
  );
  expect(await unfold('a.py', 'zebra')).toContain('It has: Cart 1 {total 2}');
});

test('a miss in a folder names what ignore rules hid there, and naming that finds the symbol', async () => {
  const { unfold } = open({ '.gitignore': 'gen/\n', 'api/gen/a.py': 'def made(): pass\n', 'web/b.py': 'x = 1\n' });
  for (const folder of [undefined, 'api']) {
    expect(await unfold(folder, 'made')).toContain('api/gen/a.py:1 (ignored)| def made(): pass');
  }
  expect(await unfold('web', 'made')).not.toContain('ignore');
  expect(await unfold('api/gen/', 'made')).toContain('1| def made(): pass');
});

test.each(['a.py', ''])('after a miss in "%s" of another root, the wider search stays in that root', async (path) => {
  const { unfold, services } = open({});
  const other = temporaryFolder({ 'a.py': 'x = 1\n' });
  services.get(roots).serve(other);
  expect(await unfold(join(other, path), 'zebra')).toContain(`"zebra","path":"${basename(other)}::."}`);
});

test('a miss in a file that was skipped or partly parsed does not claim that the symbol is absent', async () => {
  const { unfold } = open({ 'a.js': 'function a(){return 1};'.repeat(12_000), 'b.py': 'def broken(:\n' });
  expect(await unfold('a.js', 'a')).toMatch(/^Cannot tell what a.js defines. It was skipped: minified./);
  expect(await unfold('b.py', 'zebra')).toContain('which was only partly parsed');
});

test('a name that many files define gives their places, not their bodies', async () => {
  const { unfold } = open(Object.fromEntries([...'abcd'].map((name) => [`${name}.py`, 'def init(): pass'])));
  expect((await unfold(undefined, 'init')).split('\n')).toEqual([
    '4 symbols have this name; pick one with file_path:',
    ...[...'abcd'].map((name) => `${name}.py:1 function init`),
  ]);
});

test('a symbol past the budget stops at a line, with a call that reads on from there', async () => {
  const { unfold, text } = open({ 'a.py': `def long():\n${'    step()\n'.repeat(500)}` });
  const reply = await unfold('a.py', 'long', { max_tokens: 300 });
  const [, lastShown, next] = /(\d+)\| {5}step\(\)\nhint: Cut short .* read_file (.*)$/.exec(reply)!;
  expect(JSON.parse(next!)).toMatchObject({ start_line: Number(lastShown) + 1, end_line: 501 });
  expect(await text('read_file', JSON.parse(next!))).toContain('501|     step()');
});

test('a call with no symbol says how to give one', async () => {
  const reply = await open({ 'a.py': '' }).call('smart_unfold', { file_path: 'a.py' });
  expect([reply.errorKind, reply.data.error]).toEqual(['invalid', expect.stringContaining('Give "symbol_name"')]);
});

test.each(['Cart.totl', 'totl'])('a miss of %s in the whole project offers near names', async (symbol_name) => {
  const { text } = openProject({ 'src/cart.py': 'class Cart:\n  def total(self): pass\n' });
  expect(await text('smart_unfold', { symbol_name })).toContain(
    'Near names: Cart.total\nhint: Nearest: smart_unfold {"symbol_name":"Cart.total"}',
  );
});
