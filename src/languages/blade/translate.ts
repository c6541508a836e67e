import { matchAt } from '../../platform/patterns.js';
import { bladeView } from '../../frameworks/views.js';
import type { Translation } from '../../syntax/translation.js';
import { pascalCase } from '../../syntax/uses/file-name.js';
import { closerOf, nextOf, type Range, splitOutside } from '../shared/templates/brackets.js';
import { tagAt } from '../shared/templates/markup.js';

const NEXT = /\{\{--|@?\{\{|@?\{!!|<\?(?:php\b|=)|<(?:x-|livewire:)[\w.:-]+|(?<![\w@])@(\w+)([ \t]*\()?/g;
const CLOSERS: Record<string, string> = { '{{--': '--}}', '{{': '}}', '{!!': '!!}', '<?php': '?>', '<?=': '?>' };
/** By directive, the positions of the arguments that name views. */
const VIEWS: Record<string, number[]> = {
  extends: [0],
  extendsFirst: [0],
  include: [0],
  includeIf: [0],
  includeFirst: [0],
  includeWhen: [1],
  includeUnless: [1],
  each: [0, 3],
  component: [0],
};
const OF_CSS = /^(?:media|supports|container|import|layer|scope)$/;

function writeValues(out: Translation, code: Range): void {
  out.write('[', code[0]).copy(...code);
  out.write('\n];\n');
}

const classOf = (dotted: string): string => dotted.split('.').map(pascalCase).join('\\');

function writeDirective(out: Translation, name: string, code: Range): void {
  const strings = splitOutside(out.text, code, /,/).map((each) =>
    [...out.text.slice(...each).matchAll(/(?<=(?:^|[[,])\s*)['"]([^'"]+)['"](?=\s*(?:[\],]|$))/g)].map(
      ([, text]) => text!,
    ),
  );
  const [first, second] = strings.map(([text]) => text);
  for (const view of Object.hasOwn(VIEWS, name) ? VIEWS[name]!.flatMap((at) => strings[at] ?? []) : [])
    out.consume('view', bladeView(view), code[0]);
  const className = (text: string): string => text.replace(/\\+/g, '\\').replace(/^\\/, '');
  if (name === 'foreach' || name === 'forelse' || name === 'for') {
    out.write(`${name === 'for' ? name : 'foreach'} (`, code[0]).copy(...code);
    out.write(') {}\n');
  } else if (name === 'use' && first) out.write(`use ${className(first)}${second ? ` as ${second}` : ''};\n`, code[0]);
  else if (name === 'inject' && second?.includes('\\'))
    out.write(`$${first} = new \\${className(second)}();\n`, code[0]);
  else if (name === 'livewire' && first) out.write(`new \\App\\Livewire\\${classOf(first)}();\n`, code[0]);
  else if (!OF_CSS.test(name)) writeValues(out, code);
}

/** A component is a view, a class, or both. Only an attribute that starts with one colon holds code. */
function writeComponent(out: Translation, written: string, start: number): void {
  const name = written.replace(/^x-|^livewire:/, '').replace(/.*::/, '');
  if (!/^(?:slot\b|dynamic-component$)/.test(name)) {
    const isLive = written.startsWith('livewire:');
    const names = isLive ? [] : [name, `${name}.index`, `${name}.${name.replace(/.*\./, '')}`];
    for (const each of names) out.consume('view', bladeView(`components.${each}`), start);
    out.write(`new \\App\\${isLive ? 'Livewire' : 'View\\Components'}\\${classOf(name)}();\n`, start);
  }
  for (const { name: key, value } of tagAt(out.text, start, written).attributes)
    if (value && /^:\w/.test(key)) writeValues(out, value);
}

export function translateBlade(out: Translation): void {
  const { text } = out;
  out.write('<?php\n');
  for (let match, at = 0; (match = matchAt(NEXT, text, at));) {
    const { 0: token, 1: directive, 2: hasArguments, index } = match;
    const from = (at = index + token.length);
    if (hasArguments) {
      at = closerOf(text, from - 1);
      if (at === text.length) out.giveUp('a bracket is not closed', index);
      else writeDirective(out, directive!, [from, at]);
    } else if (directive === 'php' || directive === 'verbatim') {
      at = nextOf(text, `@end${directive}`, from);
      if (directive === 'php') out.source(from, at).write('\n;\n');
    } else if (Object.hasOwn(CLOSERS, token)) {
      at = nextOf(text, CLOSERS[token]!, from);
      if (token === '<?php') out.source(from, at).write('\n;\n');
      else if (token !== '{{--') writeValues(out, [from, from + text.slice(from, at).replace(/;\s*$/, '').length]);
    } else if (token.startsWith('<')) writeComponent(out, token.slice(1), index + 1);
  }
}
