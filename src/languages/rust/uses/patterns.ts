import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { marked, path, WRAPPER } from './paths.js';

/** What `?` takes out of an `Option` or a `Result`. */
export const UNWRAP = '@unwrap';

export function field(target: Expr, name: SyntaxNode, walker: Walker, use = Use.Value): Expr {
  return /^\d/.test(name.text)
    ? fieldAt(target, Number(name.text), walker)
    : marked(name, `.${name.text}`, target, use, walker);
}

export function fieldAt(target: Expr, position: number, walker: Walker): Expr {
  return walker.firstKnown(walker.memberOf(target, `.${position}`), walker.item(target, position));
}

/** What the pattern `Name(..)` finds at a position. `constructor` is what the name stands for. */
export function payload(name: string, constructor: Expr, position: number, value: Expr, walker: Walker): Expr {
  if (name === 'Some' || name === 'Ok') return walker.memberOf(value, UNWRAP);
  if (name === 'Err') return walker.memberOf(value, '@error');
  const declared = walker.add(Op.Parameter, constructor, position);
  const generic = walker.memberOf(value, payloadName(name.replace(/.*:/s, ''), position));
  const wrapped = WRAPPER.test(name) ? walker.memberOf(value, '@deref') : UNKNOWN;
  return walker.firstKnown(wrapped, declared, walker.memberOf(walker.instance(constructor), `.${position}`), generic);
}

export const payloadName = (variant: string, position: number): string => `@${variant}.${position}`;

/** Past a `..`, the positions count from the end, which is not known. */
function bindEach(items: SyntaxNode[], walker: Walker, valueAt: (position: number) => Expr): void {
  const rest = items.findIndex(({ type }) => type === 'remaining_field_pattern');
  items.forEach((item, at) => bind(item, rest >= 0 && at > rest ? UNKNOWN : valueAt(at), walker));
}

/** The children of a pattern, where `_` is a token and still takes a position. */
export function itemsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  const items: SyntaxNode[] = [];
  for (let child = node?.first; child; child = child.next) if (child.isCode || child.type === '_') items.push(child);
  return items;
}

function bindFields(node: SyntaxNode, walker: Walker): void {
  const type = walker.type(node.field('type'));
  for (const each of node.children) {
    const name = each.type === 'field_pattern' ? each.field('name') : undefined;
    if (name) bind(each.field('pattern') ?? name, field(type, name, walker), walker);
  }
}

/** Declares the variables of a pattern that is matched against `value`. */
export function bind(node: SyntaxNode | undefined, value: Expr, walker: Walker): void {
  if (!node) return;
  switch (node.type) {
    case 'identifier':
    case 'shorthand_field_identifier':
    case 'self':
      if (/^[A-Z]/.test(node.text)) walker.name(node, Use.Qualifier);
      else walker.locals.declare(node.text, walker.copyOf(value));
      return;
    case 'scoped_identifier':
      path(node, walker, Use.Qualifier);
      return;
    case 'tuple_pattern':
      return bindEach(itemsOf(node), walker, (at) => walker.item(value, at));
    case 'tuple_struct_pattern': {
      const [type = node, ...items] = itemsOf(node);
      const constructor = path(type, walker, Use.Qualifier);
      return bindEach(items, walker, (at) => payload(type.text, constructor, at, value, walker));
    }
    case 'struct_pattern':
      return bindFields(node, walker);
    case 'slice_pattern':
      for (const item of node.children) {
        bind(item, item.type === 'captured_pattern' ? value : walker.memberOf(value, '@each'), walker);
      }
      return;
    case 'macro_invocation':
      walker.visit(node);
      return;
    default:
      for (const inner of node.children) {
        if (inner.role === 'condition') walker.visit(inner);
        else bind(inner, value, walker);
      }
  }
}
