import type { SyntaxNode } from '../syntax-node.js';
import { type Expr, Op } from './facts.js';
import type { Walker } from './walker.js';

/** A variable or path, with the value that it has where a condition holds, or fails. */
export type Refinement = [path: string, value: Expr];

export interface Condition {
  value: Expr;
  whenTrue: Refinement[];
  whenFalse: Refinement[];
}

/** Visits an expression and tells what its outcome says about types. */
export type ConditionReader = (node: SyntaxNode | undefined, walker: Walker) => Condition;

/** A variable, or a chain of members on one. */
export function isPath(text: string): boolean {
  return text.length < 100 && /^[\w$#]+(?:\.[\w$#]+)*$/.test(text);
}

export function plainCondition(value: Expr): Condition {
  return { value, whenTrue: [], whenFalse: [] };
}

/** `subject`, whose value is `value`, has `type`. */
export function typeTest(walker: Walker, subject: { text: string } | undefined, value: Expr, type: Expr): Condition {
  const path = subject?.text ?? '';
  if (!isPath(path) || !type) return plainCondition(0);
  return {
    value: 0,
    whenTrue: [[path, walker.add(Op.Narrowed, value, type)]],
    whenFalse: [[path, walker.add(Op.Excluded, value, type)]],
  };
}

export function negated({ whenTrue, whenFalse }: Condition): Condition {
  return { value: 0, whenTrue: whenFalse, whenFalse: whenTrue };
}

export function refine(walker: Walker, refinements: Refinement[]): void {
  for (const [path, value] of refinements) walker.locals.narrow(path, value);
}

/** Runs `visit` where `refinements` hold. */
function refined<Result>(walker: Walker, refinements: Refinement[], visit: () => Result): Result {
  if (refinements.length === 0) return visit();
  return walker.locals.isolated(() => {
    refine(walker, refinements);
    return visit();
  });
}

/** `left and right`, or `left or right`. */
export function logical(node: SyntaxNode, walker: Walker, isAnd: boolean, read: ConditionReader): Condition {
  const left = read(node.field('left'), walker);
  const right = refined(walker, isAnd ? left.whenTrue : left.whenFalse, () => read(node.field('right'), walker));
  if (isAnd) return { value: right.value, whenTrue: [...left.whenTrue, ...right.whenTrue], whenFalse: [] };
  const either = left.whenTrue.flatMap(([path, value]): Refinement[] => {
    const other = right.whenTrue.find(([otherPath]) => otherPath === path);
    return other ? [[path, walker.union([value, other[1]])]] : [];
  });
  return {
    value: walker.union([left.value, right.value]),
    whenTrue: either,
    whenFalse: [...left.whenFalse, ...right.whenFalse],
  };
}

/** `condition ? yes : no`. */
export function choice(
  walker: Walker,
  condition: Condition,
  yes?: SyntaxNode,
  no?: SyntaxNode,
  expected: Expr = 0,
): Expr {
  return walker.union([
    refined(walker, condition.whenTrue, () => walker.visit(yes, expected)),
    refined(walker, condition.whenFalse, () => walker.visit(no, expected)),
  ]);
}

/** An `if` statement. Each side, and the whole, returns whether it never reaches its end. */
export function conditional(walker: Walker, condition: Condition, yes: () => boolean, no: () => boolean): boolean {
  const side = (refinements: Refinement[], visit: () => boolean) => (): boolean => {
    refine(walker, refinements);
    return visit();
  };
  return walker.locals.branch(side(condition.whenTrue, yes), side(condition.whenFalse, no));
}
