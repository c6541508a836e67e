// TypeScript's type syntax.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import { firstType, literal, unionOfTypes, visitAsType } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';
import { members } from './definitions.js';
import { anonymousFunction } from './functions.js';

function generic(node: SyntaxNode, walker: Walker): Expr {
  const name = node.field('name');
  const type = visitAsType(name, walker);
  const args = walker.types(node.field('type_arguments'));
  const [first = UNKNOWN] = args;
  switch (name?.text) {
    case 'ReturnType':
      return walker.resultOf(first);
    case 'InstanceType':
      return walker.add(Op.New, first);
    case 'Awaited':
      return walker.memberOf(first, '@await');
    default:
      return walker.instance(type, args);
  }
}

function objectType(node: SyntaxNode, walker: Walker): Expr {
  const mapped = node.firstChild?.child('mapped_type_clause');
  if (mapped) return walker.locals.isolated(() => mappedType(mapped, walker));
  const declaration = walker.declare(Kind.Type, undefined, node, Flag.Local | Flag.Interface);
  walker.inside(declaration, () => members(node, walker));
  return walker.instance(walker.declared(declaration));
}

function mappedType(clause: SyntaxNode, walker: Walker): Expr {
  const [name, keys] = [clause.field('name'), clause.field('type')];
  const source = keys?.type === 'index_type_query' ? walker.type(keys.firstChild) : UNKNOWN;
  const range = source ? UNKNOWN : walker.type(keys);
  if (!name) return UNKNOWN;
  const key = walker.declareLocal(Kind.TypeParameter, name, clause);
  walker.set(key, Field.Type, range);
  return walker.add(Op.Mapped, key, walker.list([source, walker.type(clause.parent?.field('type'))]));
}

function lookupType(node: SyntaxNode, walker: Walker): Expr {
  const [target, key] = node.children;
  const type = walker.type(target);
  const isPosition = key?.firstChild?.type === 'number';
  return isPosition ? walker.item(type, Number(key.text) || 0) : walker.add(Op.Lookup, type, walker.type(key));
}

/** A template, or a literal whose text is not kept, reads as `string`. As a pattern that would match too much. */
function patternOf(node: SyntaxNode | undefined, walker: Walker): Expr {
  const type = walker.type(node);
  const isText =
    node?.type === 'template_literal_type' || (node?.type === 'literal_type' && node.firstChild?.type === 'string');
  return isText && walker.opOf(type) !== Op.Literal ? UNKNOWN : type;
}

function conditionalType(node: SyntaxNode, walker: Walker): Expr {
  return walker.locals.isolated(() => {
    const [subject, pattern] = [walker.type(node.field('left')), patternOf(node.field('right'), walker)];
    const outcomes = [walker.type(node.field('consequence')), walker.type(node.field('alternative'))];
    return walker.add(Op.Conditional, walker.list([subject, pattern, ...outcomes]));
  });
}

function constructorType(node: SyntaxNode, walker: Walker): Expr {
  const declaration = walker.declare(Kind.Type, undefined, node, Flag.Local | Flag.Interface);
  const signature = walker.operandOf(walker.inside(declaration, () => anonymousFunction(node, walker, UNKNOWN)));
  walker.set(signature, Field.Name, walker.nameId('@new'));
  walker.set(signature, Field.Flags, Flag.Annotated);
  return walker.instance(walker.declared(declaration));
}

function predicate(node: SyntaxNode, walker: Walker): Expr {
  walker.set(walker.container, Field.Guards, walker.type(node.field('type')));
  return walker.builtin('boolean');
}

function primitive(name: string, walker: Walker): Expr {
  if (/^(?:void|never|null|undefined)$/.test(name)) return NOTHING;
  if (name === 'true' || name === 'false') return walker.builtin('boolean');
  return /^(?:string|number|boolean)$/.test(name) ? walker.builtin(name) : UNKNOWN;
}

const named: Handler = (node, walker) => walker.instance(visitAsType(node, walker));
const tupleMember: Handler = (node, walker) => walker.type(node.field('type'));

export const typescriptTypes: Handlers = {
  type_annotation: firstType,
  opting_type_annotation: firstType,
  omitting_type_annotation: firstType,
  adding_type_annotation: firstType,
  type_predicate_annotation: firstType,
  parenthesized_type: firstType,
  readonly_type: firstType,
  optional_type: firstType,
  constraint: firstType,
  default_type: firstType,
  type_identifier: named,
  nested_type_identifier: named,
  member_expression: named,
  generic_type: generic,
  predefined_type: (node, walker) => primitive(node.text, walker),
  literal_type: ({ firstChild, text }, walker) =>
    firstChild?.type === 'string' ? walker.literal(text.slice(1, -1)) : primitive(firstChild?.type ?? '', walker),
  template_literal_type: literal('string'),
  this_type: (_, walker) => walker.add(Op.This, walker.enclosing(Kind.Type)),
  array_type: (node, walker) => walker.builtin('Array', walker.type(node.firstChild)),
  tuple_type: (node, walker) => walker.tuple(walker.types(node)),
  required_parameter: tupleMember,
  optional_parameter: tupleMember,
  union_type: unionOfTypes,
  intersection_type: (node, walker) => walker.add(Op.Intersection, walker.list(walker.types(node))),
  type_query: (node, walker) => walker.copyOf(visitAsType(node.firstChild, walker)),
  object_type: objectType,
  lookup_type: lookupType,
  conditional_type: conditionalType,
  infer_type(node, walker) {
    const name = node.firstChild;
    return name && walker.instance(walker.declared(walker.declareLocal(Kind.TypeParameter, name, node)));
  },
  function_type: anonymousFunction,
  constructor_type: constructorType,
  type_predicate: predicate,
};
