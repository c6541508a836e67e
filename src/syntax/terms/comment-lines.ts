import type { Lines } from '../lines.js';

const LINE_COMMENT = /[ \t]*(?:\/\/|\/\*|\*(?:[ \t/]|\r?$)|#(?:[ \t#:]|\r?$)|--[ \t|@^-]|<!--|;;|\{-)/my;
const DOCSTRING_START = /[ \t]*(?:@\w+ (?:~\w)?|[ru])?("""|''')/y;

/**
 * Marks the lines that are comments or docstrings, by their look. This costs little and serves every language,
 * with or without a grammar; a line taken for the wrong kind only shifts a weight.
 */
export function commentLines(text: string, lines: Lines): Uint8Array {
  const isComment = new Uint8Array(lines.count);
  let docstringEnd = 0;
  for (let line = 0; line < lines.count; line++) {
    const start = lines.startOf(line + 1);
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
