// Types that the parser leaves as text: Python's forward references and JSDoc's braces.
import { type Expr, NOTHING } from './facts.js';
import type { Walker } from './walker.js';

const MAX_LENGTH = 300;
const TOKEN = /import\([^)]*\)[\w$.]*|[\w$]+(?:\.[\w$]+)*|\[\]|[[\]<>,|]/g;

/** Gives the type that a dotted name and its arguments stand for. `named` is the plain reading of the name. */
export type TypeNamer = (name: string, args: Expr[], named: () => Expr) => Expr;

/** Reads unions of names, with arguments in `<>` or `[]`, and `T[]` as an `Array`. */
export function typeFromText(text: string, walker: Walker, namer: TypeNamer): Expr {
  const tokens = text.length < MAX_LENGTH ? (text.match(TOKEN) ?? []).reverse() : [];
  const take = (...choices: string[]): boolean => choices.includes(tokens.at(-1) ?? '') && tokens.pop() !== undefined;
  const separated = (separator: string, read: () => Expr): Expr[] => {
    const items = [read()];
    while (take(separator)) items.push(read());
    return items;
  };
  const readUnion = (): Expr => walker.union(separated('|', readOne));
  const readOne = (): Expr => {
    const name = tokens.pop() ?? '';
    if (!/^[\w$]/.test(name)) return NOTHING;
    const args = take('[', '<') ? separated(',', readUnion) : [];
    if (args.length > 0) take(']', '>');
    let type = namer(name, args, () => dotted(name, walker));
    while (take('[]')) type = walker.builtin('Array', type);
    return type;
  };
  return readUnion();
}

function dotted(name: string, walker: Walker): Expr {
  const [head = '', ...rest] = name.split('.');
  const root = walker.locals.find(head)?.value ?? walker.named(head);
  return rest.reduce((target, member) => walker.memberOf(target, member), root);
}
