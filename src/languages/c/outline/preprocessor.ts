/** Splits C or C++ into tokens, and takes the preprocessor's lines and bare attributes out of the grammar's way. */
import type { Rewrite } from './rewrite.js';
import { endOf, type Token, Tokens } from './tokens.js';
import { hasArguments, isAttribute } from './words.js';

const TOKEN = new RegExp(
  [
    /\/\/(?:.*\\\r?\n)*.*|\/\*[^]*?(?:\*\/|$)/,
    /#(?:[^\n\\/"]+|\\\r?\n|"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?(?:\*\/|$)|[\\/"])*/,
    /(?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?(?:\)\1"|$)/,
    /[A-Za-z_$][\w$]*|\.?\d(?:\w|\.(?!\.)|'\w)*/,
    /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/,
    /::|->|\.\.\.|[=!<]=|<<|\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);
/** Half of all tokens are one of these, and need no pattern. */
const IS_SIGN = new Uint8Array(128).map((_, code) => Number('(){}[],;*&+|'.includes(String.fromCharCode(code))));
const NEVER_TRUE = /^#\s*if\s+0\b(?!\s*\|)/;

interface Conditional {
  /** Where the present branch starts, in the tokens. */
  from: number;
  isDead: boolean;
  /** Whether an earlier branch stops in the middle of something that the code after `#endif` completes. */
  hasFragment: boolean;
}

const MAX_NESTED_CONDITIONALS = 32;

/** Every branch of an `#if` is kept, unless it is dead or is a second way to begin the same thing. */
export function tokenize(rewrite: Rewrite): Tokens {
  const tokens: Token[] = [];
  const conditionals: Conditional[] = [];
  const { source } = rewrite;
  for (let start = 0, end; start < source.length; start = Math.max(end, start + 1)) {
    end = tokenEnd(source, start);
    if (end === start) continue;
    const text = source.slice(start, end);
    if (text[0] === '#') readDirective(rewrite, { text, start }, tokens, conditionals);
    else if (text[0] !== '/' || text.length === 1) tokens.push({ text, start });
  }
  return new Tokens(rewrite, withoutAttributes(rewrite, tokens));
}

/** `start`, if white space stands there. */
function tokenEnd(source: string, start: number): number {
  const code = source.charCodeAt(start);
  if (code === 32 || code === 9 || code === 10) return start;
  if (code < 128 && IS_SIGN[code]) return start + 1;
  TOKEN.lastIndex = start;
  return TOKEN.test(source) ? TOKEN.lastIndex : start;
}

function readDirective(rewrite: Rewrite, line: Token, tokens: Token[], conditionals: Conditional[]): void {
  const name = /^#[ \t]*(\w*)/.exec(line.text)![1]!;
  if (name === 'define') return turnIntoComment(rewrite, line);
  if (name !== 'include' || /^[,=(]$/.test(tokens.at(-1)?.text ?? '')) rewrite.overwrite(line.start, endOf(line));
  const conditional = conditionals.length <= MAX_NESTED_CONDITIONALS ? conditionals.at(-1) : undefined;
  if (conditional && /^(el|endif)/.test(name)) endBranch(rewrite, tokens, conditional);
  if (name === 'endif') conditionals.pop();
  if (name.startsWith('if'))
    conditionals.push({ from: tokens.length, isDead: NEVER_TRUE.test(line.text), hasFragment: false });
}

/** A comment is allowed anywhere, as a `#define` is. The rules still see the real text in it. */
function turnIntoComment(rewrite: Rewrite, line: Token): void {
  const { text, start } = line;
  const last = start + text.trimEnd().length;
  const hasRoomToClose = rewrite.source[last - 2] !== '\n';
  rewrite.overwrite(start, endOf(line), hasRoomToClose ? '/*' : '//');
  if (hasRoomToClose) return rewrite.overwrite(last - 2, last, '*/');
  for (const { index } of text.matchAll(/\n/g)) rewrite.overwrite(start + index - 1, start + index, '\\');
}

function endBranch(rewrite: Rewrite, tokens: Token[], conditional: Conditional): void {
  const isPart = !conditional.isDead && isFragment(tokens, conditional.from);
  if (conditional.isDead || (isPart && conditional.hasFragment)) {
    for (const token of tokens.splice(conditional.from)) rewrite.overwrite(token.start, endOf(token));
  }
  Object.assign(conditional, { from: tokens.length, isDead: false, hasFragment: conditional.hasFragment || isPart });
}

function isFragment(tokens: Token[], from: number): boolean {
  let depth = 0;
  let hasEnd = false;
  for (let index = from; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    if (text === '{' || text === '(') depth++;
    else if (text === '}' || text === ')') depth--;
    else if (text === ';') hasEnd = true;
  }
  const last = tokens.at(-1)?.text ?? '';
  return from < tokens.length && (depth !== 0 || (!hasEnd && last !== '}' && last !== ','));
}

function withoutAttributes(rewrite: Rewrite, tokens: Token[]): Token[] {
  let depth = 0;
  let takesArguments = false;
  return tokens.filter((token, index) => {
    const { text } = token;
    if (takesArguments || depth > 0) {
      takesArguments = false;
      depth = text === ';' ? 0 : depth + Number(text === '(') - Number(text === ')');
    } else if (isAttribute(text)) {
      takesArguments = tokens[index + 1]?.text === '(' && hasArguments(text);
    } else {
      return true;
    }
    rewrite.overwrite(token.start, endOf(token));
    return false;
  });
}
