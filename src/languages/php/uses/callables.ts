// Functions and methods that code names in a string, an array or with `(...)`.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { unparsedName } from '../../../syntax/uses/handlers.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { holderOf } from './names.js';

/** The functions of PHP and of WordPress that take a function's name. */
const TAKES_FUNCTION =
  /^(?:array_(?:map|filter|reduce|walk\w*|u\w+|find\w*|any|all)|u[ak]?sort|(?:call_user|forward_static)_\w+|\w+_callback|\w*register\w*|set_\w+_handler|add_(?:action|filter|shortcode)|ob_start)$/;

export function reference(name: SyntaxNode, target: Expr, walker: Walker): Expr {
  const value = walker.add(Op.Apply, target);
  walker.site(name, name.text, value, Use.Value);
  return value;
}

function inString(text: string, at: SyntaxNode, walker: Walker): Expr {
  const path = text.split(/\\+/).filter(Boolean);
  const name = path.pop() ?? '';
  return walker.memberOf(holderOf(path, true, at, walker), name);
}

const contentOf = (node: SyntaxNode | undefined): string | undefined =>
  node?.type.endsWith('string') ? node.text.slice(1, -1) : undefined;

/** `[$cart, 'total']` or `[Cart::class, 'total']`, whose first item has been visited. */
export function methodPair(items: SyntaxNode[], first: Expr, walker: Walker): Expr {
  const [holder, name] = items;
  if (items.length !== 2 || !/^[a-z_]\w*$/i.test(contentOf(name) ?? '') || !name?.firstChild) return UNKNOWN;
  const written = contentOf(holder);
  if (written !== undefined && !/^\\*[A-Z][\w\\]*$/.test(written)) return UNKNOWN;
  const target = written ? inString(written, holder!, walker) : first;
  return target && reference(name.firstChild, walker.memberOf(target, name.firstChild.text), walker);
}

/** `'Cart::total'`, or `'total'` where it is given to a function that takes one. */
export function namedInString(node: SyntaxNode, walker: Walker): Expr {
  const [, type, name] = /^(?:([\w\\]+)::)?([\w\\]+)$/.exec(node.end - node.start < 200 ? contentOf(node)! : '') ?? [];
  const callee = node.parent?.type === 'argument' ? node.parent.parent?.parent?.field('function') : undefined;
  if (!name || !(type || (callee && TAKES_FUNCTION.test(callee.text.replace('\\', ''))))) return UNKNOWN;
  const word = name.split('\\').at(-1)!;
  const target = type ? walker.memberOf(inString(type, node, walker), word) : inString(name, node, walker);
  return reference(unparsedName(node.source, node.end - 1 - word.length, word, node.line), target, walker);
}
