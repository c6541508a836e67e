import type { Translation } from '../../syntax/translation.js';

/** `<%%` is text, and `<%#` a comment. */
const TAG = /<%(?![%#])(?:==?|-)?([^]*?)(?:-?%>|$)|<%#[^]*?(?:%>|$)|<%%/dg;

export function translateErb(out: Translation): void {
  for (const { indices } of out.text.matchAll(TAG)) if (indices![1]) out.source(...indices![1]).write('\n');
}
