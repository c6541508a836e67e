import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored, literal, ofType } from '../../../syntax/uses/handlers.js';
import { plainCondition, refine, typeTest } from '../../../syntax/uses/narrowing.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { closure, selfOf, superOf } from '../../shared/typed/declarations.js';
import {
  arithmetic,
  hintedByTypeArgument,
  ifElse,
  implied,
  inScope,
  lastStatement,
  valueOfLast,
} from '../../shared/typed/expressions.js';
import { call, infix, lambda, PLACEHOLDER, SHORT_LAMBDA } from './calls.js';
import { definitions, hoist, readMark } from './definitions.js';
import { importDeclaration, packageClause } from './imports.js';
import { bind } from './patterns.js';
import { types } from './types.js';

function identifier(node: SyntaxNode, walker: Walker): Expr {
  const { text } = node;
  return text === 'this'
    ? selfOf(walker)
    : text === 'super'
      ? superOf(walker)
      : text === '???'
        ? NOTHING
        : walker.name(node);
}

function field(node: SyntaxNode, walker: Walker): Expr {
  const [written, name] = [node.firstChild, node.children.at(-1)];
  if (name?.text === 'this') return selfOf(walker, written?.text);
  const target = walker.visit(written);
  // `f _` makes a function of a method.
  if (name?.text === '_') return walker.copyOf(target);
  return /^_\d$/.test(name?.text ?? '') ? walker.item(target, Number(name!.text[1]) - 1) : walker.member(target, name);
}

/** `f[T]` with no arguments, which is a call if `f` has no parameter list. */
function applied(node: SyntaxNode, walker: Walker): Expr {
  const target = walker.visit(node.firstChild);
  const given = walker.types(node.field('type_arguments'));
  const name = walker.lastNameOf(target);
  if (/^(?:asInstanceOf|implicitly|summon)$/.test(name)) return given[0] ?? UNKNOWN;
  if (name === 'classOf') return walker.builtin('Class', ...given);
  const call = walker.resultOf(walker.add(Op.Apply, target, walker.list(given)));
  return node.firstChild?.text === 'super' ? target : hintedByTypeArgument(call, walker);
}

function cases(
  clauses: SyntaxNode[],
  subject: SyntaxNode | undefined,
  value: Expr,
  walker: Walker,
  expected: Expr,
): Expr {
  const outcomes = clauses.map((clause) =>
    walker.locals.isolated(() => {
      refine(walker, typeTest(walker, subject, value, bind(clause.field('pattern'), value, walker)).whenTrue);
      return statements(
        clause.children.filter(({ role }) => role !== 'pattern'),
        walker,
        expected,
      );
    }),
  );
  return walker.firstKnown(...outcomes.slice(0, 4));
}

const partialFunction: Handler = (node, walker, expected) =>
  closure(node, walker, expected, (given, declaration) => {
    walker.setParameters(declaration, [{ type: UNKNOWN, isVariadic: true }]);
    return cases(node.children, undefined, given(0), walker, UNKNOWN);
  });

function statements(all: SyntaxNode[], walker: Walker, expected: Expr): Expr {
  hoist(all, walker);
  return valueOfLast(all, walker, expected);
}

/** In `{ a => b; c }` the grammar ends the function after `b`. */
function block(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  if (walker.locals.find(readMark(node))) return UNKNOWN;
  const [first, ...rest] = node.children;
  if (first?.type !== 'lambda_expression' && first?.role !== 'lambda_start')
    return statements(node.children, walker, expected);
  const parameters = first.field('parameters') ?? first;
  return lambda(
    node,
    parameters,
    [...first.children.filter((each) => parameters !== first && each !== parameters), ...rest],
    walker,
    expected,
  );
}

function comprehension(node: SyntaxNode, walker: Walker): Expr {
  let source = UNKNOWN;
  for (const each of node.find('enumerators')?.children ?? []) {
    const [pattern, written] = each.children;
    if (!written) walker.visit(pattern);
    else {
      const value = walker.copyOf(walker.visit(written));
      const arrow = each.child('<-');
      for (const name of !arrow ? [] : node.child('yield') ? ['map', 'flatMap'] : ['foreach'])
        implied(arrow, name, value, [UNKNOWN], walker);
      source ||= value;
      bind(pattern, arrow ? walker.memberOf(value, '@each') : value, walker);
    }
  }
  return walker.add(Op.Intersection, walker.list([walker.builtin('Seq', walker.visit(node.field('body'))), source]));
}

function assignment(node: SyntaxNode, walker: Walker): void {
  const [left, right] = [node.field('left'), node.field('right')];
  if (left?.type === 'call_expression') {
    const [target, list] = [walker.visit(left.field('function')), left.field('arguments')];
    return void implied(
      list,
      'update',
      target,
      [...(list?.children ?? []), right].map((each) => walker.visit(each)),
      walker,
    );
  }
  const target = walker.visit(left);
  walker.markUse(left, Use.Write);
  const value = walker.visit(right, target);
  if (walker.opOf(target) === Op.Member)
    implied(node.child('='), `${walker.lastNameOf(target)}_=`, walker.targetOf(target), [value], walker);
}

const values: Handlers = {
  ...definitions,
  ...Object.fromEntries(
    Object.keys(types).map((type): [string, Handler] => [type, (node, walker) => walker.type(node)]),
  ),
  package_clause: packageClause,
  import_declaration: importDeclaration,
  export_declaration: importDeclaration,
  self_type: ignored,
  modifiers: ignored,
  identifier,
  operator_identifier: identifier,
  wildcard: (_node, walker) => walker.locals.find(PLACEHOLDER)?.value,
  field_expression: field,
  stable_identifier: field,
  postfix_expression: field,
  generic_function: applied,
  call_expression: call,
  infix_expression: infix,
  prefix_expression: (node, walker) =>
    arithmetic(node.first!, `unary_${node.first!.text}`, walker.visit(node.firstChild), [], walker),
  assignment_expression: assignment,
  lambda_expression: (node, walker, expected) =>
    lambda(
      node,
      node.field('parameters'),
      node.children.filter(({ role }) => role !== 'parameters'),
      walker,
      expected,
    ),
  [SHORT_LAMBDA]: (node, walker, expected) => lambda(node, undefined, [node.first!], walker, expected),
  case_block: partialFunction,
  indented_cases: partialFunction,
  case_clause: (node, walker) => cases([node], undefined, UNKNOWN, walker, UNKNOWN),
  match_expression: (node, walker, expected) =>
    cases(
      node.field('body')?.children ?? [],
      node.field('value'),
      walker.copyOf(walker.visit(node.field('value'))),
      walker,
      expected,
    ),
  block: inScope(block),
  indented_block: inScope(block),
  colon_argument: inScope(block),
  for_expression: inScope(comprehension),
  if_expression: (node, walker, expected) =>
    ifElse(
      plainCondition(walker.visit(node.field('condition'))),
      [node.field('consequence'), node.field('alternative')],
      () => false,
      walker,
      expected,
    ),
  try_expression: (node, walker) => node.children.map((each) => walker.visit(each))[0],
  parenthesized_expression: lastStatement,
  ascription_expression: (node, walker) =>
    node.text.endsWith('_*')
      ? walker.memberOf(walker.visit(node.firstChild), '@each')
      : walker.firstKnown(...node.children.map((each) => walker.visit(each)).reverse()),
  tuple_expression: (node, walker) => walker.tuple(node.children.map((each) => walker.visit(each))),
  throw_expression: (node, walker) => walker.visitChildren(node) ?? NOTHING,
  return_expression: (node, walker) => walker.visitChildren(node) ?? NOTHING,
  interpolated_string_expression(node, walker) {
    const [name, text] = node.children;
    walker.visit(text);
    return /^(?:s|f|raw)$/.test(name?.text ?? '')
      ? walker.builtin('String')
      : implied(name, name?.text ?? '', walker.builtin('StringContext'), [UNKNOWN], walker);
  },
  string: literal('String'),
  character_literal: literal('char'),
  integer_literal: ({ text }, walker) => walker.builtin(/l$/i.test(text) ? 'long' : 'int'),
  floating_point_literal: literal('double'),
  boolean_literal: ofType('boolean'),
  null_literal: () => NOTHING,
};

export const scala: UsesLanguage = {
  values,
  types,
  contextual: ['lambda_expression', SHORT_LAMBDA, 'case_block', 'block', 'colon_argument'],
};
