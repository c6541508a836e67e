import type { Translation } from '../../syntax/translation.js';
import { type Range, splitOutside } from '../shared/templates/brackets.js';
import type { Attribute } from '../shared/templates/markup.js';
import { translateComponent, writeLocals, writeNamedHandler, writeTag, writeValue } from './component.js';

const KEYWORD = /^\s*(?:[#@]\w+|:else\s+if|:\w+|\/\w+\s*$)/;
/** Directives whose name is a function, and those that stand for a variable when they have no value. */
const DIRECTIVE = /^(?:(use|transition|in|out|animate)|bind|class|style):(?=([\w$.]+)(?:\||$))/;

function writeAttribute(out: Translation, { name, start, value, holes }: Attribute): void {
  const [prefix = '', isCalled, named] = DIRECTIVE.exec(name) ?? [];
  const range: Range = [start + prefix.length, start + prefix.length + (named?.length ?? 0)];
  if (isCalled) writeNamedHandler(out, range);
  else if (named && !value) writeValue(out, range);
  for (const [from, to] of name.startsWith('let:') ? [] : holes) {
    const code: Range = [from + (/^\s*@attach\b/.exec(out.text.slice(from, to))?.[0].length ?? 0), to];
    if (!/^on/.test(name) || !writeNamedHandler(out, code)) writeValue(out, code);
  }
}

/** `list as item, index (key)`. The list may hold an `as` of TypeScript's. */
function writeEach(out: Translation, [start, end]: Range): void {
  const parts = splitOutside(out.text, [start, end], /\sas\s/);
  if (parts.length === 1) return writeValue(out.write('{'), splitOutside(out.text, [start, end], /,/)[0]!);
  const [names, key] = splitOutside(out.text, parts.at(-1)!, /\s(?=\()/);
  const [item, index] = splitOutside(out.text, names!, /,/);
  out.write('for (const ', start).copy(...item!);
  out.write(' of ').copy(start, parts.at(-2)![1]);
  out.write(') {\n');
  writeLocals(out, index);
  if (key) writeValue(out, key);
}

/** Says by how much the depth of blocks changes. */
function writeHole(out: Translation, [from, end]: Range): number {
  const keyword = KEYWORD.exec(out.text.slice(from, end))?.[0] ?? '';
  const code: Range = [from + keyword.length, end];
  const word = keyword.trim();
  if (word === '#each') writeEach(out, code);
  else if (word === '#snippet') {
    out.write('function ', from).copy(...code);
    out.write(' {\n');
  } else if (word === '#await') {
    const [promise, result] = splitOutside(out.text, code, /\s(?:then|catch)\b/);
    writeValue(out, promise!);
    writeLocals(out.write('{'), result);
  } else if (word === '@const' || word === ':then' || word === ':catch') writeLocals(out, code);
  else if (!word.startsWith('/')) writeValue(out.write(word.startsWith('#') ? '{' : ''), code);
  return Number(word.startsWith('#')) - Number(word.startsWith('/'));
}

export function translateSvelte(out: Translation): void {
  let depth = 0;
  translateComponent(
    out,
    0,
    {
      braces: '{',
      hole(code) {
        const change = writeHole(out, code);
        if (change < 0 && depth > 0) out.write('}\n', code[0]);
        depth = Math.max(0, depth + change);
      },
      element(tag) {
        writeTag(out, tag);
        for (const attribute of tag.attributes) writeAttribute(out, attribute);
      },
    },
    () => out.write('}\n'.repeat(depth)),
  );
}
