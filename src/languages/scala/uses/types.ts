import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, UNKNOWN } from '../../../syntax/uses/facts.js';
import { allOf, firstType } from '../../../syntax/uses/handlers.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import { dottedNames } from '../../shared/package-uses.js';
import { classNamed, functionType, selfOf } from '../../shared/typed/declarations.js';

/** What the library that Scala shares with Java calls Scala's own types. */
const JAVA_NAMES = new Map([
  ['Any', 'Object'],
  ['AnyRef', 'Object'],
  ['Array', 'array'],
  ...['Int', 'Char', 'Boolean', 'Byte', 'Short', 'Long', 'Float', 'Double'].map((name): [string, string] => [
    name,
    name.toLowerCase(),
  ]),
]);

export const namesOf = (type: SyntaxNode): SyntaxNode[] =>
  dottedNames(type.type === 'generic_type' ? type.firstChild : type);

function named(node: SyntaxNode, walker: Walker): Expr {
  const names = namesOf(node);
  const given = walker.types(node.field('type_arguments'));
  const only = names.length === 1 ? names[0]!.text : '';
  if (only === 'Unit' || only === 'Nothing') return NOTHING;
  const java = JAVA_NAMES.get(only);
  return java ? walker.builtin(java, ...given) : walker.instance(classNamed(names, walker), given);
}

export const types: Handlers = {
  type_identifier: named,
  stable_type_identifier: named,
  generic_type: named,
  lazy_parameter_type: firstType,
  repeated_parameter_type: firstType,
  annotated_type: firstType,
  upper_bound: firstType,
  compound_type: (node, walker) => allOf(walker.types(node), walker),
  singleton_type: (node, walker) =>
    node.firstChild?.text === 'this' ? selfOf(walker) : walker.copyOf(walker.visit(node.firstChild)),
  tuple_type: (node, walker) =>
    node.children.length > 1 ? walker.tuple(walker.types(node)) : walker.type(node.firstChild),
  infix_type(node, walker) {
    const sides = [walker.type(node.field('left')), walker.type(node.field('right'))];
    const operator = node.field('operator')?.text;
    return operator === '|' ? walker.union(sides) : operator === '&' ? allOf(sides, walker) : UNKNOWN;
  },
  function_type(node, walker) {
    const [parameters, result] = [walker.types(node.field('parameter_types')), walker.type(node.field('return_type'))];
    // What is given for a context function is written as its result.
    return node.child('?=>') ? result : functionType(parameters, result, walker);
  },
};
