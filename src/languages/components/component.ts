// What the translations of Vue, Svelte and Astro share.
import type { Translation } from '../../syntax/translation.js';
import type { Range } from '../shared/templates/brackets.js';
import { type MarkupReader, readMarkup, type Tag } from '../shared/templates/markup.js';
import { LABELS } from '../typescript/uses/markup-labels.js';

const PATH = /^\s*[\p{L}_$][\p{L}\p{N}_$.]*\s*$/u;

export function valueOf({ text }: Translation, { attributes }: Tag, name: string): string | undefined {
  const value = attributes.find((each) => each.name === name)?.value;
  return value && text.slice(...value);
}

/** Writes the scripts, and then the markup as the body of the component. */
export function translateComponent(out: Translation, from: number, reader: MarkupReader, finish?: () => void): void {
  readMarkup(out.text, from, {
    braces: reader.braces,
    element() {},
    hole() {},
    script(tag, code) {
      if (/^(?:module|.*(?:script|babel|jsx))$/.test(valueOf(out, tag, 'type') ?? 'module'))
        out.source(...code).write('\n');
    },
  });
  out.write(';\n').write(`${LABELS.component}: {\n`, 0);
  readMarkup(out.text, from, reader);
  finish?.();
  out.write('}\n', out.text.length);
}

/** A list holds any expression, a spread and nothing at all. */
export function writeValue(out: Translation, code: Range): void {
  out
    .write('[', code[0])
    .copy(...code)
    .write('\n];\n');
  if (code[1] === out.text.length) out.giveUp('a brace is not closed', code[0]);
}

/** A handler that is only named is called when its event comes. Says whether it was one. */
export function writeNamedHandler(out: Translation, code: Range): boolean {
  const isNamed = PATH.test(out.text.slice(...code));
  if (isNamed) out.copy(...code).write('();\n');
  return isNamed;
}

/** `<Card>` and `<ui.Card>` where a component must be imported. */
export function writeTag(out: Translation, { name, start }: Tag): void {
  if (/^[A-Z]|\./.test(name)) writeNamedHandler(out, [start, start + name.length]);
}

export function writeLocals(out: Translation, pattern: Range | undefined): void {
  if (!pattern || !out.text.slice(...pattern).trim()) return;
  out.write('let ', pattern[0]).copy(...pattern);
  out.write(';\n');
}
