import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import type { Handler } from '../../syntax/uses/walker.js';
import { dottedNames, importFromPackage, setPackage } from '../shared/package-uses.js';
import { bindAll, classNamed, shallow } from '../shared/shallow/extractor.js';
import { childrenOf, type FunctionShape, type Parts, type TypeShape } from '../shared/shallow/table.js';

const classShape: TypeShape = {
  name: 'name',
  bases: (node) => node.field('extend')?.fields('type') ?? [],
  parameters: childrenOf('class_parameters'),
};

const valueParameters = (node: SyntaxNode): SyntaxNode | undefined =>
  node.children.find((child) => child.type === 'parameters' && !child.child('implicit') && !child.child('using'));

const method: FunctionShape = {
  name: 'name',
  parameters: childrenOf(valueParameters),
  result: 'return_type',
  // A method with no parameter list runs when it is named.
  flags: (node) => (valueParameters(node) ? 0 : Flag.Getter),
};

const callArguments: Parts = (node) => {
  const list = node.field('arguments');
  return list?.type === 'arguments' ? list.children : list ? [list] : [];
};

const withoutTypeArguments = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  node?.type === 'generic_function' || node?.type === 'generic_type' ? node.firstChild : node;

/** `new Cart(1)`, or `new Cart { ... }`, which makes a subclass. */
const creation: Handler = (node, walker) => {
  const name = withoutTypeArguments(node.firstChild);
  const body = node.child('template_body');
  if (!name || name === body) return walker.visitChildren(node);
  const made = walker.callVisited(name, classNamed(dottedNames(name), walker), callArguments(node), undefined, Op.New);
  if (!body) return made;
  const subclass = walker.declare(Kind.Type, undefined, body, Flag.Local);
  walker.setList(subclass, Field.Bases, [made]);
  walker.inside(subclass, () => walker.visitChildren(body));
  return made;
};

/** A node whose first child, if it is a pattern, binds names for the rest. */
const binding =
  (pattern: (node: SyntaxNode) => SyntaxNode | undefined): Handler =>
  (node, walker) => {
    bindAll(pattern(node), 'identifier', walker);
    walker.visitChildren(node);
  };
const caseClause = binding((node) => node.field('pattern'));

const importDeclaration: Handler = (node, walker) => {
  const path = node.fields('path');
  const last = node.children.at(-1);
  if (!last || last.role === 'path') return importFromPackage(path, undefined, walker);
  for (const each of last.type === 'namespace_selectors' ? last.children : [last]) {
    if (each.type === 'namespace_wildcard') importFromPackage(path, '*', walker);
    else importFromPackage([...path, each.field('name') ?? each], each.field('alias'), walker);
  }
};

/** In `package a; package b`, the names of `a` are in scope too. */
const packageClause: Handler = (node, walker) => {
  const outer = walker.uses.package?.split('.') ?? [];
  if (outer.length > 0) walker.open(walker.module(`${outer.join('.')}.*`, node, ''));
  setPackage(node.field('name'), walker, outer);
  walker.visit(node.field('body'));
};

const value = { name: 'pattern|name', type: 'type', value: 'value|default_value' };

export const scala = shallow({
  names: ['identifier', 'operator_identifier'],
  self: ['this'],
  parent: ['super'],
  functions: { function_definition: method, function_declaration: method },
  types: {
    class_definition: classShape,
    object_definition: classShape,
    trait_definition: classShape,
    enum_definition: classShape,
  },
  variables: {
    val_definition: value,
    var_definition: value,
    val_declaration: value,
    parameter: value,
    class_parameter: value,
    binding: value,
  },
  members: { field_expression: ['value', 'field'] },
  calls: {
    call_expression: { callee: (node) => withoutTypeArguments(node.field('function')), arguments: callArguments },
    infix_expression: { receiver: 'left', callee: 'operator', arguments: (node) => node.fields('right') },
  },
  wrappers: { parenthesized_expression: '0' },
  scopes: ['block', 'indented_block', 'for_expression'],
  typeNames: {
    type_identifier: { names: (node) => [node] },
    stable_type_identifier: { names: dottedNames },
    generic_type: { names: (node) => dottedNames(node.firstChild), arguments: 'type_arguments' },
  },
  own: {
    package_clause: packageClause,
    import_declaration: importDeclaration,
    package_object(node, walker) {
      const name = node.field('name');
      if (name) walker.inside(walker.declare(Kind.Namespace, name, node), () => walker.visit(node.field('body')));
    },
    lambda_expression(node, walker) {
      walker.inside(walker.declare(Kind.Function, undefined, node, Flag.Local), () => {
        if (node.field('parameters')?.type === 'identifier') bindAll(node.field('parameters'), 'identifier', walker);
        walker.visitChildren(node);
      });
    },
    instance_expression: creation,
    case_clause: (node, walker, expected) => walker.locals.isolated(() => caseClause(node, walker, expected)),
    enumerator: binding(({ firstChild }) => (firstChild?.type === 'guard' ? undefined : firstChild)),
  },
});
