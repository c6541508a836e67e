import { expect, test } from 'vitest';
import { fixtures } from '../../testing/outlines.js';
import { openProject } from '../../testing/project.js';

const CART = `import { rate } from './tax.js';
/** What is bought. */
export class Cart {
  n = 0;
  tap = () => {};
}
`;
const functions = (count: number) =>
  Array.from(
    { length: count },
    (_, index) => `/** Does job ${index}. */\nfunction job${index}(input: string) {}\n`,
  ).join('');

test('a file gives its imports, signatures and documentation, with members nested', async () => {
  const { text, call } = openProject({ 'src/cart.ts': CART });
  expect(await text('smart_outline', { file_path: 'src/cart.ts' })).toBe(
    'src/cart.ts (typescript, 6 lines)\nimports: ./tax.js\n3-6 export class Cart -- What is bought.\n  4 n = 0\n  5 tap = () =>',
  );
  const members = [
    { name: 'n', kind: 'property', startLine: 4, endLine: 4, signature: 'n = 0', children: [] },
    { name: 'tap', kind: 'method' },
  ];
  expect((await call('smart_outline', { path: 'src', file_path: 'cart.ts' })).data.files).toMatchObject([
    { path: 'src/cart.ts', language: 'typescript', symbols: [{ name: 'Cart', kind: 'class', children: members }] },
  ]);
});

test('UTF-16, a byte order mark and CRLF give the outline of the clean file', async () => {
  const { text } = openProject({
    'a/cart.ts': CART,
    'b/cart.ts': Buffer.from(`\ufeff${CART}`, 'utf16le'),
    'c/cart.ts': `\ufeff${CART.replaceAll('\n', '\r\n')}`,
  });
  const outline = async (folder: string) => (await text('smart_outline', { file_path: `${folder}/cart.ts` })).slice(1);
  expect([await outline('b'), await outline('c')]).toEqual([await outline('a'), await outline('a')]);
});

test('no symbols, no grammar, skipped and partly parsed each read differently', async () => {
  const files = {
    'none.py': 'print(1)\n',
    'notes.txt': 'words\n',
    'bundle.js': 'function a(){return 1};'.repeat(12_000),
    'data.py': Uint8Array.from([0, 1, 2]),
    'broken.py': 'def ok(): pass\ndef broken(:\n',
  };
  const { text } = openProject(files);
  const outlines = await Promise.all(Object.keys(files).map((file_path) => text('smart_outline', { file_path })));
  expect(outlines.map((outline) => outline.replace(/\nhint: .*/, '').split('\n', 2))).toEqual([
    ['none.py (python, 1 line)', 'No symbols found.'],
    ['notes.txt (text, 1 line)', 'This kind of file has no outline.'],
    ['bundle.js (javascript; skipped: minified)'],
    ['data.py (python; skipped: binary)'],
    ['broken.py (python, 2 lines; partly parsed: syntax not understood at line 2)', '1 def ok()'],
  ]);
});

test('a folder gives its files in path order, and says what it leaves out', async () => {
  const { text } = openProject({
    '.gitignore': 'out/\n',
    '.ci/run.sh': 'build() { :; }',
    'b.py': 'def b(): pass',
    'a/z.go': 'package a\nfunc Z() {}',
    'out/c.py': 'def c(): pass',
  });
  expect(await text('smart_outline')).toBe(
    'a/z.go (go, 2 lines)\n2 func Z()\n\nb.py (python, 1 line)\n1 def b()\n\n.ci/run.sh (bash, 1 line)\n1 build()\n' +
      'hint: Not shown: 1 file of other kinds; ignored out.',
  );
});

test('a tight budget drops documentation, then signatures, before it drops any symbol', async () => {
  const { text } = openProject({ 'a.ts': functions(40) });
  const within = (max_tokens: number) => text('smart_outline', { file_path: 'a.ts', max_tokens });
  expect(await within(1000)).toContain('80 function job39(input: string) -- Does job 39.');
  expect(await within(500)).toMatch(/80 function job39\(input: string\)$/);
  expect(await within(200)).toMatch(/job38 78, job39 80\nhint: Shortened/);
});

test.each([
  ['a 300 KB file', { 'a.ts': functions(5500) }, 'a.ts', 5500],
  [
    'a folder',
    Object.fromEntries(Array.from({ length: 230 }, (_, n) => [`f/${n}.py`, `def job${n}(): pass`])),
    'f',
    230,
  ],
])('the pages of %s hold every symbol once', async (_, files, file_path, count) => {
  const { text } = openProject(files);
  const names: string[] = [];
  for (let query: object | undefined = { file_path }; query;) {
    const page = await text('smart_outline', query);
    expect(page).not.toContain('Cut short');
    names.push(...(page.match(/job\d+/g) ?? []));
    const next = /Next: smart_outline (.*)/.exec(page)?.[1];
    query = next && JSON.parse(next);
  }
  expect([names.length, new Set(names).size]).toEqual([count, count]);
});

test('a repository of every language is indexed by one process', async () => {
  const { call } = openProject(Object.fromEntries(fixtures.map(({ path, source }) => [path, source])));
  const symbols = fixtures.reduce((sum, { outline }) => sum + outline.split('\n').length - 2, 0);
  expect((await call('smart_index')).data).toMatchObject({ files: fixtures.length, symbols, skipped: [] });
});

test("a secret in a key's value is masked", async () => {
  const { text } = openProject({ 'ci.yml': 'password: k9x\n' });
  const outline = await text('smart_outline', { file_path: 'ci.yml' });
  expect(outline).toContain('1 password');
  expect(outline).not.toContain('k9x');
});

test.each(['a.ts', 'a.tsx'])('a re-export of types is understood in %s', async (file_path) => {
  const { text } = openProject({
    [file_path]: "export type * from './b';\nexport type * as c from './c';\nfunction f() {}\n",
  });
  expect(await text('smart_outline', { file_path })).toMatch(/, 3 lines\)\nimports: .\/b, .\/c\n3 function f\(\)$/);
});

test("a Markdown file's outline has its code fences and link definitions, and a folder's has not", async () => {
  const lines = [
    '# Top',
    '~~~ts x',
    '# no',
    '[no]: x',
    '~~~',
    '<!--',
    '-->',
    '## Sub',
    '[a]: /a',
    '[b]: /b',
    '[^1]: note',
    '```',
  ];
  const { text } = openProject({ 'a.md': lines.join('\r\n') });
  expect(await text('smart_outline', { file_path: 'a.md' })).toBe(
    'a.md (markdown, 12 lines)\n1-12 # Top\n  2-5 ```ts\n  8-12 ## Sub\n    9-10 [a] [b]\n    12 ```',
  );
  expect(await text('smart_outline', { file_path: '.' })).toBe('a.md (markdown, 12 lines)\n1-12 # Top\n  8-12 ## Sub');
});

test.each(['', '\0\x01'])('a file with no text to read is not offered for reading', async (content) => {
  expect(await openProject({ 'a.ts': content }).text('smart_outline', { file_path: 'a.ts' })).not.toContain('hint');
});
