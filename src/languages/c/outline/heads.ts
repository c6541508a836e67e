/** A declaration's head has room for one type and one name. Any other word in it is a macro. */
import type { Tokens } from './tokens.js';
import { BUILT_IN_TYPES, looksLikeMacro, QUALIFIERS, TAGS } from './words.js';

/** A name with its qualifiers and arguments, such as `a::b<c>` or `ALIGN(8)`, as a range of tokens. */
interface Unit {
  from: number;
  to: number;
  word: string;
  isCall: boolean;
}

interface Head {
  start: number;
  /** The index of the first token past it. */
  end: number;
  units: Unit[];
  /** The index of `struct`, `class`, `union` or `enum`. */
  tag?: number;
  hasBuiltInType: boolean;
}

export interface MendedHead {
  end: number;
  /** The struct, class or enum whose body follows. */
  type?: { name: string; isEnum: boolean };
}

const MAX_HEAD_TOKENS = 600;
const MAX_OPERATOR_TOKENS = 12;

function readUnit(tokens: Tokens, from: number): Unit {
  const word = tokens.text(from);
  if (tokens.text(from + 1) === '(' && isMacroCall(tokens, from))
    return { from, to: tokens.pastCall(from), word, isCall: true };
  let to = from + 1;
  for (;;) {
    if (tokens.text(to) === '<') to = tokens.pastAngles(to);
    else if (tokens.text(to) === '::' && tokens.text(to + 1) !== 'operator') to += tokens.text(to + 1) === '~' ? 3 : 2;
    else return { from, to, word, isCall: false };
  }
}

/** `PRINTF(1, 2)` before a function, as opposed to a function with a name in capitals. */
function isMacroCall(tokens: Tokens, index: number): boolean {
  const word = tokens.text(index);
  if (/^(decltype|typeof|__typeof__|alignas)$/.test(word)) return true;
  if (!looksLikeMacro(word)) return false;
  const after = tokens.pastCall(index);
  const next = tokens.text(after);
  // Thread-safety annotations follow a field's name: `Table* table_ GUARDED_BY(lock_);`.
  if (/(?:GUARDED_BY|ACQUIRED_(?:AFTER|BEFORE))$/.test(word)) return true;
  const isSuffix =
    /^(const|noexcept|override|final|__\w+)$/.test(next) || (looksLikeMacro(next) && tokens.text(after + 1) === ';');
  return /^[\d"]/.test(tokens.text(index + 2)) || next === '*' || next === '=' || (tokens.isWord(after) && !isSuffix);
}

function readHead(tokens: Tokens, start: number): Head {
  const head: Head = { start, end: start, units: [], hasBuiltInType: false };
  while (head.end < start + MAX_HEAD_TOKENS) {
    const text = tokens.text(head.end);
    const isWord = tokens.isWord(head.end);
    const isAttribute = text === '[' && tokens.text(head.end + 1) === '[';
    if (text === 'operator' || !(isWord || isAttribute || /^(?:[*&~]|::)$/.test(text))) break;
    let unit: Unit | undefined;
    if (TAGS.has(text)) head.tag ??= head.end;
    else if (BUILT_IN_TYPES.has(text)) head.hasBuiltInType = true;
    else if (isWord && !QUALIFIERS.has(text) && text !== 'final') head.units.push((unit = readUnit(tokens, head.end)));
    head.end = unit?.to ?? tokens.past(head.end);
  }
  return head;
}

/** How sure it is that a unit is a macro and not a type or a name. */
function macroScore({ word, isCall, from, to }: Unit): number {
  if (isCall) return word.includes('type') ? 0 : 4;
  if (to > from + 1) return 0;
  if (!looksLikeMacro(word) || /^__[a-z]+\d+$|_t$/i.test(word)) return 1;
  return /_|API$/.test(word) ? 3 : 2;
}

function eraseSurplus(tokens: Tokens, head: Head, candidates: Unit[], surplus: number): void {
  if (surplus <= 0) return;
  for (const { from, to } of candidates.toSorted((a, b) => macroScore(b) - macroScore(a)).slice(0, surplus)) {
    // A qualifier in place of the first word keeps the declaration starting where it does.
    tokens.overwrite(from, to, from === head.start ? 'const' : '');
  }
}

function isConstructor(tokens: Tokens, { from, to }: Unit, record: string | undefined): boolean {
  const name = tokens.text(to - 1);
  if (tokens.text(to - 2) === '~') return true;
  for (let index = from; index < to - 1; index++) if (tokens.text(index) === name) return true;
  return to === from + 1 && name === record;
}

/** Whether the parenthesis holds the declared name, as in `int (*compare)(a, b)`. */
function holdsName(tokens: Tokens, open: number): boolean {
  const after = tokens.text(tokens.past(open));
  return tokens.text(open) === '(' && (after === '(' || (after === '[' && tokens.text(tokens.past(open) + 1) !== '['));
}

export function mendHead(tokens: Tokens, start: number, record: string | undefined): MendedHead {
  const head = readHead(tokens, start);
  const stop = tokens.text(head.end);
  if (stop === 'operator') return mendOperator(tokens, head);
  const isBitField = /^\d/.test(tokens.text(head.end + 1));
  const isClass = head.tag !== undefined && tokens.text(head.tag) === 'class';
  const declaresType =
    head.tag !== undefined && (stop === '{' || (stop === ':' && !isBitField) || (stop === ';' && isClass));
  if (declaresType) return mendTypeName(tokens, head, head.tag!);

  const { units, end, tag } = head;
  const isNameOutside = holdsName(tokens, end);
  const name = stop === '(' && !isNameOutside && units.at(-1)?.to === end ? units.at(-1) : undefined;
  const types = head.hasBuiltInType || (name && isConstructor(tokens, name, record)) ? 0 : 1;
  const candidates = units.filter((unit) => unit !== name && unit.from - 1 !== tag);
  // In `FLAGS MASK UNUSED;` the last word is likelier to be the macro than the others are.
  if (!name && candidates.length > 1 && looksLikeMacro(candidates.at(-1)!.word)) candidates.unshift(candidates.pop()!);
  const surplus = units.length - types - (isNameOutside ? 0 : 1);
  eraseSurplus(tokens, head, candidates, surplus);
  const [type] = units;
  if (types > 0 && surplus === 0 && type && macroScore(type) === 4) tokens.overwrite(type.from, type.to, 'int');
  return { end };
}

/** `class KIT_API Pump : Base` */
function mendTypeName(tokens: Tokens, { units, end }: Head, tag: number): MendedHead {
  const name = units.findLast(
    ({ from, isCall, word }) => from > tag && !isCall && (units.length === 1 || !word.endsWith('FINAL')),
  );
  for (const unit of units) if (unit !== name) tokens.overwrite(unit.from, unit.to);
  return { end, type: { name: name?.word ?? '', isEnum: tokens.text(tag) === 'enum' } };
}

function mendOperator(tokens: Tokens, head: Head): MendedHead {
  const isCast = tokens.isWord(head.end + 1) && !/^(new|delete)$/.test(tokens.text(head.end + 1));
  const candidates = head.units.filter((unit) => tokens.text(unit.to) !== '::');
  eraseSurplus(tokens, head, candidates, candidates.length - (head.hasBuiltInType || isCast ? 0 : 1));
  let open = head.end + 2;
  while (open < head.end + MAX_OPERATOR_TOKENS && tokens.text(open) !== '(') open++;
  return { end: open };
}

export function mendParameters(tokens: Tokens, open: number): void {
  // `void (CALLBACK *handler)(int)`
  if (holdsName(tokens, open) && tokens.isWord(open + 1) && tokens.text(open + 2) === '*') {
    return tokens.overwrite(open + 1, open + 2);
  }
  const close = tokens.past(open) - 1;
  for (let index = open + 1; index < close; index++) {
    const head = readHead(tokens, index);
    const macros = head.units.filter(({ word }) => looksLikeMacro(word));
    eraseSurplus(tokens, head, macros, head.units.length - (head.hasBuiltInType ? 1 : 2));
    for (index = head.end; index < close && tokens.text(index) !== ','; index = tokens.past(index)) {
      // The grammar does not know `= {}` as a default.
      if (tokens.text(index) === '{' && tokens.text(index - 1) === '=')
        tokens.overwrite(index, tokens.past(index), '0');
    }
  }
}
