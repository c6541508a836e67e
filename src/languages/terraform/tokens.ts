import { matchAt } from '../../platform/patterns.js';
import type { Token } from '../shared/scanner.js';

const CODE = /(#.*|\/\/.*|\/\*[^]*?(?:\*\/|$))|<<-?([\w-]+)\r?\n|[\p{L}_][\p{L}\p{N}_-]*|\d[\w.]*|[=!<>]=|=>|\n|\S/gu;
const IN_STRING = /\\.|\$\$\{|%%\{|[$%]\{|["\n]/g;

/** A string gives its text up to the first `${`, and then the code in it between `${` and `}`. */
export function hclTokens(text: string): Token[] {
  const tokens: Token[] = [];
  /** For each open brace, the pattern that goes on with the string that it is in. */
  const braces: (RegExp | undefined)[] = [];
  let string: RegExp | undefined;
  let opening: number | undefined;
  for (let match, at = 0; (match = matchAt(string ?? CODE, text, at));) {
    const { 0: token, index } = match;
    at = index + token.length;
    if (string) {
      if (/^(?:\\|\$\$|%%)/.test(token)) continue;
      if (opening !== undefined) tokens.push({ text: text.slice(opening, token === '"' ? at : index), at: opening });
      if (token.endsWith('{')) {
        braces.push(string);
        tokens.push({ text: '${', at: index });
      } else if (string !== IN_STRING) tokens.push({ text: '""', at: at - 2 });
      [string, opening] = [undefined, undefined];
    } else if (token === '"') [string, opening] = [IN_STRING, index];
    else if (match[2]) string = new RegExp(String.raw`\$\$\{|%%\{|[$%]\{|^[ \t]*${match[2]}(?=\r?$)`, 'gm');
    else if (!match[1]) {
      tokens.push({ text: token, at: index });
      if (token === '{') braces.push(undefined);
      if (token === '}') string = braces.pop();
    }
  }
  return tokens;
}
