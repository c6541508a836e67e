/** A declaration's head has room for one type and one name. Any other word in it is a macro. */
import type { Rewrite } from './rewrite.js';
import { endOf, pastAngles, type Token } from './tokens.js';
import { BUILT_IN_TYPES, looksLikeMacro, QUALIFIERS, TAGS } from './words.js';

/** A name with its qualifiers and arguments, such as `a::b<c>` or `ALIGN(8)`, as a range of tokens. */
interface Unit {
  from: number;
  to: number;
  word: string;
  isCall: boolean;
}

interface Head {
  units: Unit[];
  /** The index of `struct`, `class`, `union` or `enum`, or -1. */
  tag: number;
  hasBuiltInType: boolean;
  /** The index of the first token past the head. */
  end: number;
  /** Whether it ends in an operator's name. */
  isOperator: boolean;
}

const MAX_HEAD_UNITS = 16;

function readUnit(tokens: Token[], from: number): Unit {
  let to = from + 1;
  for (;;) {
    const text = tokens[to]?.text;
    if (text === '<') to = pastAngles(tokens, to);
    else if (text === '::' && tokens[to + 1]?.text !== 'operator') to += tokens[to + 1]?.text === '~' ? 3 : 2;
    else break;
  }
  const word = tokens[from]!.text;
  const close = tokens[to]?.text === '(' ? tokens[to]!.partner : -1;
  const isCall = close > to && to === from + 1 && isMacroCall(tokens, from, close);
  return { from, to: Math.min(isCall ? close + 1 : to, tokens.length), word, isCall };
}

/** `PRINTF(1, 2)` before a function, as opposed to a function with a name in capitals. */
function isMacroCall(tokens: Token[], word: number, close: number): boolean {
  const { text } = tokens[word]!;
  const next = tokens[close + 1];
  if (/^(decltype|typeof|__typeof__|alignas)$/.test(text)) return true;
  if (!looksLikeMacro(text) || !next) return false;
  const hasLiteral = /^[\d"]/.test(tokens[word + 2]!.text);
  const isTrailing = /^(const|noexcept|override|final)$/.test(next.text) || next.text.startsWith('__');
  return hasLiteral || next.text === '*' || (next.isWord && !isTrailing && tokens[close + 2]?.text !== ';');
}

function readHead(tokens: Token[], from: number): Head {
  const head: Head = { units: [], tag: -1, hasBuiltInType: false, end: from, isOperator: false };
  for (let token = tokens[from]; token && head.units.length < MAX_HEAD_UNITS; token = tokens[head.end]) {
    const { text, isWord, partner } = token;
    if (text === 'operator') return { ...head, isOperator: true };
    if (text === '[' && tokens[head.end + 1]?.text === '[' && partner > head.end) head.end = partner;
    else if (!isWord && !/^(?:[*&~]|::)$/.test(text)) break;
    if (TAGS.has(text)) head.tag = head.tag < 0 ? head.end : head.tag;
    else if (BUILT_IN_TYPES.has(text)) head.hasBuiltInType = true;
    else if (isWord && !QUALIFIERS.has(text) && text !== 'final') {
      head.units.push(readUnit(tokens, head.end));
      head.end = head.units.at(-1)!.to - 1;
    }
    head.end++;
  }
  return head;
}

function erase(rewrite: Rewrite, tokens: Token[], { from, to }: Unit, filler = ''): void {
  const fits = tokens[from]!.text.length >= filler.length;
  rewrite.overwrite(tokens[from]!.start, endOf(tokens[to - 1]!), fits ? filler : '');
}

/** How sure it is that a unit is a macro and not a type or a name. */
function macroScore({ word, isCall, from, to }: Unit): number {
  if (isCall) return 4;
  if (to > from + 1) return 0;
  if (/^__[a-z]+\d+$|_t$/.test(word)) return 1;
  return looksLikeMacro(word) ? (word.includes('_') || /API$/.test(word) ? 3 : 2) : 1;
}

function eraseSurplus(rewrite: Rewrite, tokens: Token[], candidates: Unit[], surplus: number, start: number): void {
  const likeliest = candidates.toSorted((a, b) => macroScore(b) - macroScore(a)).slice(0, Math.max(0, surplus));
  // A qualifier in place of the first word keeps the declaration starting where it does.
  for (const unit of likeliest) erase(rewrite, tokens, unit, unit.from === start ? 'const' : '');
}

function isConstructor(tokens: Token[], name: Unit, record: string | undefined): boolean {
  const last = tokens[name.to - 1]!.text;
  if (name.to > name.from + 1)
    return tokens[name.to - 2]!.text === '~' || tokens.slice(name.from, name.to - 1).some(({ text }) => text === last);
  return last === record || tokens[name.from - 1]?.text === '~';
}

/** Says where the head ends, and gives the name of the struct or class whose body follows, if one does. */
export function mendHead(
  rewrite: Rewrite,
  tokens: Token[],
  start: number,
  record: string | undefined,
): { end: number; record?: string } {
  const { units, tag, hasBuiltInType, end, isOperator } = readHead(tokens, start);
  const stop = tokens[end]?.text;
  const isClass = tokens[tag]?.text === 'class';
  if (
    tag >= 0 &&
    (stop === '{' || (stop === ':' && !/^\d/.test(tokens[end + 1]?.text ?? '')) || (stop === ';' && isClass))
  ) {
    const name = units.findLast(
      (unit) => unit.from > tag && !unit.isCall && (units.length === 1 || !/FINAL$/.test(unit.word)),
    );
    for (const unit of units) if (unit !== name) erase(rewrite, tokens, unit);
    return stop === ';' || tokens[tag]!.text === 'enum' ? { end } : { end, record: name?.word ?? '' };
  }
  if (isOperator) {
    const isCast = tokens[end + 1]?.isWord && !/^(new|delete)$/.test(tokens[end + 1]!.text);
    const candidates = units.filter((unit) => tokens[unit.to]?.text !== '::');
    eraseSurplus(rewrite, tokens, candidates, candidates.length - (hasBuiltInType || isCast ? 0 : 1), start);
    let open = end + 2;
    while (open < end + 12 && tokens[open] && tokens[open]!.text !== '(') open++;
    return { end: open };
  }
  const isPointerToFunction = stop === '(' && isInParentheses(tokens, end);
  const name = stop === '(' && !isPointerToFunction && units.at(-1)?.to === end ? units.at(-1) : undefined;
  const types = hasBuiltInType || (name && isConstructor(tokens, name, record)) ? 0 : 1;
  const candidates = units.filter((unit) => unit !== name && unit.from !== tag + 1 + (tag < 0 ? -1 : 0));
  const surplus = units.length - types - (isPointerToFunction ? 0 : 1);
  eraseSurplus(rewrite, tokens, name ? candidates : trailingFirst(candidates), surplus, start);
  const type = units.length === 2 && types === 1 ? units[0] : undefined;
  if (type?.isCall && looksLikeMacro(type.word)) erase(rewrite, tokens, type, 'int');
  return { end };
}

/** In `FLAGS_T MASK UNUSED;` the last word is likelier to be the macro than the name is. */
const trailingFirst = (units: Unit[]): Unit[] => (units.length > 2 ? [units.at(-1)!, ...units.slice(0, -1)] : units);

/** Whether the parenthesis holds the declared name, as in `int (*compare)(a, b)`. */
function isInParentheses(tokens: Token[], open: number): boolean {
  const after = tokens[tokens[open]!.partner + 1]?.text;
  return tokens[open]!.partner > open && (after === '(' || after === '[');
}

export function mendParameters(rewrite: Rewrite, tokens: Token[], open: number): void {
  const close = tokens[open]!.partner;
  // `void (CALLBACK *handler)(int)`
  if (isInParentheses(tokens, open) && tokens[open + 1]!.isWord && tokens[open + 2]?.text === '*') {
    return rewrite.overwrite(tokens[open + 1]!.start, endOf(tokens[open + 1]!));
  }
  for (let index = open + 1; index < close; index++) {
    const { units, hasBuiltInType, end } = readHead(tokens, index);
    const surplus = units.length - (hasBuiltInType ? 1 : 2);
    if (surplus > 0)
      eraseSurplus(
        rewrite,
        tokens,
        units.filter(({ word }) => looksLikeMacro(word)),
        surplus,
        -1,
      );
    for (index = end; index < close && tokens[index]!.text !== ','; index++)
      index = Math.max(index, tokens[index]!.partner);
  }
}
