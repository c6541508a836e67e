import { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { closure } from '../../shared/typed/declarations.js';
import {
  type Argument,
  arithmetic,
  callWith,
  constructAt,
  hintedByTypeArgument,
  implied,
  isHeld,
  valueOfLast,
} from '../../shared/typed/expressions.js';
import { bind } from './patterns.js';

/** The type of the node that is put around an argument such as `_.size`, which is a function. */
export const SHORT_LAMBDA = '@short';
/** The local variable that holds what `_` stands for there. */
export const PLACEHOLDER = '@placeholder';

/** Those that the standard library has, whose calls are of no note unless they are the project's. */
const COMMON_OPERATOR = /^(?:[-+*/%&|^<>=!]=?|&&|\|\||<<|>>>?|::|:::|\+\+=?|--=?|:\+|\+:|->)$/;

/** A `_` makes a function of the nearest argument that holds more than it. */
function hasPlaceholder(node: SyntaxNode): boolean {
  const isOwn = (each: SyntaxNode): boolean =>
    each.type === 'wildcard' ||
    (each.type === 'arguments' ? each.children.some(({ type }) => type === 'wildcard') : hasPlaceholder(each));
  return /^(?:field|call|infix|prefix|instance|match)_expression$/.test(node.type) && node.children.some(isOwn);
}

function asArgument(node: SyntaxNode): SyntaxNode {
  const only = /block$/.test(node.type) && !node.firstChild?.nextChild ? node.firstChild : node;
  if (!only || !hasPlaceholder(only)) return node;
  const wrapper = new SyntaxNode(
    node.source,
    node.parent,
    SHORT_LAMBDA,
    undefined,
    'code',
    node.start,
    node.end,
    node.line,
    node.endLine,
  );
  wrapper.first = only;
  return wrapper;
}

export function argumentsOf(list: SyntaxNode): Argument[] {
  if (list.type !== 'arguments') return [{ value: asArgument(list) }];
  return list.children.map((each) => {
    const label =
      each.type === 'assignment_expression' && each.firstChild?.type === 'identifier'
        ? each.firstChild.text
        : undefined;
    return { label, value: asArgument((label && each.field('right')) || each) };
  });
}

/** Visits a function literal. `body` is what follows its arrow. */
export function lambda(
  node: SyntaxNode,
  parameters: SyntaxNode | undefined,
  body: SyntaxNode[],
  walker: Walker,
  expected: Expr,
): Expr {
  return closure(node, walker, expected, (given, declaration) => {
    const written = parameters?.type === 'bindings' ? parameters.children : [parameters];
    const declared = written.map((each, at) => {
      // `(a, b) => ...` may also take one pair.
      const inferred =
        written.length > 1
          ? walker.add(Op.Intersection, walker.list([given(at), walker.item(given(0), at)]))
          : given(at);
      const type = walker.type(each?.field('type')) || inferred;
      if (each) bind(each.field('name') ?? each, type, walker);
      else walker.locals.declare(PLACEHOLDER, type);
      return { type, isVariadic: !each };
    });
    walker.setParameters(declaration, declared);
    return valueOfLast(body, walker, UNKNOWN);
  });
}

/** The lists of `f(a)(b)` count as one, as the parameters of `f` do. */
export function call(node: SyntaxNode, walker: Walker): Expr {
  const lists: SyntaxNode[] = [];
  let callee: SyntaxNode | undefined = node;
  for (; callee?.type === 'call_expression'; callee = callee.field('function'))
    lists.unshift(...callee.fields('arguments'));
  const args = lists.flatMap(argumentsOf);
  const given = callee?.field('type_arguments');
  if (callee?.type === 'generic_function') callee = callee.firstChild;
  if (!callee) return UNKNOWN;
  if (callee.text === 'this' && walker.has(walker.container, Flag.Constructor)) {
    const type = walker.declared(walker.get(walker.container, Field.Parent));
    return constructAt(callee, walker.lastNameOf(type), type, args, walker);
  }
  const value = walker.visit(callee);
  const result = callWith(callee, value, args, walker, given);
  if (callee.type === 'instance_expression') return value;
  if (callee.type === 'identifier' && isHeld(callee, walker))
    implied(lists[0], 'apply', value, walker.itemsOf(walker.targetOf(result)), walker);
  return hintedByTypeArgument(result, walker);
}

export function infix(node: SyntaxNode, walker: Walker): Expr {
  const [left, operator, right] = [node.field('left'), node.field('operator'), node.field('right')];
  if (!operator || !right) return walker.visitChildren(node) ?? UNKNOWN;
  const name = operator.text;
  // The grammar reads the mixins of `new A(1) with B` as an operator.
  if (name === 'with') return [left, right].map((each) => walker.visit(each))[0]!;
  const [receiver, argument] = name.endsWith(':') ? [right, left ?? right] : [left, right];
  const target = walker.visit(receiver);
  if (!COMMON_OPERATOR.test(name)) {
    const values =
      argument.type === 'tuple_expression'
        ? argument.children
        : [argument.type === 'parenthesized_expression' ? (argument.firstChild ?? argument) : argument];
    return callWith(
      operator,
      walker.member(target, operator),
      values.map((each) => ({ value: asArgument(each) })),
      walker,
    );
  }
  const value = walker.visit(argument);
  if (name === '->') return walker.tuple([target, value]);
  if (/^[-+*/]+=$/.test(name)) implied(operator, name.slice(0, -1), target, [value], walker);
  const result = arithmetic(operator, name, target, [value], walker);
  return /^[=!]=$/.test(name) ? walker.builtin('boolean') : result;
}
