/** Where a definition begins: its wrappers, its decorators and the comments above it. */
import { entryOf, type Outline } from './language.js';
import type { SyntaxNode } from './syntax-node.js';

export const isComment = (node: SyntaxNode): boolean => node.sort === 'comment';

export function isDecorator(node: SyntaxNode, { decorators }: Outline): boolean {
  const rule = node.isNamed ? entryOf(decorators, node.type) : undefined;
  return rule === true || (rule?.test(node.text) ?? false);
}

/** `export const f = ...` is all `f`, but in `const a = 1, b = 2` each name has only its own part. */
export function withWrappers(node: SyntaxNode, { wrappers }: Outline): SyntaxNode {
  let whole = node;
  while (whole.parent && wrappers?.includes(whole.parent.type)) {
    const isGroup = whole.parent.first?.next?.type === '(';
    if (isGroup || whole.nextChild?.type === whole.type || whole.parent.child(whole.type) !== whole) break;
    whole = whole.parent;
  }
  return whole;
}

/** The first token that is no part of a decorator or a comment. */
export function firstOwnToken(whole: SyntaxNode, language: Outline): SyntaxNode {
  let node = whole.first;
  while (node) {
    if (isComment(node) || isDecorator(node, language)) node = node.after(whole);
    else if (node.first) node = node.first;
    else return node;
  }
  return whole;
}

export interface Lead {
  start: number;
  line: number;
  /** The topmost run of comments. */
  comment?: string;
}

/** Goes up over the decorators and comments that touch a definition. `notes` holds those seen so far, in order. */
export function leadOf(whole: SyntaxNode, notes: readonly SyntaxNode[]): Lead {
  const { source } = whole;
  const lead: Lead = { start: whole.start, line: whole.line };
  let commentEnd: number | undefined;
  for (let index = notes.length - 1; index >= 0; index--) {
    const note = notes[index]!;
    if (note.start >= whole.start) continue;
    if (!isBlank(source, note.end, lead.start)) break;
    if (isComment(note)) {
      if (lead.line - lastLineOf(note) > 1 || !startsLine(note) || source.startsWith('#!', note.start)) break;
      commentEnd ??= note.end;
      lead.comment = source.slice(note.start, commentEnd);
    } else {
      commentEnd = undefined;
    }
    lead.start = note.start;
    lead.line = note.line;
  }
  return lead;
}

/** Some nodes take in the line breaks after them. */
export function lastLineOf({ source, start, end, endLine }: SyntaxNode): number {
  let line = endLine;
  for (let at = end - 1; at > start && source.charCodeAt(at) <= 32; at--) if (source[at] === '\n') line--;
  return line;
}

function startsLine({ source, start }: SyntaxNode): boolean {
  let at = start - 1;
  while (source[at] === ' ' || source[at] === '\t') at--;
  return at < 0 || source[at] === '\n';
}

function isBlank(text: string, start: number, end: number): boolean {
  for (let at = end - 1; at >= start; at--) if (text.charCodeAt(at) > 32) return false;
  return true;
}
