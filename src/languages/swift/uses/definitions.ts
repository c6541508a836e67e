import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import {
  define,
  inBlock,
  inType,
  isInCode,
  selfOf,
  setParameters,
  type WrittenParameter,
} from '../../shared/typed/declarations.js';
import { noteField, orPerhaps, valueOfLast } from '../../shared/typed/expressions.js';
import { bind, clausesOf, partsOf } from './patterns.js';
import { isType, typeIn } from './types.js';

const modifiersOf = (node: SyntaxNode): SyntaxNode[] => node.child('modifiers')?.children ?? [];

function flagsOf(node: SyntaxNode, walker: Walker): number {
  const has = (word: RegExp): boolean => modifiersOf(node).some(({ text }) => word.test(text));
  const isStatic =
    has(/^(?:static|class)$/) || (node.type !== 'class_declaration' && node.child('class') !== undefined);
  return (isStatic ? Flag.Static : 0) | (walker.container === 0 && has(/^(?:file)?private$/) ? Flag.Private : 0);
}

function annotate(declaration: number, node: SyntaxNode, walker: Walker): void {
  const attributes = modifiersOf(node).filter(({ type }) => type === 'attribute');
  walker.setList(
    declaration,
    Field.Decorators,
    attributes.map((each) => walker.visit(each)),
  );
}

function typeParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const constraints = node.child('type_constraints')?.children.flatMap(({ firstChild }) => firstChild ?? []) ?? [];
  const declared = node.child('type_parameters')?.children.map((each) => {
    const name = each.find('type_identifier');
    const constraint = constraints.find((one) => one.field('constrained_type')?.text === name?.text);
    return { name, bound: typeIn(each) ?? typeIn(constraint) };
  });
  if (declared) walker.setTypeParameters(declaration, declared);
}

/** An operator's parameters have no labels, and a subscript's only those that are written apart. */
function parametersOf(node: SyntaxNode, walker: Walker): WrittenParameter[] {
  const isLabelled = node.type !== 'subscript_declaration' && /^[\w`]/.test(node.field('name')?.text ?? '');
  return node.children
    .filter(({ type }) => type === 'parameter')
    .map((each) => {
      const name = each.children.findLast(({ type }) => type === 'simple_identifier');
      const label = (each.field('external_name') ?? (isLabelled ? name : undefined))?.text.replaceAll('`', '') ?? '';
      return {
        name,
        label: label === '_' ? '' : label,
        type: walker.type(typeIn(each)),
        fallback: each.next?.type === '=' ? each.nextChild : undefined,
        isVariadic: each.child('...') !== undefined,
      };
    });
}

/** A body of one expression returns it. */
export function visitBody(body: SyntaxNode | undefined, result: Expr, walker: Walker): Expr {
  const statements = body?.child('statements')?.children ?? [];
  let last = UNKNOWN;
  const returned = walker.body(
    () => (last = valueOfLast(statements, walker, statements.length === 1 ? result : UNKNOWN)),
    result,
  );
  return walker.firstKnown(returned, statements.length === 1 ? last : UNKNOWN);
}

function visitAccessors(block: SyntaxNode | undefined, type: Expr, walker: Walker): void {
  for (const name of ['newValue', 'oldValue']) walker.locals.declare(name, type);
  visitBody(block, type, walker);
  for (const accessor of block?.children.filter((each) => each.type !== 'statements') ?? []) {
    walker.locals.declare(accessor.child('simple_identifier')?.text ?? '', type);
    visitBody(accessor, type, walker);
  }
}

function func(node: SyntaxNode, walker: Walker): void {
  const isConstructor = node.type === 'init_declaration';
  const name = node.field('name')?.type.endsWith('type') ? undefined : node.field('name');
  const flags = flagsOf(node, walker) | (isConstructor ? Flag.Constructor : 0);
  const declaration = define(
    Kind.Function,
    node.child('subscript') ?? node.child('deinit') ?? name,
    node,
    walker,
    flags,
  );
  walker.inside(declaration, () => {
    annotate(declaration, node, walker);
    typeParameters(declaration, node, walker);
    setParameters(declaration, parametersOf(node, walker), walker);
    const result = isConstructor ? selfOf(walker) : walker.type(node.child('->') && typeIn(node));
    walker.setType(declaration, result);
    visitBody(node.field('body'), result, walker);
    visitAccessors(node.child('computed_property'), result, walker);
  });
}

/** A wrapper that is given a class, as in `@Environment(Larder.self)`, holds one of that class. */
function wrappedType(declaration: number, walker: Walker): Expr {
  const [attribute = UNKNOWN] = walker.itemsOf(walker.get(declaration, Field.Decorators));
  const given = attribute && walker.firstArgumentOf(attribute);
  return orPerhaps(UNKNOWN, walker.instance(given), walker);
}

function variable(clause: SyntaxNode[], node: SyntaxNode, walker: Walker): void {
  const part = (type: string): SyntaxNode | undefined => clause.find((each) => each.type === type);
  const [pattern, value] = [part('pattern'), part('=')?.nextChild];
  const accessors = part('computed_property') ?? part('willset_didset_block');
  const name = pattern?.child('simple_identifier');
  const writtenType = (): Expr | undefined => part('type_annotation') && walker.type(typeIn(part('type_annotation')));
  if (isInCode(walker) || !name) {
    const type = writtenType();
    const held = walker.copyOf(walker.visit(value, type));
    if (accessors) inBlock(accessors, walker, () => visitAccessors(accessors, type ?? held, walker));
    return bind(partsOf(pattern), type ?? held, true, walker);
  }
  const runsCode = accessors !== undefined || node.type === 'protocol_property_declaration';
  const declaration = walker.declare(
    runsCode ? Kind.Function : Kind.Value,
    name,
    node,
    flagsOf(node, walker) | (runsCode ? Flag.Getter : 0),
  );
  noteField(name, walker);
  walker.inside(declaration, () => {
    annotate(declaration, node, walker);
    const type = writtenType();
    const held = value
      ? walker.copyOf(walker.visit(value, type))
      : type === undefined
        ? wrappedType(declaration, walker)
        : UNKNOWN;
    walker.setType(declaration, type, held);
    visitAccessors(accessors, type ?? held, walker);
  });
}

function typeDeclaration(node: SyntaxNode, walker: Walker): void {
  const [name, kind] = [node.field('name'), node.field('declaration_kind')?.type];
  const owner = kind === 'extension' ? walker.type(name) : UNKNOWN;
  const flags = flagsOf(node, walker) | (kind === 'protocol' ? Flag.Interface : 0);
  const declaration =
    kind === 'extension'
      ? walker.declare(Kind.Extension, undefined, node)
      : define(Kind.Type, name, node, walker, flags);
  walker.set(declaration, Field.Owner, owner);
  walker.locals.isolated(() => {
    annotate(declaration, node, walker);
    typeParameters(declaration, node, walker);
    const bases = walker.types(
      node.children.flatMap((each) => (each.type === 'inheritance_specifier' && typeIn(each)) || []),
    );
    walker.setList(
      declaration,
      Field.Bases,
      kind === 'extension' ? bases : [...bases, walker.builtin(kind === 'enum' ? 'enum' : 'Object')],
    );
    inType(declaration, walker, () => walker.visitChildren(node.field('body')));
  });
}

/** A case with values is a function that makes one, and its parameters are what a pattern binds. */
function enumCases(node: SyntaxNode, walker: Walker): void {
  const self = walker.add(Op.This, walker.container);
  for (const name of node.fields('name')) {
    const values = name.nextChild?.type === 'enum_type_parameters' ? name.nextChild : undefined;
    const declaration = walker.declare(values ? Kind.Function : Kind.Value, name, node, Flag.Static);
    walker.setType(declaration, self);
    const written = values ? clausesOf(partsOf(values).slice(1, -1)) : [];
    const parameters = written.map((parts) => ({
      label: parts[1]?.type === ':' && parts[0]!.text !== '_' ? parts[0]!.text : '',
      type: walker.type(parts.find(isType)),
      isOptional: parts.some(({ type }) => type === '='),
    }));
    setParameters(declaration, parameters, walker);
  }
}

function typeAlias(node: SyntaxNode, walker: Walker): void {
  const declaration = define(Kind.TypeAlias, node.child('type_identifier'), node, walker, flagsOf(node, walker));
  walker.locals.isolated(() => {
    typeParameters(declaration, node, walker);
    walker.setType(declaration, walker.type(typeIn(node)));
  });
}

const variables = (node: SyntaxNode, walker: Walker): void =>
  clausesOf(partsOf(node)).forEach((clause) => variable(clause, node, walker));

export const definitions: Handlers = {
  class_declaration: typeDeclaration,
  protocol_declaration: typeDeclaration,
  enum_entry: enumCases,
  typealias_declaration: typeAlias,
  associatedtype_declaration: typeAlias,
  function_declaration: func,
  protocol_function_declaration: func,
  init_declaration: func,
  deinit_declaration: func,
  subscript_declaration: func,
  property_declaration: variables,
  protocol_property_declaration: variables,
  attribute(node, walker) {
    const type = walker.operandOf(walker.type(node.firstChild));
    const args = node.children.slice(1).filter(({ next }) => next?.type !== ':');
    return walker.resultOf(
      type,
      args.map((each) => walker.visit(each)),
    );
  },
};
