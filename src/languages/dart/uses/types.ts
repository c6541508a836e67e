// The grammar gives a type no node: `a.B<C>?` is five siblings, which are read from the first.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, UNKNOWN } from '../../../syntax/uses/facts.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import { classNamed, functionType } from '../../shared/typed/declarations.js';

export const startsType = ({ type, source, start }: SyntaxNode): boolean =>
  type in types && (type !== 'type_identifier' || source[start - 1] !== '.');

/** Where each type among a node's children starts. */
export const typesIn = (node: SyntaxNode | undefined): SyntaxNode[] => node?.children.filter(startsType) ?? [];

export function typeIn(node: SyntaxNode | undefined, walker: Walker): Expr | undefined {
  const [first] = typesIn(node);
  return first && walker.type(first);
}

/** The names of `a.B`, and the type arguments after them. */
export function namedType(first: SyntaxNode): { names: SyntaxNode[]; given?: SyntaxNode[] } {
  const second = first.next?.type === '.' && first.nextChild?.type === 'type_identifier' ? first.nextChild : undefined;
  const list = (second ?? first).next;
  return {
    names: second ? [first, second] : [first],
    given: list?.type === 'type_arguments' ? typesIn(list) : undefined,
  };
}

export const types: Handlers = {
  type_identifier(node, walker) {
    const { names, given } = namedType(node);
    return node.text === 'dynamic' ? UNKNOWN : walker.instance(classNamed(names, walker), walker.types(given));
  },
  void_type: () => NOTHING,
  record_type: (node, walker) => walker.tuple(node.children.map((each) => typeIn(each, walker) ?? UNKNOWN)),
  function_type(node, walker) {
    const written = node
      .child('parameter_type_list')
      ?.children.flatMap((each) => (each.type.startsWith('optional') ? each.children : each));
    const parameters = written?.map((each) => typeIn(each.child('typed_identifier') ?? each, walker) ?? UNKNOWN);
    return functionType(parameters ?? [], typeIn(node, walker) ?? UNKNOWN, walker);
  },
};
