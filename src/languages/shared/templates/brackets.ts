// Finds where embedded code ends, without parsing it.

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
/** A quote after a letter is an apostrophe, and `//` after a colon is part of a URL. */
const SKIPPED = String.raw`"(?:[^"\\\n]|\\.)*"|(?<![\p{L}\\])'(?:[^'\\\n]|\\.)*'|\x60(?:[^\x60\\]|\\[^])*\x60|(?<![:\\])//.*|/\*[^]*?(?:\*/|$)`;
const TOKEN = new RegExp(String.raw`${SKIPPED}|[()[\]{}]`, 'gu');

export type Range = [start: number, end: number];

/** The offset of the bracket that closes the one at `open`; the text's length if none does. */
export function closerOf(text: string, open: number): number {
  const opener = text[open]!;
  let depth = 0;
  TOKEN.lastIndex = open;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    if (match[0] === opener) depth++;
    else if (match[0] === CLOSERS[opener] && --depth === 0) return match.index;
  }
  return text.length;
}

/** Cuts code at each match of a pattern that is in no bracket or string. */
export function splitOutside(text: string, [start, end]: Range, separator: RegExp): Range[] {
  const parts: Range[] = [];
  let [from, depth] = [start, 0];
  const tokens = new RegExp(`${TOKEN.source}|(${separator.source})`, 'gu');
  for (const { 0: token, 1: isSeparator, index } of text.slice(start, end).matchAll(tokens)) {
    if (isSeparator && depth === 0) {
      parts.push([from, start + index]);
      from = start + index + token.length;
    } else if (token.length === 1) depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
  }
  return [...parts, [from, end]];
}

/** The offset of the next `mark`; the text's length if there is none. */
export function nextOf(text: string, mark: string, from: number): number {
  const at = text.indexOf(mark, from);
  return at < 0 ? text.length : at;
}
