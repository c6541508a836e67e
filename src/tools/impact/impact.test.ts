import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const FIELDS = {
  'fields.py': `class Field:
    def prepare(self, value):
        """See prepare."""
        return value

    def save(self, value):
        return self.prepare(value)  # calls prepare

class Date(Field):
    def prepare(self, value):
        return super().prepare(value)

class Time(Date):
    def prepare(self, value):
        return super().prepare(value)

class Text(Field):
    def prepare(self, value):
        return value
`,
  'lookups.py': `from fields import Field

def look_up(field):
    if hasattr(field, 'prepare'):
        return f"{field.prepare(1)}"

def store(field: Field):
    return field.save(1)
`,
  'cook.py': 'def prepare():\n    pass\n\nprepare()\nunprepared = 1\n',
  'README.md': 'Call `prepare` first.\n',
  'tests/test_dates.py': 'from fields import Date\n\ndef test_date():\n    Date().prepare(1)\n',
};

test('one call gives the class tree, the calls with guesses apart, the tests, and every line with the name', async () => {
  expect(await openProject(FIELDS).text('impact', { symbol_name: 'Field.prepare' })).toMatchInlineSnapshot(`
    "Field.prepare (fields.py:2): 4 calls, 1 possible
     def prepare(self, value)
     Overrides (3):
      Date :10
        Time :14
      Text :18
     Calls (4):
      fields.py
       7 Field.save| return self.prepare(value)  # calls prepare
       11 Date.prepare| return super().prepare(value)
       15 Time.prepare (to Date)| return super().prepare(value)
      tests/test_dates.py:4 test_date (to Date)| Date().prepare(1)
     Possible (1):
      lookups.py:5 look_up (unknown receiver)| return f"{field.prepare(1)}"
    Other mentions:
     1 string:
      lookups.py:4| if hasattr(field, 'prepare'):
     1 comment: fields.py:3
     1 in docs or data: README.md:1
    Further out: 1 dependent in 1 file.
    Tests, likeliest first (1):
      tests/test_dates.py: calls Field.prepare at line 4
    Run: pytest tests/test_dates.py
    "prepare" is on 14 lines: 4 definitions, 4 calls, 1 possible call, 2 of namesakes, 1 string, 1 comment, 1 in docs or data."
  `);
});

test('overrides of one name are one answer, and namesakes are told apart by file', async () => {
  const { call } = openProject(FIELDS);
  const names = async (query: object) => (await call('impact', query)).data.symbols.map(({ name }: any) => name);
  expect(await names({ symbol_name: 'prepare' })).toEqual(['prepare', 'Field.prepare']);
  expect(await names({ symbol_name: 'prepare', file_path: 'cook.py' })).toEqual(['prepare']);
  expect(await names({ symbol_name: 'app::fields.py::Date.prepare' })).toEqual(['Date.prepare']);
});

test('a type has subtypes and uses', async () => {
  const text = await openProject(FIELDS).text('impact', { symbol_name: 'Field' });
  expect(text).toContain(' Subtypes (3):\n  Date :9\n    Time :13\n  Text :17\n');
  expect(text).toContain('lookups.py:7 store| def store(field: Field):');
});

test('a miss offers near names, and a symbol with a diff is refused', async () => {
  const { text } = openProject(FIELDS);
  expect(await text('impact', { symbol_name: 'Field.prepar', file_path: 'fields.py' })).toMatch(
    /^No definition[^]*Near names: .*prepare/,
  );
  expect(await text('impact', { symbol_name: 'a', diff: 'working' })).toBe(
    'Error: Give symbol_name or diff, not both.',
  );
});

test('without a call graph, callers are unknown and the lines of code are listed', async () => {
  const wasm = createRequire(import.meta.url).resolve('@repomix/tree-sitter-wasms/out/tree-sitter-solidity.wasm');
  const { text } = openProject({
    '.code-research.json': JSON.stringify({ grammars: { solidity: { extensions: ['.sol'], wasm: 'g.wasm' } } }),
    'g.wasm': readFileSync(wasm),
    'run.sol': 'function deploy() {\n  log("deploy");\n}\n// deploy now\nfunction run() { deploy(); }\n',
  });
  const reply = await text('impact', { symbol_name: 'deploy' });
  expect(reply).toContain('deploy (run.sol:1): callers unknown');
  expect(reply).toContain('run.sol:5| function run() { deploy(); }');
  expect(reply).toContain('is on 4 lines: 1 definition, 1 in other code, 1 string, 1 comment.');
});

test('tests are real ones, the likeliest first, however many fixtures use the symbol', async () => {
  const user = "import { tax } from '../../src/tax';\ntest('x', () => tax());\n";
  const { call } = openProject({
    'src/tax.ts': 'export function tax() {}\nexport function other() {}\n',
    'src/cart.ts': "import { tax } from './tax';\nexport function total() { tax(); }\n",
    'test/unit/a-far.test.ts': "import { total } from '../../src/cart';\ntest('sums', () => total());\n",
    'test/unit/b-unrelated.test.ts': "test('adds', () => 1 + 1);\n",
    'test/unit/helpers.ts': "import { tax } from '../../src/tax';\nexport function setUp() { tax(); }\n",
    'test/unit/z-rates.test.ts': user,
    'test/unit/tax.test.ts': user,
    ...Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`test/fixtures/case${at}.test.ts`, user])),
  });
  expect((await call('impact', { symbol_name: 'tax' })).data.tests).toEqual([
    { path: 'test/unit/tax.test.ts', why: 'calls tax at line 2' },
    { path: 'test/unit/z-rates.test.ts', why: 'calls tax at line 2' },
    { path: 'test/unit/a-far.test.ts', why: 'reaches tax through total' },
  ]);
});

test('routes that reach it are listed, with the tests that request them; distant callers are a count', async () => {
  const { text } = openProject({
    'db.js': 'export function query() {}\nexport function load() { query(); }\n',
    'app.js': "import { load } from './db.js';\nfunction show() { load(); }\napp.get('/users/:id', show);\n",
    'test/http.test.js': "test('shows one', () => request(app).get('/users/7'));\n",
    'test/post.test.js': "test('saves one', () => request(app).post('/users/7'));\n",
  });
  expect(await text('impact', { symbol_name: 'query' })).toContain(
    [
      'Routes (1):',
      '  GET /users/:id (app.js:3) show',
      'Further out: 1 dependent in 1 file.',
      'Tests, likeliest first (1):',
      '  test/http.test.js: requests GET /users/:id',
    ].join('\n'),
  );
});

test('4,000 calls give a bounded reply that keeps its totals and its last line', async () => {
  const { text } = openProject({ 'a.py': `def hit(): pass\n${'hit()\n'.repeat(4000)}` });
  const reply = await text('impact', { symbol_name: 'hit', max_tokens: 500 });
  expect(reply.length).toBeLessThanOrEqual(2000);
  expect(reply).toMatch(/Calls \(\d+ of 4000\)[^]*is on 4001 lines: 1 definition, 4000 calls\.\nhint: .*max_tokens/);
});

test('the counts add up to the lines that hold the name', async () => {
  const { call, write } = openProject({ 'a.ts': 'export function pay() {}\n' });
  const KINDS = {
    'pay(); pay();': 'call',
    'log(`${pay()} pay`);': 'call',
    'list.map(pay);': 'possible',
    'log("pay"); // pay': 'string',
    'log(`pay ${1}`);': 'string',
    '/* é pay */ log(1);': 'comment',
    'log((pay) => 1);': 'code',
    'function take(pay) {\n}': 'code',
    'log(`\n  log(pay)\n`);': 'string',
    'function skip() {\n  log(`\n`);\n}': undefined,
    'repay(); pay_2(); payé();': undefined,
  };
  const lines = fc.array(fc.constantFrom(...(Object.keys(KINDS) as (keyof typeof KINDS)[])), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(lines, fc.constantFrom('\n', '\r\n'), async (body, end) => {
      write({ 'b.ts': ["import { pay } from './a';", ...body].join(end) });
      const counts: Record<string, number> = { definition: 1, import: 1 };
      const kinds = body.flatMap((line) => KINDS[line] ?? []);
      for (const kind of kinds) counts[kind] = (counts[kind] ?? 0) + 1;
      const { occurrences } = (await call('impact', { symbol_name: 'pay' })).data;
      expect([occurrences.total, occurrences.counts]).toEqual([kinds.length + 2, counts]);
    }),
    { seed: 5, numRuns: 15 },
  );
});
