import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, Op } from '../../../syntax/uses/facts.js';
import { allOf } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';
import { classNamed, functionType, selfOf } from '../../shared/typed/declarations.js';

export const isType = ({ type }: SyntaxNode): boolean => type in types && type !== 'tuple_type_item';

/** The last type among a node's children. */
export const typeIn = (node: SyntaxNode | undefined): SyntaxNode | undefined => node?.children.findLast(isType);

function userType(node: SyntaxNode, walker: Walker): Expr {
  const names = node.children.filter(({ type }) => type === 'type_identifier');
  const isClass = names.length > 1 && /^(?:Type|Protocol)$/.test(names.at(-1)!.text);
  if (isClass) names.pop();
  const [first, ...rest] = names;
  if (first?.text === 'Void' || first?.text === 'Never') return NOTHING;
  if (first?.text === 'Any' || first?.text === 'AnyObject') return walker.builtin('Object');
  const given = walker.types(node.children.findLast(({ type }) => type === 'type_arguments'));
  const isSelf = first?.text === 'Self';
  const type =
    isSelf && rest.length === 0 ? selfOf(walker) : walker.instance(classNamed(isSelf ? rest : names, walker), given);
  return isClass ? walker.add(Op.ClassOf, type) : type;
}

const inner: Handler = (node, walker) => walker.type(typeIn(node));

export const types: Handlers = {
  user_type: userType,
  optional_type: inner,
  opaque_type: inner,
  existential_type: inner,
  tuple_type_item: inner,
  metatype: (node, walker) => walker.add(Op.ClassOf, walker.type(typeIn(node))),
  array_type: (node, walker) => walker.builtin('Array', walker.type(typeIn(node))),
  dictionary_type: (node, walker) => walker.builtin('Dictionary', ...walker.types(node.children.filter(isType))),
  protocol_composition_type: (node, walker) => allOf(walker.types(node), walker),
  tuple_type(node, walker) {
    const items = walker.types(node);
    return items.length > 1 ? walker.tuple(items) : (items[0] ?? NOTHING);
  },
  function_type: (node, walker) => functionType(walker.types(node.field('params')), walker.type(typeIn(node)), walker),
};
