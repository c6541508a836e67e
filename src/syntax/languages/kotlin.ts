import type { SymbolFacts, SymbolKind } from '../facts.js';
import type { ParsedLanguage, Rule } from '../language.js';
import type { SyntaxNode } from '../syntax-node.js';
import { isInCode } from '../symbols.js';
import { hasModifier, namedBy, unquoted } from './rules.js';

const bodyOf = (node: SyntaxNode): SyntaxNode | undefined => node.child('class_body') ?? node.child('enum_class_body');

function kindOfClass(node: SyntaxNode): SymbolKind {
  if (node.child('interface')) return 'interface';
  return node.child('modifiers')?.children.some(({ text }) => text === 'enum') ? 'enum' : 'class';
}

/** The type that a top-level `fun String.f()` or `val String.p` extends. */
function receiverOf(node: SyntaxNode, name: SyntaxNode | undefined, parent?: SymbolFacts): string | undefined {
  const type = node.children.find((child) => child.type === 'user_type' || child.type === 'nullable_type');
  return !parent && type && name && type.start < name.start ? type.text.replace(/<.*|\?$/s, '') : undefined;
}

const fun: Rule = (node, parent) => {
  const name = node.field('name');
  const body = node.child('function_body');
  const owner = receiverOf(node, name, parent);
  return { kind: 'function', name: unquoted(name?.text ?? ''), body, owner, isSignature: !body };
};

const property: Rule = (node, parent) => {
  if (isInCode(parent) || !/^(source_file|(enum_)?class_body)$/.test(node.parent?.type ?? '')) return undefined;
  const nameNode = node.child('variable_declaration')?.child('identifier');
  const isConstant = node.child('modifiers')?.children.some(({ text }) => text === 'const');
  const kind = isConstant ? 'constant' : parent ? 'property' : 'variable';
  return nameNode && { kind, nameNode, owner: receiverOf(node, nameNode, parent) };
};

export const kotlin: ParsedLanguage = {
  id: 'kotlin',
  extensions: ['.kt', '.kts'],
  definitions: {
    class_declaration: (node) => ({ kind: kindOfClass(node), body: bodyOf(node) }),
    object_declaration: (node) => ({ kind: 'class', body: bodyOf(node) }),
    enum_entry: namedBy('identifier', 'variant'),
    type_alias: namedBy('identifier', 'type'),
    function_declaration: fun,
    secondary_constructor: (node) => ({
      kind: 'constructor',
      nameNode: node.child('constructor'),
      body: node.child('constructor_delegation_call') ?? node.child('block'),
    }),
    property_declaration: property,
    class_parameter: (node) =>
      (node.child('val') ?? node.child('var')) ? { kind: 'property', nameNode: node.child('identifier') } : undefined,
  },
  decorators: { annotation: true },
  isExported: (_node, symbol) => !hasModifier(symbol, /\bprivate\b/),
};
