import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { componentOf } from '../../shared/typed/declarations.js';
import { implied } from '../../shared/typed/expressions.js';

/** Calls `declare` for each variable of a pattern, and gives the type that the pattern tests for. */
export function bind(
  pattern: SyntaxNode | undefined,
  value: Expr,
  walker: Walker,
  declare = (name: SyntaxNode, held: Expr): void => walker.locals.declare(name.text, held),
): Expr {
  const inner = (each: SyntaxNode | undefined, held: Expr): Expr => bind(each, held, walker, declare);
  switch (pattern?.type) {
    case 'identifier':
      if (/^[A-Z`]/.test(pattern.text) && /case|_pattern$/.test(pattern.parent?.type ?? '')) walker.visit(pattern);
      else declare(pattern, value);
      return UNKNOWN;
    case 'typed_pattern': {
      const type = walker.type(pattern.field('type'));
      inner(pattern.field('pattern'), type);
      return type;
    }
    case 'capture_pattern': {
      const type = inner(pattern.field('pattern'), value);
      if (pattern.firstChild) declare(pattern.firstChild, type || value);
      return type;
    }
    case 'case_class_pattern': {
      const type = walker.type(pattern.field('type'));
      implied(pattern.child('('), 'unapply', walker.operandOf(type), [value], walker);
      const whole = walker.add(Op.Narrowed, value, type);
      pattern.fields('pattern').forEach((each, at) => inner(each, componentOf(whole, at, walker)));
      return type;
    }
    case 'tuple_pattern':
      pattern.children.forEach((each, at, all) => inner(each, all.length > 1 ? walker.item(value, at) : value));
      return UNKNOWN;
    case 'infix_pattern': {
      const isList = pattern.field('operator')?.text.endsWith(':');
      inner(pattern.field('left'), isList ? walker.memberOf(value, '@each') : UNKNOWN);
      inner(pattern.field('right'), isList ? value : UNKNOWN);
      return UNKNOWN;
    }
    case 'stable_identifier':
      return walker.member(walker.visit(pattern.firstChild), pattern.children.at(-1)) && UNKNOWN;
    default:
      for (const each of pattern?.children ?? []) inner(each, pattern?.type === 'identifiers' ? value : UNKNOWN);
      return UNKNOWN;
  }
}
