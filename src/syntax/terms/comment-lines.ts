import type { Lines } from '../lines.js';

const LINE_COMMENT = /[ \t]*(?:\/\/|\/\*|\*(?:[ \t/]|\r?$)|#(?:[ \t#:]|\r?$)|--[ \t|@^-]|<!--|;;|\{-)/my;
const DOCSTRING_START = /[ \t]*(?:@\w+ (?:~\w)?|[ru])?("""|''')/y;
/** Most lines begin with none of the characters that those do, which is far quicker to see. */
const MAY_OPEN = new Uint8Array(128).map((_, code) => Number(/[/*#<;{@ru"'-]/.test(String.fromCharCode(code))));

function mayOpenAt(text: string, lineStart: number): boolean {
  for (let at = lineStart; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code !== 32 && code !== 9) return code < 128 && MAY_OPEN[code] === 1;
  }
  return false;
}

/**
 * Marks the lines that are comments or docstrings, by their look. This costs little and serves every language,
 * with or without a grammar; a line taken for the wrong kind only shifts a weight.
 */
export function commentLines(text: string, lines: Lines): Uint8Array {
  const isComment = new Uint8Array(lines.count);
  let docstringEnd = 0;
  for (let line = 0; line < lines.count; line++) {
    const start = lines.startOf(line + 1);
    if (start >= docstringEnd && !mayOpenAt(text, start)) continue;
    LINE_COMMENT.lastIndex = DOCSTRING_START.lastIndex = start;
    if (start < docstringEnd || LINE_COMMENT.test(text)) {
      isComment[line] = 1;
      continue;
    }
    const quotes = DOCSTRING_START.exec(text)?.[1];
    if (!quotes) continue;
    if (opensString(text, start, quotes, docstringEnd)) {
      const closing = text.indexOf(quotes, DOCSTRING_START.lastIndex);
      docstringEnd = closing < 0 ? text.length : closing + quotes.length;
      isComment[line] = 1;
    } else docstringEnd = DOCSTRING_START.lastIndex;
  }
  return isComment;
}

/** Quotes at the start of a line may also close a string that began in the middle of an earlier one. */
function opensString(text: string, position: number, quotes: string, from: number): boolean {
  return text.slice(from, position).split(quotes).length % 2 === 1;
}
