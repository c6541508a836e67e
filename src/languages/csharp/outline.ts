import { always, isCase, statements } from '../../syntax/complexity.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { callable, each, hasModifier, lastBeforeNamesake } from '../../syntax/outline-rules.js';

const fields: Rule = (node) => {
  const isConstant = node.children.some((child) => child.type === 'modifier' && child.text === 'const');
  const declarators = node.child('variable_declaration')?.children.filter(({ type }) => type === 'variable_declarator');
  return each(declarators?.map((declarator) => declarator.field('name')) ?? [], isConstant ? 'constant' : 'property');
};

const property: Rule = (node) => ({
  kind: 'property',
  nameNode: node.field('name') ?? node.child('this'),
  body: node.field('accessors') ?? node.field('value'),
});

const operator: Rule = (node) => ({
  kind: 'method',
  nameNode: node.child('operator'),
  name: `operator ${(node.field('operator') ?? node.field('type'))?.text}`,
});

export const csharp: Outline = {
  definitions: {
    namespace_declaration: 'namespace',
    file_scoped_namespace_declaration: (node) => ({ kind: 'namespace', last: lastBeforeNamesake(node) }),
    class_declaration: 'class',
    record_declaration: (node) => ({ kind: node.child('struct') ? 'struct' : 'class' }),
    struct_declaration: 'struct',
    interface_declaration: 'interface',
    enum_declaration: 'enum',
    enum_member_declaration: 'variant',
    delegate_declaration: 'type',
    method_declaration: callable('method'),
    local_function_statement: 'function',
    constructor_declaration: 'constructor',
    destructor_declaration: (node) => ({ kind: 'method', name: `~${node.field('name')?.text}` }),
    operator_declaration: operator,
    conversion_operator_declaration: operator,
    property_declaration: property,
    indexer_declaration: property,
    event_declaration: property,
    field_declaration: fields,
    event_field_declaration: fields,
  },
  decorators: { attribute_list: true },
  isExported: (_node, symbol, parent) =>
    parent?.kind === 'class' || parent?.kind === 'struct'
      ? hasModifier(symbol, /\b(public|protected|internal)\b/)
      : !hasModifier(symbol, /\b(private|file)\b/),
  decisions: {
    ...statements,
    ...always('foreach_statement do_statement conditional_expression catch_clause'),
    switch_section: isCase,
    switch_expression_arm: isCase,
  },
};
