import { always, isCase, statements } from '../../syntax/complexity.js';
import type { Outline, Rule } from '../../syntax/language.js';
import { callable, each, hasModifier } from '../../syntax/outline-rules.js';

const fields: Rule = (node) => {
  const modifiers = node.child('modifiers');
  const isConstant = node.type === 'constant_declaration' || (modifiers?.child('static') && modifiers.child('final'));
  const names = node.fields('declarator').map((declarator) => declarator.field('name'));
  return each(names, isConstant ? 'constant' : 'property');
};

export const java: Outline = {
  definitions: {
    class_declaration: 'class',
    record_declaration: 'class',
    interface_declaration: 'interface',
    annotation_type_declaration: 'interface',
    enum_declaration: 'enum',
    enum_constant: 'variant',
    method_declaration: callable('method'),
    annotation_type_element_declaration: callable('method'),
    constructor_declaration: 'constructor',
    compact_constructor_declaration: 'constructor',
    field_declaration: fields,
    constant_declaration: fields,
  },
  decorators: { annotation: true, marker_annotation: true },
  isExported: (_node, symbol) => !hasModifier(symbol, /\bprivate\b/),
  decisions: {
    ...statements,
    ...always('enhanced_for_statement do_statement ternary_expression catch_clause'),
    switch_label: isCase,
  },
};
