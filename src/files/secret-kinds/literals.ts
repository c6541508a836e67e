// Reads the literal that starts at an offset.
import { matchAt } from '../../platform/patterns.js';
import type { Format } from './formats.js';

export interface Literal {
  start: number;
  text: string;
  /** Past its closing quote. */
  end: number;
}

const QUOTED = /(?:[bruLNE@]|br|rb|r#)?(\\?["']|`)((?:(?!\1)(?:[^\\\r\n]|\\.)|(?<=[^'])''(?=\w)){0,4096})\1/y;
const LONG_QUOTED = /[bru]?("""|'''|`)((?:(?!\1)[^]){0,4096})\1/y;
/** Ends where a URL, a connection string, a flow collection or the string around it would go on. */
const WORD = /[^\s"'`;&,<>(){}[\]\\]{1,4096}/y;
const SHELL_WORD = /(?:[^\s"'`;&|<>()\\]|\\\S|[;&|](?=[^\s;&|])){1,4096}/y;
const REST_OF_LINE = /\S{1,4096}(?:[ \t]{1,40}[^\s#;\\]\S{0,200}){0,40}/y;
const INDENTED_LINE = /[ \t]*\r?\n(?:[ \t]*\r?\n){0,3}([ \t]*)([^\r\n]*)/y;
/** How far back the start of a line is looked for. */
const LINE_REACH = 400;

function linesOf(start: number, text: string, end: number): Literal[] {
  return [...text.matchAll(/\S(?:[^\r\n]*\S)?/g)].map((line) => ({ start: start + line.index, text: line[0], end }));
}

/** A string, as one literal for each of its lines. Undefined if none starts here. */
export function quotedAt(text: string, offset: number): Literal[] | undefined {
  const long = matchAt(LONG_QUOTED, text, offset);
  const [whole, quote = '', inner = ''] = long ?? matchAt(QUOTED, text, offset) ?? [];
  if (whole === undefined) return undefined;
  const end = offset + whole.length;
  const start = end - quote.length - inner.length;
  return /\S/.test(inner) && inner.includes('\n') ? linesOf(start, inner, end) : [{ start, text: inner, end }];
}

export type Extent = 'word' | 'shell word' | 'line';
const EXTENTS: Record<Extent, RegExp> = { word: WORD, 'shell word': SHELL_WORD, line: REST_OF_LINE };

export function unquotedAt(text: string, start: number, extent: Extent): Literal[] {
  const value = matchAt(EXTENTS[extent], text, start)?.[0];
  return value ? [{ start, text: value, end: start + value.length }] : [];
}

/** The lines after the one that ends at `offset`, for as long as they are indented by at least `indent`. */
export function* indentedLines(text: string, offset: number, indent: number): Iterable<Literal> {
  for (let at = offset; at < offset + 4096;) {
    const [whole, spaces = '', line = ''] = matchAt(INDENTED_LINE, text, at) ?? [];
    if (!whole || spaces.length < indent) break;
    at += whole.length;
    yield { start: at - line.length, text: line, end: at };
  }
}

/** The line up to an offset; undefined in a line so long that it tells nothing. */
export function lineBefore(text: string, offset: number): string | undefined {
  const near = text.slice(Math.max(0, offset - LINE_REACH), offset);
  const start = near.lastIndexOf('\n') + 1;
  return start > 0 || offset <= LINE_REACH ? near.slice(start) : undefined;
}

/** The quote of the string that is open at an offset, as far as its line shows. */
export function openQuoteAt(text: string, offset: number, format: Format): string | undefined {
  const line = lineBefore(text, offset) ?? /["'][\w ?&;-]*$/.exec(text.slice(offset - 30, offset))?.[0] ?? '';
  let open: string | undefined;
  for (let at = 0; at < line.length; at++) {
    const char = line[at]!;
    if (char === '\\') at++;
    else if (char === open) open = undefined;
    else if (open) continue;
    else if (char === '"' || (char === '`' && format === 'code')) open = char;
    // Not the apostrophe of "user's", but the quote of f'…'.
    else if (char === "'" && !/\w\w$|[^\Wbfru]$/.test(line.slice(Math.max(0, at - 2), at))) open = char;
  }
  return open;
}
