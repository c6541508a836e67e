// Scopes, imports and calls from a table. Receivers are typed only by `this`, constructors and written types.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored, scoped, typeName } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Parameter, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import {
  type CallShape,
  type FunctionShape,
  type Part,
  partOf,
  type ShallowTable,
  type TypeShape,
  type VariableShape,
} from './table.js';

/** The local variable that holds the receiver of an extension function. */
const RECEIVER = '@this';

/** Type variables, and types that any value has. */
const OPEN_TYPE = /^(?:[A-Z]\d?|Any(?:Ref|Object)?|Object|dynamic|mixed|object)$/;

/** The type or extension that the walker is in. */
function holderOf(walker: Walker): number {
  return Math.max(walker.enclosing(Kind.Type), walker.enclosing(Kind.Extension));
}

export function selfOf(walker: Walker, op = Op.This): Expr {
  const holder = holderOf(walker);
  return walker.locals.find(RECEIVER)?.value ?? (holder && walker.add(op, holder));
}

/** Code, as opposed to the top of a file or the body of a type. */
export function isInCode(walker: Walker): boolean {
  const kind = walker.get(walker.container, Field.Kind);
  return kind === Kind.Function || kind === Kind.Value;
}

export function define(kind: Kind, name: SyntaxNode | undefined, node: SyntaxNode, walker: Walker, flags = 0): number {
  if (name && isInCode(walker)) return walker.declareLocal(kind, name, node, flags);
  return walker.declare(kind, name, node, name ? flags : flags | Flag.Local);
}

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

/** The class that `a.B.C` names. */
export function classNamed([first, ...rest]: SyntaxNode[], walker: Walker): Expr {
  return first
    ? rest.reduce((holder, name) => walker.member(holder, name, Use.Type), typeName(first, walker))
    : UNKNOWN;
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
    if (name?.firstChild && !name.text.startsWith('$')) bindAll(name, name.firstChild.type, walker);
    else if (name) walker.locals.declareOpen(name.text, type ?? held);
  } else {
    const declaration = walker.declare(Kind.Value, name, node);
    walker.setType(declaration, type, walker.inside(declaration, read));
  }
  return type ?? UNKNOWN;
}

function labelOf(table: ShallowTable, node: SyntaxNode, walker: Walker): Expr {
  const label = table.label?.(node);
  return label ? walker.literal(label) : UNKNOWN;
}

function signature(table: ShallowTable, nodes: SyntaxNode[], walker: Walker): Parameter[] {
  return nodes.map((node) => ({
    type: labelOf(table, node, walker),
    isOptional: node.next?.type === '=' || node.child('=') !== undefined,
    isVariadic: /\.\.\.|\*$/.test(node.text) || node.source.endsWith('vararg ', node.start),
  }));
}

function callable(table: ShallowTable, shape: FunctionShape, node: SyntaxNode, walker: Walker): Expr {
  const [name, result, receiver] = [shape.name, shape.result, shape.receiver].map((part) => partOf(node, part));
  const flags = (shape.flags?.(node) ?? 0) | (receiver ? Flag.Extension : 0);
  const declaration = define(Kind.Function, name, node, walker, flags);
  walker.inside(declaration, () => {
    const self = receiver && walker.type(receiver);
    if (self !== undefined) walker.locals.declare(RECEIVER, self);
    const declared = signature(table, shape.parameters?.(node) ?? [], walker);
    walker.setParameters(declaration, self === undefined ? declared : [{ type: self }, ...declared]);
    // A variadic parameter need not be the last.
    if (declared.some(({ isVariadic }) => isVariadic)) walker.flag(declaration, Flag.Variadic);
    if (result) walker.setType(declaration, walker.type(result));
    visitOthers(node, [name, result, receiver], walker);
    const body = partOf(node, shape.body);
    walker.visitChildren(body);
    if (body) walker.set(declaration, Field.EndLine, body.endLine);
  });
  return walker.declared(declaration);
}

function type(table: ShallowTable, shape: TypeShape, node: SyntaxNode, walker: Walker): Expr {
  const name = partOf(node, shape.name);
  const isExtension = shape.isExtension?.(node) === true;
  const owner = isExtension ? walker.type(name) : UNKNOWN;
  const bases = shape.bases?.(node) ?? [];
  const flags = (node.child('interface') ?? node.child('trait') ?? node.child('protocol')) ? Flag.Interface : 0;
  const declaration = isExtension
    ? walker.declare(Kind.Extension, undefined, node)
    : define(Kind.Type, name, node, walker, flags);
  walker.set(declaration, Field.Owner, owner);
  walker.setList(declaration, Field.Bases, walker.types(bases));
  walker.inside(declaration, () => {
    const parameters = shape.parameters?.(node) ?? [];
    if (name && parameters.length > 0) {
      const constructor = walker.declare(Kind.Function, name, parameters.at(-1)!, Flag.Constructor);
      walker.setParameters(constructor, signature(table, parameters, walker));
    }
    for (const child of node.children) if (child !== name && !bases.includes(child)) walker.visit(child);
  });
  return walker.instance(walker.declared(declaration));
}

function call(table: ShallowTable, shape: CallShape, node: SyntaxNode, walker: Walker): Expr {
  const [callee, receiver] = [partOf(node, shape.callee), partOf(node, shape.receiver)];
  if (!callee) return walker.visitChildren(node) ?? UNKNOWN;
  const args = shape.arguments(node);
  const value = receiver ? walker.member(walker.visit(receiver), callee) : walker.visit(callee);
  const result = walker.callVisited(callee, value, args, undefined, shape.isNew ? Op.New : Op.Call);
  // Labels take the place of the arguments' types.
  if (table.label)
    walker.uses.expressions[result * 3 + 2] = walker.list(args.map((each) => labelOf(table, each, walker)));
  return result;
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
  const name: Handler = (node, walker) => {
    if (table.self?.includes(node.text)) return selfOf(walker);
    return table.parent?.includes(node.text) ? selfOf(walker, Op.Super) : walker.name(node);
  };
  const types: Handlers = {
    ...handlers(table.typeWrappers, (part, node, walker) => walker.type(partOf(node, part))),
    ...handlers(table.typeNames, (shape, node, walker) => {
      const names = shape.names(node);
      if (names.length === 1 && names[0]!.text === 'Self') return selfOf(walker);
      const named = classNamed(names, walker);
      const given = walker.types(partOf(node, shape.arguments));
      return OPEN_TYPE.test(names.at(-1)?.text ?? '') ? UNKNOWN : walker.instance(named, given);
    }),
    ...table.ownTypes,
  };
  const values: Handlers = {
    ...each(Object.keys(types), (node, walker) => walker.type(node)),
    ...each(table.names, name),
    ...each(table.scopes, scoped),
    ...handlers(table.wrappers, (part: Part, node, walker) => walker.copyOf(walker.visit(partOf(node, part)))),
    ...handlers(table.variables, variable),
    ...handlers(table.functions, (shape, node, walker) => callable(table, shape, node, walker)),
    ...handlers(table.types, (shape, node, walker) => type(table, shape, node, walker)),
    ...handlers(table.calls, (shape, node, walker) => call(table, shape, node, walker)),
    ...handlers(table.members, ([object, member], node, walker) =>
      walker.member(walker.visit(partOf(node, object)), partOf(node, member)),
    ),
    comment: ignored,
    ...table.own,
  };
  return { values, types };
}
