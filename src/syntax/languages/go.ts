import type { SymbolKind } from '../facts.js';
import type { LanguageSpec, Rule } from '../language.js';
import { type Node, NONE, type SyntaxTree } from '../tree.js';

const KIND_OF_TYPE: Record<string, SymbolKind> = { struct_type: 'struct', interface_type: 'interface' };

function isTopLevel(tree: SyntaxTree, spec: Node): boolean {
  const holder = tree.parent(spec);
  const declaration = tree.type(holder) === 'var_spec_list' ? tree.parent(holder) : holder;
  return tree.parent(declaration) === 0;
}

function names(tree: SyntaxTree, node: Node): Node[] {
  return tree.children(node, 'name').filter((name) => tree.text(name) !== '_');
}

const values =
  (kind: SymbolKind): Rule =>
  (tree, node) => {
    if (!isTopLevel(tree, node)) return undefined;
    const value = tree.firstChild(tree.child(node, 'value'));
    return names(tree, node).map((nameNode) =>
      tree.type(value) === 'func_literal'
        ? { kind: 'function', nameNode, body: tree.child(value, 'body') }
        : { kind, nameNode },
    );
  };

export const go: LanguageSpec = {
  id: 'go',
  extensions: ['.go'],
  definitions: {
    function_declaration: (tree, node) => ({ kind: 'function', isSignature: tree.child(node, 'body') === NONE }),
    method_declaration: (tree, node) => ({
      kind: 'method',
      owner: tree.text(tree.find(tree.child(node, 'receiver'), 'type_identifier')),
    }),
    method_elem: (_tree, _node, parent) =>
      parent?.kind === 'interface' ? { kind: 'method', isSignature: true } : undefined,
    type_spec: (tree, node) => ({ kind: KIND_OF_TYPE[tree.type(tree.child(node, 'type'))] ?? 'type' }),
    type_alias: 'type',
    field_declaration: (tree, node, parent) =>
      parent?.kind === 'struct' || parent?.kind === 'property'
        ? names(tree, node).map((nameNode) => ({ kind: 'property', nameNode }))
        : undefined,
    const_spec: values('constant'),
    var_spec: values('variable'),
  },
  wrappers: ['type_declaration', 'const_declaration', 'var_declaration'],
  leaves: [
    'identifier',
    'field_identifier',
    'type_identifier',
    'package_identifier',
    'int_literal',
    'interpreted_string_literal',
    'raw_string_literal',
  ],
  isExported: ({ name }) => /^\p{Lu}/u.test(name),
};
