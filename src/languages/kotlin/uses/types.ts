import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, UNKNOWN } from '../../../syntax/uses/facts.js';
import { firstType, unparsedName } from '../../../syntax/uses/handlers.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import { classNamed, functionType } from '../../shared/typed/declarations.js';

/** What the library that Kotlin shares with Java calls Kotlin's own types, and their nullable forms. */
const JAVA_NAMES = new Map([
  ['Any', ['Object']],
  ['Array', ['array']],
  ['Int', ['int', 'Integer']],
  ['Char', ['char', 'Character']],
  ...['Boolean', 'Byte', 'Short', 'Long', 'Float', 'Double'].map((name): [string, string[]] => [
    name,
    [name.toLowerCase(), name],
  ]),
  ...['List', 'Set', 'Map', 'Collection', 'Iterable', 'Iterator'].map((name): [string, string[]] => [
    `Mutable${name}`,
    [name],
  ]),
]);

export const isType = ({ type }: SyntaxNode): boolean =>
  /^(?:user|nullable|non_nullable|function|parenthesized)_type$/.test(type);
export const namesIn = (type: SyntaxNode): SyntaxNode[] => type.children.filter((each) => each.type === 'identifier');

/** The type after a declaration's colon. */
export function writtenType(node: SyntaxNode | undefined, walker: Walker): Expr | undefined {
  const type = node?.child(':')?.nextChild;
  return type && isType(type) ? walker.type(type) : undefined;
}

function named(names: SyntaxNode[], given: Expr[], isNullable: boolean, walker: Walker): Expr {
  const only = names.length === 1 ? names[0]!.text : '';
  if (only === 'Unit' || only === 'Nothing') return NOTHING;
  const java = JAVA_NAMES.get(only)?.at(isNullable ? -1 : 0);
  if (java) return walker.builtin(java, ...given);
  const element = JAVA_NAMES.get(only.replace(/(?<=.)Array$/, ''))?.[0];
  return element ? walker.builtin('array', walker.builtin(element)) : walker.instance(classNamed(names, walker), given);
}

function userType(node: SyntaxNode, walker: Walker): Expr {
  const given = walker.types(node.children.findLast(({ type }) => type === 'type_arguments'));
  return named(namesIn(node), given, node.parent?.type === 'nullable_type', walker);
}

/** The grammar is shown a star in place of some type arguments: see the outline's `prepare`. */
function projection(node: SyntaxNode, walker: Walker): Expr {
  if (node.firstChild) return walker.type(node.children.at(-1));
  const { source, start, line } = node;
  const written = /^[\w.]+/.exec(source.slice(start, start + 200))?.[0] ?? '';
  const names = [...written.matchAll(/\w+/g)].map(({ 0: word, index }) =>
    unparsedName(source, start + index, word, line),
  );
  return names.length > 0 ? named(names, [], false, walker) : UNKNOWN;
}

export const types: Handlers = {
  user_type: userType,
  type_projection: projection,
  nullable_type: (node, walker) => walker.type(node.children.find(isType)),
  non_nullable_type: firstType,
  parenthesized_type: firstType,
  parameter: (node, walker) => writtenType(node, walker),
  function_type(node, walker) {
    const receiver = node.child('.') ? walker.type(node.children.find(isType)) : UNKNOWN;
    const parameters = walker.types(node.child('function_type_parameters'));
    return functionType(parameters, walker.type(node.children.at(-1)), walker, receiver);
  },
};
