import type { Translation } from '../../syntax/translation.js';
import { pascalCase } from '../../syntax/uses/file-name.js';
import { type Range, splitOutside } from '../shared/templates/brackets.js';
import type { Attribute, Tag } from '../shared/templates/markup.js';
import { LABELS } from '../typescript/uses/markup-labels.js';
import { translateComponent, valueOf, writeLocals, writeNamedHandler, writeTag, writeValue } from './component.js';

/** The elements of HTML, and those that Vue itself gives a meaning. */
const NATIVE = new Set(
  `a abbr address area article aside audio b base bdi bdo blockquote body br button canvas caption center cite code col
  colgroup data datalist dd del details dfn dialog div dl dt em embed fieldset figcaption figure font footer form h1 h2
  h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li link main map mark math menu meta
  meter nav noscript object ol optgroup option output p param picture pre progress q rp rt ruby s samp search section
  select small source span strong sub summary sup svg table tbody td textarea tfoot th thead time title tr track u ul
  var video wbr template slot component`.split(/\s+/),
);
const BUILT_IN_DIRECTIVE = /^(?:if|else|else-if|show|for|on|bind|model|slot|text|html|pre|once|memo|cloak)$/;
const SLOT = /^(?:#|v-slot\b|slot-scope$)/;

function writeLoop(out: Translation, value: Range): void {
  const [names, list] = splitOutside(out.text, value, /\s(?:in|of)\s/);
  const written = out.text.slice(...names!);
  const inner: Range = /^\s*\(/.test(written)
    ? [value[0] + written.indexOf('(') + 1, value[0] + written.lastIndexOf(')')]
    : names!;
  const [item, ...others] = splitOutside(out.text, inner, /,/);
  out.write('for (const ', value[0]).copy(...item!);
  out.write(' of ').copy(list?.[0] ?? value[1], value[1]);
  out.write(') {\n');
  for (const other of others) writeLocals(out, other);
}

function writeAttribute(out: Translation, { name, start, value }: Attribute): void {
  const directive = /^v-([\w-]+)/.exec(name)?.[1];
  if (directive && !BUILT_IN_DIRECTIVE.test(directive)) out.write(`v${pascalCase(directive)}();\n`, start);
  const argument = /\[([\w$.]+)\]/.exec(name);
  if (argument) writeValue(out, [start + argument.index + 1, start + argument.index + argument[0].length - 1]);
  if (!/^(?:[@:.]|v-)/.test(name) || directive === 'for' || SLOT.test(name)) return;
  if (!value) {
    // `:user-id` alone binds `userId`.
    const short = /^(?::|v-bind:)([a-z][\w-]*)/.exec(name)?.[1];
    if (short) out.write(`[${short.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())}];\n`, start);
  } else if (!/^(?:@|v-on:)/.test(name)) writeValue(out, value);
  else if (!writeNamedHandler(out, value)) {
    out.write('($event) => {', value[0]).copy(...value);
    out.write('\n};\n');
  }
}

/** Gives how many scopes it opened. */
function writeElement(out: Translation, tag: Tag, isInDrawing: boolean): number {
  const { name, start, attributes } = tag;
  const loop = attributes.find((each) => each.name === 'v-for')?.value;
  const slot = attributes.find((each) => SLOT.test(each.name) && each.value && each.value[1] > each.value[0])?.value;
  if (loop) writeLoop(out, loop);
  if (name.includes('.')) writeTag(out, tag);
  else if (/^[\w-]+$/.test(name) && (isInDrawing ? /^[A-Z]|-/.test(name) : !NATIVE.has(name)))
    out.write(`${LABELS.tag}: ${pascalCase(name)}();\n`, start);
  for (const attribute of attributes) writeAttribute(out, attribute);
  if (slot) writeLocals(out.write('{\n'), slot);
  return Number(loop !== undefined) + Number(slot !== undefined);
}

export function translateVue(out: Translation): void {
  /** Inside `v-pre`, or a template in another language. */
  let literalDepth = 0;
  const isCode = (ancestors: readonly string[]): boolean => ancestors[0] === 'template' && literalDepth === 0;
  translateComponent(out, 0, {
    braces: '{{',
    hole: (code, ancestors) => void (isCode(ancestors) && writeValue(out, code)),
    element(tag, ancestors) {
      const isTop = ancestors.length === 0 && tag.name === 'template';
      const lang = (isTop && valueOf(out, tag, 'lang')) || 'html';
      if (lang !== 'html') out.giveUp(`a template in ${lang}`, tag.start);
      if (lang !== 'html' || tag.attributes.some(({ name }) => name === 'v-pre')) {
        literalDepth++;
        return () => literalDepth--;
      }
      const isInDrawing = ancestors.includes('svg') || ancestors.includes('math');
      const scopes = isCode(ancestors) ? writeElement(out, tag, isInDrawing) : 0;
      return () => out.write('}\n'.repeat(scopes));
    },
  });
}
