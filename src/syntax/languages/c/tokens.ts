/** Splits C or C++ into tokens, and takes the preprocessor's lines out of the grammar's way. */
import type { Rewrite } from './rewrite.js';
import { hasArguments, isAttribute } from './words.js';

export interface Token {
  text: string;
  start: number;
  isWord: boolean;
  /** For a bracket, the index of its partner; otherwise -1. */
  partner: number;
}

const TOKEN = new RegExp(
  [
    /\/\/(?:.*\\\r?\n)*.*|\/\*[^]*?(?:\*\/|$)/,
    /(?:u8|[uUL])?R"([^\s()\\]{0,16})\([^]*?(?:\)\1"|$)/,
    /[A-Za-z_$][\w$]*|\d(?:[\w.]|'\w)*/,
    /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/,
    /::|->|\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const DIRECTIVE = /#[ \t]*(\w*)(?:[^\n\\/"]+|\\\r?\n|"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?(?:\*\/|$)|[\\/"])*/y;
const NEVER_TRUE = /^#\s*if\s+0\b(?!\s*\|)/;
const MAX_ANGLE_TOKENS = 400;
const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

export const endOf = (token: Token): number => token.start + token.text.length;

interface Conditional {
  /** Where the present branch starts, in the tokens. */
  from: number;
  isDead: boolean;
  /** Whether an earlier branch stops in the middle of something that the code after `#endif` completes. */
  hasFragment: boolean;
}

/** Every branch of an `#if` is kept, unless it is dead or is a second way to begin the same thing. */
export function tokenize(rewrite: Rewrite): Token[] {
  const { source } = rewrite;
  const tokens: Token[] = [];
  const conditionals: Conditional[] = [];
  const pattern = new RegExp(TOKEN);
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    const { 0: text, index: start } = match;
    const first = text.charCodeAt(0);
    if (text === '#') {
      pattern.lastIndex = readDirective(rewrite, start, tokens, conditionals);
    } else if (text[0] !== '/' || text.length === 1) {
      const isWord = (first === 95 || ((first | 32) >= 97 && (first | 32) <= 122)) && !text.endsWith('"');
      tokens.push({ text, start, isWord, partner: -1 });
    }
  }
  return pairBrackets(withoutAttributes(rewrite, tokens));
}

function withoutAttributes(rewrite: Rewrite, tokens: Token[]): Token[] {
  let depth = 0;
  let takesArguments = false;
  return tokens.filter((token, index) => {
    const { text } = token;
    if (takesArguments || depth > 0) {
      takesArguments = false;
      depth = text === ';' ? 0 : depth + Number(text === '(') - Number(text === ')');
    } else if (token.isWord && isAttribute(text)) {
      takesArguments = tokens[index + 1]?.text === '(' && hasArguments(text);
    } else {
      return true;
    }
    rewrite.overwrite(token.start, endOf(token));
    return false;
  });
}

function readDirective(rewrite: Rewrite, start: number, tokens: Token[], conditionals: Conditional[]): number {
  const pattern = new RegExp(DIRECTIVE);
  pattern.lastIndex = start;
  const [line = '', name = ''] = pattern.exec(rewrite.source) ?? [];
  const end = start + line.length;
  if (name === 'define') {
    // A comment is allowed anywhere, as a macro is. The rules still see the real text in it.
    const last = start + line.trimEnd().length;
    rewrite.overwrite(start, end, '/*');
    if (rewrite.source[last - 2] === '\n') rewrite.overwrite(start + 2, start + 4, '*/');
    else rewrite.overwrite(last - 2, last, '*/');
  } else if (name !== 'include' || /^[,=(]$/.test(tokens.at(-1)?.text ?? '')) {
    rewrite.overwrite(start, end);
  }
  if (/^(el|endif)/.test(name)) endBranch(rewrite, tokens, conditionals.at(-1));
  if (name === 'endif') conditionals.pop();
  if (name.startsWith('if'))
    conditionals.push({ from: tokens.length, isDead: NEVER_TRUE.test(line), hasFragment: false });
  return end;
}

function endBranch(rewrite: Rewrite, tokens: Token[], conditional: Conditional | undefined): void {
  if (!conditional) return;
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
  return from < tokens.length && (depth !== 0 || (!hasEnd && !/^[},]$/.test(tokens.at(-1)!.text)));
}

function pairBrackets(tokens: Token[]): Token[] {
  const open: number[] = [];
  tokens.forEach((token, index) => {
    const { text } = token;
    if (text === '(' || text === '[' || text === '{') open.push(index);
    if (text !== ')' && text !== ']' && text !== '}') return;
    // A brace closes whatever was left open inside it.
    while (text === '}' && open.length > 0 && tokens[open.at(-1)!]!.text !== '{') open.pop();
    if (open.length === 0 || tokens[open.at(-1)!]!.text !== OPENER_OF[text]) return;
    token.partner = open.pop()!;
    tokens[token.partner]!.partner = index;
  });
  return tokens;
}

/** The index past the `>` that closes the `<` at `open`; just past the `<` if it is a comparison. */
export function pastAngles(tokens: Token[], open: number): number {
  let depth = 0;
  for (let index = open; index < Math.min(tokens.length, open + MAX_ANGLE_TOKENS); index++) {
    const { text, partner } = tokens[index]!;
    if (text === ';' || text === '}' || text === ')') break;
    if (partner > index) index = partner;
    depth += Number(text === '<') - Number(text === '>');
    if (depth === 0) return index + 1;
  }
  return open + 1;
}
