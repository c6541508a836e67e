import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject, type ProjectOptions, temporaryFolder, writeFiles } from '../../../testing/project.js';

const TOOL = 'query_artifact_metadata';
const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';

const files = {
  'README.md': '# Shop\n',
  'logo.png': new Uint8Array([0x89, 0, 0, 0]),
  'src/cart.ts': `import { z } from 'zod';
import { tax } from './tax.js';
import './missing.js';
/** Holds items. */
export class Cart {
  total(n: number) { return n > 0 && n < 9 ? tax(n) : 0; }
  private clear() {}
}
class Hidden { show() {} }
`,
  'src/tax.ts': 'export function tax(n: number) { return n; }\n',
  'src/cart.test.ts': "import { Cart } from './cart.js';\ntest('sums', () => {});\n",
};

function open(more = {}, options?: ProjectOptions) {
  const project = openProject({ ...files, ...more }, options);
  const ask = (statement: string, query = {}) => project.call(TOOL, { statement, ...query });
  async function rows(statement: string, query = {}) {
    const { data } = await ask(statement, query);
    return data.rows ?? expect.fail(data.error);
  }
  return { ...project, ask, rows };
}

test('files have their language, lines, role and complexity', async () => {
  expect(
    await open().rows('SELECT path, language, lines, is_test, symbol_count, complexity FROM files ORDER BY path'),
  ).toEqual([
    ['README.md', 'markdown', 1, 0, 0, null],
    ['logo.png', null, null, 0, 0, null],
    ['src/cart.test.ts', 'typescript', 2, 1, 1, null],
    ['src/cart.ts', 'typescript', 9, 0, 5, 5],
    ['src/tax.ts', 'typescript', 1, 0, 1, 1],
  ]);
});

test('a symbol is public only if all that it is in is', async () => {
  const statement =
    "SELECT qualified_name, parent, is_public, complexity, doc FROM symbols WHERE path = 'src/cart.ts' ORDER BY start_line, 1";
  expect(await open().rows(statement)).toEqual([
    ['Cart', null, 1, null, 'Holds items.'],
    ['Cart.total', 'Cart', 1, 3, null],
    ['Cart.clear', 'Cart', 0, 1, null],
    ['Hidden', null, 0, null, null],
    ['Hidden.show', 'Hidden', 0, 1, null],
  ]);
});

test("Rust's methods are public through their impl, and its tests are told apart inside a source file", async () => {
  const project = open({ 'lib.rs': 'pub struct A;\nimpl A { pub fn a() {} fn b() {} }\nmod tests { fn c() {} }\n' });
  const statement = "SELECT name, is_public, is_test FROM symbols WHERE language = 'rust' AND complexity ORDER BY 1";
  expect(await project.rows(statement)).toEqual([
    ['a', 1, 0],
    ['b', 0, 0],
    ['c', 0, 1],
  ]);
});

test('imports are internal, external or unresolved', async () => {
  expect(
    await open().rows(
      "SELECT kind, target, target_identifier, line FROM imports WHERE path = 'src/cart.ts' ORDER BY line",
    ),
  ).toEqual([
    ['external', 'zod', null, 1],
    ['internal', 'src/tax.ts', 'app::src/tax.ts', 2],
    ['unresolved', './missing.js', null, 3],
  ]);
});

test('every identifier can be fetched', async () => {
  const project = open();
  const identifiers = (
    await project.rows('SELECT identifier FROM symbols UNION SELECT identifier FROM files WHERE lines')
  ).flat();
  const { data } = await project.call('fetch_artifacts', { identifiers });
  expect(data.artifacts.map(({ found }: any) => found)).toEqual(identifiers.map(() => true));
});

test('every example of the schema gives rows, and its fields are those of the tables', async () => {
  const project = open({ 'app.js': "app.post('/pay', () => bus.emit('paid', process.env.SHOP_ID));" });
  const { data: schema } = await project.call('get_artifact_query_schema');
  expect(schema.examples).toHaveLength(13);
  for (const { statement } of schema.examples) expect(await project.rows(statement), statement).not.toEqual([]);
  for (const { name, fields } of schema.entities) {
    expect((await project.ask(`SELECT * FROM ${name}`)).data.columns).toEqual(fields.map((field: any) => field.name));
  }
  const one = await project.text('get_artifact_query_schema', { entity: 'imports', include_examples: false });
  expect(one).toContain('target_identifier');
  expect(one).not.toMatch(/symbols|FROM/);
});

test('routes and keys follow an edit to the file that mounts them', async () => {
  const mounting = (prefix: string) => `import { notes } from './notes.js';\napp.use('${prefix}', auth, notes);`;
  const project = open({
    'app.ts': mounting('/v1'),
    'notes.ts': "export const notes = Router();\nnotes.get('/:id', show);\nfunction show() {}",
    'web.ts': "function load() { fetch('/v2/7'); }",
  });
  const statement = 'SELECT path, line, method, pattern, handler, middleware FROM routes';
  expect(await project.rows(statement)).toEqual([['notes.ts', 2, 'GET', '/v1/:id', 'show', 'auth']]);
  project.write({ 'app.ts': mounting('/v2/notes'), 'web.ts': "function load() { fetch('/v2/notes/7'); }" });
  expect(await project.rows('SELECT path, line, kind, name, side, symbol FROM keys ORDER BY path')).toEqual([
    ['notes.ts', 2, 'http', 'GET /v2/notes/{}', 'provides', 'show'],
    ['web.ts', 1, 'http', 'GET /v2/notes/{}', 'consumes', 'load'],
  ]);
});

test('answers follow edits, also where the importing file has not changed', async () => {
  const project = open();
  const statement =
    "SELECT (SELECT group_concat(name) FROM symbols WHERE path GLOB 'src/[tm]*'), (SELECT count(*) FROM files), target FROM imports WHERE kind = 'unresolved'";
  expect(await project.rows(statement)).toEqual([['tax', 5, './missing.js']]);
  project.write({ 'src/missing.ts': 'export const found = 1;\n' });
  rmSync(join(project.root, 'src/tax.ts'));
  expect(await project.rows(statement)).toEqual([['found', 5, './tax.js']]);
  project.write({ 'src/missing.ts': 'export const other = 1;\n' });
  expect(await project.rows(statement)).toEqual([['other', 5, './tax.js']]);
});

test('a statement sees the chosen sources and no others', async () => {
  const sources = ['api', 'web'].map((name) => ({ name, path: temporaryFolder({ [`${name}.py`]: 'a = 1\n' }) }));
  const project = open({}, { config: { sources, workspaces: [{ name: 'team', sources: ['api', 'web'] }] } });
  const counts = (...names: string[]) =>
    project.rows('SELECT repository, count(*) FROM files GROUP BY 1', { data_sources: names });
  expect(await counts('workspace:team')).toEqual([
    ['api', 1],
    ['web', 1],
  ]);
  expect(await counts('api')).toEqual([['api', 1]]);
  expect(await counts('app::src')).toEqual([['app', 3]]);
  expect(await counts('app::src', 'app')).toEqual([['app', 5]]);
  expect(await counts('web')).toEqual([['web', 1]]);
  expect(await counts('workspace:team')).toEqual([
    ['api', 1],
    ['web', 1],
  ]);
});

test('an import leads into another repository of the workspace, as that one is now', async () => {
  const lib = temporaryFolder({ 'package.json': '{"name":"lib"}', 'index.js': 'export const a = 1;\n' });
  const web = temporaryFolder({ 'package.json': '{"dependencies":{"lib":"1"}}', 'a.js': "import { a } from 'lib';\n" });
  const sources = [
    { name: 'lib', path: lib },
    { name: 'web', path: web },
  ];
  const project = open({}, { config: { sources, workspaces: [{ name: 'team', sources: ['lib', 'web'] }] } });
  const imports = () => project.rows('SELECT kind, target, target_identifier FROM imports', { data_sources: ['web'] });
  expect(await imports()).toEqual([['workspace', 'index.js', 'lib::index.js']]);
  writeFiles(lib, { 'package.json': '{"name":"renamed"}' });
  expect(await imports()).toEqual([['external', 'lib', null]]);
});

test('nothing but one SELECT over the tables runs', async () => {
  const project = open();
  const copy = join(temporaryFolder(), 'copy.sqlite');
  const refusals = {
    'DELETE FROM files': 'Only a SELECT',
    'WITH a AS (SELECT 1) DELETE FROM files': 'Only a SELECT',
    "WITH a AS (SELECT 1) UPDATE files SET path = ''": 'Only a SELECT',
    [`ATTACH '${copy}' AS other`]: 'Only a SELECT',
    [`/* select */ VACUUM INTO '${copy}'`]: 'Only a SELECT',
    'PRAGMA database_list': 'Only a SELECT',
    'EXPLAIN SELECT 1': 'Only a SELECT',
    '-- nothing': 'Only a SELECT',
    'SELECT 1; DROP TABLE files': 'one statement',
    'SELECT sql FROM sqlite_master': 'The tables are',
    'SELECT count(*) FROM SQLITE_SCHEMA': 'The tables are',
    'WITH files AS (SELECT * FROM sqlite_master) SELECT * FROM files': 'The tables are',
    'SELECT * FROM pragma_database_list': 'The tables are',
    'SELECT count(*) FROM pragma_database_list': 'The tables are',
    'SELECT count(*) FROM dbstat': 'The tables are',
    "SELECT load_extension('x')": 'not allowed',
    "SELECT fts3_tokenizer('simple')": 'not allowed',
  };
  for (const [statement, advice] of Object.entries(refusals)) {
    const { errorKind, data } = await project.ask(statement);
    expect([errorKind, data.error], statement).toEqual(['invalid', expect.stringContaining(advice)]);
  }
  expect(existsSync(copy)).toBe(false);
  expect(
    await project.rows("/* é */ WITH a AS (SELECT * FROM files WHERE path <> ';é?') SELECT count(*) FROM a; -- all"),
  ).toEqual([[5]]);
});

test('an error says how to mend the statement', async () => {
  const project = open();
  const advice = {
    'SELECT line_count FROM files': 'The nearest is lines. files has: repository, path',
    'SELECT bytes FROM symbols': 'It is in files: JOIN files USING (repository, path).',
    'SELECT path FROM files WHERE language = "python"': "Text goes in 'single quotes'.",
    'SELECT * FROM functions': 'The tables are files, symbols, imports, routes, keys.',
    'SELECT path FROM files, symbols': 'as in files.path',
    'SELECT TOP 5 path FROM files': 'LIMIT n',
    'SELECT path FROM files WHERE lines > ?': 'Write each value',
    "SELECT path FROM files WHERE path REGEXP '('": "JavaScript's syntax",
    'SELECT zeroblob(2000000)': 'A value may take 1 MB',
  };
  for (const [statement, text] of Object.entries(advice))
    expect((await project.ask(statement)).data.error).toContain(text);
});

test('rows and cells are capped, and the reply says so', async () => {
  const project = open();
  expect((await project.ask(`${ENDLESS} SELECT i FROM n`)).data).toMatchObject({ rowCount: 1000, truncated: true });
  expect((await project.ask(`${ENDLESS} SELECT i FROM n LIMIT 1000`)).data).toMatchObject({
    rowCount: 1000,
    truncated: false,
  });
  expect(await project.text(TOOL, { statement: `${ENDLESS} SELECT i FROM n`, max_tokens: 200 })).toMatch(
    /^(\d+)\n\(cut short after \1 rows\)\nhint: .*OFFSET \1 /m,
  );
  const long = await project.ask('SELECT hex(zeroblob(5000))');
  expect(long.data.rows).toEqual([[`${'0'.repeat(1000)}...`]]);
  expect(long.hints.join()).toContain('is cut');
});

test('each value prints so that it can be told from the others', async () => {
  const statement =
    "SELECT NULL a, 'NULL' b, '' c, 'x | y' || char(10) d, 9223372036854775807 e, 1e999 f, x'ff' g, 'ab' REGEXP '^a' h";
  expect(await open().text(TOOL, { statement })).toBe(
    `a | b | c | d | e | f | g | h\nNULL | "NULL" | "" | "x | y\\n" | 9223372036854775807 | Infinity | x'ff' | 1\n(1 row)`,
  );
});

test('a runaway statement is stopped, while other statements are answered', async () => {
  const project = open();
  await Promise.all([project.rows('SELECT 1'), project.rows('SELECT 2 FROM files')]);
  const runaway = project.ask(`${ENDLESS} SELECT count(*) FROM n`);
  expect(await Promise.race([runaway, project.rows('SELECT count(*) FROM files')])).toEqual([[5]]);
  expect((await runaway).data.error).toContain('Stopped: the statement ran for 1.8 s.');
  expect(await project.rows('SELECT count(*) FROM symbols')).toEqual([[7]]);
});

test('a statement that hoards memory is stopped', async () => {
  const { data } = await open().ask(`${ENDLESS} SELECT zeroblob(900000) || i FROM n ORDER BY -i`);
  // On a busy machine its time may run out first.
  expect(data.error).toMatch(/^Stopped: .*(?:512 MB|1\.8 s)/);
});

test.skipIf(process.platform === 'win32')('no process outlives the server', async () => {
  const children = () =>
    execFileSync('ps', ['-A', '-o', 'ppid=,args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => parseInt(line) === process.pid && line.includes('sql.worker'));
  const project = open();
  await project.rows('SELECT 1');
  expect(children()).toHaveLength(1);
  await project.restart();
  expect(children()).toEqual([]);
});

test('the tables are rebuilt after the cache is emptied', async () => {
  const project = open();
  await project.rows('SELECT 1 FROM files');
  rmSync(project.services.environment.cacheFolder, { recursive: true });
  expect(await project.rows('SELECT count(*) FROM files')).toEqual([[5]]);
});

test('any run of SQL words gives rows or advice, and changes nothing', async () => {
  const project = open();
  const word = fc.constantFrom(
    ...`SELECT * FROM files symbols path , ( ) ; ' " -- /* WITH a AS DELETE WHERE 1 = ? count( é`.split(' '),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(word, { maxLength: 8 }), async (words) => {
      expect([undefined, 'invalid']).toContain((await project.ask(`SELECT ${words.join(' ')}`)).errorKind);
    }),
    { seed: 9, numRuns: 150 },
  );
  expect(await project.rows('SELECT count(*) FROM files')).toEqual([[5]]);
});
