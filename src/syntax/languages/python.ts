import type { SymbolFacts } from '../facts.js';
import type { Definition, LanguageSpec } from '../language.js';
import type { Node, SyntaxTree } from '../tree.js';

function isOverload(tree: SyntaxTree, node: Node): boolean {
  const wrapper = tree.parent(node);
  return (
    tree.type(wrapper) === 'decorated_definition' &&
    tree.children(wrapper).some((child) => child !== node && /^@(\w+\.)?overload\b/.test(tree.text(child)))
  );
}

function assigned(tree: SyntaxTree, node: Node, parent: SymbolFacts | undefined): Definition[] | undefined {
  if (parent && parent.kind !== 'class') return undefined;
  const left = tree.child(node, 'left');
  const isLambda = tree.type(tree.child(node, 'right')) === 'lambda';
  const targets = /^(pattern_list|tuple_pattern)$/.test(tree.type(left)) ? tree.children(left) : [left];
  return targets
    .filter((target) => tree.type(target) === 'identifier')
    .map((nameNode) => {
      if (isLambda) return { kind: 'function', nameNode };
      if (parent) return { kind: 'property', nameNode };
      return { kind: /^[A-Z_][A-Z\d_]+$/.test(tree.text(nameNode)) ? 'constant' : 'variable', nameNode };
    });
}

export const python: LanguageSpec = {
  id: 'python',
  extensions: ['.py', '.pyi', '.pyw'],
  definitions: {
    class_definition: 'class',
    function_definition: (tree, node) => ({ kind: 'function', isSignature: isOverload(tree, node) }),
    type_alias_statement: (tree, node) => ({ kind: 'type', nameNode: tree.find(node, 'identifier') }),
    assignment: assigned,
  },
  wrappers: ['decorated_definition'],
  decorators: ['decorator'],
  leaves: ['identifier', 'integer', 'string_start', 'string_content', 'string_end'],
  isExported: ({ name }) => !name.startsWith('_') || name.endsWith('__'),
  docstring(tree, node) {
    const statement = tree.firstChild(tree.child(node, 'body'));
    const string = tree.type(statement) === 'expression_statement' ? tree.firstChild(statement) : statement;
    return tree.type(string) === 'string' ? tree.text(tree.childOfType(string, 'string_content')) : undefined;
  },
};
