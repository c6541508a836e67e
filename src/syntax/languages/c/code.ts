/** Mends what macros do to statements and expressions. */
import type { Rewrite } from './rewrite.js';
import { endOf, type Token } from './tokens.js';
import { BUILT_IN_TYPES, QUALIFIERS, STATEMENT_WORDS, TAGS } from './words.js';

/** The tokens from `from` up to `to` are a function's body, an initializer or a macro's arguments. */
export function mendCode(rewrite: Rewrite, tokens: Token[], from: number, to: number): void {
  for (let index = from; index < to; index++) {
    const { text, partner } = tokens[index]!;
    if (text === '(' && partner > index && isCallee(tokens, index - 1)) {
      hideTypeArguments(rewrite, tokens, index);
      endLoopMacro(rewrite, tokens, index);
    }
  }
}

function isCallee(tokens: Token[], index: number): boolean {
  const word = tokens[index];
  const before = tokens[index - 1];
  if (!word?.isWord || STATEMENT_WORDS.has(word.text) || BUILT_IN_TYPES.has(word.text)) return false;
  return !before?.isWord || STATEMENT_WORDS.has(before.text) || before.text === 'static';
}

/** `container_of(p, struct item, link)` and `va_arg(list, char *)`. */
function hideTypeArguments(rewrite: Rewrite, tokens: Token[], open: number): void {
  const close = tokens[open]!.partner;
  for (let first = open + 1, index = first; index <= close; index++) {
    const token = tokens[index]!;
    if (token.partner > index) index = token.partner;
    if (token.text !== ',' && index < close) continue;
    const { text, start } = tokens[first]!;
    const last = tokens[index - 1]!;
    const isType = TAGS.has(text) || BUILT_IN_TYPES.has(text) || QUALIFIERS.has(text) || last.text === '*';
    const isPlain = last.isWord || last.text === '*';
    if (first < index && isType && isPlain && tokens[first + 1]!.text !== '(')
      rewrite.overwrite(start, endOf(last), '0');
    first = index + 1;
  }
}

/** `list_for_each(item, list) { ... }` reads as a call and a block once a semicolon parts them. */
function endLoopMacro(rewrite: Rewrite, tokens: Token[], open: number): void {
  const close = tokens[open]!.partner;
  const next = tokens[close + 1];
  if (!next || !/^(?:[;{})]|else|do)$/.test(tokens[open - 2]?.text ?? '')) return;
  const isLoop = next.text === '{' || (next.isWord && !QUALIFIERS.has(next.text)) || next.text === '}';
  const isCast = tokens[open - 2]!.text === ')' && next.text === '}';
  const hasRoom = /[ \t]/.test(rewrite.source[next.start - 1]!);
  if (isLoop && !isCast && hasRoom && isStatement(tokens, open - 2, next))
    rewrite.overwrite(next.start - 1, next.start, ';');
}

/** `{ f(x) }` may as well be an initializer list. */
function isStatement(tokens: Token[], before: number, next: Token): boolean {
  return next.text !== '}' || tokens[before]!.text !== '{';
}
