// Declarations that read alike in Kotlin, Swift, Dart and Scala.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { nameOfDeclaration, typeName } from '../../../syntax/uses/handlers.js';
import type { Parameter, Walker } from '../../../syntax/uses/walker.js';

/** The local variable that holds `this`. With a space and a label after it, it holds an outer one. */
const SELF = '@this';

/** The member that says which type a class adds its members to, as Scala's implicit classes do. */
export const EXTENDS = '@extends';

export interface WrittenParameter {
  name?: SyntaxNode;
  /** What a call names it by. Default: its name. */
  label?: string;
  type: Expr;
  fallback?: SyntaxNode;
  isOptional?: boolean;
  isVariadic?: boolean;
}

/** The type or extension that the walker is in. */
export const holderOf = (walker: Walker): number =>
  Math.max(walker.enclosing(Kind.Type), walker.enclosing(Kind.Extension));

export function selfOf(walker: Walker, label?: string): Expr {
  const held = walker.locals.find(label ? `${SELF} ${label}` : SELF)?.value;
  const holder = holderOf(walker);
  return held ?? (holder && walker.add(Op.This, holder));
}

export const superOf = (walker: Walker): Expr => holderOf(walker) && walker.add(Op.Super, holderOf(walker));

export function setSelf(self: Expr, label: string | undefined, walker: Walker): void {
  walker.locals.declare(SELF, self);
  if (label) walker.locals.declare(`${SELF} ${label}`, self);
}

/** Code, as opposed to the top of a file or the body of a type. */
export function isInCode(walker: Walker): boolean {
  const kind = walker.get(walker.container, Field.Kind);
  return kind === Kind.Function || kind === Kind.Value;
}

/** Declares a member, or in code a local. */
export function define(kind: Kind, name: SyntaxNode | undefined, node: SyntaxNode, walker: Walker, flags = 0): number {
  if (name && isInCode(walker)) return walker.declareLocal(kind, name, node, flags);
  return walker.declare(kind, name, node, name ? flags : flags | Flag.Local);
}

export function inType(declaration: number, walker: Walker, visit: () => void): void {
  walker.inside(declaration, () => {
    setSelf(walker.add(Op.This, declaration), nameOfDeclaration(declaration, walker), walker);
    visit();
  });
}

/** Visits code that no named function holds, such as an initialiser block. */
export function inBlock<Result>(node: SyntaxNode, walker: Walker, visit: () => Result): Result {
  return walker.inside(walker.declare(Kind.Function, undefined, node, Flag.Local), visit);
}

/** Visits code in which the members of `receiver` are in scope. */
export function withReceiver<Result>(receiver: Expr, node: SyntaxNode, walker: Walker, visit: () => Result): Result {
  return inBlock(node, walker, () => {
    // Wrapped, or its name would qualify what is declared inside.
    walker.set(walker.container, Field.Owner, walker.add(Op.FirstKnown, walker.list([receiver])));
    return visit();
  });
}

/** Declares the parameters as variables too. An extension function's `receiver` comes before them. */
export function setParameters(declaration: number, written: WrittenParameter[], walker: Walker, receiver?: Expr): void {
  const all = receiver === undefined ? written : [{ type: receiver }, ...written];
  const parameters = all.map(({ name, label, type, fallback, isVariadic, ...rest }: WrittenParameter): Parameter => {
    walker.visit(fallback, type);
    if (name) walker.locals.declare(name.text, isVariadic ? walker.builtin('array', type) : type);
    const isOptional = rest.isOptional || fallback !== undefined;
    const op = isVariadic ? Op.Repeated : isOptional ? Op.Defaulted : Op.Labelled;
    return { type: walker.add(op, walker.nameId(label ?? name?.text ?? ''), type), isOptional, isVariadic };
  });
  walker.setParameters(declaration, parameters);
  if (written.some(({ isVariadic }) => isVariadic)) walker.flag(declaration, Flag.Variadic);
}

export function functionType(parameters: Expr[], result: Expr, walker: Walker, receiver = UNKNOWN): Expr {
  const declaration = walker.addDeclaration(Kind.Function, '', Flag.Local);
  walker.setParameters(
    declaration,
    parameters.map((type) => ({ type })),
  );
  walker.setType(declaration, result);
  walker.set(declaration, Field.Owner, receiver);
  return walker.declared(declaration);
}

/** `read` declares the parameters, whose types `given` takes from the context, and gives the result. */
export function closure(
  node: SyntaxNode,
  walker: Walker,
  expected: Expr,
  read: (given: (position: number) => Expr, declaration: number) => Expr,
): Expr {
  const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
  walker.set(declaration, Field.Expected, expected);
  const given = (position: number): Expr => expected && walker.add(Op.Parameter, expected, position);
  walker.setType(
    declaration,
    undefined,
    walker.inside(declaration, () => read(given, declaration)),
  );
  return walker.declared(declaration);
}

/** The class that `a.B.C` names. */
export function classNamed([first, ...rest]: SyntaxNode[], walker: Walker): Expr {
  return first
    ? rest.reduce((holder, name) => walker.member(holder, name, Use.Type), typeName(first, walker))
    : UNKNOWN;
}

/** A member that code cannot name, such as `@1` for the first component of a data class. */
export function hiddenMember(name: `@${string}`, type: Expr, walker: Walker): void {
  walker.setType(walker.addDeclaration(Kind.Value, name), type);
}

/** What a destructuring pattern finds at a position. */
export const componentOf = (whole: Expr, position: number, walker: Walker): Expr =>
  whole && walker.firstKnown(walker.memberOf(whole, `@${position + 1}`), walker.item(whole, position));
