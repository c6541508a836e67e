/** The texts that stand for a definition in an outline: its signature and the first line of its documentation. */
import { isComment } from './extent.js';
import type { SyntaxNode } from './syntax-node.js';

const MAX_SIGNATURE = 200;
const MAX_DOC = 160;
/** Enough source to fill either, however it is indented. */
const MAX_SOURCE = 1500;

const COMMENT_MARKS = /^\s*(?:\/\/[/!]*|\/\*+!?|\*+(?!\/)|#+|--+ ?[|^]?|\{-+ ?\|?|=begin)|(?:\*\/|-\})\s*$/g;
const DOC_TAGS = /<\/?(?:summary|para|p|remarks)>|^\s*[@\\]brief\b/g;
const DIRECTIVE =
  /^(?:eslint-|prettier-|biome-|@|go:|nolint|noqa|type:|pylint:|rubocop:|shellcheck |MARK:|#?(?:end)?region\b|<inheritdoc|SPDX-)/;
const LINE_BREAKS = /([([]) *\r?\n\s*|,?\r?\n[ \t]*([)\]])|\s\s+|[^\S ]/g;

export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A declaration on one line, without the token that opens its body. */
export function signatureOf(code: string): string {
  const line = code
    .slice(0, MAX_SOURCE)
    .replace(LINE_BREAKS, (_, open?: string, close?: string) => open ?? close ?? ' ');
  return shorten(line.trim().replace(/(?: ?[{:;=,\\]){1,2}$/, ''), MAX_SIGNATURE);
}

/** The part of a node between two offsets that a signature can show, with a space for each comment. */
export function codeBetween(whole: SyntaxNode, start: number, limit: number): string {
  const { source } = whole;
  const end = Math.min(limit, start + MAX_SOURCE);
  const text = source.slice(start, end);
  if (!/\/[/*]|#|--/.test(text)) return text;
  let code = '';
  let from = start;
  for (let node = whole.first; node && node.start < end;) {
    const isDropped = isComment(node) && node.start >= from;
    if (isDropped) {
      code += `${source.slice(from, node.start)} `;
      from = node.end;
    }
    node = (isDropped || node.end <= from ? undefined : node.first) ?? node.after(whole);
  }
  return code + source.slice(from, end);
}

/** A comment's line without its marks; empty if it says nothing to a reader. */
function docLine(line: string): string {
  const text = line.replace(COMMENT_MARKS, '').replace(DOC_TAGS, '').trim();
  return /\p{L}/u.test(text) && !DIRECTIVE.test(text) ? text : '';
}

export const docLines = (documentation: string): string[] => documentation.split('\n').map(docLine);

/** The first line of a comment or docstring that says something. */
export function firstDocLine(documentation: string): string | undefined {
  for (const line of documentation.slice(0, MAX_SOURCE).split('\n', 12)) {
    const text = docLine(line);
    if (text) return shorten(text, MAX_DOC);
  }
  return undefined;
}
