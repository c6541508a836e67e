import { expect, test } from 'vitest';
import { keyEdgesIn } from '../../testing/keys.js';
import { openProject } from '../../testing/project.js';
import { Extractor } from '../extractor.js';

test.each([
  [
    'SQL Server',
    'CREATE OR ALTER PROCEDURE [inv].[a] @Bay INT\nAS\nSET NOCOUNT ON;\nSELECT 1;\nGO\nCREATE TABLE b (c INT)\nGO',
    'a 1-4, b 6-6, c 6-6',
  ],
  [
    'MySQL',
    "DELIMITER //\nCREATE DEFINER=`r`@`h` PROCEDURE `a`()\nBEGIN\n IF x THEN SELECT 1; END IF;\nEND //\nDELIMITER ;\nINSERT INTO `t` VALUES ('it\\'s');\nCREATE VIEW b AS SELECT 1;",
    'a 2-5, b 8-8',
  ],
  [
    'SQLite',
    'CREATE TRIGGER a AFTER INSERT ON t BEGIN\n SELECT CASE WHEN 1 THEN 2 END;\n DELETE FROM t;\nEND;\nSELECT 1;',
    'a 1-4',
  ],
  [
    'PostgreSQL',
    "CREATE TRIGGER a AFTER INSERT ON t EXECUTE FUNCTION f();\nCOPY t FROM stdin;\nit's\n\\.\nCREATE FUNCTION b() RETURNS int AS $f$\nBEGIN\n CREATE TEMP TABLE c (d int);\nEND\n$f$ LANGUAGE plpgsql;",
    'a 1-1, b 5-9',
  ],
  [
    'Oracle',
    'CREATE PACKAGE BODY a AS\n PROCEDURE b IS\n  n NUMBER;\n BEGIN\n  NULL;\n END b;\nEND a;\n/',
    'a 1-7, b 2-6',
  ],
  ['sqlc', '-- name: a :one\nSELECT 1\nFROM t;\n-- name: b :exec\nINSERT INTO t VALUES (1);', 'a 1-3, b 4-5'],
])('statements end as they do in %s', async (_, text, expected) => {
  const { facts } = await new Extractor().extract('a.sql', text);
  expect(facts.symbols.map(({ name, startLine, endLine }) => `${name} ${startLine}-${endLine}`).join(', ')).toBe(
    expected,
  );
});

test('queries, models and builders use tables and routines', async () => {
  expect(
    await keyEdgesIn({
      'schema.sql': `CREATE TABLE "Notes" (id int);\nCREATE TABLE tags (note int REFERENCES notes(id));
CREATE FUNCTION tidy() RETURNS void AS $$ DELETE FROM public.tags $$ LANGUAGE sql;`,
      'a.py': `class Tag:\n    __tablename__ = "tags"
def both():\n    run("""\n  select * from notes n, tags t""")
def prose():\n    say("Pick one from notes")\ndef routine():\n    run("SELECT tidy()")\n`,
      'a.go': 'package a\nfunc add() {\n\tdb.Exec(`INSERT INTO notes(id) VALUES (1)`)\n}\n',
      'a.ts': "function build() { return knex('tags'); }\nfunction list() { return Array.from('tags'); }",
      'a.rb': 'def long\n  run <<~SQL\n    UPDATE notes SET a = 1\n  SQL\nend\n',
    }),
  ).toEqual([
    'Tag -table tags-> tags',
    'add -table notes-> Notes',
    'both -table notes-> Notes',
    'both -table tags-> tags',
    'build -table tags-> tags',
    'long -table notes-> Notes',
    'routine -rpc tidy-> tidy',
    'tags.note -table notes-> Notes',
    'tidy -table tags-> tags',
  ]);
});

test("a table's callers are its queries", async () => {
  const { text } = openProject({
    'db/stock.sql':
      'CREATE TABLE [inv].[Crate] (Id INT NOT NULL);\nGO\nCREATE PROCEDURE [inv].[CountCrates]\nAS\nSELECT COUNT(*) FROM [inv].[Crate];\nGO\n',
  });
  expect(await text('smart_outline', { file_path: 'db/stock.sql' })).toContain('CountCrates');
  const reply = await text('smart_callers', { symbol_name: 'Crate' });
  expect(reply).toContain('db/stock.sql:5 CountCrates|');
  expect(reply).not.toContain('Not analysed');
  expect(await text('smart_callers', { symbol_name: 'crate' })).toBe(reply);
});
