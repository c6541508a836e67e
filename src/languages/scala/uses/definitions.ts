import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import { allOf } from '../../../syntax/uses/handlers.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import {
  classNamed,
  define,
  EXTENDS,
  hiddenMember,
  inType,
  isInCode,
  selfOf,
  setParameters,
  setSelf,
  withReceiver,
  type WrittenParameter,
} from '../../shared/typed/declarations.js';
import { callWith, constructAt, noteField, valueOfLast } from '../../shared/typed/expressions.js';
import { strayBodyOf } from '../body.js';
import { argumentsOf } from './calls.js';
import { bind } from './patterns.js';
import { namesOf } from './types.js';

/** The local variable that holds what a trait says that `this` is. It is no base: that class mostly extends the trait. */
const SELF_TYPE = '@self type';

/** Visits a member's code, which also sees the members of the self type. */
function inMember<Result>(node: SyntaxNode, walker: Walker, visit: () => Result): Result {
  const required = walker.locals.find(SELF_TYPE)?.value;
  return required && node.parent?.type === 'template_body' ? withReceiver(required, node, walker, visit) : visit();
}

/** The local variable that says that a block has been read as the body of a type. */
export const readMark = ({ start }: SyntaxNode): string => `@read ${start}`;

const hasModifier = (node: SyntaxNode, word: string): boolean => node.child('modifiers')?.child(word) !== undefined;
const isContextual = (list: SyntaxNode): boolean => (list.child('implicit') ?? list.child('using')) !== undefined;
const listsOf = (node: SyntaxNode): SyntaxNode[] =>
  node.children.filter(({ type }) => type === 'parameters' || type === 'class_parameters');

/** A class and its companion count as one type, of which the companion has the static members. */
function flagsOf({ parent }: SyntaxNode): number {
  const holder = parent?.type === 'extension_definition' ? parent.parent?.parent : parent?.parent;
  return holder?.type === 'object_definition' ? Flag.Static : 0;
}

function annotate(declaration: number, node: SyntaxNode, walker: Walker): void {
  const annotations = node.children.filter(({ type }) => type === 'annotation');
  walker.setList(
    declaration,
    Field.Decorators,
    annotations.map((each) => walker.visit(each)),
  );
}

function typeParameters(declaration: number, nodes: (SyntaxNode | undefined)[], walker: Walker): void {
  const parts = nodes.flatMap((node) => node?.child('type_parameters')?.children ?? []);
  const names = parts.flatMap((each) => (each.role === 'name' ? each : (each.field('name') ?? [])));
  const boundOf = ({ nextChild }: SyntaxNode): SyntaxNode | undefined =>
    nextChild?.type === 'upper_bound' ? nextChild : undefined;
  if (names.length > 0)
    walker.setTypeParameters(
      declaration,
      names.map((name) => ({ name, bound: boundOf(name) })),
    );
}

/** All the lists as one. An override takes its defaults from what it overrides. */
function parametersOf(lists: SyntaxNode[], walker: Walker, isOverride = false): WrittenParameter[] {
  return lists.flatMap((list) =>
    list.children.map((each) => ({
      name: each.field('name'),
      type: walker.type(each.field('name') ? each.field('type') : each),
      fallback: each.field('default_value'),
      isOptional: isOverride || isContextual(list),
      isVariadic: each.field('type')?.type === 'repeated_parameter_type',
    })),
  );
}

function method(node: SyntaxNode, walker: Walker): void {
  const extension = node.parent?.type === 'extension_definition' ? node.parent : undefined;
  const lists = listsOf(node);
  // A method with no parameter list runs when it is named.
  const kind = node.field('name')?.text === 'this' ? Flag.Constructor : lists.every(isContextual) ? Flag.Getter : 0;
  const declaration = hoisted(node, walker) ?? define(Kind.Function, node.field('name'), node, walker);
  walker.flag(declaration, flagsOf(node) | kind | (extension ? Flag.Extension : 0));
  walker.inside(declaration, () => {
    annotate(declaration, node, walker);
    typeParameters(declaration, [extension, node], walker);
    const outer = extension ? listsOf(extension) : [];
    const parameters = [
      ...parametersOf(
        outer.filter((each) => !isContextual(each)),
        walker,
      ),
      ...parametersOf([...lists, ...outer.filter(isContextual)], walker, hasModifier(node, 'override')),
    ];
    setParameters(declaration, parameters, walker);
    const result = node.field('return_type') && walker.type(node.field('return_type'));
    let last = UNKNOWN;
    walker.body(
      () => (last = inMember(node, walker, () => valueOfLast(node.fields('body'), walker, result ?? UNKNOWN))),
      result,
    );
    walker.setType(declaration, result, last);
  });
}

/** A local method can be called before it is written, so its block declares it. */
export function hoist(statements: SyntaxNode[], walker: Walker): void {
  for (const each of statements) {
    const name = each.type === 'function_definition' && each.field('name');
    if (name) walker.locals.declare(`@at ${each.start}`, walker.declareLocal(Kind.Function, name, each));
  }
}

const hoisted = ({ start }: SyntaxNode, walker: Walker): number | undefined =>
  walker.locals.find(`@at ${start}`)?.value;

function value(node: SyntaxNode, walker: Walker): void {
  const [patterns, written] = [[...node.fields('pattern'), ...node.fields('name')], node.field('type')];
  const read = (): Expr => {
    const type = written && walker.type(written);
    const held = walker.copyOf(inMember(node, walker, () => walker.visit(node.field('value'), type)));
    return type ?? held;
  };
  const [only] = patterns;
  if (isInCode(walker) || only?.type !== 'identifier') {
    const declare = (name: SyntaxNode, held: Expr): void =>
      walker.setType(walker.declare(Kind.Value, name, node, flagsOf(node)), undefined, held);
    const held = read();
    return patterns.forEach((each) => bind(each, held, walker, isInCode(walker) ? undefined : declare));
  }
  const declaration = walker.declare(Kind.Value, only, node, flagsOf(node));
  noteField(only, walker);
  const type = walker.inside(declaration, () => (annotate(declaration, node, walker), read()));
  walker.setType(declaration, written && type, type);
}

/** The parameters are fields too, and a case class's are its components. */
function primaryConstructor(node: SyntaxNode, superclass: Expr, walker: Walker): void {
  const [lists, clause] = [listsOf(node), node.field('extend')];
  const name = lists.length > 0 ? node.field('name') : undefined;
  const declaration = walker.declare(
    Kind.Function,
    name,
    clause ?? lists.at(-1) ?? node,
    name ? Flag.Constructor : Flag.Local,
  );
  const parameters = walker.inside(declaration, () => {
    const all = parametersOf(lists, walker);
    setParameters(declaration, all, walker);
    const [base, given] = [clause?.field('type'), clause?.fields('arguments') ?? []];
    const type = walker.operandOf(superclass);
    if (base && given.length > 0)
      constructAt(namesOf(base).at(-1) ?? base, walker.lastNameOf(type), type, given.flatMap(argumentsOf), walker);
    return all;
  });
  parameters.forEach(({ name: field, type, isVariadic }, at) => {
    if (!field?.parent) return;
    const held = isVariadic ? walker.builtin('array', type) : type;
    walker.setType(walker.declare(Kind.Value, field, field.parent), held);
    noteField(field, walker);
    if (node.child('case') || node.type === 'full_enum_case') hiddenMember(`@${at + 1}`, held, walker);
    if (at === 0 && hasModifier(node, 'implicit')) hiddenMember(EXTENDS, type, walker);
  });
}

/** The last mixin is the nearest base. */
function typeDeclaration(node: SyntaxNode, walker: Walker): void {
  const isCase = node.type.endsWith('enum_case');
  const owner = isCase ? walker.add(Op.This, walker.container) : UNKNOWN;
  const declaration = define(
    Kind.Type,
    node.field('name'),
    node,
    walker,
    (isCase ? Flag.Static : flagsOf(node)) | (node.child('trait') ? Flag.Interface : 0),
  );
  const body = node.field('body') ?? strayBodyOf(node);
  if (body?.type === 'block') {
    walker.locals.declare(readMark(body), UNKNOWN);
    walker.set(declaration, Field.EndLine, body.endLine);
  }
  walker.locals.isolated(() => {
    annotate(declaration, node, walker);
    typeParameters(declaration, [node], walker);
    const bases = walker.types(node.field('extend')?.fields('type'));
    const required = walker.type(body?.child('self_type')?.children[1]);
    const root = node.child('enum') ? 'Enum' : node.child('case') || isCase ? 'DataClass' : 'Object';
    walker.setList(declaration, Field.Bases, [...bases.toReversed(), ...(isCase ? [owner] : []), walker.builtin(root)]);
    inType(declaration, walker, () => {
      const alias = body?.child('self_type')?.firstChild;
      walker.locals.declare(SELF_TYPE, required);
      if (required) setSelf(allOf([selfOf(walker), required], walker), node.field('name')?.text, walker);
      if (alias) walker.locals.declare(alias.text, selfOf(walker));
      if (listsOf(node).length > 0 || node.field('extend')?.field('arguments'))
        primaryConstructor(node, bases[0] ?? UNKNOWN, walker);
      walker.visitChildren(body);
    });
  });
}

function subclass(body: SyntaxNode, bases: Expr[], walker: Walker): Expr {
  const declaration = walker.declare(Kind.Type, undefined, body, Flag.Local);
  walker.setList(declaration, Field.Bases, bases);
  inType(declaration, walker, () => walker.visitChildren(body));
  return walker.instance(walker.declared(declaration));
}

/** `new Cart(1)`, or `new Cart { ... }`, which makes a subclass. */
function creation(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const [body, written] = [node.child('template_body'), node.firstChild];
  if (!written || written === body) return body ? subclass(body, [expected], walker) : UNKNOWN;
  const [type = written, ...mixins] = written.type === 'compound_type' ? written.children : [];
  const names = namesOf(type);
  const args = node.fields('arguments').flatMap(argumentsOf);
  const made = callWith(names.at(-1)!, classNamed(names, walker), args, walker, type.field('type_arguments'), Op.New);
  const bases = [...walker.types(mixins).reverse(), made];
  return body || mixins.length > 0 ? subclass(body ?? node.first!, bases, walker) : made;
}

/** A `given` with a body is an object of its own. */
function given(node: SyntaxNode, walker: Walker): void {
  const [name, body] = [node.field('name'), node.field('body')];
  const declaration = define(Kind.Value, name, node, walker, flagsOf(node));
  walker.inside(declaration, () => {
    typeParameters(declaration, [node], walker);
    setParameters(declaration, parametersOf(listsOf(node), walker), walker);
    const type = walker.type(node.field('return_type'));
    const isObject = body?.type.endsWith('template_body');
    walker.setType(declaration, isObject ? subclass(body!, [type], walker) : type);
    if (!isObject) walker.visit(body, type);
  });
}

export const definitions: Handlers = {
  class_definition: typeDeclaration,
  object_definition: typeDeclaration,
  trait_definition: typeDeclaration,
  enum_definition: typeDeclaration,
  simple_enum_case: typeDeclaration,
  full_enum_case: typeDeclaration,
  function_definition: method,
  function_declaration: method,
  extension_definition: (node, walker) => node.fields('body').forEach((each) => walker.visit(each)),
  val_definition: value,
  var_definition: value,
  val_declaration: value,
  var_declaration: value,
  given_definition: given,
  instance_expression: creation,
  type_definition(node, walker) {
    const declaration = define(Kind.TypeAlias, node.field('name'), node, walker, flagsOf(node));
    walker.locals.isolated(() => {
      typeParameters(declaration, [node], walker);
      walker.setType(declaration, walker.type(node.field('type') ?? node.child('upper_bound')));
    });
  },
  package_object(node, walker) {
    const name = node.field('name');
    if (name) walker.inside(walker.declare(Kind.Namespace, name, node), () => walker.visit(node.field('body')));
  },
  annotation(node, walker) {
    const type = walker.operandOf(walker.type(node.field('name')));
    return walker.resultOf(
      type,
      node
        .fields('arguments')
        .flatMap(argumentsOf)
        .map((each) => walker.visit(each.value)),
    );
  },
};
