import fc from 'fast-check';
import { Piscina } from 'piscina';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openProject, temporaryFolder } from '../../testing/project.js';
import { npmPages, openRegistry } from '../../testing/registries.js';

const placesOf = ({ data }: any) => data.matches.map(({ path, line }: any) => `${path}:${line}`);

test('a match names its function, and comments, strings and other shapes are no matches', async () => {
  const { call, text } = openProject({
    'src/api.ts': `// fetch(url)
export class Api {
  load(url: string) {
    const note = 'fetch(url)';
    fetch(url, { note });
    return fetch(
      url,
    );
  }
}`,
    'src/view.tsx': 'export const View = () => <a onClick={() => fetch("/é😀")} />;',
    'tool.py': 'fetch(url)',
  });
  const query = { pattern: 'fetch($URL)', language: 'ts' };
  expect((await call('find_pattern', query)).data).toMatchObject({
    total: 2,
    matches: [
      { path: 'src/api.ts', line: 6, endLine: 8, symbol: 'Api.load', text: 'fetch( url, )' },
      { path: 'src/view.tsx', line: 1, symbol: 'View', text: 'fetch("/é😀")' },
    ],
  });
  expect(await text('find_pattern', query)).toContain('2 matches in 2 files\nsrc/api.ts\n6 in Api.load: fetch( url, )');
  expect(placesOf(await call('find_pattern', { pattern: 'fetch($URL)' }))).toHaveLength(3);
  expect(placesOf(await call('find_pattern', { pattern: 'fetch($URL)', path: 'tool.py' }))).toEqual(['tool.py:1']);
});

test('every grammar matches a call', async () => {
  const sources: Record<string, string> = {
    c: 'void f() { send(1); }',
    cpp: 'void f() { send(1); }',
    cs: 'class A { void F() { send(1); } }',
    dart: 'void f() { send(1); }',
    ex: 'send(1)',
    go: 'package a; func f() { send(1) }',
    hs: 'f = send(1)',
    java: 'class A { void f() { send(1); } }',
    js: 'send(1)',
    kt: 'fun f() { send(1) }',
    lua: 'send(1)',
    php: '<?php send(1);',
    py: 'send(1)',
    rb: 'send(1)',
    rs: 'fn f() { send(1); }',
    scala: 'object A { def f() = send(1) }',
    swift: 'func f() { send(1) }',
    vue: '<template><p>send(2)</p></template><script lang="ts">send(1)</script>',
    zig: 'fn f() void { send(1); }',
    sh: 'send 1',
  };
  const { call } = openProject(Object.fromEntries(Object.entries(sources).map(([end, text]) => [`a.${end}`, text])));
  const found: Record<string, unknown> = {};
  for (const end of Object.keys(sources)) {
    const { data } = await call('find_pattern', { pattern: end === 'sh' ? 'send $A' : 'send($A)', path: `a.${end}` });
    found[end] = data.error ?? data.matches.map(({ text }: any) => text.replace(/[();\s]/g, ''));
  }
  expect(found).toEqual(Object.fromEntries(Object.keys(sources).map((end) => [end, ['send1']])));
}, 180_000);

test.each([
  ['a.go', 'package a\nfunc f() { fmt.Println(1) }', 'fmt.Println($A)'],
  ['a.go', 'package a\nfunc (s *S) Close() error { return nil }', 'func ($R $T) Close() error { $$$ }'],
  ['a.ts', 'class A {\n  async load(a) { go(); } }', 'async load($$$) { $$$ }'],
  ['a.ts', 'const a = {\n retries: 3 };', '{ retries: $N }'],
  ['a.java', 'class A { int f() {\n return 1; } }', 'return $A'],
  ['a.php', '<?php\n$user->save(1);', '$user->save($A)'],
  ['a.py', '\ufeffx = 1\r\nif a is None:\r\n    pass\r\n', 'if $A is None: $$$'],
])('%s: a part that cannot stand alone is still found: %#', async (path, source, pattern) => {
  const { call } = openProject({ [path]: source });
  const { data } = await call('find_pattern', { pattern });
  expect(data.error ?? data.matches.map(({ endLine, line }: any) => line <= 2 && endLine >= 2)).toEqual([true]);
});

test('leaving functions unparsed changes no result', async () => {
  const method = fc.record({ isDecorated: fc.boolean(), calls: fc.boolean() });
  const classes = fc.sample(fc.array(method, { minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 40 });
  const sourceOf = (methods: (typeof classes)[number]) =>
    `class A(Base):\n${methods
      .map(({ isDecorated, calls }, at) => {
        return `${isDecorated ? '    @cached\n' : ''}    def m${at}(self):\n        ${calls ? 'send(1)' : 'pass'}\n`;
      })
      .join('')}`;
  const { call } = openProject(Object.fromEntries(classes.map((each, at) => [`m${100 + at}.py`, sourceOf(each)])));
  const matchesOf = async (pattern: string) =>
    (await call('find_pattern', { pattern, max_tokens: 20_000 })).data.matches;
  const methods = classes.flat();
  expect(await matchesOf('send($A)')).toHaveLength(methods.filter(({ calls }) => calls).length);
  expect(await matchesOf('@cached\ndef $F(self):\n    send($A)')).toHaveLength(
    methods.filter(({ calls, isDecorated }) => calls && isDecorated).length,
  );
  expect((await matchesOf('class $A(Base): $$$')).map(({ endLine }: any) => endLine)).toEqual(
    classes.map((each) => sourceOf(each).split('\n').length - 1),
  );
});

test('a pattern or a language that cannot be used is refused with the reason', async () => {
  const { call } = openProject({ 'a.ts': 'go();' });
  const errorOf = async (query: object) => (await call('find_pattern', query)).data.error;
  expect(await errorOf({ pattern: 'fetch($URL' })).toMatch(/does not parse as typescript: .*fetch\(\$URL, \$\$\$\)/);
  expect(await errorOf({ pattern: 'a(); b();' })).toContain('not one expression, statement or declaration');
  expect(await errorOf({ pattern: 'a', language: 'cobol' })).toContain('Use one of: astro, bash, c,');
});

test('none says how the pattern was read, and names the files that could not be searched', async () => {
  const { text } = openProject({ 'a.ts': 'go();', 'job.pl': 'launch(1);' });
  const reply = await text('find_pattern', { pattern: 'launch($A)' });
  expect(reply).toContain('No match in 1 file (typescript). The pattern was read as: call_expression.');
  expect(reply).toContain('job.pl:1');
  expect(await text('find_pattern', { pattern: 'launch($A)', language: 'go' })).toContain('Unknown');
});

test('a long list is paged without loss, and a search that runs out of time says so', async () => {
  const { call, text } = openProject({ 'a.py': Array.from({ length: 300 }, (_, at) => `send(${at})\n`).join('') });
  const pattern = 'send($A)';
  expect(await text('find_pattern', { pattern, seconds: 0.001 })).toContain('with 1 file unsearched');
  const lines: number[] = [];
  while (lines.length < 300) {
    const { data } = await call('find_pattern', { pattern, offset: lines.length, max_tokens: 1000 });
    expect(data.matches.length).toBeLessThan(300);
    lines.push(...data.matches.map(({ line }: any) => line));
  }
  expect(lines).toEqual(Array.from({ length: 300 }, (_, at) => at + 1));
});

test('a pattern that matches nearly everything stops early, and says so', async () => {
  const crowded = `[${'a,'.repeat(80_000)}];`.replaceAll('a,'.repeat(40), '$&\n');
  const files = Object.fromEntries(Array.from({ length: 8 }, (_, at) => [`list${at}.js`, crowded]));
  const { data, hints } = await openProject(files, { config: { index: { workers: 1 } } }).call('find_pattern', {
    pattern: '$A',
    seconds: 60,
  });
  expect(data.unreached).toBeGreaterThan(0);
  expect(hints.join()).toContain('Stopped past 100000 matches');
}, 120_000);

test('a search whose thread is ended is run again', async () => {
  const { run } = Piscina.prototype;
  let ended = 0;
  const spy = vi.spyOn(Piscina.prototype, 'run').mockImplementation(function (this: Piscina, task, options) {
    if (options?.name !== 'match' || ended++ > 0) return run.call(this, task, options);
    for (const thread of this.threads) void thread.terminate();
    return run.call(this, task, options);
  });
  onTestFinished(() => spy.mockRestore());
  const reply = await openProject({ 'a.js': 'open(1);\n' }).call('find_pattern', { pattern: 'open($A)' });
  expect(placesOf(reply)).toEqual(['a.js:1']);
});

test('it searches every repository of a workspace, and a download', async () => {
  const sources = ['api', 'web'].map((name) => ({ name, path: temporaryFolder({ 'a.js': 'send(1);' }) }));
  const config = { sources, workspaces: [{ name: 'shop', sources: ['api', 'web'] }] };
  const pump = (url: string) => npmPages(url, 'pump', { '1.0.0': { files: { 'b.js': '\nsend(2);' } } });
  const { call } = await openRegistry(pump, {}, { config });
  const placesIn = async (path: string) => placesOf(await call('find_pattern', { pattern: 'send($A)', path }));
  expect(await placesIn('workspace:shop')).toEqual(['api::a.js:1', 'web::a.js:1']);
  expect(await placesIn('npm:pump@1.0.0')).toEqual(['b.js:2']);
});
