import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import {
  classNamed,
  define,
  functionType,
  inType,
  selfOf,
  setParameters,
  type WrittenParameter,
} from '../../shared/typed/declarations.js';
import { type Argument, callWith, constructAt, noteField, operatorName } from '../../shared/typed/expressions.js';
import { namedType, startsType, typeIn, typesIn } from './types.js';

/** The local variable that holds the superclass. */
const SUPERCLASS = '@superclass';

const identifiersIn = (node: SyntaxNode): SyntaxNode[] => node.children.filter(({ type }) => type === 'identifier');

export function argumentsOf(node: SyntaxNode | undefined): Argument[] {
  return (node?.find('arguments')?.children ?? []).flatMap((each) => {
    const label = each.child('label');
    const value = label ? label.nextChild : each.firstChild;
    return value ? { label: label?.firstChild?.text, value } : [];
  });
}

/** `Cart(...)`, `Cart.empty(...)` or `shop.Cart<int>.empty(...)`, where they follow `new`, `const` or `=`. */
export function construction(node: SyntaxNode, walker: Walker): Expr {
  const type = node.child('type_identifier');
  if (!type) return walker.visitChildren(node) ?? UNKNOWN;
  const { names, given } = namedType(type);
  const name = node.children.findLast((each) => each.type === 'identifier' && each.start > type.start);
  const args = argumentsOf(node.child('arguments'));
  const named = classNamed(names, walker);
  if (!name) return callWith(names.at(-1)!, named, args, walker, given);
  const applied = given ? walker.add(Op.Apply, named, walker.list(walker.types(given))) : named;
  return callWith(name, walker.member(applied, name), args, walker);
}

function typeParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const declared = node.child('type_parameters')?.children.map((each) => ({
    name: each.child('type_identifier'),
    bound: typesIn(each.child('type_bound'))[0],
  }));
  if (declared) walker.setTypeParameters(declaration, declared);
}

function parameter(node: SyntaxNode, isOptional: boolean, walker: Walker): WrittenParameter {
  const field = node.child('constructor_param') ?? node.child('super_formal_parameter');
  const name = identifiersIn(field ?? node).at(-1);
  const written =
    typeIn(field ?? node, walker) ?? (field && name ? walker.memberOf(selfOf(walker), name.text) : UNKNOWN);
  const list = node.child('formal_parameter_list');
  return {
    name,
    type: list
      ? functionType(
          parametersOf(list, walker).map(({ type }) => type),
          written,
          walker,
        )
      : written,
    fallback: node.next?.type === '=' || node.next?.type === ':' ? node.nextChild : undefined,
    isOptional,
  };
}

export function parametersOf(list: SyntaxNode | undefined, walker: Walker): WrittenParameter[] {
  return (list?.children ?? []).flatMap((each) => {
    if (each.type === 'optional_formal_parameters') return parametersOf(each, walker);
    return each.type === 'formal_parameter' ? parameter(each, list!.type.startsWith('optional'), walker) : [];
  });
}

/** What a body gives. */
export function visitBody(body: SyntaxNode | undefined, result: Expr, walker: Walker): Expr {
  const returned = walker.body(
    () => (body?.child('=>') ? walker.returns(body.firstChild) : walker.visitChildren(body)),
    result,
  );
  return body?.child('async') ? walker.builtin('Future', returned) : returned;
}

/** `this(...)`, `super(...)` or `super.named(...)`. */
function delegate(node: SyntaxNode, walker: Walker): void {
  const keyword = node.child('super') ?? node.child('this');
  const [name, args] = [node.child('identifier'), argumentsOf(node.child('arguments'))];
  if (!keyword) return void walker.visit(node.child('field_initializer')?.child('=')?.nextChild ?? node.firstChild);
  const type =
    keyword.type === 'this'
      ? walker.declared(walker.enclosing(Kind.Type))
      : walker.operandOf(walker.locals.find(SUPERCLASS)?.value ?? UNKNOWN);
  if (name) callWith(name, walker.member(type, name), args, walker);
  else constructAt(keyword, walker.lastNameOf(type), type, args, walker);
}

/** A named constructor is static, which keeps it apart from the one that `Cart(...)` runs. */
function nameAndFlags(signature: SyntaxNode): [name: SyntaxNode | undefined, flags: number] {
  if (signature.type === 'operator_signature') return [signature.child('operator')?.next, 0];
  if (!signature.type.includes('constructor'))
    return [signature.field('name'), /^[gs]etter/.test(signature.type) ? Flag.Getter : 0];
  const list = signature.child('formal_parameter_list');
  const names = identifiersIn(signature).filter(({ start }) => start < (list?.start ?? Infinity));
  return [names.at(-1), Flag.Constructor | (names.length > 1 && names.at(-1)!.text !== 'new' ? Flag.Static : 0)];
}

function callable(whole: SyntaxNode, signature: SyntaxNode, walker: Walker): number {
  const head = signature.parent!;
  const [name, flags] = nameAndFlags(signature);
  const declaration = define(Kind.Function, name, whole, walker, flags | (head.child('static') ? Flag.Static : 0));
  if (signature.type === 'operator_signature')
    walker.set(declaration, Field.Name, walker.nameId(operatorName(name?.text ?? '')));
  walker.inside(declaration, () => {
    typeParameters(declaration, signature, walker);
    const parameters = parametersOf(signature.child('formal_parameter_list'), walker);
    setParameters(declaration, parameters, walker);
    const isConstructor = (flags & Flag.Constructor) !== 0;
    const result = isConstructor
      ? selfOf(walker)
      : signature.type === 'setter_signature'
        ? parameters[0]?.type
        : typeIn(signature, walker);
    if (signature.type.startsWith('redirecting')) construction(signature, walker);
    for (const each of [head.child('redirection') ?? [], head.child('initializers')?.children ?? []].flat())
      delegate(each, walker);
    walker.setType(declaration, result, visitBody(whole.field('body'), result ?? UNKNOWN, walker));
  });
  return declaration;
}

function variables(list: SyntaxNode, written: SyntaxNode | undefined, walker: Walker): void {
  const type = written && walker.type(written);
  for (const each of list.children) {
    const name = each.firstChild;
    if (!name) continue;
    const declaration = walker.declare(Kind.Value, name, each, list.parent?.child('static') ? Flag.Static : 0);
    noteField(name, walker);
    walker.setType(
      declaration,
      type,
      walker.inside(declaration, () => walker.copyOf(walker.visit(name.nextChild, type))),
    );
  }
}

/** The top of a file, a body or one declaration. An annotation or a type stands beside what it is about. */
function members(node: SyntaxNode, walker: Walker): void {
  let type: SyntaxNode | undefined;
  let annotations: Expr[] = [];
  for (const each of node.children) {
    const first = walker.declarationCount;
    if (each.type === 'annotation') annotations.push(walker.visit(each));
    else if (startsType(each)) type = each;
    else if (/^(?:type_identifier|type_arguments|nullable_type|redirection|initializers|\w+_builtin)$/.test(each.type))
      continue;
    else {
      if (each.type.endsWith('_list')) variables(each, type, walker);
      else if (each.type.endsWith('_signature')) callable(node, each, walker);
      else walker.visit(each);
      if (annotations.length > 0 && walker.declarationCount > first)
        walker.setList(first, Field.Decorators, annotations);
      [type, annotations] = [undefined, []];
    }
  }
}

function typeDeclaration(node: SyntaxNode, walker: Walker): void {
  const application = node.child('mixin_application_class');
  const name = node.field('name') ?? (application ?? node).child('identifier');
  const declaration = walker.declare(Kind.Type, name, node);
  const extended = application?.child('mixin_application') ?? node.field('superclass') ?? node;
  walker.locals.isolated(() => {
    walker.setList(
      declaration,
      Field.Decorators,
      node.children.filter(({ type }) => type === 'annotation').map((each) => walker.visit(each)),
    );
    typeParameters(declaration, application ?? node, walker);
    const [mixins, superclasses, interfaces] = [
      extended.child('mixins'),
      extended,
      node.child('interfaces') ?? extended.child('interfaces'),
    ].map((each) => walker.types(typesIn(each)));
    const root = walker.builtin(node.type === 'enum_declaration' ? 'Enum' : 'Object');
    // The last mixin is the nearest base.
    walker.setList(declaration, Field.Bases, [...mixins!.reverse(), ...superclasses!, ...interfaces!, root]);
    inType(declaration, walker, () => {
      walker.locals.declare(SUPERCLASS, superclasses![0] ?? UNKNOWN);
      const held = node.field('representation');
      if (held) walker.setType(walker.declare(Kind.Value, held.field('name'), held), typeIn(held, walker));
      walker.visit(node.field('body') ?? node.child('class_body'));
    });
  });
}

/** Its name stands for the type that it extends, through which its static members are found. */
function extension(node: SyntaxNode, walker: Walker): void {
  const declaration = walker.declare(Kind.Extension, undefined, node);
  walker.locals.isolated(() => {
    typeParameters(declaration, node, walker);
    const owner = typeIn(node, walker) ?? UNKNOWN;
    walker.set(declaration, Field.Owner, owner);
    if (node.field('name')) walker.setType(walker.declare(Kind.TypeAlias, node.field('name'), node), owner);
    inType(declaration, walker, () => walker.visit(node.field('body')));
  });
}

function enumConstant(node: SyntaxNode, walker: Walker): void {
  const [name, constructor] = identifiersIn(node);
  const type = walker.declared(walker.container);
  const declaration = walker.declare(Kind.Value, name, node, Flag.Static);
  walker.setType(declaration, walker.instance(type));
  if (!name || !node.find('arguments')) return;
  walker.inside(declaration, () =>
    constructor
      ? callWith(constructor, walker.member(type, constructor), argumentsOf(node), walker)
      : constructAt(name, walker.lastNameOf(type), type, argumentsOf(node), walker),
  );
}

function typeAlias(node: SyntaxNode, walker: Walker): void {
  const [list, target] = [node.child('formal_parameter_list'), node.child('=')?.nextChild];
  const name = list ? typesIn(node).at(-1) : node.child('type_identifier');
  const declaration = walker.declare(Kind.TypeAlias, name, node);
  walker.inside(declaration, () => {
    typeParameters(declaration, node, walker);
    const result = typesIn(node).length > 1 && list ? typeIn(node, walker)! : UNKNOWN;
    walker.setType(
      declaration,
      list
        ? functionType(
            parametersOf(list, walker).map(({ type }) => type),
            result,
            walker,
          )
        : walker.type(target),
    );
  });
}

export const definitions: Handlers = {
  program: members,
  class_body: members,
  enum_body: members,
  extension_body: members,
  declaration: members,
  class_definition: typeDeclaration,
  mixin_declaration: typeDeclaration,
  enum_declaration: typeDeclaration,
  extension_type_declaration: typeDeclaration,
  extension_declaration: extension,
  enum_constant: enumConstant,
  type_alias: typeAlias,
  method_declaration: (node, walker) => void callable(node, node.field('signature')?.firstChild ?? node, walker),
  function_declaration: (node, walker) => void callable(node, node.field('signature') ?? node, walker),
  lambda_expression: (node, walker) => void callable(node, node.field('parameters') ?? node, walker),
  annotation(node, walker) {
    const name = node.field('name');
    const named = name && classNamed(name.firstChild ? name.children : [name], walker);
    return walker.resultOf(
      named ?? UNKNOWN,
      argumentsOf(node).map(({ value }) => walker.visit(value)),
    );
  },
};
