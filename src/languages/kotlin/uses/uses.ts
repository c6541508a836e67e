import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, NOTHING, Op, TRAILING, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored, literal, scoped, unparsedName } from '../../../syntax/uses/handlers.js';
import { type Condition, logical, negated, plainCondition, refine, typeTest } from '../../../syntax/uses/narrowing.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { dottedNames, importFromPackage, setPackage } from '../../shared/package-uses.js';
import { closure, selfOf, setParameters, setSelf, superOf, withReceiver } from '../../shared/typed/declarations.js';
import {
  callWith,
  hintedByTypeArgument,
  ifElse,
  implied,
  inScope,
  isHeld,
  lastStatement,
  valueOfLast,
} from '../../shared/typed/expressions.js';
import { argumentsOf, bind, definitions, parametersOf, visitBody } from './definitions.js';
import { isType, types, writtenType } from './types.js';

const ARITHMETIC: Record<string, string> = { '+': 'plus', '-': 'minus', '*': 'times', '/': 'div', '%': 'rem' };
const UNARY: Record<string, string> = { '+': 'unaryPlus', '-': 'unaryMinus', '!': 'not', '++': 'inc', '--': 'dec' };

const isPrefixed = (node: SyntaxNode | undefined): boolean =>
  node?.type === 'unary_expression' && node.first?.role === 'operator';

/** The grammar reads `!a.b()` as `(!a).b()`. */
const withoutPrefix = (node: SyntaxNode | undefined): SyntaxNode | undefined =>
  isPrefixed(node) ? withoutPrefix(node!.field('argument')) : node;

function leaves(node: SyntaxNode): boolean {
  const last = node.type === 'block' ? node.children.at(-1) : node;
  return (
    last !== undefined && /^(?:return|throw|continue|break|error\()/.test(last.source.slice(last.start, last.start + 8))
  );
}

function identifier(node: SyntaxNode, walker: Walker): Expr {
  const { text } = node;
  if (text === 'true' || text === 'false') return walker.builtin('boolean');
  return text === 'null' || text === 'continue' || text === 'break' ? NOTHING : walker.name(node);
}

function reference(name: SyntaxNode, target: Expr, walker: Walker): Expr {
  const value = walker.add(Op.Apply, target);
  walker.site(name, name.text, value, Use.Value);
  return value;
}

function navigation(node: SyntaxNode, walker: Walker): Expr {
  const [written, name] = [withoutPrefix(node.firstChild), node.children.at(-1)];
  const target = walker.visit(written);
  if (!name || !node.child('::')) return walker.member(target, name);
  walker.markUse(written, Use.Qualifier);
  return name.text === 'class'
    ? walker.builtin('KClass', walker.instance(target))
    : reference(name, walker.memberOf(target, name.text), walker);
}

/** A variable hides a function only if it is one itself. */
function calleeOf(node: SyntaxNode, walker: Walker): Expr {
  const name = node.type === 'navigation_expression' ? node.children.at(-1)! : node;
  const local = name.type === 'identifier' ? walker.locals.find(name.text) : undefined;
  const isFunction = local?.isLocal && walker.opOf(local.value) === Op.Declared;
  if (name !== node && isFunction && walker.get(walker.operandOf(local.value), Field.Owner)) {
    walker.visit(node.firstChild);
    return local.value;
  }
  if (name !== node || !local?.isLocal || isFunction) return walker.visit(node);
  const callee = walker.named(name.text);
  walker.site(name, name.text, callee, Use.Value);
  return callee;
}

/** The grammar reads `f(a) { ... }` as a call of `f(a)`. */
function call(node: SyntaxNode, walker: Walker): Expr {
  const lambda = node.child('annotated_lambda')?.child('lambda_literal');
  const isSplit = node.firstChild?.type === 'call_expression' && !node.child('value_arguments');
  const inner = isSplit ? node.firstChild! : node;
  const callee = withoutPrefix(inner.firstChild);
  if (!callee) return UNKNOWN;
  const args = [
    ...argumentsOf(inner.child('value_arguments')),
    ...(lambda ? [{ label: TRAILING, value: lambda }] : []),
  ];
  const result = callWith(callee, calleeOf(callee, walker), args, walker, inner.child('type_arguments'));
  if (callee.type !== 'identifier' || !isHeld(callee, walker)) return hintedByTypeArgument(result, walker);
  const held = walker.locals.find(callee.text)?.value ?? walker.named(callee.text);
  const given = walker.itemsOf(walker.targetOf(result));
  return walker.firstKnown(implied(inner.child('value_arguments') ?? lambda, 'invoke', held, given, walker), result);
}

function lambda(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  return closure(node, walker, expected, (given, declaration) => {
    const written = node.child('lambda_parameters');
    const declared = written?.children.map((each, at) => ({ type: bind(each, given(at), walker) }));
    // Without a parameter of its own, `it` is that of the lambda around it.
    if (!written) walker.locals.declare('it', walker.firstKnown(given(0), outerIt(expected, walker)));
    walker.setParameters(declaration, declared ?? [{ type: UNKNOWN, isOptional: true }]);
    const receiver = expected && walker.add(Op.Receiver, expected);
    let result = UNKNOWN;
    const visit = (): void =>
      void (result = valueOfLast(
        node.children.filter((each) => each !== written),
        walker,
        UNKNOWN,
      ));
    if (receiver) setSelf(walker.firstKnown(receiver, selfOf(walker)), labelOf(node), walker);
    walker.body(() => (receiver ? withReceiver(receiver, node, walker, visit) : visit()));
    return result;
  });
}

/** The `it` around a lambda, where the lambda is known to take no parameter. */
function outerIt(expected: Expr, walker: Walker): Expr {
  const outer = walker.locals.find('it')?.value;
  return outer && expected ? walker.add(Op.Intersection, walker.list([outer, UNKNOWN])) : UNKNOWN;
}

/** `this@apply` names a lambda by the function that it is given to. */
function labelOf({ parent }: SyntaxNode): string | undefined {
  let callee = parent?.type === 'annotated_lambda' ? parent.parent : undefined;
  while (callee?.type === 'call_expression') callee = callee.firstChild;
  return parent?.child('label')?.text.slice(0, -1) ?? (callee?.children.at(-1) ?? callee)?.text;
}

function condition(node: SyntaxNode | undefined, walker: Walker): Condition {
  const operator = node?.field('operator')?.type;
  if (node?.type === 'parenthesized_expression') return condition(node.firstChild, walker);
  if (node && (operator === '&&' || operator === '||')) return logical(node, walker, operator === '&&', condition);
  if (operator === '!' && node?.field('argument')?.type === 'parenthesized_expression')
    return negated(condition(node.field('argument'), walker));
  if (node?.type !== 'is_expression') return plainCondition(walker.visit(node));
  const test = typeTest(walker, node.firstChild, walker.visit(node.firstChild), walker.type(node.children.at(-1)));
  return node.child('!is') ? negated(test) : test;
}

const truth: Handler = (node, walker) => condition(node, walker) && walker.builtin('boolean');

function binary(node: SyntaxNode, walker: Walker, expected: Expr): Expr | void {
  const operator = node.field('operator');
  if (!operator) return walker.visitChildren(node);
  if (operator.type === '&&' || operator.type === '||') return truth(node, walker, expected);
  const [left, right] = [walker.visit(node.field('left')), walker.visit(node.field('right'))];
  if (operator.type === '?:') return walker.copyOf(walker.firstKnown(left, right));
  const name = ARITHMETIC[operator.type];
  if (name) return implied(operator, name, left, [right], walker);
  if (right !== NOTHING && operator.type.length < 3)
    implied(operator, /^[<>]/.test(operator.type) ? 'compareTo' : 'equals', left, [right], walker);
  return walker.builtin('boolean');
}

function indexed(node: SyntaxNode, walker: Walker, assigned?: () => Expr): Expr {
  const [target, ...keys] = node.children.map((each, at) => walker.visit(at === 0 ? withoutPrefix(each) : each));
  return implied(
    node.child('['),
    assigned ? 'set' : 'get',
    target ?? UNKNOWN,
    assigned ? [...keys, assigned()] : keys,
    walker,
  );
}

function assignment(node: SyntaxNode, walker: Walker): void {
  const [left, operator, right] = [node.field('left'), node.field('operator'), node.field('right')];
  const name = ARITHMETIC[operator?.type[0] ?? ''];
  if (!name && left?.type === 'index_expression') return void indexed(left, walker, () => walker.visit(right));
  const target = walker.visit(left);
  walker.markUse(left, Use.Write);
  const value = walker.visit(right, target);
  if (name) for (const each of [`${name}Assign`, name]) implied(operator, each, target, [value], walker);
}

function unary(node: SyntaxNode, walker: Walker): Expr {
  const [operator, value] = [node.field('operator'), walker.visit(node.field('argument'))];
  const name = UNARY[operator?.type ?? ''];
  return name ? implied(operator, name, value, [], walker) : walker.copyOf(value);
}

function when(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const head = node.child('when_subject');
  const variable = head?.child('variable_declaration');
  const subject = variable?.child('identifier') ?? head?.firstChild;
  const held = walker.visit(head?.children.at(-1));
  const value = variable ? bind(variable, held, walker) : held;
  const outcomes = node.children
    .filter(({ type }) => type === 'when_entry')
    .map((entry) =>
      walker.locals.isolated(() => {
        const tests = entry.children.slice(0, -1);
        const tested = tests.flatMap((each) => (each.type === 'type_test' ? walker.type(each.firstChild) : []));
        if (tested.length > 0 && !tests.some((each) => each.child('!is')))
          refine(walker, typeTest(walker, subject, value, walker.union(tested)).whenTrue);
        for (const each of tests) if (each.type !== 'type_test') refine(walker, condition(each, walker).whenTrue);
        return walker.visit(entry.children.at(-1), expected);
      }),
    );
  return walker.copyOf(walker.union(outcomes));
}

function loop(node: SyntaxNode, walker: Walker): void {
  const keyword = node.child('in');
  const items = walker.visit(keyword?.nextChild);
  implied(keyword, 'iterator', items, [], walker);
  bind(
    node.child('variable_declaration') ?? node.child('multi_variable_declaration'),
    walker.memberOf(items, '@each'),
    walker,
  );
  walker.visit(keyword?.nextChild?.nextChild);
}

/** The grammar leaves `$name` as text. */
function string(node: SyntaxNode, walker: Walker): Expr {
  for (const each of node.children) {
    const word = each.text === '$' ? /^[A-Za-z_]\w*/.exec(each.next?.text ?? '')?.[0] : undefined;
    if (word && word !== 'this') walker.name(unparsedName(each.source, each.end, word, each.line));
    else if (each.type === 'interpolation') walker.visitChildren(each);
  }
  return walker.builtin('String');
}

const values: Handlers = {
  ...definitions,
  package_header: (node, walker) => setPackage(node.firstChild, walker),
  import: (node, walker) =>
    importFromPackage(dottedNames(node.firstChild), node.child('*') ? '*' : node.firstChild?.nextChild, walker),
  file_annotation: ignored,
  user_type: (node, walker) => walker.type(node),
  identifier,
  this_expression: (node, walker) => selfOf(walker, node.firstChild?.text),
  super_expression(node, walker) {
    const base = node.children.find(isType);
    return base ? walker.add(Op.New, walker.operandOf(walker.type(base))) : superOf(walker);
  },
  navigation_expression: navigation,
  callable_reference(node, walker) {
    const [owner, name] = [node.children.find(isType), node.children.at(-1)];
    if (name?.type !== 'identifier') return walker.builtin('KClass', walker.type(owner));
    if (!owner && walker.locals.find(name.text)?.isLocal) return walker.name(name);
    return reference(name, owner ? walker.memberOf(walker.type(owner), name.text) : walker.named(name.text), walker);
  },
  call_expression: call,
  infix_expression(node, walker) {
    const [left, name, right] = node.children;
    const callee = walker.member(walker.visit(left), name);
    return name && right && callWith(name, callee, [{ value: right }], walker);
  },
  lambda_literal: lambda,
  anonymous_function: (node, walker, expected) =>
    closure(node, walker, expected, (_given, declaration) => {
      setParameters(declaration, parametersOf(node.child('function_value_parameters'), walker), walker);
      const result = writtenType(node, walker);
      const inferred = visitBody(node.child('function_body'), result ?? UNKNOWN, walker);
      return result ?? inferred;
    }),
  binary_expression: binary,
  is_expression: truth,
  unary_expression: unary,
  index_expression: (node, walker) => indexed(node, walker),
  assignment,
  in_expression(node, walker) {
    const [item, items] = [walker.visit(node.field('left')), walker.visit(node.field('right'))];
    implied(node.field('left')?.next, 'contains', items, [item], walker);
    return walker.builtin('boolean');
  },
  range_expression(node, walker) {
    const [from = UNKNOWN, to = UNKNOWN] = node.children.map((each) => walker.visit(each));
    return implied(node.firstChild?.next, node.child('..') ? 'rangeTo' : 'rangeUntil', from, [to], walker);
  },
  as_expression(node, walker) {
    const [value, type] = [walker.visit(node.field('left')), walker.type(node.field('right'))];
    if (node.child('as')) refine(walker, typeTest(walker, node.field('left'), value, type).whenTrue);
    return type;
  },
  if_expression(node, walker, expected) {
    const test = node.field('condition');
    const no = node.child('else')?.nextChild;
    return ifElse(
      condition(test, walker),
      [test?.nextChild === no ? undefined : test?.nextChild, no],
      leaves,
      walker,
      expected,
    );
  },
  when_expression: inScope(when),
  for_statement: inScope(loop),
  while_statement: scoped,
  try_expression: (node, walker, expected) => node.children.map((each) => walker.visit(each, expected))[0],
  catch_block: inScope((node, walker) => {
    walker.locals.declare(node.child('identifier')?.text ?? '', walker.type(node.children.find(isType)));
    walker.visit(node.child('block'));
  }),
  block: inScope(lastStatement),
  parenthesized_expression: lastStatement,
  annotated_expression: lastStatement,
  labeled_expression: (node, walker, expected) =>
    /^(?:break|continue)@/.test(node.text) ? NOTHING : lastStatement(node, walker, expected),
  spread_expression: (node, walker) => walker.memberOf(walker.visit(node.firstChild), '@each'),
  return_expression(node, walker) {
    walker.returns(node.children.findLast((each) => each.role !== 'label' && each.source[each.start - 1] !== '@'));
    return NOTHING;
  },
  throw_expression: (node, walker) => walker.visitChildren(node) ?? NOTHING,
  string_literal: string,
  multiline_string_literal: string,
  character_literal: literal('char'),
  number_literal: ({ text }, walker) => walker.builtin(text.endsWith('L') ? 'long' : 'int'),
  float_literal: ({ text }, walker) => walker.builtin(/f$/i.test(text) ? 'float' : 'double'),
};

export const kotlin: UsesLanguage = {
  values,
  types,
  contextual: ['lambda_literal', 'anonymous_function', 'labeled_expression'],
};
