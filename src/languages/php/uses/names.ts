import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Flag, Kind, Op, Use } from '../../../syntax/uses/facts.js';
import type { Handler, Walker } from '../../../syntax/uses/walker.js';
import { dottedNames } from '../../shared/package-uses.js';

export const selfOf = (walker: Walker, op = Op.This): Expr =>
  walker.enclosing(Kind.Type) && walker.add(op, walker.enclosing(Kind.Type));

/** What the parts of `A\B` name, with no site. `\A\B` starts from the top, and `A\B` from an import or the current namespace. */
export function holderOf(path: string[], isAbsolute: boolean, at: SyntaxNode, walker: Walker): Expr {
  if (isAbsolute) return walker.module(path.join('.'), at, path.at(-1) ?? '');
  return path.slice(1).reduce((holder, name) => walker.memberOf(holder, name), walker.named(path[0] ?? ''));
}

/** A class, a function or a constant. */
export function named(node: SyntaxNode, walker: Walker, use: Use = Use.Value): Expr {
  const names = dottedNames(node);
  const [last, path] = [names.at(-1)!, names.slice(0, -1).map(({ text }) => text)];
  const isAbsolute = node.text.startsWith('\\');
  if (isAbsolute || path.length > 0) return walker.member(holderOf(path, isAbsolute, node, walker), last, use);
  const expr = walker.named(last.text);
  walker.site(last, last.text, expr, use);
  return expr;
}

export const useDeclaration: Handler = (node, walker) => {
  const prefix = dottedNames(node.child('namespace_name'));
  for (const clause of (node.field('body') ?? node).children.filter(({ type }) => type === 'namespace_use_clause')) {
    const names = [...prefix, ...dottedNames(clause.firstChild)];
    const alias = walker.declare(Kind.Alias, clause.field('alias') ?? names.at(-1), clause, Flag.Private);
    const holder = holderOf(
      names.slice(0, -1).map(({ text }) => text),
      true,
      clause,
      walker,
    );
    walker.setType(alias, walker.member(holder, names.at(-1), Use.Import));
  }
};
