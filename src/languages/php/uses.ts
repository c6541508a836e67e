import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Use } from '../../syntax/uses/facts.js';
import { unionOfTypes, visitAsType } from '../../syntax/uses/handlers.js';
import type { Handler, Walker } from '../../syntax/uses/walker.js';
import { dottedNames, setPackage } from '../shared/package-uses.js';
import { bindAll, selfOf, shallow } from '../shared/shallow/extractor.js';
import { type CallShape, childrenOf, type FunctionShape, type TypeShape } from '../shared/shallow/table.js';

function inNamespace(names: SyntaxNode[], use: Use, walker: Walker): Expr {
  const path = names.slice(0, -1).map(({ text }) => text);
  return walker.member(walker.module(path.join('.'), names[0]!, path.at(-1) ?? ''), names.at(-1), use);
}

/** `\A\B` starts from the top, and `A\B` from an import or the current namespace. */
function qualifiedName(node: SyntaxNode, walker: Walker): Expr {
  const names = dottedNames(node);
  if (node.text.startsWith('\\')) return inNamespace(names, Use.Value, walker);
  return names.slice(1).reduce((holder, name) => walker.member(holder, name), walker.named(names[0]?.text ?? ''));
}

const useDeclaration: Handler = (node, walker) => {
  const prefix = dottedNames(node.child('namespace_name'));
  for (const clause of childrenOf(node.field('body') && 'body', 'namespace_use_clause')(node)) {
    const names = [...prefix, ...dottedNames(clause.firstChild)];
    const alias = walker.declare(Kind.Alias, clause.field('alias') ?? names.at(-1), clause, Flag.Private);
    if (names.length > 0) walker.setType(alias, inNamespace(names, Use.Import, walker));
  }
};

const className: Handler = (node, walker) => {
  if (/^(?:self|static)$/.test(node.text)) return selfOf(walker);
  return walker.instance(visitAsType(node, walker));
};

/** A property keeps its `$`, since a method may have the same name. */
const propertyAccess: Handler = (node, walker) => {
  const [object, name] = [walker.visit(node.field('object')), node.field('name')];
  if (name?.type !== 'name') return void walker.visit(name);
  const property = walker.memberOf(object, `$${name.text}`);
  walker.site(name, `$${name.text}`, property, Use.Value);
  return property;
};

const callArguments = childrenOf('arguments');
const method: FunctionShape = {
  name: 'name',
  result: 'return_type',
  flags: (node) => (node.field('name')?.text === '__construct' ? Flag.Constructor : 0),
};
const methodCall: CallShape = { receiver: 'object|scope', callee: 'name', arguments: callArguments };
const parameter = { name: 'name', type: 'type', value: 'default_value' };
const typeShape: TypeShape = {
  name: (node) => node.field('name'),
  // A trait's methods come before those of the base class.
  bases: (node) =>
    [
      ...childrenOf('body', 'use_declaration')(node),
      node.child('base_clause'),
      node.child('class_interface_clause'),
    ].flatMap((each) => each?.children.filter(({ type }) => type.endsWith('name')) ?? []),
};

export const php = shallow({
  names: ['name', 'relative_scope'],
  self: ['self', 'static'],
  parent: ['parent'],
  functions: { function_definition: method, method_declaration: method, anonymous_function: {}, arrow_function: {} },
  types: {
    class_declaration: typeShape,
    interface_declaration: typeShape,
    trait_declaration: typeShape,
    enum_declaration: typeShape,
    anonymous_class: typeShape,
  },
  variables: {
    simple_parameter: parameter,
    variadic_parameter: { name: 'name' },
    property_element: { ...parameter, type: (node) => node.parent?.field('type') },
    const_element: { name: '0', value: '1' },
    enum_case: { name: 'name' },
  },
  members: { class_constant_access_expression: ['0', '-1'] },
  calls: {
    function_call_expression: { callee: 'function', arguments: callArguments },
    member_call_expression: methodCall,
    nullsafe_member_call_expression: methodCall,
    scoped_call_expression: methodCall,
    object_creation_expression: { callee: 'name|qualified_name', arguments: callArguments, isNew: true },
  },
  wrappers: { argument: '-1', parenthesized_expression: '0' },
  typeWrappers: { named_type: '0', optional_type: '0', type_list: '0' },
  ownTypes: {
    name: className,
    qualified_name: className,
    union_type: unionOfTypes,
  },
  own: {
    namespace_definition(node, walker) {
      setPackage(node.field('name'), walker);
      walker.visit(node.field('body'));
    },
    namespace_use_declaration: useDeclaration,
    qualified_name: qualifiedName,
    variable_name: ({ text }, walker) => (text === '$this' ? selfOf(walker) : walker.locals.find(text)?.value),
    member_access_expression: propertyAccess,
    nullsafe_member_access_expression: propertyAccess,
    property_promotion_parameter(node, walker) {
      const [name, type] = [node.field('name'), walker.type(node.field('type'))];
      walker.setType(walker.declare(Kind.Value, name, node, 0, walker.get(walker.container, Field.Parent)), type);
      walker.locals.declareOpen(name?.text ?? '', type);
    },
    assignment_expression(node, walker) {
      const [left, value] = [node.field('left'), walker.copyOf(walker.visit(node.field('right')))];
      if (left?.type !== 'variable_name') walker.visit(left);
      else {
        // Branches are not followed, so a variable may hold anything that it has been given.
        const before = walker.locals.find(left.text)?.value;
        walker.locals.assign(
          left.text,
          before === undefined || node.parent?.parent?.parent?.field('parameters')
            ? value
            : walker.union([before, value]),
        );
      }
      return value;
    },
    foreach_statement(node, walker) {
      bindAll(node.firstChild?.nextChild, 'variable_name', walker);
      walker.visitChildren(node);
    },
    catch_clause(node, walker) {
      walker.locals.declareOpen(node.field('name')?.text ?? '', walker.type(node.field('type')));
      walker.visit(node.field('body'));
    },
  },
});
