// The handlers and steps that read alike in several languages.
import { SyntaxNode } from '../syntax-node.js';
import { type Expr, Field, Op, UNKNOWN, Use } from './facts.js';
import type { Handler, Walker } from './walker.js';

export const ignored: Handler = () => UNKNOWN;
export const scoped: Handler = (node, walker) => walker.locals.isolated(() => walker.visitChildren(node));
export const firstType: Handler = (node, walker) => walker.type(node.firstChild);
export const unionOfTypes: Handler = (node, walker) => walker.union(walker.types(node));
export const copyOfFirst: Handler = (node, walker, expected) => walker.copyOf(walker.visit(node.firstChild, expected));
export const lastValue: Handler = (node, walker) => visitEach(node, walker).at(-1);

/** A node that is of one built-in type, and holds no code. */
export const literal =
  (name: string): Handler =>
  (_node, walker) =>
    walker.builtin(name);

/** A node that is of one built-in type, and may hold code. */
export const ofType =
  (name: string): Handler =>
  (node, walker) =>
    walker.visitChildren(node) ?? walker.builtin(name);

/** The value of each child. */
export function visitEach(node: SyntaxNode, walker: Walker): Expr[] {
  return node.children.map((child) => walker.visit(child));
}

/** A use of a name where only a type can stand. */
export function typeName(node: SyntaxNode, walker: Walker, use: Use = Use.Type): Expr {
  const local = walker.locals.find(node.text);
  if (local && walker.opOf(local.value) === Op.Declared) return walker.name(node, use);
  const expr = walker.add(Op.TypeName, walker.nameId(node.text), walker.container);
  walker.site(node, node.text, expr, use);
  return expr;
}

/** Visits a value that stands in the place of a type, and gives the class or alias that it names. */
export function visitAsType(node: SyntaxNode | undefined, walker: Walker): Expr {
  const type = walker.visit(node);
  walker.markUse(node, Use.Type);
  return type;
}

/** A type that meets every one of the bounds. */
export function allOf(bounds: Expr[], walker: Walker): Expr {
  return bounds.length > 1 ? walker.add(Op.Intersection, walker.list(bounds)) : (bounds[0] ?? UNKNOWN);
}

export function nameOfDeclaration(declaration: number, walker: Walker): string {
  return walker.uses.names[walker.get(declaration, Field.Name)] ?? '';
}

/** Runs `visit` as if it stood directly in `container`. */
export function within<Result>(container: number, walker: Walker, visit: () => Result): Result {
  const outer = walker.container;
  walker.container = container;
  const result = visit();
  walker.container = outer;
  return result;
}

/** A node for a word that the grammar did not see. */
export function unparsedName(source: string, start: number, word: string, line: number): SyntaxNode {
  return new SyntaxNode(source, undefined, 'identifier', undefined, 'code', start, start + word.length, line, line);
}
