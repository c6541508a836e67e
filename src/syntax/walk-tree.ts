/** Copies a parse tree into plain objects with tree-sitter's cursor. */
import type { Tree } from 'web-tree-sitter';
import type { Lines } from './lines.js';
import { SyntaxNode } from './syntax-node.js';

/** Deeper nodes keep their range and lose their children, so that no recursive reader overflows the stack. */
const MAX_DEPTH = 1000;

export function walkTree(tree: Tree, source: string, lines: Lines): SyntaxNode {
  const { types, fields } = tree.language;
  const cursor = tree.walk();
  const namedTypes: boolean[] = [];

  function read(parent: SyntaxNode | undefined): SyntaxNode {
    const { nodeTypeId: id, currentFieldId, startIndex: start, endIndex: end } = cursor;
    const isNamed = (namedTypes[id] ??= cursor.nodeIsNamed);
    const role = fields[currentFieldId] ?? undefined;
    const type = types[id] ?? 'ERROR';
    return new SyntaxNode(source, parent, type, role, isNamed, start, end, lines.lineAt(start), lines.lineAt(end));
  }

  function readChildren(parent: SyntaxNode, depth: number): void {
    if (!parent.isNamed || depth > MAX_DEPTH || !cursor.gotoFirstChild()) return;
    let child = (parent.first = read(parent));
    readChildren(child, depth + 1);
    while (cursor.gotoNextSibling()) {
      child = child.next = read(parent);
      readChildren(child, depth + 1);
    }
    cursor.gotoParent();
  }

  const root = read(undefined);
  readChildren(root, 0);
  cursor.delete();
  return root;
}
