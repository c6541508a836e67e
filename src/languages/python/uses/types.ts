// Python's annotations, which are ordinary expressions with another meaning.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import { firstType, unionOfTypes, visitAsType } from '../../../syntax/uses/handlers.js';
import { typeFromText } from '../../../syntax/uses/type-text.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';

/** The `Optional` of `typing.Optional`. */
export function lastName(node: SyntaxNode | undefined): string {
  if (node?.type === 'attribute') return node.field('attribute')?.text ?? '';
  return node?.type === 'identifier' ? node.text : '';
}

const WRAPPERS = /^(?:Optional|Annotated|ClassVar|Final|Required|NotRequired|ReadOnly|InitVar|Mapped)$/;

/** What `name[args]` means where `name` is a special form of `typing`. */
function specialForm(name: string, args: Expr[], walker: Walker): Expr | undefined {
  const [first = UNKNOWN] = args;
  if (WRAPPERS.test(name)) return first;
  if (name === 'Union') return walker.union(args);
  if (name === 'Type' || name === 'type') return first && walker.add(Op.ClassOf, first);
  if (name !== 'Tuple' && name !== 'tuple') return undefined;
  return args.length === 2 && args[1] === NOTHING ? walker.builtin('list', first) : walker.tuple(args);
}

function callableType(node: SyntaxNode, [parameters, result]: SyntaxNode[], walker: Walker): Expr {
  const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
  const list = parameters?.type === 'type' ? parameters.firstChild : parameters;
  const types = list?.type === 'list' ? walker.types(list) : [];
  walker.setParameters(
    declaration,
    types.map((type) => ({ type })),
  );
  walker.setType(declaration, walker.type(result));
  return walker.declared(declaration);
}

function generic(node: SyntaxNode, base: SyntaxNode | undefined, args: SyntaxNode[], walker: Walker): Expr {
  const name = lastName(base);
  if (name === 'Literal') return UNKNOWN;
  if (name === 'Callable') return callableType(node, args, walker);
  const type = visitAsType(base, walker);
  const types = args.map((arg, at) => (name === 'Annotated' && at > 0 ? walker.visit(arg) : walker.type(arg)));
  if (name === 'TypeGuard' || name === 'TypeIs') walker.set(walker.container, Field.Guards, types[0] ?? UNKNOWN);
  return specialForm(name, types, walker) ?? walker.instance(type, types);
}

function plainType(name: string, read: () => Expr, walker: Walker): Expr {
  if (name === 'Any') return UNKNOWN;
  if (name === 'None') return NOTHING;
  return name === 'Self' ? walker.add(Op.This, walker.enclosing(Kind.Type)) : walker.instance(read());
}

/** A forward reference such as `"Optional[Node]"`, which the parser leaves as text. */
function quotedType(node: SyntaxNode, walker: Walker): Expr {
  return typeFromText(node.child('string_content')?.text ?? '', walker, (dotted, args, read) => {
    const name = dotted.split('.').at(-1) ?? '';
    if (args.length === 0) return plainType(name, read, walker);
    return specialForm(name, args, walker) ?? walker.instance(read(), args);
  });
}

const named: Handler = (node, walker) => plainType(lastName(node), () => visitAsType(node, walker), walker);

export const pythonTypes: Handlers = {
  type: firstType,
  parenthesized_expression: firstType,
  identifier: named,
  attribute: named,
  string: quotedType,
  none: () => NOTHING,
  ellipsis: () => NOTHING,
  union_type: unionOfTypes,
  binary_operator: unionOfTypes,
  // The second argument of `isinstance`, and the types of an `except` clause.
  tuple: unionOfTypes,
  call: (node, walker) => walker.instance(walker.visit(node)),
  subscript: (node, walker) => generic(node, node.field('value'), node.fields('subscript'), walker),
  generic_type: (node, walker) => generic(node, node.firstChild, node.child('type_parameter')?.children ?? [], walker),
};
