// Go's statements, expressions and written types.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { firstType, ignored, scoped, unionOfTypes, visitAsType, visitEach } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import {
  anonymousType,
  callable,
  constants,
  importSpec,
  shortDeclaration,
  typeSpec,
  variableSpec,
} from './definitions.js';

function rangeClause(node: SyntaxNode, walker: Walker): void {
  const range = walker.visit(node.field('right'));
  if (!node.child(':=')) return walker.visitChildren(node.field('left'));
  node.field('left')?.children.forEach(({ text }, position) => {
    walker.locals.declare(text, walker.memberOf(range, position === 0 ? '@key' : '@each'));
  });
}

function typeSwitch(node: SyntaxNode, walker: Walker): void {
  walker.visit(node.field('initializer'));
  const value = walker.copyOf(walker.visit(node.field('value')));
  const alias = node.field('alias')?.text;
  for (const clause of node.children.filter(({ type }) => type.endsWith('_case'))) {
    walker.locals.isolated(() => {
      const cases = clause.fields('type');
      const types = cases.map((type) => walker.type(type));
      const isOneType = types.length === 1 && cases[0]?.text !== 'nil';
      if (alias) walker.locals.declare(alias, isOneType ? (types[0] ?? UNKNOWN) : value);
      for (const statement of clause.children) if (statement.role !== 'type') walker.visit(statement);
    });
  }
}

function call(node: SyntaxNode, walker: Walker): Expr {
  const callee = node.field('function');
  const args = node.field('arguments')?.children ?? [];
  const name = callee?.type === 'identifier' ? callee.text : '';
  if ((name === 'new' || name === 'make') && !walker.locals.find(name)) {
    for (const size of args.slice(1)) walker.visit(size);
    return walker.type(args[0]);
  }
  const index = callee?.type === 'index_expression' ? callee.field('index') : undefined;
  if (index && /^(?:identifier|selector_expression)$/.test(index.type))
    return walker.call(callee?.field('operand'), args, [index]);
  return walker.call(callee, args, node.field('type_arguments'));
}

/** The grammar reads `f[T](x)` and `handlers[i](x)` as conversions to a generic type. */
function conversion(node: SyntaxNode, walker: Walker): Expr {
  const type = node.field('type');
  const operand = node.field('operand');
  if (type?.type === 'generic_type') {
    return walker.call(type.field('type'), operand ? [operand] : [], type.field('type_arguments'));
  }
  walker.visit(operand);
  return walker.type(type);
}

function literalValue(node: SyntaxNode | undefined, walker: Walker, type: Expr): Expr {
  let elementType: Expr | undefined;
  for (const element of node?.children ?? []) {
    const [first, second] = element.type === 'keyed_element' ? element.children : [element];
    const key = second && first?.firstChild;
    if (key?.type === 'identifier' && !walker.locals.find(key.text)) {
      // Only the literal's type tells a field's name from a constant that is a map's key.
      const keyExpr = walker.firstKnown(walker.memberOf(type, key.text), walker.named(key.text));
      walker.site(key, key.text, keyExpr, Use.Write);
    } else walker.visit(key);
    const value = (second ?? first)?.firstChild;
    walker.visit(value, value?.type === 'literal_value' ? (elementType ??= walker.memberOf(type, '@each')) : UNKNOWN);
  }
  return type;
}

function unary(node: SyntaxNode, walker: Walker): Expr {
  const operand = walker.visit(node.field('operand'));
  return node.first?.type === '<-' ? walker.memberOf(operand, '@each') : operand;
}

/** Arithmetic keeps a named type, such as a duration's, which either side may bring. */
function binary(node: SyntaxNode, walker: Walker): Expr {
  const [left, right] = [walker.visit(node.field('left')), walker.visit(node.field('right'))];
  const operator = node.field('operator')?.type ?? '';
  if (operator === '<<' || operator === '>>') return left;
  return /^(?:[-+*/%&|^]|&\^)$/.test(operator) ? walker.union([left, right]) : UNKNOWN;
}

const qualified =
  (qualifier: string, name: string, use: Use): Handler =>
  (node, walker) =>
    walker.member(walker.visit(node.field(qualifier)), node.field(name), use);

const sequence: Handler = (node, walker) => {
  walker.visit(node.field('length'));
  return walker.builtin('slice', walker.type(node.field('element')));
};
const instance: Handler = (node, walker) => walker.instance(visitAsType(node, walker));

const types: Handlers = {
  type_identifier: instance,
  qualified_type: instance,
  identifier: instance,
  selector_expression: instance,
  generic_type(node, walker) {
    const type = node.field('type');
    return type && walker.instance(visitAsType(type, walker), walker.types(node.field('type_arguments')));
  },
  pointer_type: firstType,
  parenthesized_type: firstType,
  type_elem: unionOfTypes,
  type_constraint: unionOfTypes,
  negated_type: firstType,
  slice_type: sequence,
  array_type: sequence,
  implicit_length_array_type: sequence,
  map_type: (node, walker) => walker.builtin('map', walker.type(node.field('key')), walker.type(node.field('value'))),
  channel_type: (node, walker) => walker.builtin('chan', walker.type(node.field('value'))),
  function_type: callable,
  struct_type: anonymousType,
  interface_type: (node, walker) => (node.firstChild ? anonymousType(node, walker, UNKNOWN) : UNKNOWN),
};

const values: Handlers = {
  comment(node, walker) {
    if (!walker.uses.package && node.text.startsWith('//go:build ')) walker.uses.condition = node.text.slice(11).trim();
  },
  package_clause(node, walker) {
    walker.uses.package = node.firstChild?.text;
  },
  import_spec: importSpec,
  function_declaration: callable,
  method_declaration: callable,
  func_literal: callable,
  type_spec: typeSpec,
  type_alias: typeSpec,
  var_spec: variableSpec,
  const_declaration: constants,
  short_var_declaration: shortDeclaration,
  receive_statement: shortDeclaration,
  range_clause: rangeClause,
  type_switch_statement: (node, walker) => walker.locals.isolated(() => typeSwitch(node, walker)),
  block: scoped,
  if_statement: scoped,
  for_statement: scoped,
  expression_switch_statement: scoped,
  expression_case: scoped,
  default_case: scoped,
  communication_case: scoped,
  identifier: (node, walker) => walker.name(node),
  type_identifier: (node, walker) => walker.name(node),
  package_identifier: (node, walker) => walker.name(node),
  selector_expression: qualified('operand', 'field', Use.Value),
  qualified_type: qualified('package', 'name', Use.Value),
  call_expression: call,
  type_conversion_expression: conversion,
  type_instantiation_expression: (node, walker) => {
    const [type, ...args] = node.children;
    return walker.add(Op.Apply, walker.visit(type), walker.list(args.map((argument) => walker.type(argument))));
  },
  type_assertion_expression(node, walker) {
    walker.visit(node.field('operand'));
    return walker.type(node.field('type'));
  },
  composite_literal: (node, walker) => literalValue(node.field('body'), walker, walker.type(node.field('type'))),
  literal_value: literalValue,
  index_expression(node, walker) {
    const operand = walker.visit(node.field('operand'));
    walker.visit(node.field('index'));
    return walker.memberOf(operand, '@index');
  },
  slice_expression: (node, walker) => visitEach(node, walker)[0],
  parenthesized_expression: (node, walker) => walker.copyOf(walker.visit(node.firstChild)),
  unary_expression: unary,
  binary_expression: binary,
  interpreted_string_literal: ignored,
  raw_string_literal: ignored,
};

export const go: UsesLanguage = { values, types };
