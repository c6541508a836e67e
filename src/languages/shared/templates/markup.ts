// The tags of HTML that has code in it.
import { matchAt } from '../../../platform/patterns.js';
import { closerOf, nextOf, type Range } from './brackets.js';

export interface Attribute {
  /** Empty for Svelte's `{value}`. */
  name: string;
  start: number;
  /** Inside its quotes. */
  value?: Range;
  /** The insides of the braces in its value. */
  holes: Range[];
}

export interface Tag {
  name: string;
  /** Of its name. */
  start: number;
  /** After its `>`. */
  end: number;
  attributes: Attribute[];
  /** No closing tag follows. */
  isEmpty: boolean;
}

export interface MarkupReader {
  /** How code is set off in text. Only single braces also count in a tag. */
  braces: '{' | '{{';
  /** Gives what to do when the element ends. */
  element(tag: Tag, ancestors: readonly string[]): (() => void) | void;
  /** The inside of braces in text. */
  hole(code: Range, ancestors: readonly string[]): void;
  /** For a `<script>`, in place of `element`. */
  script?(tag: Tag, code: Range): void;
  /** Reads what starts at an `@` or a lone brace, and gives the offset after it. */
  block?(at: number): number;
}

export const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const NEXT = /<!--|<\/?[A-Za-z][^\s/<>]*|[{}@]/g;
const ATTRIBUTE = /\s*(?:(\/?>|(?=<)|$)|(?=\{)|([^\s=/<>]+|[^])(\s*=\s*)?)/dy;
/** An element that is never closed must not make the search for each closing tag a long one. */
const MAX_OPEN = 500;

function readValue(text: string, attribute: Attribute, from: number, hasHoles: boolean): number {
  const quote = /["']/.test(text[from] ?? '') ? text[from] : '';
  const stop = new RegExp(`[${quote || '\\s>'}${hasHoles ? '{' : ''}]|${quote ? '' : '/>|'}$`, 'g');
  let at = matchAt(stop, text, from + Number(quote !== ''))!.index;
  while (text[at] === '{') {
    const close = closerOf(text, at);
    attribute.holes.push([at + 1, close]);
    at = attribute.name ? matchAt(stop, text, close)!.index : close + 1;
    if (!attribute.name) break;
  }
  attribute.value = [from + Number(quote !== ''), at];
  return at + Number(quote !== '');
}

/** The tag whose name is at an offset. */
export function tagAt(text: string, start: number, name: string, hasHoles = false): Tag {
  const attributes: Attribute[] = [];
  for (let at = start + name.length; ;) {
    const match = matchAt(ATTRIBUTE, text, Math.min(at, text.length))!;
    const { 0: whole, 1: end, 2: key = '', 3: equals } = match;
    at = match.index + whole.length;
    if (end !== undefined) return { name, start, end: at, attributes, isEmpty: end === '/>' || VOID.test(name) };
    const attribute: Attribute = { name: key, start: match.indices![2]?.[0] ?? at, holes: [] };
    if (equals || !key) at = readValue(text, attribute, at, hasHoles || !key);
    attributes.push(attribute);
  }
}

export function readMarkup(text: string, from: number, reader: MarkupReader): void {
  const names: string[] = [];
  const endings: ((() => void) | void)[] = [];
  const closeTo = (depth: number): void => {
    for (; names.length > depth; names.pop()) endings.pop()?.();
  };
  let at = from;
  for (let match; (match = matchAt(NEXT, text, at));) {
    const { 0: token, index } = match;
    at = index + token.length;
    if (token === '<!--') at = nextOf(text, '-->', at);
    else if (token.startsWith('</')) {
      if (names.includes(token.slice(2))) closeTo(names.lastIndexOf(token.slice(2)));
    } else if (token.startsWith('<')) {
      const tag = tagAt(text, index + 1, token.slice(1), reader.braces === '{');
      const isRaw = tag.name === 'script' || tag.name === 'style';
      at = isRaw && !tag.isEmpty ? nextOf(text, `</${tag.name}`, tag.end) : tag.end;
      if (tag.name === 'script') reader.script?.(tag, [tag.end, at]);
      if (isRaw) continue;
      endings.push(reader.element(tag, names));
      if (names.push(tag.name) > MAX_OPEN || tag.isEmpty) closeTo(names.length - 1);
    } else if (text.startsWith(reader.braces, index)) {
      const close = reader.braces === '{' ? closerOf(text, index) : nextOf(text, '}}', at);
      reader.hole([index + reader.braces.length, close], names);
      at = close + reader.braces.length;
    } else at = reader.block?.(index) ?? at;
  }
  closeTo(0);
}
