import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { copyOfFirst, ignored, ofType, scoped } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { argumentsOf, definitions, withLocalFunctions } from './definitions.js';
import { classNamed, lastName, types } from './types.js';
import {
  assignment,
  base,
  binary,
  bind,
  conditional,
  construct,
  lambda,
  localVariable,
  loop,
  type OperatorNote,
  sharedValues,
} from '../../shared/managed-uses.js';
import { hintedByTypeArgument, implied, operatorName } from '../../shared/typed/expressions.js';

/** Library methods that give a value of their type argument. */
const GIVES_TYPE_ARGUMENT =
  /^(?:Get(?:Required)?(?:Keyed)?Service|Deserialize(?:Object)?|CreateInstance|Is(?:Type|AssignableFrom)|Of)$/;

/** The node that holds the last name of `a.b`, `a?.b` or `b`. */
const lastPart = (node: SyntaxNode): SyntaxNode => node.child('member_binding_expression') ?? node;

function member(node: SyntaxNode, walker: Walker): Expr {
  const receiver = walker.visit(node.field('expression') ?? node.field('condition'));
  const index = node.child('element_binding_expression');
  if (index) return walker.visitChildren(index) ?? walker.memberOf(receiver, '@index');
  return walker.member(receiver, lastName(lastPart(node)).name);
}

function invocation(node: SyntaxNode, walker: Walker): Expr {
  const callee = node.field('function');
  const args = argumentsOf(node.field('arguments'));
  if (!callee) return UNKNOWN;
  if (callee.type === 'identifier' && callee.text === 'nameof') {
    walker.visit(args[0]);
    walker.markUse(args[0], Use.Qualifier);
    return walker.builtin('String');
  }
  const { name, given } = lastName(lastPart(callee));
  const value = callee.type === 'generic_name' ? walker.name(name) : walker.visit(callee);
  const call = walker.callVisited(name.type === 'identifier' ? name : callee, value, args, given);
  if (!given || !GIVES_TYPE_ARGUMENT.test(name.text)) return hintedByTypeArgument(call, walker);
  return walker.firstKnown(call, walker.firstArgumentOf(walker.operandOf(call)));
}

/** In `new Cart { Total = 1 }` the names are members of the new object. */
function initializer(list: SyntaxNode | undefined, object: Expr, walker: Walker): Expr {
  for (const each of list?.children ?? []) {
    const isAssignment = each.type === 'assignment_expression' || each.type === 'with_initializer';
    const [name, value] = isAssignment ? each.children : [];
    if (name?.type === 'identifier') walker.visit(value, walker.member(object, name, Use.Write));
    else if (each.type === 'with_initializer' || list?.type !== 'with_expression')
      walker.visit(each, elementOf(object, each, walker));
  }
  return object;
}

function elementOf(collection: Expr, node: SyntaxNode, walker: Walker): Expr {
  return collection && walker.takesContext(node) ? walker.memberOf(collection, '@each') : UNKNOWN;
}

function creation(node: SyntaxNode, walker: Walker): Expr {
  const written = node.field('type');
  const args = argumentsOf(node.field('arguments'));
  if (!written) return UNKNOWN;
  const { name, given } = lastName(written);
  if (name.type !== 'identifier') return walker.visitChildren(node.field('arguments')) ?? walker.type(written);
  const call = walker.callVisited(name, classNamed(written, walker), args, given, Op.New);
  return initializer(node.field('initializer'), call, walker);
}

function implicitCreation(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  construct(node.first ?? node, expected, argumentsOf(node.child('argument_list')), walker);
  initializer(node.child('initializer_expression'), expected, walker);
  // The type of an argument cannot come from the overload that it is to choose.
  return walker.opOf(expected) === Op.Instance ? expected : UNKNOWN;
}

function variables(node: SyntaxNode, walker: Walker): void {
  const [written, ...declarators] = node.children;
  const type = walker.type(written);
  for (const each of declarators) {
    const [name, value] = [each.field('name'), each.child('=')?.nextChild];
    if (name) localVariable(name, type, value, walker);
    else bind(each.firstChild, walker.visit(value), walker);
  }
}

const closure: Handler = (node, walker, expected) => {
  const written = node.field('parameters');
  return lambda(node, written?.type === 'implicit_parameter' ? [written] : (written?.children ?? []), walker, expected);
};

/** `Cart cart` in a pattern, a `catch` or an `out` argument. `expected` is what an untyped one holds. */
const typedName: Handler = (node, walker, expected) => {
  const type = walker.type(node.field('type'));
  for (const each of node.children) if (!each.role) walker.visit(each);
  bind(node.field('name'), type || expected, walker);
  return type;
};

function query(node: SyntaxNode, walker: Walker): void {
  for (const clause of node.children) {
    const name = clause.type === 'from_clause' ? clause.field('name') : undefined;
    if (name) bind(name, walker.memberOf(walker.visit(clause.children.at(-1)), '@each'), walker);
    else if (clause.type === 'let_clause') bind(clause.firstChild, walker.visit(clause.children.at(-1)), walker);
    else walker.visitChildren(clause);
  }
}

/** `a += b` runs `operator +`. A comparison with `null` is no use of one worth noting. */
const noteOperator: OperatorNote = (operator, operands, walker) => {
  if (!operator || operands.includes(NOTHING) || operands.includes(walker.builtin('String'))) return UNKNOWN;
  return implied(
    operator,
    operatorName(operator.type.replace(/^([-+*/%&|^]|<<|>>+)=$/, '$1')),
    operands[0]!,
    operands,
    walker,
  );
};

const unary: Handler = (node, walker, expected) => {
  const value = copyOfFirst(node, walker, expected) ?? UNKNOWN;
  const operator = node.first?.isCode ? node.first.next : node.first;
  if (/^[-+~]/.test(operator?.type ?? '')) noteOperator(operator, [value], walker);
  return value;
};

const values: Handlers = {
  ...sharedValues,
  ...definitions,
  compilation_unit: withLocalFunctions,
  block: (node, walker) => walker.locals.isolated(() => withLocalFunctions(node, walker)),
  using_statement: scoped,
  switch_section: scoped,
  base: (_node, walker) => base(walker),
  predefined_type: (node, walker) => walker.type(node),
  qualified_name: classNamed,
  alias_qualified_name: classNamed,
  generic_name(node, walker) {
    const { name, given } = lastName(node);
    return walker.add(Op.Apply, walker.name(name), walker.list(walker.types(given)));
  },
  member_access_expression: member,
  conditional_access_expression: member,
  invocation_expression: invocation,
  argument: (node, walker) => void walker.visit(node.children.at(-1)),
  object_creation_expression: creation,
  implicit_object_creation_expression: implicitCreation,
  with_expression: (node, walker) => initializer(node, walker.copyOf(walker.visit(node.firstChild)), walker),
  anonymous_object_creation_expression(node, walker) {
    for (const each of node.children) if (each.next?.type !== '=') walker.visit(each);
    return walker.instance(walker.declared(walker.declare(Kind.Type, undefined, node, Flag.Local)));
  },
  array_creation_expression: (node, walker) =>
    initializer(node.child('initializer_expression'), walker.type(node.field('type')), walker),
  implicit_array_creation_expression: (node, walker) =>
    walker.builtin(
      'array',
      walker.firstKnown(...(node.firstChild?.children ?? []).map((each) => walker.visit(each)).slice(0, 3)),
    ),
  collection_expression(node, walker, expected) {
    const items = node.children.map((each) => each.firstChild?.firstChild ?? each);
    const held = items.map((each) => walker.visit(each, elementOf(expected, each, walker)));
    return walker.builtin('items', items[0]?.parent?.type === 'expression_element' ? held[0]! : UNKNOWN);
  },
  tuple_expression: (node, walker) => walker.tuple(node.children.map((each) => walker.visit(each.children.at(-1)))),
  element_access_expression(node, walker) {
    const collection = walker.visit(node.field('expression'));
    const keys = argumentsOf(node.field('subscript')).map((each) => walker.visit(each));
    implied(node.field('subscript'), 'this', collection, keys, walker);
    return node.field('subscript')?.firstChild?.child('range_expression')
      ? walker.copyOf(collection)
      : walker.memberOf(collection, '@index');
  },
  variable_declaration: variables,
  foreach_statement: (node, walker) => loop(node, node.field('left'), node.field('right'), walker),
  lambda_expression: closure,
  anonymous_method_expression: closure,
  arrow_expression_clause: (node, walker) => walker.returns(node.firstChild),
  declaration_expression: typedName,
  declaration_pattern: typedName,
  recursive_pattern: typedName,
  catch_declaration: typedName,
  subpattern: (node, walker) => void walker.visit(node.children.at(-1)),
  is_pattern_expression(node, walker) {
    walker.visit(node.field('pattern'), walker.copyOf(walker.visit(node.field('expression'))));
    return walker.builtin('boolean');
  },
  negated_pattern: copyOfFirst,
  switch_expression(node, walker, expected) {
    const [subject, ...arms] = node.children;
    walker.visit(subject);
    const visitArm = ({ children }: SyntaxNode): Expr =>
      children.map((each, at) => walker.visit(each, at === children.length - 1 ? expected : UNKNOWN)).at(-1) ?? UNKNOWN;
    return walker.copyOf(walker.union(arms.map((arm) => walker.locals.isolated(() => visitArm(arm)))));
  },
  query_expression: (node, walker) => walker.locals.isolated(() => query(node, walker)),
  as_expression(node, walker) {
    walker.visit(node.field('left'));
    return walker.type(node.field('right'));
  },
  await_expression: (node, walker) => walker.memberOf(walker.visit(node.firstChild), '@await'),
  conditional_expression: conditional,
  postfix_unary_expression: unary,
  prefix_unary_expression: unary,
  binary_expression: (node, walker) => binary(node, walker, noteOperator),
  assignment_expression: (node, walker) => assignment(node, walker, noteOperator),
  throw_expression: (node, walker) => walker.visitChildren(node) ?? NOTHING,
  default_expression: (node, walker) => walker.type(node.field('type')),
  typeof_expression(node, walker) {
    walker.type(node.field('type'));
    return walker.builtin('Type');
  },
  integer_literal: ({ text }, walker) => walker.builtin(/l$/i.test(text) ? 'long' : 'int'),
  real_literal: ({ text }, walker) =>
    walker.builtin(/f$/i.test(text) ? 'float' : /m$/i.test(text) ? 'Decimal' : 'double'),
  boolean_literal: ofType('boolean'),
  interpolated_string_expression: ofType('String'),
  verbatim_string_literal: ofType('String'),
  raw_string_literal: ofType('String'),
  goto_statement: ignored,
  preproc_if: preprocessed,
  preproc_elif: preprocessed,
  preproc_pragma: ignored,
};

function preprocessed(node: SyntaxNode, walker: Walker): void {
  for (const each of node.children) if (each.role !== 'condition') walker.visit(each);
}

export const csharp: UsesLanguage = {
  values,
  types,
  contextual: [
    'lambda_expression',
    'anonymous_method_expression',
    'implicit_object_creation_expression',
    'declaration_expression',
  ],
};
