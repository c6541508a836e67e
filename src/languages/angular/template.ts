import { matchAt } from '../../platform/patterns.js';
import type { Translation } from '../../syntax/translation.js';
import { closerOf, type Range, splitOutside } from '../shared/templates/brackets.js';
import { readMarkup, type Tag } from '../shared/templates/markup.js';
import { LABELS } from '../typescript/uses/markup-labels.js';
import { Expressions } from './expressions.js';

const BLOCK = /@(?:else\s+if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error)\b\s*/y;
const LET = /@let\s+([\w$]+)\s*=/y;
const MAX_LET = 4000;
const REFERENCE = /\s(?:#|ref-)([A-Za-z_]\w*)(?=[\s=/>])/g;
const INLINE = /@Component\s*\(/g;

/** Says whether it opened a block. */
function writeElement(out: Translation, code: Expressions, { name, start, attributes }: Tag): boolean {
  const structural = attributes.find((each) => each.name.startsWith('*'))?.value;
  const variables = attributes.flatMap((each) => /^let-(\w+)$/.exec(each.name)?.[1] ?? []);
  if (structural) code.openWith(structural);
  else if (variables.length > 0) code.open();
  if (name.includes('-') && !name.startsWith('ng-')) out.consume('view', `<${name}>`, start);
  for (const { name: written, start: at, value } of attributes) {
    // Only a name of several words is likely to select one of the project's directives.
    const directive = /^[[(*]*((?!ng[A-Z]|aria-|data-|let-)[a-z]+[A-Z-][\w-]*)[\])]*$/.exec(written)?.[1];
    if (directive) out.consume('view', `[${directive}]`, at);
    if (!value || written.startsWith('*')) continue;
    if (/^(?:[[(]|bind-|on-|bindon-)/.test(written)) code.statements(value);
    else
      for (const { 0: whole, index } of out.text.slice(...value).matchAll(/\{\{(?:(?!\{\{)[^])*?\}\}/g))
        code.statements([value[0] + index + 2, value[0] + index + whole.length - 2]);
  }
  for (const variable of variables) code.declare(variable);
  return structural !== undefined || variables.length > 0;
}

/** Control flow, and the braces of plural messages, which pair up as blocks do. */
function writeBlock(code: Expressions, text: string, at: number): number {
  if (text[at] === '{') code.open();
  else if (text[at] === '}') code.close();
  const variable = matchAt(LET, text, at);
  if (variable) {
    const from = at + variable[0].length;
    const [value] = splitOutside(text, [from, Math.min(text.length, from + MAX_LET)], /;/);
    code.declare(variable[1]!, value);
    return value![1];
  }
  const open = at + (matchAt(BLOCK, text, at)?.[0].length ?? 0);
  if (open === at || text[open] !== '(') return at + 1;
  const close = closerOf(text, open);
  code.openWith([open + 1, close]);
  return close + (matchAt(/\)\s*\{/y, text, close)?.[0].length ?? 0);
}

function writeTemplate(out: Translation, [start, end]: Range, className = ''): void {
  const text = out.text.slice(0, end);
  const code = new Expressions(out);
  out.write(`\n;${LABELS.template}${className}: {\n`, start);
  for (const [, name] of text.slice(start).matchAll(REFERENCE)) code.declare(name!);
  readMarkup(text, start, {
    braces: '{{',
    hole: (range) => code.statements(range),
    block: (at) => writeBlock(code, text, at),
    element: (tag) => (writeElement(out, code, tag) ? () => code.close() : undefined),
  });
  while (code.depth > 0) code.close();
  out.write('}\n');
}

export function translateTemplateFile(out: Translation): void {
  writeTemplate(out, [0, out.text.length]);
}

/** The file as it is, and then the template of each component in it. */
export function translateInlineTemplates(out: Translation): void {
  const { text } = out;
  out.source(0, text.length);
  for (let match, close = 0; (match = matchAt(INLINE, text, close));) {
    const open = match.index + match[0].length - 1;
    close = closerOf(text, open);
    const template = /\btemplate\s*:\s*(?:\/\*.*?\*\/\s*)?([`'"])((?:(?!\1)[^\\]|\\[^])*)/d.exec(
      text.slice(open, close),
    );
    const className = /\bclass\s+([\w$]+)/.exec(text.slice(close, close + 1000))?.[1];
    const [from, to] = template?.indices?.[2] ?? [];
    if (className && to) writeTemplate(out, [open + from!, open + to], className);
  }
}
