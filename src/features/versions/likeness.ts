// How alike two pieces of code are, in any language.
import { escapeRegex } from '../../files/bounded-regex.js';
import { tally } from '../../platform/collections.js';

const WORD_CHAR = '[\\p{L}\\p{N}_$]';
const WORD = new RegExp(`${WORD_CHAR}+`, 'gu');
const TOKEN = new RegExp(`\\n[ \\t]*|"(?:\\\\.|[^"\\\\\\n])*"|'(?:\\\\.|[^'\\\\\\n])*'|${WORD_CHAR}+|\\S`, 'gu');
const MAX_COMPARED_CHARS = 200_000;

export const indentationCounts = (path: string): boolean =>
  /\.(?:py[iwx]?|ya?ml|hs|nim|coffee|sass|pug|fsx?|mk)$|Makefile$/i.test(path);

/** Finds a text, but not inside a longer name. */
export function wholePattern(text: string): RegExp {
  const edge = (char: string, look: string): string => (new RegExp(WORD_CHAR, 'u').test(char) ? look : '');
  const [start, end] = [edge(text[0]!, `(?<!${WORD_CHAR})`), edge(text.at(-1)!, `(?!${WORD_CHAR})`)];
  return new RegExp(start + escapeRegex(text) + end, 'u');
}

/** Whether a line looks like a comment or a decorator. */
export const isRemark = (line: string): boolean => /^\s*(?:\/[/*]|\*[ /]|\*$|#|-- |@\w+(?:[.(].*)?$)/.test(line);

/** A line's letters and digits, which a formatter leaves alone. */
export const gistOf = (line: string): string => line.replace(/[^\w\u00aa-\ufefe]+/g, '');

export const wordsIn = (lines: string[]): Set<string> => new Set(lines.join('\n').match(WORD));

/** The pairs of words in a symbol's lines, with how often each comes. Its own name is left out. */
export function wordPairsOf(lines: string[], name: string): Map<string, number> {
  const words = (lines.join('\n').match(WORD) ?? []).map((word) => (word === name ? '' : word));
  return tally(words.map((word, at) => `${words[at - 1]} ${word}`));
}

/** From 0 to 1, by the pairs of words that two texts share. */
export function likeness(first: Map<string, number>, second: Map<string, number>): number {
  let [shared, all] = [0, 0];
  for (const [pair, count] of first) {
    shared += Math.min(count, second.get(pair) ?? 0);
    all += count;
  }
  for (const count of second.values()) all += count;
  return (2 * shared) / (all || 1);
}

/** The tokens that a formatter cannot change. A statement's depth is one of them where it has a meaning. */
function essenceOf(text: string, countsDepth: boolean): string {
  const tokens: string[] = [];
  const indents: number[] = [];
  let brackets = 0;
  for (const token of `\n${text.replace(/^\s*\n/gm, '').trimEnd()}`.match(TOKEN) ?? []) {
    if (token[0] !== '\n') {
      brackets += Number('([{'.includes(token)) - Number(')]}'.includes(token));
      tokens.push(/^['"]./.test(token) ? `"${token.slice(1, -1).replace(/\\(?=['"])/g, '')}"` : token);
    } else if (countsDepth && brackets <= 0) {
      while (indents.at(-1)! >= token.length) indents.pop();
      tokens.push(`\n${indents.push(token.length)}`);
    }
  }
  return tokens
    .join(' ')
    .replace(/ ;| ,(?= [)\]}])/g, '')
    .replace(/\( (\S+) \) = >/g, '$1 = >');
}

/** Whether two versions differ at most in layout, the kind of quotes, semicolons and trailing commas. */
export function isFormattingOnly(before: string, after: string, path: string): boolean {
  if (Math.max(before.length, after.length) > MAX_COMPARED_CHARS) return before === after;
  const bare = (text: string): string => text.replace(/[\s'"\\;,()]+/g, '');
  if (bare(before) !== bare(after)) return false;
  const countsDepth = indentationCounts(path);
  return essenceOf(before, countsDepth) === essenceOf(after, countsDepth);
}
