import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { fixtures } from '../testing/outlines.js';
import { temporaryFolder } from '../testing/project.js';
import { languages } from './all.js';
import { Extractor } from './extractor.js';
import { qualifiedName, symbolAtLine } from '../syntax/facts.js';
import { findByName } from '../syntax/lookup.js';

const extractor = new Extractor();
const factsOf = async (path: string, text: string) => (await extractor.extract(path, text)).facts;

async function namesIn(path: string, text: string) {
  const { symbols } = await factsOf(path, text);
  return symbols.map((_, index) => qualifiedName(symbols, index));
}

test.each(fixtures)(
  'whatever is cut from or pasted into $path, its symbols are well formed',
  async ({ path, source }) => {
    const offset = fc.nat(source.length);
    const edit = fc.tuple(offset, fc.nat(40), offset, fc.nat(40));
    await fc.assert(
      fc.asyncProperty(edit, async ([at, cut, from, pasted]) => {
        const text = source.slice(0, at) + source.slice(from, from + pasted) + source.slice(at + cut);
        const { symbols, lineCount } = await factsOf(path, text);
        symbols.forEach((symbol, index) => {
          const lines = [1, symbol.leadLine, symbol.startLine, symbol.nameLine, symbol.endLine, lineCount];
          expect(lines).toEqual(lines.toSorted((a, b) => a - b));
          expect(symbol.parent).toBeLessThan(index);
          expect(symbol.signature).toMatch(/^.{0,200}$/);
          expect(Object.values(findByName(symbols, qualifiedName(symbols, index))).flat()).toContain(index);
        });
      }),
      { seed: 1, numRuns: 40 },
    );
  },
);

test('a name is located in UTF-16 units, and a line belongs to its innermost symbol', async () => {
  const { symbols } = await factsOf('a.ts', '/*😀*/ class A {\n  // note\n  m() {\n  }\n  \n}\n\nfunction f() {}');
  expect(symbols[0]).toMatchObject({ nameLine: 1, nameColumn: 13 });
  expect([1, 2, 3, 4, 5, 6, 7, 8].map((line) => symbolAtLine(symbols, line))).toEqual([0, 1, 1, 1, 0, 0, -1, 2]);
});

test('a function after a syntax error is still listed, and the file is named as partly parsed', async () => {
  const text = 'function before() {}\nfunction broken() { if (a { }\n}\nfunction after() {}\n';
  expect(await namesIn('a.ts', text)).toEqual(expect.arrayContaining(['before', 'after']));
  expect((await factsOf('a.ts', text)).gap).toEqual({ kind: 'partial', reason: 'syntax not understood', line: 2 });
});

test('one statement that derails the parser does not cost the class around it', async () => {
  const method = (name: string, line: string) =>
    `    fun ${name}(item: Any) {\n        when (item) {\n            ${line}\n            else -> 2\n        }\n    }\n`;
  const methods = [
    method('first', '1 -> 1'),
    method('second', 'Gift.A if item.b() -> { in in }'),
    method('third', '1 -> 1'),
  ];
  const text = `class Cart {\n${methods.join('')}}\n`;
  expect(await namesIn('a.kt', text)).toEqual(['Cart', 'Cart.first', 'Cart.second', 'Cart.third']);
  expect((await factsOf('a.kt', text)).gap?.kind).toBe('partial');
});

test.each([
  [
    'a.kt',
    'class A {\n  fun first() = 1\n  fun odd() {\n    val a = when <<< (\n  }\n  fun second() = 2\n}\nfun last() = 3\n',
  ],
  [
    'a.swift',
    'class A {\n  func first() {}\n  func odd() {\n    if let (((\n  }\n  func second() {}\n}\nfunc last() {}\n',
  ],
  [
    'a.java',
    'class A {\n  void first() {}\n  void odd() {\n    int a = new { [ (;\n  }\n  void second() {}\n}\nclass last {}\n',
  ],
  [
    'a.php',
    '<?php\nclass A {\n  function first() {}\n  function odd() {\n    $a = match ({ [;\n  }\n  function second() {}\n}\nfunction last() {}\n',
  ],
])('a line that the grammar cannot read costs %s no declaration', async (path, text) => {
  expect(await namesIn(path, text)).toEqual(['A', 'A.first', 'A.odd', 'A.second', 'last']);
  expect((await factsOf(path, text)).gap?.kind).toBe('partial');
});

test('an import type among type arguments does not swallow what follows', async () => {
  const { symbols, gap } = await factsOf('a.ts', "const real = load<typeof import('a')>()\n\nfunction after() {}\n");
  expect([gap, ...symbols.map(({ name, endLine }) => `${name} ${endLine}`)]).toEqual([undefined, 'real 1', 'after 3']);
});

test.each([
  ['a.ts', (nest: string) => `const deep = ${nest};\nfunction after() {}`],
  ['a.py', (nest: string) => `deep = ${nest}\ndef after(): pass`],
  ['a.c', (nest: string) => `int deep = ${nest.replaceAll('[', '(').replaceAll(']', ')')};\nvoid after(void) {}`],
  ['a.json', (nest: string) => `{"deep": ${nest}, "after": 1}`],
])('5,000 nested brackets in %s hide nothing', async (path, wrap) => {
  expect(await namesIn(path, wrap(`${'['.repeat(5000)}1${']'.repeat(5000)}`))).toEqual(['deep', 'after']);
});

test('definitions nested too deeply are left out, and the file says so', async () => {
  const { symbols, gap } = await factsOf('a.js', `${'function f() {\n'.repeat(2000)}${'}'.repeat(2000)}`);
  expect(symbols).toHaveLength(32);
  expect(gap).toEqual({ kind: 'partial', reason: 'nested too deeply', line: 33 });
});

test('a generated header gives every macro', async () => {
  const text = Array.from({ length: 20_000 }, (_, index) => `#define REGISTER_${index} 0x${index}\n`).join('');
  const { symbols, gap } = await factsOf('a.h', text);
  expect([symbols.length, symbols.at(-1)?.startLine, gap]).toEqual([20_000, 20_000, undefined]);
});

test('a missing grammar is named and disables only itself', async () => {
  const folder = temporaryFolder();
  copyFileSync(bundledFile('grammars', 'go.wasm'), join(folder, 'go.wasm'));
  const partial = new Extractor(folder);
  const { gap } = (await partial.extract('a.py', 'def f(): pass')).facts;
  expect(gap).toEqual({ kind: 'skipped', reason: expect.stringContaining('the python grammar did not load') });
  expect((await partial.extract('a.go', 'package a\nfunc F() {}')).facts.symbols).toHaveLength(1);
});

test('the grammars ship with their licences', () => {
  const files = readdirSync(bundledFile('grammars'));
  const names = languages.flatMap((language) => ('grammar' in language ? `${language.grammar.name}.wasm` : []));
  expect(files).toEqual(expect.arrayContaining(names));
  expect(existsSync(bundledFile('grammars', 'tree-sitter-elixir.LICENSE'))).toBe(true);
});

test('a file whose lines end in CR alone is not misread as one line', async () => {
  const { symbols, gap } = await factsOf('old.py', 'def a():\r    pass\r\rdef b():\r    pass\r');
  expect(symbols).toEqual([]);
  expect(gap).toEqual({ kind: 'skipped', reason: expect.stringContaining('CR alone') });
});
