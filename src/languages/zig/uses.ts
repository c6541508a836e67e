import { nameOf } from '../../files/paths.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Flag, Kind } from '../../syntax/uses/facts.js';
import type { Handler, Walker } from '../../syntax/uses/walker.js';
import { bindAll, shallow } from '../shared/shallow/extractor.js';
import { define, isInCode } from '../shared/typed/declarations.js';
import { assigned, partOf } from '../shared/shallow/table.js';

const CONTAINER = /^(?:struct|union|enum|opaque)_declaration$/;

function container(name: SyntaxNode | undefined, node: SyntaxNode, walker: Walker): Expr {
  const declaration = define(Kind.Type, name, node, walker);
  walker.inside(declaration, () => walker.visitChildren(node));
  return walker.declared(declaration);
}

/** A constant that only names something else is an import. */
const variable: Handler = (node, walker) => {
  const [name, value] = [node.firstChild, partOf(node, assigned)];
  if (!name || !(node.child('const') ?? node.child('var'))) return walker.visitChildren(node);
  if (value && CONTAINER.test(value.type)) return container(name, value, walker);
  const type = node.field('type') && walker.type(node.field('type'));
  if (isInCode(walker)) {
    const held = walker.copyOf(walker.visit(value));
    return walker.locals.declareOpen(name.text, type ?? held);
  }
  const isAlias =
    type === undefined && /^(?:@import\([^)]*\)|@This\(\)|[A-Za-z_]\w*)(?:\.\w+)*$/.test(value?.text ?? '');
  const declaration = walker.declare(
    isAlias ? Kind.Alias : Kind.Value,
    name,
    node,
    isAlias && !node.child('pub') ? Flag.Private : 0,
  );
  walker.setType(declaration, type, walker.visit(value));
};

const builtinCall: Handler = (node, walker) => {
  const name = node.firstChild?.text;
  const path = name === '@import' ? node.find('string_content')?.text : undefined;
  if (path) return walker.module(path, node, nameOf(path));
  if (name !== '@This') return walker.visitChildren(node);
  const type = walker.enclosing(Kind.Type);
  return type ? walker.declared(type) : walker.module('', node, '');
};

/** A file is a struct too, so a value is taken for its type: both have the same members. */
const namedType: Handler = (node, walker) => walker.copyOf(walker.visit(node));

export const zig = shallow({
  names: ['identifier'],
  functions: { function_declaration: { name: 'name', result: 'type' }, test_declaration: {} },
  variables: {
    parameter: { name: 'name', type: 'type' },
    container_field: { name: 'name', type: 'type', value: assigned },
  },
  members: { field_expression: ['object', 'member'] },
  calls: { call_expression: { callee: 'function', arguments: (node) => node.children.slice(1) } },
  wrappers: {
    try_expression: '0',
    parenthesized_expression: '0',
    null_coercion_expression: '0',
    dereference_expression: '0',
  },
  scopes: ['block', 'for_statement', 'while_statement', 'if_statement', 'switch_case'],
  typeWrappers: { pointer_type: '-1', nullable_type: '-1', error_union_type: 'ok' },
  ownTypes: { identifier: namedType, field_expression: namedType, builtin_function: namedType },
  own: {
    variable_declaration: variable,
    builtin_function: builtinCall,
    struct_declaration: (node, walker) => container(undefined, node, walker),
    union_declaration: (node, walker) => container(undefined, node, walker),
    payload: (node, walker) => bindAll(node, 'identifier', walker),
    struct_initializer(node, walker) {
      const type = walker.type(node.firstChild);
      walker.visit(node.child('initializer_list'));
      return type;
    },
  },
});
