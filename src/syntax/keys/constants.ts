import { qualifiedName } from '../facts.js';
import type { SyntaxNode } from '../syntax-node.js';
import type { Declaration } from './declarations.js';
import { type FileKeys, HOLE } from './facts.js';
import type { Form, Forms } from './form.js';
import { sketchOf, type Texts } from './texts.js';

const MAX_CONSTANTS = 1000;
const MAX_DEPTH = 4;
const MAX_WRITTEN = 300;
/** Prose and data are no keys. */
const KEY_LIKE = /^[\w/{}:.$<>*@?=&-]{1,120}$/;

/** The strings that a file's constants, fields, enums and tables hold, and the URLs that its one-line functions make. */
export function constantsIn(declarations: Declaration[], texts: Texts, forms: Forms): FileKeys['constants'] {
  const constants: NonNullable<FileKeys['constants']> = [];
  const add = (name: string, line: number, value: Form, depth: number): void => {
    if (constants.length >= MAX_CONSTANTS) return;
    const table = value.name === 'freeze' ? (value.args[0] ?? value) : value;
    if (table.shape === 'map' && depth < MAX_DEPTH) {
      for (const [key, entry] of table.entries) add(`${name}.${key.word}`, key.line, entry, depth + 1);
    } else if (value.shape === 'list' && depth === 0 && name.includes('.')) {
      const words = value.args.map(({ literal }) => literal ?? ' ').join(',');
      if (/^[a-z,]{1,60}$/.test(words)) constants.push([name, line, words]);
    } else if (
      value.shape === 'text' ||
      value.shape === 'operation' ||
      value.shape === 'function' ||
      value.name === 'freeze'
    ) {
      if (value.node.end - value.node.start > MAX_WRITTEN) return;
      const text = texts.of(value);
      const sketch = sketchOf(text);
      const isUseful = value.shape === 'function' ? sketch.includes('/') : sketch.replaceAll(HOLE, '') !== '';
      if (isUseful && KEY_LIKE.test(sketch)) constants.push([name, line, text]);
    }
  };
  const symbols = declarations.map(({ symbol }) => symbol);
  for (const declaration of declarations) {
    const { symbol, node, parent } = declaration ?? {};
    if (!symbol || parent?.symbol.kind === 'function' || parent?.symbol.kind === 'method') continue;
    const isShortFunction = symbol.kind === 'function' && symbol.endLine - symbol.startLine < 3;
    const isField = ['constant', 'variable', 'property', 'variant'].includes(symbol.kind);
    if (!isShortFunction && !isField) continue;
    const value = forms.shapeOf(node) === 'function' ? forms.of(node) : declaration.value;
    if (value) add(qualifiedName(symbols, declaration.index), declaration.line, value, 0);
  }
  return constants.length > 0 ? constants : undefined;
}

/** Past this many, the table is one of translations. */
const MAX_ENTRIES = 300;

export function returnedEntries(root: SyntaxNode, forms: Forms): FileKeys['entries'] {
  const within = (table: Form, above: string, depth: number): NonNullable<FileKeys['entries']> =>
    (depth < MAX_DEPTH && table.shape === 'list' ? table.entries : []).flatMap(([key, value]) => [
      [above + key.word, key.line],
      ...within(value, `${above}${key.word}.`, depth + 1),
    ]);
  const returned = root.child('return_statement')?.firstChild;
  const entries = returned ? within(forms.of(returned), '', 0) : [];
  return entries.length > 0 && entries.length <= MAX_ENTRIES ? entries : undefined;
}
