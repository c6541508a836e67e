import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';
import { narrowingOf } from './narrowing.js';

const PATHS = ['src/a.py', 'src/a_b.py', 'SRC2/c.py', "it's/d.py"];

function filesRead(where: string, from = 'symbols') {
  const files = PATHS.map((path) => ({ path }));
  const isRead = narrowingOf(`SELECT * FROM ${from} WHERE ${where}`)?.({ filesDefining: () => [files[1]] } as any);
  return isRead && files.filter(isRead as any).map(({ path }) => path);
}

test.each([
  ["path = 'src/a.py'", ['src/a.py']],
  ["lines > 3 AND (kind = 'class' OR 1) AND path LIKE 'src%' ORDER BY 1;", PATHS.slice(0, 3)],
  ["path GLOB 'it''s/*' -- or not", ["it's/d.py"]],
  ["name='total'", ['src/a_b.py']],
])('only some files have rows WHERE %s', (where, paths) => expect(filesRead(where)).toEqual(paths));

test.each([
  "path = 'src/a.py' OR 1",
  "NOT path = 'src/a.py'",
  "path = 'src/' || 'a.py'",
  "path = 'src/a.py' = 0",
  "lines BETWEEN 1 AND path = 'src/a.py'",
  "path LIKE 's!rc%' ESCAPE '!'",
  "path LIKE '%.py'",
  "name = 'TOTAL' COLLATE NOCASE",
  "doc = ' and path = ''src/a.py'''",
  "path = 'src/a.py' AND lines > (SELECT avg(lines) FROM symbols)",
  "1 GROUP BY kind HAVING 1 AND path = 'src/a.py'",
])('any file may have rows WHERE %s', (where) => expect(filesRead(where)).toBeUndefined());

test("a join, and a file's name, narrow nothing", () => {
  expect(filesRead("a.path = 'src/a.py'", 'symbols a, symbols b')).toBeUndefined();
  expect(filesRead("name = 'a.py'", 'files')).toBeUndefined();
});

test('a narrowed statement gives the rows that the whole table does, after any edits', async () => {
  const { call, write } = openProject({ 'src/a.py': '' });
  const rows = async (statement: string, path: string) =>
    (await call('query_artifact_metadata', { statement, data_sources: path })).data.rows;
  const conditions = ["name = 'x'", "name = 'y'", "path LIKE 'src/a_b%'", "path = 'src/a.py'"];
  const edit = fc.tuple(fc.constantFrom('src/a.py', 'src/a_b.py', 'src/aab.py'), fc.subarray(['x', 'y']));
  await fc.assert(
    fc.asyncProperty(edit, fc.constantFrom(...conditions), async ([path, names], where) => {
      write({ [path]: names.map((name) => `def ${name}(): pass\n`).join('') });
      const statement = `SELECT path, name FROM symbols WHERE ${where} ORDER BY 1, 2`;
      // Each choice of sources has tables of its own.
      const whole = await rows(`SELECT * FROM (${statement})`, 'src');
      expect(await rows(statement, '.')).toEqual(whole ?? expect.fail());
    }),
    { seed: 2, numRuns: 25 },
  );
});
