import { always, isCase, statements } from '../../syntax/complexity.js';
import type { SymbolKind } from '../../syntax/facts.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { callable, hasModifier, testBlock } from '../../syntax/outline-rules.js';

const CONTAINERS: Record<string, SymbolKind> = {
  struct_declaration: 'struct',
  union_declaration: 'struct',
  opaque_declaration: 'struct',
  enum_declaration: 'enum',
  error_set_declaration: 'enum',
};

const variable: Rule = (node) => {
  const keyword = node.child('const') ?? node.child('var');
  const value = node.child('=')?.nextChild;
  const container = CONTAINERS[value?.type ?? ''];
  const nameNode = keyword?.nextChild;
  if (!nameNode) return undefined;
  if (container) return { kind: container, nameNode, body: value?.child('{') };
  const isMember = !node.parent?.parent || node.parent.type in CONTAINERS;
  const isPrivateImport = !node.child('pub') && value?.text.startsWith('@import(');
  return isMember && !isPrivateImport
    ? { kind: keyword?.type === 'const' ? 'constant' : 'variable', nameNode }
    : undefined;
};

export const zig: Outline = {
  definitions: {
    function_declaration: callable('function'),
    variable_declaration: variable,
    container_field: (node) => ({ kind: node.parent?.type === 'enum_declaration' ? 'variant' : 'property' }),
    test_declaration: (node) =>
      testBlock(node.child('string') ?? node.child('identifier') ?? node.first, node.child('block')),
  },
  isExported: (_node, symbol, parent) =>
    symbol.kind === 'property' ? (parent?.exported ?? true) : hasModifier(symbol, /^(pub|export)\b/),
  decisions: {
    ...statements,
    ...always('if_expression for_expression while_expression catch_expression'),
    switch_case: isCase,
  },
};
