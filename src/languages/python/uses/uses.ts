import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored, literal, ofType, visitEach } from '../../../syntax/uses/handlers.js';
import {
  choice,
  type Condition,
  conditional,
  logical,
  negated,
  plainCondition,
  refine,
  typeTest,
} from '../../../syntax/uses/narrowing.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { bind, pythonDefinitions } from './definitions.js';
import { lastName, pythonTypes } from './types.js';

function condition(node: SyntaxNode | undefined, walker: Walker): Condition {
  if (node?.type === 'parenthesized_expression') return condition(node.firstChild, walker);
  if (node?.type === 'not_operator') return negated(condition(node.firstChild, walker));
  if (node?.type === 'boolean_operator') return logical(node, walker, node.child('and') !== undefined, condition);
  const test = node?.type === 'call' ? node.field('function')?.text : undefined;
  if (test !== 'isinstance' && test !== 'issubclass') return plainCondition(walker.visit(node));
  const [subject, types] = node?.field('arguments')?.children ?? [];
  const [value, type] = [walker.visit(subject), walker.type(types)];
  return typeTest(walker, subject, value, test === 'isinstance' ? type : walker.add(Op.ClassOf, type));
}

/** Visits a block, and tells whether it never reaches its end. */
function block(node: SyntaxNode | undefined, walker: Walker): boolean {
  walker.visitChildren(node);
  return /^(?:return|raise|continue|break)_statement$/.test(node?.children.at(-1)?.type ?? '');
}

function ifClause(clause: SyntaxNode | undefined, rest: SyntaxNode[], walker: Walker): boolean {
  if (!clause) return false;
  if (clause.type === 'else_clause') return block(clause.field('body'), walker);
  const yes = (): boolean => block(clause.field('consequence'), walker);
  return conditional(walker, condition(clause.field('condition'), walker), yes, () =>
    ifClause(rest.shift(), rest, walker),
  );
}

function tryStatement(node: SyntaxNode, walker: Walker): void {
  const attempt = (): boolean => {
    const exits = block(node.field('body'), walker);
    return block(node.child('else_clause')?.field('body'), walker) || exits;
  };
  const handlers = node.children.filter(({ type }) => type.startsWith('except'));
  walker.locals.branch(attempt, ...handlers.map((clause) => () => exceptClause(clause, walker)));
  walker.visit(node.child('finally_clause'));
}

function exceptClause(clause: SyntaxNode, walker: Walker): boolean {
  const caught = clause.firstChild;
  if (caught?.type === 'as_pattern') bind(caught.field('alias'), walker.type(caught.firstChild), walker);
  else if (caught?.type !== 'block') bind(clause.field('alias'), walker.type(caught), walker);
  return block(clause.child('block'), walker);
}

function forStatement(node: SyntaxNode, walker: Walker): void {
  const item = walker.memberOf(walker.visit(node.field('right')), '@each');
  bind(node.field('left'), item, walker);
  walker.locals.branch(
    () => walker.visitChildren(node.field('body')),
    () => void walker.visit(node.field('alternative')),
  );
}

function withItem(node: SyntaxNode, walker: Walker): void {
  const value = node.field('value');
  if (value?.type !== 'as_pattern') return void walker.visit(value);
  bind(value.field('alias'), walker.memberOf(walker.visit(value.firstChild), '@enter'), walker);
}

function matchStatement(node: SyntaxNode, walker: Walker): void {
  const subject = node.field('subject');
  const value = walker.visit(subject);
  const cases = (node.field('body')?.children ?? []).map((clause) => () => {
    for (const pattern of clause.children.filter(({ type }) => type === 'case_pattern')) {
      refine(walker, typeTest(walker, subject, value, casePattern(pattern, value, walker)).whenTrue);
    }
    walker.visit(clause.field('guard'));
    return block(clause.field('consequence'), walker);
  });
  walker.locals.branch(...cases, () => false);
}

/** Binds a pattern's names, and gives the class that it tests for. */
function casePattern(node: SyntaxNode, value: Expr, walker: Walker): Expr {
  const [first, ...rest] = node.children;
  if (!first) return UNKNOWN;
  if (node.type === 'dotted_name') {
    if (rest.length === 0) bind(first, walker.copyOf(value), walker);
    else walker.visit(node);
    return UNKNOWN;
  }
  if (node.type === 'class_pattern') {
    const type = walker.instance(walker.visit(first));
    for (const part of rest) casePattern(part, type, walker);
    return type;
  }
  if (node.type === 'keyword_pattern') {
    for (const part of rest) casePattern(part, walker.member(value, first), walker);
    return UNKNOWN;
  }
  if (node.type === 'as_pattern') {
    const type = casePattern(first, value, walker);
    bind(rest[0], type || value, walker);
    return type;
  }
  const isTransparent = node.type === 'union_pattern' || (node.type === 'case_pattern' && first.type !== 'dotted_name');
  const types = node.children.map((part) => casePattern(part, isTransparent ? value : UNKNOWN, walker));
  return isTransparent ? walker.union(types) : UNKNOWN;
}

function call(node: SyntaxNode, walker: Walker): Expr {
  const callee = node.field('function');
  const list = node.field('arguments');
  const args = list?.type === 'argument_list' ? list.children : list ? [list] : [];
  const name = lastName(callee);
  if (name === 'super' && callee?.type === 'identifier') {
    const from = args[0]?.type === 'identifier' ? walker.instance(walker.name(args[0], Use.Type)) : UNKNOWN;
    return walker.add(Op.Super, walker.enclosing(Kind.Type), from);
  }
  if (name === 'cast' && args.length === 2 && /^(?:t\.|typing\.)?cast$/.test(callee?.text ?? '')) {
    const type = walker.type(args[0]);
    walker.visit(args[1]);
    return type;
  }
  if (name === 'type' && args.length === 1 && callee?.type === 'identifier') {
    return walker.add(Op.ClassOf, walker.visit(args[0]));
  }
  return walker.call(callee, args);
}

function attribute(node: SyntaxNode, walker: Walker): Expr {
  const target = walker.visit(node.field('object'));
  const name = node.field('attribute');
  return name?.text === '__class__' ? walker.add(Op.ClassOf, target) : walker.member(target, name);
}

function subscript(node: SyntaxNode, walker: Walker): Expr {
  const target = walker.visit(node.field('value'));
  const indexes = node.fields('subscript');
  const [index] = indexes;
  const keys = indexes.map((each) => walker.visit(each));
  if (index?.type === 'slice') return walker.copyOf(target);
  if (index?.type === 'integer') return walker.item(target, Number(index.text) || 0);
  // `Box[Item]` is a generic class, and `boxes[key]` an element: only the target's value tells which.
  return walker.firstKnown(
    walker.memberOf(target, '@index'),
    walker.add(Op.Apply, target, walker.list(keys.map((key) => walker.instance(key)))),
  );
}

function comprehension(type: string): Handler {
  return (node, walker) => {
    // It is a function of its own, so that its variables are local even at the top of a module.
    const scope = walker.isInFunction ? walker.container : walker.declare(Kind.Function, undefined, node);
    return walker.inside(scope, () => {
      for (const clause of node.children) {
        if (clause.type === 'if_clause') refine(walker, condition(clause.firstChild, walker).whenTrue);
        if (clause.type !== 'for_in_clause') continue;
        bind(clause.field('left'), walker.memberOf(walker.visit(clause.field('right')), '@each'), walker);
      }
      const body = node.field('body');
      return walker.builtin(
        type,
        ...(body?.type === 'pair' ? body.children : [body]).map((part) => walker.visit(part)),
      );
    });
  };
}

function collection(type: string): Handler {
  return (node, walker) => walker.builtin(type, walker.union(visitEach(node, walker).slice(0, 8)));
}

function dictionary(node: SyntaxNode, walker: Walker): Expr {
  const entries = node.children.map((pair) => visitEach(pair, walker)[1] ?? UNKNOWN);
  return walker.builtin('dict', UNKNOWN, walker.union(entries.slice(0, 8)));
}

const OPERATOR_METHODS: Record<string, string> = {
  '+': '__add__',
  '-': '__sub__',
  '*': '__mul__',
  '/': '__truediv__',
  '%': '__mod__',
  '|': '__or__',
  '&': '__and__',
};

function binary(node: SyntaxNode, walker: Walker): Expr {
  const [left, right] = [walker.visit(node.field('left')), walker.visit(node.field('right'))];
  const method = OPERATOR_METHODS[node.field('operator')?.type ?? ''];
  return method && left ? walker.resultOf(walker.memberOf(left, method), [right]) : UNKNOWN;
}

const tuple: Handler = (node, walker) => walker.tuple(visitEach(node, walker));
const conditionValue: Handler = (node, walker) => condition(node, walker).value;

const values: Handlers = {
  ...pythonDefinitions,
  identifier: (node, walker) => walker.name(node),
  dotted_name(node, walker) {
    const [first, ...rest] = node.children;
    return rest.reduce((target, name) => walker.member(target, name), walker.visit(first));
  },
  attribute,
  subscript,
  call,
  keyword_argument: (node, walker) =>
    walker.add(Op.Labelled, walker.nameId(node.field('name')?.text ?? ''), walker.visit(node.field('value'))),
  await: (node, walker) => walker.memberOf(walker.visit(node.firstChild), '@await'),
  parenthesized_expression: (node, walker) => walker.visit(node.firstChild),
  named_expression(node, walker) {
    const value = walker.visit(node.field('value'));
    bind(node.field('name'), value, walker);
    return value;
  },
  conditional_expression(node, walker) {
    const [yes, test, no] = node.children;
    return choice(walker, condition(test, walker), yes, no);
  },
  boolean_operator: conditionValue,
  binary_operator: binary,
  if_statement: (node, walker) => void ifClause(node, node.fields('alternative'), walker),
  assert_statement(node, walker) {
    const [test, message] = node.children;
    refine(walker, condition(test, walker).whenTrue);
    walker.visit(message);
  },
  while_statement(node, walker) {
    const body = (): boolean => (walker.visitChildren(node.field('body')), false);
    conditional(walker, condition(node.field('condition'), walker), body, () =>
      block(node.field('alternative'), walker),
    );
  },
  try_statement: tryStatement,
  for_statement: forStatement,
  match_statement: matchStatement,
  with_item: withItem,
  return_statement: (node, walker) => walker.returns(node.firstChild),
  global_statement: ignored,
  nonlocal_statement: ignored,
  tuple,
  expression_list: tuple,
  list: collection('list'),
  set: collection('set'),
  dictionary,
  list_comprehension: comprehension('list'),
  set_comprehension: comprehension('set'),
  dictionary_comprehension: comprehension('dict'),
  generator_expression: comprehension('Iterator'),
  string(node, walker) {
    for (let part = node.first; part; part = part.next) if (part.type === 'interpolation') walker.visitChildren(part);
    return walker.builtin('str');
  },
  concatenated_string: ofType('str'),
  integer: literal('int'),
  none: () => NOTHING,
};

export const python: UsesLanguage = {
  values,
  types: pythonTypes,
  contextual: ['lambda'],
  hoists: true,
  importTiming(specifier) {
    for (let node = specifier.parent; node; node = node.parent)
      if (node.role === 'consequence' && /^[\w.]*TYPE_CHECKING$/.test(node.parent?.field('condition')?.text ?? ''))
        return 'type-only';
    return undefined;
  },
};
