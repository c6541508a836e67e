import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { Flag, Kind, UNKNOWN } from '../../syntax/uses/facts.js';
import { ignored } from '../../syntax/uses/handlers.js';
import type { Handler } from '../../syntax/uses/walker.js';
import { bindAll, cast, shallow } from '../shared/shallow/extractor.js';
import { childrenOf, type FunctionShape, type Parts, type TypeShape } from '../shared/shallow/table.js';

const parameters = childrenOf(undefined, 'parameter');
const method: FunctionShape = { name: 'name', parameters, result: (node) => node.child('->')?.nextChild };
const typeShape: TypeShape = {
  name: 'name',
  bases: childrenOf(undefined, 'inheritance_specifier'),
  isExtension: (node) => node.child('extension') !== undefined,
};
const property = { name: 'name/bound_identifier|name', type: 'type_annotation', value: 'value' };

const callArguments: Parts = (node) => {
  const suffix = node.children.at(-1);
  return (
    suffix?.children.flatMap((each) =>
      each.type === 'value_arguments' ? each.children : each.type === 'lambda_literal' ? each : [],
    ) ?? []
  );
};

/** A trailing closure has no label, and suits any parameter. */
function label(node: SyntaxNode): string | undefined {
  if (node.type === 'lambda_literal') return undefined;
  return (node.field('external_name') ?? node.field('name'))?.text ?? '_';
}

/** `if let cart = find()` binds `cart`; `if let cart` keeps what it was. */
const conditions: Handler = (node, walker) => {
  for (const each of node.children) {
    const value = each.next?.type === '=' ? each.nextChild : undefined;
    if (each.role === 'bound_identifier' && value)
      walker.locals.declareOpen(each.text, walker.copyOf(walker.visit(value)));
    else if (each.role !== 'bound_identifier' && !isBoundValue(each)) walker.visit(each);
  }
};

function isBoundValue(node: SyntaxNode): boolean {
  return node.parent!.children.some(
    (each) => each.role === 'bound_identifier' && each.next?.type === '=' && each.nextChild === node,
  );
}

export const swift = shallow({
  names: ['simple_identifier', 'self_expression', 'super_expression'],
  self: ['self', 'Self'],
  parent: ['super'],
  functions: {
    function_declaration: method,
    protocol_function_declaration: method,
    init_declaration: { name: 'name', parameters, flags: () => Flag.Constructor },
    deinit_declaration: { name: 'deinit' },
    subscript_declaration: { name: 'subscript' },
    lambda_literal: {},
  },
  types: { class_declaration: typeShape, protocol_declaration: typeShape },
  variables: {
    property_declaration: property,
    protocol_property_declaration: property,
    parameter: { name: (node) => node.fields('name')[0], type: (node) => node.fields('name')[1] },
    lambda_parameter: { name: (node) => node.fields('name')[0], type: (node) => node.fields('name')[1] },
    enum_entry: { name: 'name' },
  },
  members: { navigation_expression: ['0', 'suffix/suffix'] },
  calls: { call_expression: { callee: '0', arguments: callArguments } },
  wrappers: { value_argument: 'value', try_expression: '-1', await_expression: '-1', postfix_expression: 'target' },
  scopes: ['statements', 'for_statement', 'switch_entry'],
  typeNames: {
    user_type: { names: childrenOf(undefined, 'type_identifier'), arguments: 'type_arguments' },
  },
  typeWrappers: {
    optional_type: '0',
    type_annotation: '0',
    inheritance_specifier: '0',
    existential_type: '0',
    opaque_type: '0',
  },
  label,
  own: {
    import_declaration: ignored,
    as_expression: cast,
    if_statement: (node, walker, expected) => walker.locals.isolated(() => conditions(node, walker, expected)),
    guard_statement: conditions,
    pattern: (node, walker) =>
      bindAll(
        node.field('bound_identifier') ?? (node.text.includes('let ') ? node : undefined),
        'simple_identifier',
        walker,
      ),
    /** `.make()` is a member of a type that only its context names. */
    prefix_expression: (node, walker) =>
      node.first?.type === '.' && node.field('target')?.type === 'simple_identifier'
        ? walker.member(UNKNOWN, node.field('target'))
        : walker.visitChildren(node),
    typealias_declaration(node, walker) {
      const [name, target] = node.fields('name');
      walker.setType(walker.declare(Kind.TypeAlias, name, node), walker.type(target));
    },
  },
});
