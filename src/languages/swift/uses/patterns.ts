// The grammar gives most patterns and conditions no node of their own, so these read runs of siblings.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { isType, typeIn } from './types.js';

/** The children of a node, tokens included. */
export function partsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const parts: SyntaxNode[] = [];
  for (let child = node?.first; child; child = child.next) if (child.sort !== 'comment') parts.push(child);
  return parts;
}

/** The runs between the commas that no parentheses hold. */
export function clausesOf(parts: SyntaxNode[]): SyntaxNode[][] {
  const clauses: SyntaxNode[][] = [[]];
  let depth = 0;
  for (const part of parts) {
    depth += Number(part.type === '(') - Number(part.type === ')');
    if (part.type === ',' && depth === 0) clauses.push([]);
    else clauses.at(-1)!.push(part);
  }
  return clauses;
}

/** `declares` says whether a bare name is a new variable, as it is after `let`. */
export function bind(parts: SyntaxNode[], value: Expr, declares: boolean, walker: Walker): void {
  const binds = declares || parts.some(({ type }) => type === 'value_binding_pattern');
  const patterns = parts.filter(({ type }) => type === 'pattern');
  const cast = parts.findIndex(({ type }) => type === 'as' || type === 'is');
  if (cast >= 0) return bind(parts.slice(0, cast), walker.type(parts.findLast(isType)), binds, walker);
  const name = parts.findLast(({ type }) => type === '.')?.nextChild;
  if (name) {
    const written = parts.find(isType);
    const member = walker.member(walker.add(Op.ClassOf, written ? walker.type(written) : value), name, Use.Qualifier);
    return patterns.forEach((each, at) => bind(partsOf(each), walker.add(Op.Parameter, member, at), binds, walker));
  }
  patterns.forEach((each, at) =>
    bind(partsOf(each), patterns.length > 1 ? walker.item(value, at) : value, binds, walker),
  );
  for (const part of patterns.length > 0 ? [] : parts.filter(({ isCode }) => isCode)) {
    const isVariable = part.type === 'simple_identifier' && (binds || part.role === 'bound_identifier');
    if (isVariable) walker.locals.declare(part.text, value);
    else if (part.type !== 'type_annotation') walker.visit(part, value);
  }
}

/** `let a = b`, `case .a(let b) = c` or a test, each of which the clauses after it see. */
export function visitConditions(parts: SyntaxNode[], walker: Walker): void {
  for (const clause of clausesOf(parts)) {
    const equals = clause.findIndex(({ type }) => type === '=');
    const [first, second] = clause;
    if (equals < 0 && first?.type === 'value_binding_pattern' && second) {
      if (second.text !== 'self') walker.locals.declare(second.text, walker.copyOf(walker.visit(second)));
    } else if (equals < 0) for (const each of clause) walker.visit(each);
    else {
      const type = walker.type(typeIn(clause.find((each) => each.type === 'type_annotation')));
      const value = walker.visit(clause[equals + 1], type);
      bind(clause.slice(0, equals), type === UNKNOWN ? walker.copyOf(value) : type, false, walker);
    }
  }
}
