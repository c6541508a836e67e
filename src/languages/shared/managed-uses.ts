// What the facts of Java and C# have in common.
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../syntax/uses/facts.js';
import { literal, scoped } from '../../syntax/uses/handlers.js';
import type { Handlers, Parameter, Walker } from '../../syntax/uses/walker.js';
import { componentOf } from './typed/declarations.js';

const self = (walker: Walker): Expr => walker.add(Op.This, walker.enclosing(Kind.Type));
export const base = (walker: Walker): Expr => walker.add(Op.Super, walker.enclosing(Kind.Type));

/** The type that `expected` stands for, where the file spells it: the element of a `List<Cart>`, or a task's result. */
function writtenTypeOf(expected: Expr, walker: Walker): Expr {
  const operator = walker.opOf(expected) === Op.Member ? walker.uses.names[walker.operandOf(expected)] : undefined;
  if (operator !== '@each' && operator !== '@await') return expected;
  const holder = writtenTypeOf(walker.targetOf(expected), walker);
  const generic = walker.opOf(holder) === Op.New ? walker.operandOf(holder) : holder;
  const hasArguments = walker.opOf(generic) === Op.Instance || walker.opOf(generic) === Op.Apply;
  return hasArguments && walker.uses.lists[walker.targetOf(generic)] === 1 ? walker.firstArgumentOf(generic) : UNKNOWN;
}

/** A construction that does not spell its type, such as `this(1)`. It counts as a use of the type's name. */
export function construct(at: SyntaxNode, expected: Expr, args: SyntaxNode[], walker: Walker): void {
  const instance = writtenTypeOf(expected, walker);
  const isWritten = walker.opOf(instance) === Op.Instance;
  const type = isWritten ? walker.operandOf(instance) : UNKNOWN;
  const operand = walker.operandOf(type);
  const name = walker.uses.names[walker.opOf(type) === Op.Declared ? walker.get(operand, Field.Name) : operand];
  if (!isWritten || !name) {
    // Only the resolver can tell what `new(1)` makes when it is assigned to a field.
    if (at.type !== 'new' || !expected) return args.forEach((arg) => walker.visit(arg));
    walker.site(at, 'new', walker.add(Op.ClassOf, expected), Use.Value);
    return void walker.callVisited(at, UNKNOWN, args, undefined, Op.New);
  }
  const typeArguments = walker.targetOf(instance);
  const applied = typeArguments ? walker.add(Op.Apply, type, typeArguments) : type;
  walker.site(at, name, applied, Use.Value);
  walker.callVisited(at, applied, args, undefined, Op.New);
}

/** `this(...)`, `super(...)` or `base(...)`. */
export function delegateConstruction(keyword: SyntaxNode, args: SyntaxNode[], walker: Walker): void {
  const type = walker.enclosing(Kind.Type);
  const bases = walker.get(type, Field.Bases);
  const superclass = bases && (walker.uses.lists[bases + 1] ?? UNKNOWN);
  construct(keyword, keyword.type === 'this' ? walker.instance(walker.declared(type)) : superclass, args, walker);
}

/** Declares a parameter. The last of a variadic method also takes a whole array. */
export function parameter(name: SyntaxNode | undefined, type: Expr, walker: Walker, isVariadic = false): Parameter {
  const whole = isVariadic ? walker.builtin('array', type) : type;
  if (name) walker.locals.declare(name.text, whole);
  return { type: isVariadic ? walker.union([type, whole]) : type, isVariadic };
}

/** `parameters` are each a bare name, or a node with the fields `name` and `type`. */
export function lambda(node: SyntaxNode, parameters: SyntaxNode[], walker: Walker, expected: Expr): Expr {
  const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
  walker.set(declaration, Field.Expected, expected);
  walker.inside(declaration, () => {
    const declared = parameters.map((each, position) => {
      const given = expected && walker.add(Op.Parameter, expected, position);
      return parameter(each.field('name') ?? each, walker.type(each.field('type')) || given, walker);
    });
    walker.setParameters(declaration, declared);
    const body = node.field('body') ?? node.child('block');
    const result = walker.body(() => (body?.type === 'block' ? walker.visitChildren(body) : walker.returns(body)));
    walker.setType(declaration, undefined, result);
  });
  return walker.declared(declaration);
}

/** `type` is unknown for `var`. */
export function localVariable(name: SyntaxNode, type: Expr, value: SyntaxNode | undefined, walker: Walker): void {
  const held = walker.visit(value, type);
  walker.locals.declare(name.text, type || walker.copyOf(held));
}

export function field(
  name: SyntaxNode,
  whole: SyntaxNode,
  type: Expr,
  value: SyntaxNode | undefined,
  walker: Walker,
): void {
  const declaration = walker.declare(Kind.Value, name, whole);
  walker.setType(declaration, type);
  if (value) walker.inside(declaration, () => walker.visit(value, type));
}

export function loop(
  node: SyntaxNode,
  name: SyntaxNode | undefined,
  items: SyntaxNode | undefined,
  walker: Walker,
): void {
  const item = walker.memberOf(walker.visit(items), '@each');
  walker.locals.isolated(() => {
    bind(name, walker.type(node.field('type')) || item, walker);
    walker.visit(node.field('body'));
  });
}

/** Declares a variable, or each name of a tuple pattern. */
export function bind(target: SyntaxNode | undefined, value: Expr, walker: Walker): void {
  if (target?.firstChild) target.children.forEach((each, at) => bind(each, componentOf(value, at, walker), walker));
  else if (target) walker.locals.declare(target.text, value);
}

/** Notes what an operator runs, in a language where a program can declare one. */
export type OperatorNote = (operator: SyntaxNode | undefined, operands: Expr[], walker: Walker) => Expr;

export function binary(node: SyntaxNode, walker: Walker, note?: OperatorNote): Expr {
  const left = walker.visit(node.field('left'));
  const sides = [left, walker.visit(node.field('right'), node.child('??') ? left : UNKNOWN)];
  const operator = node.field('operator')?.type ?? '';
  const declared = /^(?:&&|\|\||\?\?)$/.test(operator) ? UNKNOWN : note?.(node.field('operator'), sides, walker);
  if (/^(?:[<>]=?|[=!]=|&&|\|\|)$/.test(operator)) return walker.builtin('boolean');
  if (operator === '??') return walker.firstKnown(...sides);
  const text = walker.builtin('String');
  // Which side gives the result its type is decided when both are known.
  return sides.includes(text)
    ? text
    : walker.add(Op.Intersection, walker.list(declared ? [declared, ...sides] : sides));
}

export function conditional(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  walker.visit(node.field('condition'));
  const outcomes = ['consequence', 'alternative'].map((role) => walker.visit(node.field(role), expected));
  return walker.copyOf(walker.union(outcomes));
}

export function assignment(node: SyntaxNode, walker: Walker, note?: OperatorNote): Expr {
  const left = node.field('left');
  const target = walker.visit(left);
  walker.markUse(left, Use.Write);
  const value = walker.visit(node.field('right'), target);
  if (/^[^=?]/.test(node.field('operator')?.type ?? '')) note?.(node.field('operator'), [target, value], walker);
  return walker.copyOf(target);
}

export const sharedValues: Handlers = {
  identifier: (node, walker) => walker.name(node),
  this: (_node, walker) => self(walker),
  block: scoped,
  for_statement: scoped,
  catch_clause: scoped,
  binary_expression: (node, walker) => binary(node, walker),
  assignment_expression: (node, walker) => assignment(node, walker),
  parenthesized_expression: (node, walker, expected) => walker.copyOf(walker.visit(node.firstChild, expected)),
  cast_expression(node, walker) {
    const [type = UNKNOWN] = walker.types(node.fields('type'));
    walker.visit(node.field('value'), type);
    return type;
  },
  return_statement: (node, walker) => walker.returns(node.firstChild),
  labeled_statement: (node, walker) => void walker.visit(node.firstChild?.nextChild),
  null_literal: () => NOTHING,
  character_literal: literal('char'),
  string_literal: literal('String'),
};
