import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { Flag } from '../../syntax/uses/facts.js';
import { dottedNames, importFromPackage, setPackage } from '../shared/package-uses.js';
import { cast, shallow } from '../shared/shallow/extractor.js';
import { assigned, childrenOf, type Parts, type TypeShape } from '../shared/shallow/table.js';

const isType = ({ type }: SyntaxNode): boolean => type === 'user_type' || type === 'nullable_type';
const typeBefore = (node: SyntaxNode, role: string): SyntaxNode | undefined =>
  node.children.find((child) => isType(child) && child.start < (node.field(role)?.start ?? 0));

/** The grammar reads `f(a) { ... }` as a call of `f(a)`. */
const innerCall = (node: SyntaxNode): SyntaxNode =>
  node.firstChild?.type === 'call_expression' && !node.child('value_arguments') ? node.firstChild : node;

const callArguments: Parts = (node) => [
  ...childrenOf('value_arguments')(innerCall(node)),
  ...childrenOf(undefined, 'annotated_lambda')(node),
];

const classShape: TypeShape = {
  name: 'name',
  bases: (node) => childrenOf('delegation_specifiers')(node).flatMap((each) => each.find('user_type') ?? []),
  parameters: childrenOf('primary_constructor/class_parameters', 'class_parameter'),
};
const parameters = childrenOf('function_value_parameters', 'parameter');
const typed = { name: 'identifier', type: 'user_type|nullable_type', value: assigned };

export const kotlin = shallow({
  names: ['identifier', 'this_expression', 'super_expression'],
  self: ['this'],
  parent: ['super'],
  functions: {
    function_declaration: {
      name: 'name',
      parameters,
      receiver: (node) => typeBefore(node, 'name'),
      result: (node) => node.children.find((child) => isType(child) && child !== typeBefore(node, 'name')),
    },
    secondary_constructor: { name: 'constructor', parameters, flags: () => Flag.Constructor },
    anonymous_function: {},
    anonymous_initializer: {},
    lambda_literal: { parameters: childrenOf('lambda_parameters') },
  },
  types: { class_declaration: classShape, object_declaration: classShape, object_literal: classShape },
  variables: {
    property_declaration: {
      name: 'variable_declaration/identifier|multi_variable_declaration',
      type: 'variable_declaration/user_type|variable_declaration/nullable_type',
      value: assigned,
    },
    variable_declaration: typed,
    parameter: typed,
    class_parameter: typed,
    catch_block: typed,
    enum_entry: { name: 'identifier' },
  },
  members: { navigation_expression: ['0', '-1'] },
  calls: {
    call_expression: { callee: (node) => innerCall(node).firstChild, arguments: callArguments },
    constructor_invocation: {
      callee: (node) => node.firstChild?.children.findLast(({ type }) => type === 'identifier'),
      arguments: callArguments,
      isNew: true,
    },
    infix_expression: { receiver: '0', callee: '1', arguments: (node) => node.children.slice(2) },
  },
  wrappers: {
    value_argument: '-1',
    parenthesized_expression: '0',
    unary_expression: 'argument',
    annotated_lambda: '-1',
  },
  scopes: ['block', 'for_statement'],
  typeNames: { user_type: { names: childrenOf(undefined, 'identifier'), arguments: 'type_arguments' } },
  typeWrappers: { nullable_type: 'user_type', type_projection: '-1' },
  own: {
    package_header: (node, walker) => setPackage(node.firstChild, walker),
    import: (node, walker) =>
      importFromPackage(dottedNames(node.firstChild), node.child('*') ? '*' : node.firstChild?.nextChild, walker),
    as_expression: cast,
  },
});
