/** Pieces that several languages' rules share. */
import type { SymbolFacts, SymbolKind } from './facts.js';
import type { Definition, Rule } from './language.js';
import type { SyntaxNode } from './syntax-node.js';

/** A kind of callable that is only a signature when it has no `body` field. */
export const callable =
  (kind: SymbolKind): Rule =>
  (node) => ({ kind, isSignature: !node.field('body') });

/** A definition whose name is its first child of a type, where the grammar gives it no field. */
export const namedBy =
  (type: string, kind: SymbolKind): Rule =>
  (node) => ({ kind, nameNode: node.child(type) });

export const each = (nameNodes: (SyntaxNode | undefined)[], kind: SymbolKind): Definition[] =>
  nameNodes.flatMap((nameNode) => (nameNode ? [{ kind, nameNode }] : []));

export const unquoted = (text: string): string => text.replace(/^(["'`])(.*)\1$/s, '$2');

export function testBlock(title: SyntaxNode | undefined, body: SyntaxNode | undefined): Definition | undefined {
  return title && body && { kind: 'test', nameNode: title, name: unquoted(title.text).replace(/\s+/g, ' '), body };
}

/** Whether a word such as `private` stands before the symbol's name. */
export function hasModifier({ signature, name }: SymbolFacts, modifier: RegExp): boolean {
  const match = modifier.exec(signature);
  return match !== null && !signature.slice(0, match.index).split(/\W/).includes(name);
}

/** The last node before the next one of its type: the reach of a statement such as `namespace App;`. */
export function lastBeforeNamesake(node: SyntaxNode): SyntaxNode {
  let last = node;
  while (last.nextChild && last.nextChild.type !== node.type) last = last.nextChild;
  return last;
}
