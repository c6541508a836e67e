// Expressions that read alike in the languages with named arguments and operators of one's own.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { type Condition, conditional } from '../../../syntax/uses/narrowing.js';
import type { Handler, Walker } from '../../../syntax/uses/walker.js';

export interface Argument {
  label?: string;
  value: SyntaxNode;
}

/** Like `Walker.callVisited`, for arguments that may have names. */
export function callWith(
  calleeNode: SyntaxNode,
  callee: Expr,
  args: Argument[],
  walker: Walker,
  typeArguments?: SyntaxNode | SyntaxNode[],
  op = Op.Call,
): Expr {
  const call = walker.callVisited(
    calleeNode,
    callee,
    args.map(({ value }) => value),
    typeArguments,
    op,
  );
  const { lists } = walker.uses;
  args.forEach(({ label }, position) => {
    const at = walker.targetOf(call) + 1 + position;
    if (label) lists[at] = walker.add(Op.Labelled, walker.nameId(label), lists[at]);
  });
  return call;
}

/** A construction of `type` that stands at another word, such as `super`. It counts as a use of the type's name. */
export function constructAt(at: SyntaxNode, name: string, type: Expr, args: Argument[], walker: Walker): Expr {
  walker.site(at, name, type, Use.Value);
  return callWith(at, type, args, walker, undefined, Op.New);
}

/** What `call` gives, or where that is not known, something that may have the members of `type`. */
export function orPerhaps(call: Expr, type: Expr, walker: Walker): Expr {
  return type ? walker.firstKnown(call, walker.add(Op.Intersection, walker.list([type, UNKNOWN]))) : call;
}

/** A dependency's `get<Cart>()` mostly gives a `Cart`. */
export function hintedByTypeArgument(call: Expr, walker: Walker): Expr {
  const callee = walker.operandOf(call);
  const hasOne = walker.opOf(callee) === Op.Apply && walker.uses.lists[walker.targetOf(callee)] === 1;
  return hasOne ? orPerhaps(call, walker.firstArgumentOf(callee), walker) : call;
}

const isBuiltIn = (value: Expr, walker: Walker): boolean =>
  value === NOTHING || (walker.opOf(value) === Op.Instance && walker.opOf(walker.operandOf(value)) === Op.Builtin);

/** The call of `receiver.name(args)` that the syntax at a token stands for. */
export function implied(at: SyntaxNode | undefined, name: string, receiver: Expr, args: Expr[], walker: Walker): Expr {
  const call = walker.resultOf(walker.memberOf(receiver, name), args);
  if (at && ![receiver, ...args].every((each) => isBuiltIn(each, walker))) walker.site(at, name, call, Use.Implied);
  return call;
}

/** As the outlines of C# and Dart have it. */
export const operatorName = (symbol: string): string => `operator ${symbol}`;

/** An arithmetic operator gives what its method does, and the language's own gives the type of its operand. */
export function arithmetic(at: SyntaxNode, name: string, left: Expr, args: Expr[], walker: Walker): Expr {
  const isPlain = [left, ...args].every((each) => isBuiltIn(each, walker));
  return isPlain ? left : walker.add(Op.Intersection, walker.list([implied(at, name, left, args, walker), left]));
}

/** An operator that is a function of all its operands, as in Swift, C# and C++. */
export function operatorCall(
  at: SyntaxNode | undefined,
  operands: Expr[],
  walker: Walker,
  name = at?.text ?? '',
): Expr {
  const [first = UNKNOWN] = operands;
  return !at || operands.includes(NOTHING) ? first : arithmetic(at, name, first, operands, walker);
}

/** Marks a name as a field of the type being visited, so that `isHeld` knows it. */
export const noteField = (name: SyntaxNode, walker: Walker): void =>
  walker.locals.declare(`@field ${name.text}`, UNKNOWN);

/** Whether a called name is a variable or a field that holds an object, whose own method then runs. */
export function isHeld({ text }: SyntaxNode, walker: Walker): boolean {
  const local = walker.locals.find(text);
  return local?.isLocal ? walker.opOf(local.value) !== Op.Declared : walker.locals.find(`@field ${text}`) !== undefined;
}

/** A handler whose variables end with its node. */
export const inScope =
  (handler: Handler): Handler =>
  (node, walker, expected) =>
    walker.locals.isolated(() => handler(node, walker, expected));

/** Visits statements, and gives the value of the last. */
export function valueOfLast(statements: SyntaxNode[], walker: Walker, expected: Expr): Expr {
  const values = statements.map((each, at) => walker.visit(each, at === statements.length - 1 ? expected : UNKNOWN));
  return walker.copyOf(values.at(-1) ?? NOTHING);
}

/** An `if`, which may be a value. What a side that `leaves` rules out stays ruled out after it. */
export function ifElse(
  condition: Condition,
  sides: [yes: SyntaxNode | undefined, no: SyntaxNode | undefined],
  leaves: (node: SyntaxNode) => boolean,
  walker: Walker,
  expected: Expr,
): Expr {
  const outcomes: Expr[] = [];
  const side = (node: SyntaxNode | undefined) => (): boolean => {
    if (node) outcomes.push(walker.visit(node, expected));
    return node !== undefined && leaves(node);
  };
  conditional(walker, condition, side(sides[0]), side(sides[1]));
  return walker.copyOf(walker.union(outcomes));
}

export const lastStatement: Handler = (node, walker, expected) => valueOfLast(node.children, walker, expected);
