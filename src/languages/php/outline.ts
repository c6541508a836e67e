import { always, statements } from '../../syntax/complexity.js';
import type { Outline, Rule } from '../../syntax/language.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { each, hasModifier, lastBeforeNamesake, testBlock, unquoted } from '../../syntax/outline-rules.js';

const names = (node: SyntaxNode, elementType: string): (SyntaxNode | undefined)[] =>
  node.children.filter(({ type }) => type === elementType).map((element) => element.find('name'));

/** `define('NAME', ...)`, and Pest's test blocks. */
const call: Rule = (node) => {
  const callee = node.field('function')?.text ?? '';
  if (!/^(define|describe|it|test)$/.test(callee)) return undefined;
  const [first, second] = node.field('arguments')?.children.map((argument) => argument.firstChild) ?? [];
  if (!first?.type.endsWith('string')) return undefined;
  if (callee === 'define') return { kind: 'constant', nameNode: first, name: unquoted(first.text) };
  return second?.type.endsWith('function') ? testBlock(first, second) : undefined;
};

export const php: Outline = {
  definitions: {
    namespace_definition: (node) => ({
      kind: 'namespace',
      last: node.field('body') ? undefined : lastBeforeNamesake(node),
    }),
    class_declaration: 'class',
    interface_declaration: 'interface',
    trait_declaration: 'trait',
    enum_declaration: 'enum',
    enum_case: 'variant',
    function_definition: 'function',
    method_declaration: (node) => ({
      kind: node.field('name')?.text === '__construct' ? 'constructor' : 'method',
      isSignature: !node.field('body'),
    }),
    const_declaration: (node) => each(names(node, 'const_element'), 'constant'),
    property_declaration: (node) => each(names(node, 'property_element'), 'property'),
    function_call_expression: call,
  },
  decorators: { attribute_list: true },
  isExported: (_node, symbol) => !hasModifier(symbol, /\bprivate\b/),
  decisions: {
    ...statements,
    ...always('else_if_clause foreach_statement do_statement conditional_expression catch_clause'),
    ...always('case_statement match_conditional_expression'),
  },
};
