import { describe, expect, test } from 'vitest';
import { fixtures, printOutline } from '../testing/outlines.js';
import { Extractor } from './extractor.js';
import { languageOf, languages } from './all.js';

const extractor = new Extractor();
const outline = async (path: string, source: string) => printOutline((await extractor.extract(path, source)).facts);

describe.each(fixtures)('$path', ({ path, source, outline: expected }) => {
  test('has its outline', async () => {
    expect(await outline(path, source)).toBe(expected);
  });

  test('has the same outline with CRLF line ends, and with no final line break', async () => {
    expect(await outline(path, source.replaceAll('\n', '\r\n'))).toBe(expected);
    expect(await outline(path, source.trimEnd())).toBe(expected);
  });

  test('has no symbols when it is empty', async () => {
    expect((await extractor.extract(path, '')).facts).toMatchObject({ lineCount: 0, symbols: [] });
  });
});

test('every language has a fixture', () => {
  const covered = new Set(fixtures.map(({ outline }) => outline.split('\n')[0]));
  expect([...covered].sort()).toEqual(languages.map(({ id }) => id).sort());
});

test('a project can map an extension to a language, but cannot take over a built-in one', () => {
  const grammar = { extensions: ['.sol', '.py'], wasm: 'g.wasm' };
  const grammars = { solidity: grammar, go: { ...grammar, extensions: ['.gox'] } };
  const project = { root: '/', extensions: { '.inc': 'php', '.ts': 'go' }, grammars };
  const paths = ['a.inc', 'a.ts', 'a.sol', 'a.py', 'a.gox', 'A.PY', 'Rakefile', 'a.txt'];
  expect(paths.map((path) => languageOf(path, project))).toEqual([
    ...['php', 'typescript', 'solidity', 'python'],
    ...[undefined, 'python', 'ruby', undefined],
  ]);
});

test('a header is C++ only if its text is', async () => {
  expect(await outline('a.h', 'struct new { int class; };')).toMatch(/^c\n1 struct \+new /);
  expect(await outline('a.h', 'class KIT_API Pump : Base {};')).toBe(
    'cpp\n1 class +Pump | class KIT_API Pump : Base\n',
  );
});

test.each(['GUARDED_BY', 'ABSL_PT_GUARDED_BY', 'ACQUIRED_AFTER'])('a field marked %s keeps its name', async (mark) => {
  const { facts } = await extractor.extract('a.cc', `class Db {\n  Table* table_ ${mark}(lock_);\n  void Open();\n};`);
  expect(facts.symbols.map(({ name }) => name)).toEqual(['Db', 'table_', 'Open']);
});
