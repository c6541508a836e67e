import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { allOf, typeName } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';

/** Keywords, under the names that the shared rules for conversions know. */
const KEYWORDS: Record<string, string | undefined> = {
  string: 'String',
  object: 'Object',
  bool: 'boolean',
  decimal: 'Decimal',
  uint: 'UInt32',
  ulong: 'UInt64',
  ushort: 'UInt16',
  sbyte: 'SByte',
};

/** The identifier that ends a name such as `A.B<T>`, and its type arguments. */
export function lastName(node: SyntaxNode): { name: SyntaxNode; given: SyntaxNode | undefined } {
  const last = node.field('name') ?? node;
  const given = last.child('type_argument_list');
  return { name: given ? (last.firstChild ?? last) : last, given };
}

/** The class or namespace that a name stands for, without its type arguments. */
export function classNamed(node: SyntaxNode, walker: Walker): Expr {
  const { name } = lastName(node);
  const qualifier = node.field('qualifier');
  if (qualifier?.text.startsWith('System.')) return walker.add(Op.Builtin, walker.nameId(name.text));
  return qualifier ? walker.member(classNamed(qualifier, walker), name, Use.Type) : typeName(name, walker);
}

/** `Func` and `Action` take any number of type arguments, so each use is a signature of its own. */
function delegateType(node: SyntaxNode, hasResult: boolean, args: Expr[], walker: Walker): Expr {
  const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
  walker.set(declaration, Field.Type, hasResult ? (args.pop() ?? UNKNOWN) : NOTHING);
  walker.setParameters(
    declaration,
    args.map((type) => ({ type })),
  );
  return walker.declared(declaration);
}

const named: Handler = (node, walker) => {
  const { name, given } = lastName(node);
  const { text } = name;
  if (text === 'dynamic') return UNKNOWN;
  if (given && (text === 'Func' || text === 'Action'))
    return delegateType(node, text === 'Func', walker.types(given), walker);
  return walker.instance(classNamed(node, walker), walker.types(given));
};

const inner: Handler = (node, walker) => walker.type(node.field('type'));

export const types: Handlers = {
  identifier: named,
  generic_name: named,
  qualified_name: named,
  alias_qualified_name: named,
  predefined_type: ({ text }, walker) => (text === 'void' ? NOTHING : walker.builtin(KEYWORDS[text] ?? text)),
  array_type: (node, walker) => walker.builtin('array', walker.type(node.field('type'))),
  tuple_type: (node, walker) => walker.tuple(walker.types(node)),
  tuple_element: inner,
  nullable_type: inner,
  pointer_type: inner,
  ref_type: inner,
  scoped_type: inner,
  primary_constructor_base_type: inner,
  type_parameter_constraints_clause(node, walker) {
    const bounds = node.children.flatMap((each) => walker.type(each.field('type')) || []);
    return allOf(bounds, walker);
  },
};
