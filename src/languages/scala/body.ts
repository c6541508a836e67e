import type { SyntaxNode } from '../../syntax/syntax-node.js';

/** Where a type's opening brace stands on a line of its own, the grammar may read its body as a block after it. */
export function strayBodyOf(type: SyntaxNode): SyntaxNode | undefined {
  const { nextChild: next } = type;
  return !type.field('body') && next?.type === 'block' && next.line === type.endLine + 1 ? next : undefined;
}
