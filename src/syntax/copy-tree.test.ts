import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Tree } from 'web-tree-sitter';
import { bundledFile } from '../platform/package-info.js';
import { fixtures } from '../testing/outlines.js';
import { Grammar } from './grammar.js';
import { builtInLanguage } from '../languages/all.js';
import type { SyntaxNode } from './syntax-node.js';

function throughCursor(tree: Tree) {
  const rows: string[] = [];
  const cursor = tree.walk();
  for (let isDone = false; !isDone;) {
    const { currentDepth, nodeType, currentFieldName, nodeIsNamed, startIndex, endIndex } = cursor;
    const lines = [cursor.startPosition.row + 1, cursor.endPosition.row + 1];
    rows.push([currentDepth, nodeType, currentFieldName, nodeIsNamed, startIndex, endIndex, ...lines].join(' '));
    if (cursor.gotoFirstChild()) continue;
    while (!isDone && !cursor.gotoNextSibling()) isDone = !cursor.gotoParent();
  }
  cursor.delete();
  return rows;
}

function throughCopy(node: SyntaxNode | undefined, depth = 0): string[] {
  const rows: string[] = [];
  for (; node; node = node.next) {
    const { type, role, isNamed, start, end, line, endLine } = node;
    rows.push([depth, type, role, isNamed, start, end, line, endLine].join(' '), ...throughCopy(node.first, depth + 1));
  }
  return rows;
}

const parsed = fixtures.flatMap(({ path, source }) => {
  const language = builtInLanguage(path, undefined, source)!;
  return 'scan' in language ? [] : [{ path, source, name: language.grammar.name }];
});

test.each(parsed)("the copy of $path, whole or damaged, equals the cursor's view", async ({ source, name }) => {
  const grammar = await Grammar.load(await WebAssembly.compile(readFileSync(bundledFile('grammars', `${name}.wasm`))));
  const damage = fc.tuple(
    fc.nat(source.length),
    fc.nat(30),
    fc.constantFrom('', '😀', '\n'.repeat(20), ' '.repeat(300), '"{('),
  );
  fc.assert(
    fc.property(damage, ([at, length, inserted]) => {
      const text = source.slice(0, at) + inserted + source.slice(at + length);
      const tree = grammar.parse(text)!;
      expect(throughCopy(grammar.copier.copy(tree, text))).toEqual(throughCursor(tree));
      tree.delete();
    }),
    { seed: 1, numRuns: 12, examples: [[[0, 0, '']]] },
  );
});
