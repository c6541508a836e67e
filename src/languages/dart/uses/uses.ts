import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { copyOfFirst, ignored, literal, ofType, scoped } from '../../../syntax/uses/handlers.js';
import { choice, type Condition, negated, plainCondition, refine, typeTest } from '../../../syntax/uses/narrowing.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { closure, selfOf, setParameters, superOf } from '../../shared/typed/declarations.js';
import {
  arithmetic,
  callWith,
  hintedByTypeArgument,
  ifElse,
  implied,
  inScope,
  isHeld,
  operatorName,
} from '../../shared/typed/expressions.js';
import { argumentsOf, construction, definitions, parametersOf, visitBody } from './definitions.js';
import { directive } from './directives.js';
import { startsType, typeIn, types, typesIn } from './types.js';

/** The local variable that holds the target of a cascade. */
const CASCADE = '@cascade';

/** A longer list of unlike things has their common base as its type, which is not worked out. */
const FEW_ITEMS = 3;

const isOperator = ({ type }: SyntaxNode): boolean => type.endsWith('_operator');
const operandsOf = (node: SyntaxNode): SyntaxNode[] => node.children.filter((each) => !isOperator(each));

function leaves(node: SyntaxNode): boolean {
  const last = node.type === 'block' ? node.children.at(-1) : node;
  return (
    last !== undefined &&
    /^(?:return|throw|rethrow|continue|break)\b/.test(last.source.slice(last.start, last.start + 9))
  );
}

/** `a.b`, `a?.b`, `a[b]`, or one of those that starts a section of a cascade. */
function selector(node: SyntaxNode, walker: Walker, assigned?: () => Expr): Expr {
  const isCascade = node.type === 'cascade_selector';
  const target = isCascade ? walker.locals.find(CASCADE)!.value : walker.visit(node.firstChild);
  const last = node.children.at(-1);
  if (last?.type !== 'index_selector')
    return last?.text === 'new' ? walker.copyOf(target) : walker.member(target, last);
  const key = walker.visit(last.firstChild);
  if (assigned) return implied(last, operatorName('[]='), target, [key, assigned()], walker);
  return walker.firstKnown(walker.memberOf(target, '@index'), implied(last, operatorName('[]'), target, [key], walker));
}

function invocation(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const [callee, part] = [node.field('function'), node.field('arguments')];
  if (!callee) return UNKNOWN;
  const isShorthand = callee.type === 'dot_shorthand';
  const value = walker.visit(callee, isShorthand ? expected : UNKNOWN);
  const given = part?.child('type_arguments');
  const call = callWith(callee, value, argumentsOf(part?.child('arguments')), walker, given && typesIn(given));
  if (callee.type === 'identifier' && isHeld(callee, walker))
    implied(part, 'call', value, walker.itemsOf(walker.targetOf(call)), walker);
  return isShorthand && walker.opOf(expected) === Op.Argument ? UNKNOWN : hintedByTypeArgument(call, walker);
}

function assignment(node: SyntaxNode, walker: Walker): Expr {
  const [written, operator, right] = [node.field('left'), node.field('operator'), node.field('right')];
  const left = written?.type === 'assignable_expression' ? written.firstChild : written;
  if (operator?.text === '=' && left?.child('index_selector')) return selector(left, walker, () => walker.visit(right));
  const target = walker.visit(left);
  if (!left?.child('index_selector')) walker.markUse(left, Use.Write);
  const value = walker.visit(right, target);
  if (operator && /^[^=?]/.test(operator.text))
    implied(operator, operatorName(operator.text.slice(0, -1)), target, [value], walker);
  return walker.copyOf(target);
}

function operation(node: SyntaxNode, walker: Walker): Expr {
  const [first, ...rest] = operandsOf(node);
  const operators = node.children.filter(isOperator);
  const result = rest.reduce((left, each, at) => {
    const [operator, right] = [operators[at], walker.visit(each, left)];
    return operator && right !== NOTHING
      ? arithmetic(operator, operatorName(operator.text.replace('!=', '==')), left, [right], walker)
      : left;
  }, walker.visit(first));
  return /^(?:relational|equality)/.test(node.type) ? walker.builtin('bool') : result;
}

function condition(node: SyntaxNode | undefined, walker: Walker): Condition {
  if (node?.type === 'parenthesized_expression') return condition(node.firstChild, walker);
  if (node?.type === 'unary_expression' && node.firstChild?.text === '!')
    return negated(condition(node.firstChild.nextChild, walker));
  if (node?.type === 'type_test_expression') {
    const written = node.child('type_test');
    const test = typeTest(walker, node.firstChild, walker.visit(node.firstChild), typeIn(written, walker) ?? UNKNOWN);
    return written?.firstChild?.text === 'is' ? test : negated(test);
  }
  const isAnd = node?.type === 'logical_and_expression';
  if (!node || !(isAnd || node.type === 'logical_or_expression')) return plainCondition(walker.visit(node));
  // Each operand is reached only where those before it held, or for `||` failed.
  const known = walker.locals.isolated(() =>
    operandsOf(node).flatMap((each) => {
      const refinements = condition(each, walker)[isAnd ? 'whenTrue' : 'whenFalse'];
      refine(walker, refinements);
      return refinements;
    }),
  );
  return { value: UNKNOWN, whenTrue: isAnd ? known : [], whenFalse: isAnd ? [] : known };
}

/** `declares` says whether a bare name is a new variable, as it is after `var` or `final`. */
function bind(pattern: SyntaxNode | undefined, value: Expr, declares: boolean, walker: Walker): Expr {
  if (!pattern) return UNKNOWN;
  const written = typeIn(pattern, walker);
  const name = pattern.child('identifier');
  if (pattern.type === 'variable_pattern' || (declares && pattern.type === 'constant_pattern')) {
    if (name) walker.locals.declare(name.text, written ?? value);
    return written ?? UNKNOWN;
  }
  if (!pattern.type.endsWith('_pattern') || pattern.type === 'constant_pattern')
    return walker.visit(pattern, value) && UNKNOWN;
  const whole = written ?? value;
  pattern.children
    .filter(({ type }) => type.endsWith('_pattern'))
    .forEach((each, at) => {
      const label = pattern.children.find(
        (one) => one.next?.next === each && one.next.type === ':' && one.type === 'identifier',
      );
      const getter = pattern.type === 'object_pattern' ? (label ?? each.find('identifier')) : undefined;
      const isItem = /^(?:record|list)_/.test(pattern.type);
      bind(
        each,
        getter ? walker.copyOf(walker.member(whole, getter)) : isItem ? walker.item(whole, at) : whole,
        declares,
        walker,
      );
    });
  return pattern.type === 'object_pattern' ? whole : UNKNOWN;
}

function ifStatement(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const sides: [SyntaxNode | undefined, SyntaxNode | undefined] = [
    node.field('consequence'),
    node.field('alternative'),
  ];
  if (!node.field('pattern')) return ifElse(condition(node.firstChild, walker), sides, leaves, walker, expected);
  return walker.locals.isolated(() => {
    bind(node.field('pattern'), walker.copyOf(walker.visit(node.firstChild)), false, walker);
    return ifElse(condition(node.field('guard'), walker), sides, leaves, walker, expected);
  });
}

function switchOn(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const subject = node.field('condition')?.firstChild;
  const value = walker.copyOf(walker.visit(subject));
  const cases = node.child('switch_block')?.children ?? node.fields('body');
  const outcomes = cases.map((each) =>
    walker.locals.isolated(() => {
      const types = each.fields('pattern').map((pattern) => bind(pattern, value, false, walker));
      if (types.length === 1) refine(walker, typeTest(walker, subject, value, types[0]!).whenTrue);
      return (
        each.children
          .filter(({ role }) => role !== 'pattern')
          .map((one) => walker.visit(one, expected))
          .at(-1) ?? UNKNOWN
      );
    }),
  );
  return walker.copyOf(walker.union(outcomes));
}

function localVariables(node: SyntaxNode, walker: Walker): void {
  const type = typeIn(node, walker);
  for (const each of [node, ...node.children.filter((one) => one.type === 'initialized_identifier')]) {
    const value = walker.copyOf(walker.visit(each.child('=')?.nextChild, type));
    walker.locals.declare((each.field('name') ?? each.firstChild)?.text ?? '', type ?? value);
  }
}

function loopHead(node: SyntaxNode, walker: Walker): void {
  const items = node.child('in')?.nextChild;
  if (!items) return walker.visitChildren(node);
  const item = walker.memberOf(walker.visit(items), '@each');
  const name = node.field('name');
  if (name) walker.locals.declare(name.text, typeIn(node, walker) ?? item);
  else
    bind(
      node.children.find(({ type }) => type.endsWith('_pattern')),
      item,
      true,
      walker,
    );
}

function tryStatement(node: SyntaxNode, walker: Walker): void {
  let caught = UNKNOWN;
  for (const each of node.children) {
    if (startsType(each)) caught = walker.type(each);
    else if (each.type === 'catch_clause')
      each.firstChild?.children.forEach(({ text }, at) => walker.locals.declare(text, at === 0 ? caught : UNKNOWN));
    else if (each.type.endsWith('block') || each.type.endsWith('clause')) caught = walker.visit(each) && UNKNOWN;
  }
}

const collection =
  (name: (node: SyntaxNode) => string): Handler =>
  (node, walker) => {
    const given = walker.types(typesIn(node.child('type_arguments')));
    const items = node.children
      .filter(({ type }) => type !== 'type_arguments')
      .map((each) => walker.visit(each, given[0]));
    return walker.builtin(
      name(node),
      ...(given.length > 0 ? given : [items.length > 0 && items.length <= FEW_ITEMS ? walker.union(items) : UNKNOWN]),
    );
  };
const truth: Handler = (node, walker) => condition(node, walker) && walker.builtin('bool');
const each = (names: string, suffix: string, handler: Handler): Handlers =>
  Object.fromEntries(names.split(' ').map((name) => [`${name}_${suffix}`, handler]));

const values: Handlers = {
  ...definitions,
  ...each('unconditional_assignable conditional_assignable cascade', 'selector', (node, walker) =>
    selector(node, walker),
  ),
  ...each(
    'additive multiplicative relational equality shift bitwise_and bitwise_or bitwise_xor',
    'expression',
    operation,
  ),
  ...each('logical_and logical_or type_test', 'expression', truth),
  ...each('new const_object', 'expression', construction),
  ...each('part part_of', 'directive', directive),
  ...each('parenthesized assignable postfix', 'expression', copyOfFirst),
  import_or_export: directive,
  library_name: ignored,
  label: ignored,
  break_statement: ignored,
  continue_statement: ignored,
  constructor_invocation: construction,
  identifier: (node, walker) => walker.name(node),
  identifier_dollar_escaped: (node, walker) => walker.name(node),
  type_identifier: (node, walker) => (startsType(node) ? walker.type(node) : UNKNOWN),
  this: (_node, walker) => selfOf(walker),
  super: (_node, walker) => superOf(walker),
  dot_shorthand(node, walker, expected) {
    const type = expected && walker.add(Op.ClassOf, expected);
    const value = node.firstChild ? walker.member(type, node.firstChild) : type;
    return walker.opOf(expected) === Op.Argument && node.role !== 'function' ? UNKNOWN : value;
  },
  method_invocation: invocation,
  cascade_expression: inScope((node, walker, expected) => {
    const target = walker.copyOf(walker.visit(node.firstChild, expected));
    walker.locals.declare(CASCADE, target);
    for (const section of node.children.slice(1)) walker.visit(section);
    return target;
  }),
  assignment_expression: assignment,
  assignment_expression_without_cascade: assignment,
  function_expression: (node, walker, expected) =>
    closure(node, walker, expected, (given, declaration) => {
      const parameters = parametersOf(node.field('parameters'), walker).map((one, at) => ({
        ...one,
        type: one.type || given(at),
      }));
      setParameters(declaration, parameters, walker);
      return visitBody(node.field('body'), UNKNOWN, walker);
    }),
  unary_expression(node, walker, expected) {
    const [operator, operand] = node.children;
    if (!operand) return copyOfFirst(node, walker, expected);
    const value = walker.visit(operand);
    return /^[-~]$/.test(operator!.text)
      ? arithmetic(operator!, operatorName(operator!.text), value, [], walker)
      : walker.copyOf(value);
  },
  await_expression: (node, walker) => walker.memberOf(walker.visit(node.firstChild), '@await'),
  type_cast_expression: (node, walker) => (walker.visit(node.firstChild), typeIn(node.child('type_cast'), walker)),
  if_null_expression: (node, walker) =>
    walker.copyOf(walker.firstKnown(...operandsOf(node).map((one) => walker.visit(one)))),
  conditional_expression: (node, walker, expected) =>
    walker.copyOf(
      choice(
        walker,
        condition(node.firstChild, walker),
        node.field('consequence'),
        node.field('alternative'),
        expected,
      ),
    ),
  throw_expression: (node, walker) => walker.visitChildren(node) ?? NOTHING,
  return_statement: (node, walker) => walker.returns(node.firstChild),
  if_statement: ifStatement,
  if_element: ifStatement,
  switch_statement: switchOn,
  switch_expression: switchOn,
  initialized_variable_definition: localVariables,
  pattern_variable_declaration: (node, walker) =>
    void bind(
      node.children.find(({ type }) => type.endsWith('_pattern')),
      walker.copyOf(walker.visit(node.child('=')?.nextChild)),
      true,
      walker,
    ),
  block: scoped,
  for_statement: scoped,
  for_element: scoped,
  for_loop_parts: loopHead,
  try_statement: inScope(tryStatement),
  list_literal: collection(() => 'List'),
  set_or_map_literal: collection((node) =>
    node.child('pair') || typesIn(node.child('type_arguments')).length !== 1 ? 'Map' : 'Set',
  ),
  record_literal: (node, walker) => walker.tuple(node.children.map((one) => walker.visit(one.children.at(-1) ?? one))),
  string_literal: ofType('String'),
  decimal_integer_literal: literal('int'),
  decimal_floating_point_literal: literal('double'),
  null_literal: () => NOTHING,
};

export const dart: UsesLanguage = {
  values,
  types,
  contextual: ['function_expression', 'dot_shorthand', 'method_invocation'],
  invokers: ['call'],
};
