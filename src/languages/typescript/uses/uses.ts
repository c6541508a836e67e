// TypeScript and JavaScript, with JSX: expressions and statements.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored, lastValue, literal, ofType, visitAsType } from '../../../syntax/uses/handlers.js';
import {
  choice,
  type Condition,
  conditional,
  isPath,
  logical,
  negated,
  plainCondition,
  typeTest,
} from '../../../syntax/uses/narrowing.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { docOf, docType, typedefs } from './jsdoc.js';
import { labelled } from './templates.js';
import { typescriptDefinitions } from './definitions.js';
import { bindLocals, FUNCTION_LITERALS, functionBody, isTopLevel } from './functions.js';
import { exportValue, markScript, moduleAt, typescriptModules, WHOLE_MODULE } from './modules.js';
import { typescriptTypes } from './types.js';

function condition(node: SyntaxNode | undefined, walker: Walker): Condition {
  if (node?.type === 'parenthesized_expression') return condition(node.firstChild, walker);
  const operator = node?.field('operator')?.type;
  if (node && (operator === '&&' || operator === '||')) return logical(node, walker, operator === '&&', condition);
  if (operator === '!') return negated(condition(node?.field('argument'), walker));
  if (operator === 'instanceof') {
    const subject = node?.field('left');
    const value = walker.visit(subject);
    return typeTest(walker, subject, value, walker.instance(visitAsType(node?.field('right'), walker)));
  }
  if (node && /^[!=]==?$/.test(operator ?? '')) {
    const left = node.field('left');
    const test = discriminant(left, walker.visit(left), node.field('right'), walker);
    return operator?.startsWith('!') ? negated(test) : test;
  }
  const value = walker.visit(node);
  const subject = node?.type === 'call_expression' ? node.field('arguments')?.firstChild : undefined;
  if (!subject || walker.opOf(value) !== Op.Call) return plainCondition(value);
  return { ...typeTest(walker, subject, walker.firstArgumentOf(value), walker.add(Op.Guarded, value)), value };
}

/** `shape.kind === 'circle'` picks among the alternatives of `shape`. `value` is that of `field`, which has been visited. */
function discriminant(
  field: SyntaxNode | undefined,
  value: Expr,
  other: SyntaxNode | undefined,
  walker: Walker,
): Condition {
  const subject = field?.field('object')?.text ?? '';
  if (other?.type !== 'string' || walker.opOf(value) !== Op.Member || !isPath(subject)) {
    walker.visit(other);
    return plainCondition(UNKNOWN);
  }
  const test = walker.list([walker.add(Op.Literal, walker.operandOf(value)), walker.literal(other.text.slice(1, -1))]);
  const whole = walker.targetOf(value);
  const matching = walker.add(Op.Discriminated, whole, test);
  return {
    value: UNKNOWN,
    whenTrue: [[subject, matching]],
    whenFalse: [[subject, walker.add(Op.Excluded, whole, matching)]],
  };
}

function switchStatement(node: SyntaxNode, walker: Walker): void {
  const subject = node.field('value')?.firstChild;
  const value = walker.visit(subject);
  let fallen: Expr[] = [];
  const cases = (node.field('body')?.children ?? []).map((clause) => (): boolean => {
    const [[path, matching] = ['', UNKNOWN]] = discriminant(subject, value, clause.field('value'), walker).whenTrue;
    fallen.push(matching);
    if (!fallen.includes(UNKNOWN)) walker.locals.narrow(path, walker.union(fallen));
    const body = clause.fields('body');
    const exits = body.map((each) => statement(each, walker)).at(-1);
    if (exits) fallen = [];
    return body.length === 0;
  });
  walker.locals.branch(...cases, () => false);
}

function binary(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const operator = node.field('operator')?.type;
  if (operator === '&&' || operator === '||' || operator === 'instanceof') return condition(node, walker).value;
  const sides = [walker.visit(node.field('left'), expected), walker.visit(node.field('right'), expected)];
  if (operator === '??') return walker.union(sides);
  return walker.builtin(operator === '+' ? 'string' : /^[-*/%]$/.test(operator ?? '') ? 'number' : 'boolean');
}

/** Visits a statement, and tells whether it never reaches its end. */
function statement(node: SyntaxNode | undefined, walker: Walker): boolean {
  if (node?.type === 'if_statement') {
    const yes = (): boolean => statement(node.field('consequence'), walker);
    const no = (): boolean => statement(node.field('alternative')?.firstChild, walker);
    return conditional(walker, condition(node.field('condition'), walker), yes, no);
  }
  if (node?.type === 'statement_block') return node.children.map((child) => statement(child, walker)).at(-1) ?? false;
  walker.visit(node);
  return /^(?:return|throw|continue|break)_statement$/.test(node?.type ?? '');
}

function call(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  let callee = node.field('function');
  const list = node.field('arguments');
  const args = list?.type === 'arguments' ? list.children : list ? [list] : [];
  if (callee?.type === 'import') return walker.builtin('Promise', moduleAt(args[0], walker));
  if (callee?.type === 'identifier' && args[0]?.type === 'string' && callee.text === 'require')
    return moduleAt(args[0], walker);
  if (callee?.type === 'super')
    return walker.callVisited(callee, walker.locals.find('super')?.value ?? UNKNOWN, args, undefined, Op.New);
  // The grammar reads `await f<T>()` as a call of `await f`.
  const isAwaited = callee?.type === 'await_expression';
  while (callee && /^(?:await_expression|non_null_expression|unary_expression)$/.test(callee.type))
    callee = callee.firstChild;
  const result = walker.call(callee, args, node.field('type_arguments'));
  // Angular's `inject(Cart)` gives a `Cart`.
  if (callee?.type === 'identifier' && args[0]?.type === 'identifier' && callee.text === 'inject')
    return walker.firstKnown(walker.instance(walker.firstArgumentOf(result)), result);
  if (expected && args.some((arg) => walker.takesContext(arg))) walker.expectResult(result, expected);
  return isAwaited ? walker.memberOf(result, '@await') : result;
}

function subscript(node: SyntaxNode, walker: Walker): Expr {
  const target = walker.visit(node.field('object'));
  const index = node.field('index');
  if (index?.type === 'number') return walker.item(target, Number(index.text) || 0);
  if (index?.type === 'string' && index.firstChild) return walker.member(target, index.firstChild);
  return walker.add(Op.Lookup, target, walker.visit(index));
}

function assignment(node: SyntaxNode, walker: Walker): Expr {
  const [left, right] = [node.field('left'), node.field('right')];
  const defined =
    left?.type === 'member_expression' && right ? definingAssignment(node, left, right, walker) : undefined;
  if (defined !== undefined) return defined;
  if (node.child('using')) {
    const resource = walker.visit(right);
    bindLocals(left, resource, walker);
    return resource;
  }
  const target = walker.visit(left);
  walker.markUse(left, Use.Write);
  const value = walker.visit(right, target);
  if (left?.type === 'identifier' && walker.locals.find(left.text)?.isLocal)
    walker.locals.assign(left.text, walker.copyOf(value));
  if (left?.field('object')?.type === 'this' && walker.uses.language === 'javascript')
    declareField(node, value, walker);
  return value;
}

/** JavaScript declares a field by assigning it, in a class or in a constructor function. */
function declareField(node: SyntaxNode, value: Expr, walker: Walker): void {
  const self = walker.locals.find('this')?.value ?? UNKNOWN;
  const isClass = walker.opOf(self) === Op.This;
  const constructed = walker.opOf(self) === Op.Instance ? walker.operandOf(self) : UNKNOWN;
  if (
    !isClass &&
    (walker.opOf(constructed) !== Op.Declared ||
      walker.get(walker.operandOf(constructed), Field.Kind) !== Kind.Function)
  )
    return;
  const field = walker.declare(
    Kind.Value,
    node.field('left')?.field('property'),
    node,
    0,
    isClass ? walker.operandOf(self) : undefined,
  );
  if (!isClass) walker.set(field, Field.Owner, self);
  walker.setType(field, docType(docOf(node, walker), 'type', node, walker), value);
}

/** `exports.run = ...`, `Job.prototype.run = function () {}` and `app.use = () => {}`, at the top of a file. */
function definingAssignment(node: SyntaxNode, left: SyntaxNode, right: SyntaxNode, walker: Walker): Expr | undefined {
  const [object, name] = [left.field('object'), left.field('property')];
  if (!object || !name || !isTopLevel(walker)) return undefined;
  if (left.text === 'module.exports') return exportValue(WHOLE_MODULE, right, node, walker);
  if (/^(?:module\.)?exports$/.test(object.text)) return exportValue(name, right, node, walker);
  if (!FUNCTION_LITERALS.includes(right.type)) return undefined;
  const isPrototype = object.field('property')?.text === 'prototype';
  const owner = isPrototype ? walker.instance(walker.visit(object.field('object'))) : walker.visit(object);
  walker.markUse(isPrototype ? object.field('object') : object, Use.Qualifier);
  if (!owner) return undefined;
  const declaration = walker.declare(Kind.Function, name, node);
  walker.set(declaration, Field.Owner, owner);
  return functionBody(declaration, right, walker, UNKNOWN, owner);
}

function forIn(node: SyntaxNode, walker: Walker): void {
  const each = walker.memberOf(walker.visit(node.field('right')), '@each');
  const item = node.child('of')
    ? node.child('await')
      ? walker.memberOf(each, '@await')
      : each
    : walker.builtin('string');
  if (node.field('kind')) bindLocals(node.field('left'), item, walker);
  else walker.visit(node.field('left'));
  walker.visit(node.field('body'));
}

function cast(node: SyntaxNode, walker: Walker): Expr {
  const [value, type] =
    node.type === 'type_assertion' ? [node.children[1], node.firstChild?.firstChild] : node.children;
  const expected = walker.type(type);
  const actual = walker.visit(value, expected);
  return type && node.type !== 'satisfies_expression' ? expected : actual;
}

function element(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  const isComponent = name && (name.type !== 'identifier' || /^[^a-z]/.test(name.text));
  const props = isComponent ? walker.add(Op.Argument, walker.call(name, []), 0) : UNKNOWN;
  for (const attribute of node.fields('attribute')) {
    const [key, value] = attribute.type === 'jsx_attribute' ? attribute.children : [undefined, attribute];
    const inner = value?.type === 'jsx_expression' ? value.firstChild : value;
    walker.visit(inner, props && key && walker.takesContext(inner) ? walker.memberOf(props, key.text) : UNKNOWN);
  }
}

function array(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const itemType = expected && walker.memberOf(expected, '@each');
  const items = node.children.map((item) => walker.visit(item, itemType));
  const isShort = items.length > 1 && items.length <= 4 && !node.child('spread_element');
  return isShort ? walker.tuple(items) : walker.builtin('Array', walker.union(items.slice(0, 8)));
}

/** A block that may or may not run to its end. */
const mayRun =
  (visit: (node: SyntaxNode, walker: Walker) => void): Handler =>
  (node, walker) =>
    void walker.locals.branch(
      () => visit(node, walker),
      () => false,
    );
const block = mayRun((node, walker) => walker.visitChildren(node));
const name: Handler = (node, walker) => walker.name(node);
const inner: Handler = (node, walker, expected) => walker.visit(node.firstChild, expected);
const qualified: Handler = (node, walker) => walker.member(walker.visit(node.firstChild), node.children.at(-1));

const values: Handlers = {
  ...typescriptDefinitions,
  ...typescriptModules,
  comment: typedefs,
  identifier: name,
  type_identifier: name,
  this: (_, walker) => walker.locals.find('this')?.value,
  super: (_, walker) => walker.add(Op.Super, walker.enclosing(Kind.Type)),
  member_expression: (node, walker) => walker.member(walker.visit(node.field('object')), node.field('property')),
  nested_identifier: qualified,
  nested_type_identifier: qualified,
  subscript_expression: subscript,
  call_expression: call,
  new_expression: (node, walker) =>
    walker.call(
      node.field('constructor'),
      node.field('arguments')?.children ?? [],
      node.field('type_arguments'),
      Op.New,
    ),
  instantiation_expression: (node, walker) =>
    walker.add(Op.Apply, walker.visit(node.firstChild), walker.list(walker.types(node.field('type_arguments')))),
  decorator: ({ firstChild }, walker) =>
    firstChild?.type === 'call_expression' ? walker.visit(firstChild) : walker.call(firstChild, []),
  jsx_opening_element: element,
  jsx_self_closing_element: element,
  jsx_closing_element: ignored,
  await_expression: (node, walker) => walker.memberOf(walker.visit(node.firstChild), '@await'),
  spread_element: (node, walker) => walker.memberOf(walker.visit(node.firstChild), '@each'),
  parenthesized_expression: inner,
  non_null_expression: inner,
  sequence_expression: lastValue,
  as_expression: cast,
  satisfies_expression: cast,
  type_assertion: cast,
  ternary_expression: (node, walker, expected) =>
    choice(
      walker,
      condition(node.field('condition'), walker),
      node.field('consequence'),
      node.field('alternative'),
      expected,
    ),
  binary_expression: binary,
  assignment_expression: assignment,
  augmented_assignment_expression: assignment,
  array,
  string: (node, walker) =>
    node.parent?.type === 'arguments' ? walker.literal(node.text.slice(1, -1)) : walker.builtin('string'),
  number: literal('number'),
  true: literal('boolean'),
  false: literal('boolean'),
  regex: literal('RegExp'),
  template_string: ofType('string'),
  null: () => NOTHING,
  undefined: () => NOTHING,
  labeled_statement: labelled,
  if_statement: (node, walker) => void statement(node, walker),
  return_statement: (node, walker) => walker.returns(node.firstChild),
  // A block with exports is the rest of the file, after a syntax error.
  statement_block: (node, walker) =>
    node.child('export_statement') ? walker.visitChildren(node) : block(node, walker, UNKNOWN),
  for_statement: block,
  switch_statement: switchStatement,
  for_in_statement: mayRun(forIn),
  catch_clause: mayRun((node, walker) => {
    bindLocals(node.field('parameter'), UNKNOWN, walker);
    walker.visitChildren(node.field('body'));
  }),
};

export const typescript: UsesLanguage = {
  values,
  types: typescriptTypes,
  contextual: [...FUNCTION_LITERALS, 'object', 'array', 'ternary_expression', 'parenthesized_expression'],
  invokers: ['call', 'apply', 'bind'],
  hoists: true,
  importTiming({ type, parent }) {
    // One that is no string is in a comment.
    if (type !== 'string' || parent?.child('type')) return 'type-only';
    return parent?.parent?.field('function')?.type === 'import' ? 'deferred' : undefined;
  },
  finish: markScript,
};
