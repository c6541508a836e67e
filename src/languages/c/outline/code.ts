/** Mends what macros do to statements and expressions. */
import type { Tokens } from './tokens.js';
import { BUILT_IN_TYPES, looksLikeMacro, QUALIFIERS, STATEMENT_WORDS, TAGS } from './words.js';

const BEFORE_STATEMENT = /^(?:[;{}):]|else|do)$/;
const NOT_AN_OPERAND = /^[,)=<>%/|^.]$/;

/** The tokens from `from` up to `to` are a function's body, an initializer or a macro's arguments. */
export function mendCode(tokens: Tokens, from: number, to: number): void {
  /** Where the initializer list that the scan is in ends. */
  let listEnd = 0;
  for (let index = from; index < to; index++) {
    const text = tokens.text(index);
    if (text === '{' && index >= listEnd && tokens.text(index - 1) === '=') {
      listEnd = tokens.past(index);
      if (hideNumberTable(tokens, index)) index = listEnd - 1;
    } else if (text === 'case' && tokens.text(index + 2) === '...') {
      tokens.overwrite(index + 2, index + 4);
    } else if ((text === 'class' || text === 'struct') && /^[{:]$/.test(tokens.text(index + 2))) {
      // The constructors of a local class would be taken for calls.
      while (index < to && !/^[{;)]$/.test(tokens.text(index))) index++;
      index = tokens.past(index) - 1;
    } else if (text === 'asm' || text === '__asm__') {
      index = hideAssembly(tokens, index);
    } else if (text === '(' && tokens.past(index) > index + 1 && isCallee(tokens, index - 1)) {
      hideOddArguments(tokens, index);
      if (index < listEnd) separateItems(tokens, index);
      else endStatementMacro(tokens, index);
    } else if (index >= listEnd && tokens.isWord(index) && isStatementMacro(tokens, index)) {
      tokens.overwrite(index, index + 1);
    }
  }
}

/** A table of numbers names nothing, and takes long to parse. */
function hideNumberTable(tokens: Tokens, open: number): boolean {
  const close = tokens.past(open) - 1;
  for (let index = open; index < close; index++) if (tokens.isWord(index)) return false;
  tokens.overwrite(open + 1, close);
  return true;
}

function hideAssembly(tokens: Tokens, word: number): number {
  let open = word + 1;
  while (tokens.isWord(open)) open++;
  if (tokens.text(open) !== '(') return word;
  tokens.overwrite(word, tokens.past(open));
  return tokens.past(open) - 1;
}

function isCallee(tokens: Tokens, index: number): boolean {
  const word = tokens.text(index);
  if (!tokens.isWord(index) || STATEMENT_WORDS.has(word) || BUILT_IN_TYPES.has(word)) return false;
  const before = tokens.text(index - 1);
  return !tokens.isWord(index - 1) || STATEMENT_WORDS.has(before) || before === 'static' || tokens.startsLine(index);
}

/** `container_of(p, struct item, link)`, `va_arg(list, char *)` and `COMPARE(a, ==, b)`. */
function hideOddArguments(tokens: Tokens, open: number): void {
  const close = tokens.past(open) - 1;
  if (tokens.text(open + 1) === '*' && /^[([]$/.test(tokens.text(close + 1))) return;
  let hasAngle = false;
  for (let first = open + 1, index = first; index <= close && close > open + 1; index = tokens.past(index)) {
    const text = tokens.text(index);
    // The commas of `f(pair<int, int>())` part no arguments.
    hasAngle ||= text === '<' && index > first;
    if (text !== ',' && index < close) continue;
    if (first === index) tokens.overwrite(index - 1, index);
    else if (!hasAngle && isNoExpression(tokens, first, index)) tokens.overwrite(first, index, '0');
    first = index + 1;
  }
}

function isNoExpression(tokens: Tokens, first: number, end: number): boolean {
  const text = tokens.text(first);
  if (!tokens.isWord(first)) return NOT_AN_OPERAND.test(text[0]!) || (end === first + 1 && /^[-+*&]$/.test(text));
  if (STATEMENT_WORDS.has(text) && text !== 'volatile') return false;
  const isTypeWord = TAGS.has(text) || BUILT_IN_TYPES.has(text) || QUALIFIERS.has(text);
  const isDeclaration = tokens.isWord(first + 1) && !/^["']/.test(tokens.text(first + 2));
  return tokens.text(end - 1) === '*' || isDeclaration || (isTypeWord && !/^[({]$/.test(tokens.text(first + 1)));
}

/** `list_for_each(item, list) { ... }` reads as a call and a block once a semicolon parts them. */
function endStatementMacro(tokens: Tokens, open: number): void {
  const before = tokens.text(open - 2);
  const next = tokens.past(open);
  const text = tokens.text(next);
  // `{ f(x) }` and `{ a ? b : f(x) }` may as well be initializer lists.
  const endsBlock = text === '}' && (before === ';' || before === '}');
  const opensStatement = text === '{' || (tokens.isWord(next) && (tokens.startsLine(next) || !QUALIFIERS.has(text)));
  const isLoop = /for_?each/i.test(tokens.text(open - 1)) && text !== ';' && tokens.startsLine(next);
  if (!BEFORE_STATEMENT.test(before) || !(endsBlock || opensStatement || isLoop)) return;
  if (!tokens.insertBefore(next, ';')) tokens.overwrite(open - 1, next);
}

/** A macro in an initializer list may bring its own comma. */
function separateItems(tokens: Tokens, open: number): void {
  const next = tokens.past(open);
  const isItem = tokens.isWord(next) || tokens.text(next) === '.' || tokens.text(next) === '{';
  if (isItem && tokens.startsLine(next) && looksLikeMacro(tokens.text(open - 1))) tokens.insertBefore(next, ',');
}

/** `TRY {`, `BEGIN_TEST` on a line of its own, `if CONSTEXPR (` and `CONSTEXPR int n`. */
function isStatementMacro(tokens: Tokens, index: number): boolean {
  const next = tokens.text(index + 1);
  if (next === '(') return tokens.text(index - 1) === 'if' && looksLikeMacro(tokens.text(index));
  if (next !== '{' && next !== '}' && !tokens.isWord(index + 1)) return false;
  const isQualifier = BUILT_IN_TYPES.has(next) || (!QUALIFIERS.has(next) && tokens.isWord(index + 2));
  const isAlone = next === '{' || (tokens.startsLine(index) && (tokens.startsLine(index + 1) || isQualifier));
  const before = tokens.text(index - 1);
  return isAlone && /^[;{}]$/.test(before) && (before !== '{' || next !== '}') && looksLikeMacro(tokens.text(index));
}
