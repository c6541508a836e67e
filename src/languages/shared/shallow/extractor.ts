// Scopes, imports and calls from a table. Receivers are typed only by written types.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Kind, UNKNOWN } from '../../../syntax/uses/facts.js';
import { ignored, scoped } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { define, isInCode } from '../typed/declarations.js';
import {
  type CallShape,
  type FunctionShape,
  type Part,
  partOf,
  type ShallowTable,
  type VariableShape,
} from './table.js';

/** Where a function is written as several clauses in a row, they make one definition. */
export function defineClause(name: SyntaxNode, node: SyntaxNode, walker: Walker, flags = 0): number {
  let last = walker.declarationCount - 1;
  while (last > walker.container && walker.get(last, Field.Parent) !== walker.container) last--;
  const isSame =
    walker.get(last, Field.Kind) === Kind.Function && walker.get(last, Field.Name) === walker.nameId(name.text);
  if (!isSame || last === walker.container) return walker.declare(Kind.Function, name, node, flags);
  walker.set(last, Field.EndLine, node.endLine);
  return last;
}

/** Declares every name of one node type in a pattern, as a variable of which nothing is known. */
export function bindAll(pattern: SyntaxNode | undefined, nameType: string, walker: Walker): void {
  if (pattern?.type === nameType) walker.locals.declareOpen(pattern.text, UNKNOWN);
  else for (const each of pattern?.children ?? []) bindAll(each, nameType, walker);
}

function visitOthers(node: SyntaxNode, done: (SyntaxNode | undefined)[], walker: Walker): void {
  const isDone = (child: SyntaxNode): boolean =>
    done.some((each) => each && each.start >= child.start && each.end <= child.end);
  for (const child of node.children) if (!isDone(child)) walker.visit(child);
}

function variable(shape: VariableShape, node: SyntaxNode, walker: Walker): Expr {
  const [name, written, value] = [partOf(node, shape.name), partOf(node, shape.type), partOf(node, shape.value)];
  const type = written && walker.type(written);
  const read = (): Expr => {
    const held = walker.copyOf(walker.visit(value));
    visitOthers(node, [name, written, value], walker);
    return held;
  };
  if (isInCode(walker) || !name) {
    const held = read();
    if (name?.firstChild) bindAll(name, name.firstChild.type, walker);
    else if (name) walker.locals.declareOpen(name.text, type ?? held);
  } else {
    const declaration = walker.declare(Kind.Value, name, node);
    walker.setType(declaration, type, walker.inside(declaration, read));
  }
  return type ?? UNKNOWN;
}

function callable(shape: FunctionShape, node: SyntaxNode, walker: Walker): Expr {
  const [name, result] = [partOf(node, shape.name), partOf(node, shape.result)];
  const declaration = define(Kind.Function, name, node, walker);
  walker.inside(declaration, () => {
    if (result) walker.setType(declaration, walker.type(result));
    visitOthers(node, [name, result], walker);
  });
  return walker.declared(declaration);
}

function call(shape: CallShape, node: SyntaxNode, walker: Walker): Expr {
  const callee = partOf(node, shape.callee);
  return callee ? walker.call(callee, shape.arguments(node)) : (walker.visitChildren(node) ?? UNKNOWN);
}

function handlers<Shape>(
  shapes: Record<string, Shape> | undefined,
  handle: (shape: Shape, node: SyntaxNode, walker: Walker) => Expr,
): Handlers {
  return Object.fromEntries(
    Object.entries(shapes ?? {}).map(([key, shape]): [string, Handler] => [
      key,
      (node, walker) => handle(shape, node, walker),
    ]),
  );
}

const each = (keys: string[] | undefined, handler: Handler): Handlers =>
  Object.fromEntries(keys?.map((key) => [key, handler]) ?? []);

export function shallow(table: ShallowTable): UsesLanguage {
  const types: Handlers = {
    ...handlers(table.typeWrappers, (part, node, walker) => walker.type(partOf(node, part))),
    ...table.ownTypes,
  };
  const values: Handlers = {
    ...each(Object.keys(types), (node, walker) => walker.type(node)),
    ...each(table.names, (node, walker) => walker.name(node)),
    ...each(table.scopes, scoped),
    ...handlers(table.wrappers, (part: Part, node, walker) => walker.copyOf(walker.visit(partOf(node, part)))),
    ...handlers(table.variables, variable),
    ...handlers(table.functions, callable),
    ...handlers(table.calls, call),
    ...handlers(table.members, ([object, member], node, walker) =>
      walker.member(walker.visit(partOf(node, object)), partOf(node, member)),
    ),
    comment: ignored,
    ...table.own,
  };
  return { values, types };
}
