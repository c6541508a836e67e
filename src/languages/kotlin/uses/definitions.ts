import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN } from '../../../syntax/uses/facts.js';
import { nameOfDeclaration } from '../../../syntax/uses/handlers.js';
import type { Handlers, Walker } from '../../../syntax/uses/walker.js';
import {
  classNamed,
  componentOf,
  define,
  hiddenMember,
  inBlock,
  inType,
  isInCode,
  setParameters,
  setSelf,
  withReceiver,
  type WrittenParameter,
} from '../../shared/typed/declarations.js';
import { type Argument, constructAt, implied, noteField, orPerhaps } from '../../shared/typed/expressions.js';
import { isType, namesIn, writtenType } from './types.js';

/** The local variables that hold a class's superclass, and what its initialisers see of the primary constructor. */
const SUPERCLASS = '@superclass';
const INITIALISER = '@initialiser';

const hasModifier = (node: SyntaxNode | undefined, word: RegExp): boolean =>
  node?.child('modifiers')?.children.some(({ text }) => word.test(text)) === true;

export function argumentsOf(list: SyntaxNode | undefined): Argument[] {
  return (list?.children ?? []).flatMap((each) => {
    const value = each.children.at(-1);
    return value ? { label: each.child('=') && each.firstChild?.text, value } : [];
  });
}

function annotate(declaration: number, node: SyntaxNode, walker: Walker): void {
  const annotations = node.child('modifiers')?.children.filter(({ text }) => text.startsWith('@')) ?? [];
  walker.setList(
    declaration,
    Field.Decorators,
    annotations.map((each) => walker.visit(each)),
  );
}

function flagsOf(node: SyntaxNode, walker: Walker): number {
  const isPrivate = walker.container === 0 && hasModifier(node, /^private$/);
  return (isPrivate ? Flag.Private : 0) | (node.parent?.parent?.type === 'companion_object' ? Flag.Static : 0);
}

function typeParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const constraints = node.child('type_constraints')?.children ?? [];
  const declared = node.child('type_parameters')?.children.map((each) => {
    const name = each.child('identifier');
    const bounded = each.child(':') ? each : constraints.find((one) => one.child('identifier')?.text === name?.text);
    return { name, bound: bounded?.children.find(isType) };
  });
  if (declared) walker.setTypeParameters(declaration, declared);
}

/** An override takes its defaults from what it overrides, so any of its parameters may have one. */
export function parametersOf(list: SyntaxNode | undefined, walker: Walker, isOverride = false): WrittenParameter[] {
  let modifiers: SyntaxNode | undefined;
  return (list?.children ?? []).flatMap((each) => {
    if (each.type === 'parameter_modifiers') modifiers = each;
    if (each.type !== 'parameter' && each.type !== 'class_parameter') return [];
    const own = each.child('modifiers') ?? modifiers;
    modifiers = undefined;
    walker.visit(own);
    return {
      name: each.child('identifier'),
      type: writtenType(each, walker) ?? UNKNOWN,
      fallback: each.next?.type === '=' ? each.nextChild : each.child('=')?.nextChild,
      isOptional: isOverride,
      isVariadic: own?.children.some(({ text }) => text === 'vararg'),
    };
  });
}

/** What a body gives if it is an expression. */
export function visitBody(body: SyntaxNode | undefined, result: Expr, walker: Walker): Expr {
  const isExpression = body?.child('=') !== undefined;
  return walker.body(() => (isExpression ? walker.returns(body.firstChild) : walker.visitChildren(body)), result);
}

const receiverOf = (node: SyntaxNode): SyntaxNode | undefined =>
  node.children.find((each) => isType(each) && each.next?.type === '.');

/** Visits the inside of a function or property, which may extend a type. */
function inMember(declaration: number, node: SyntaxNode, walker: Walker, visit: (receiver?: Expr) => void): void {
  walker.inside(declaration, () => {
    annotate(declaration, node, walker);
    typeParameters(declaration, node, walker);
    const written = receiverOf(node);
    if (!written) return visit();
    const receiver = walker.type(written);
    walker.flag(declaration, Flag.Extension);
    setSelf(receiver, nameOfDeclaration(declaration, walker), walker);
    withReceiver(receiver, node, walker, () => visit(receiver));
  });
}

function fun(node: SyntaxNode, walker: Walker): void {
  const body = node.child('function_body');
  const flags = flagsOf(node, walker) | (hasModifier(node, /^expect$/) ? Flag.Signature : 0);
  const declaration = define(Kind.Function, node.field('name'), node, walker, flags);
  inMember(declaration, node, walker, (receiver) => {
    const inherits = hasModifier(node, /^(?:override|actual)$/);
    setParameters(
      declaration,
      parametersOf(node.child('function_value_parameters'), walker, inherits),
      walker,
      receiver,
    );
    const result = writtenType(node, walker);
    walker.setType(declaration, result, visitBody(body, result ?? UNKNOWN, walker));
  });
}

/** Declares a variable, or each of `(a, b)`. */
export function bind(target: SyntaxNode | undefined, value: Expr, walker: Walker): Expr {
  if (target?.type === 'multi_variable_declaration') {
    target.children.forEach((each, at) => bind(each, componentOf(value, at, walker), walker));
    return value;
  }
  const type = writtenType(target, walker) ?? walker.copyOf(value);
  walker.locals.declare(target?.child('identifier')?.text ?? '', type);
  return type;
}

function initialValue(node: SyntaxNode, type: Expr, walker: Walker): Expr {
  const delegate = node.child('property_delegate');
  if (!delegate) return walker.copyOf(walker.visit(node.child('=')?.nextChild, type));
  const held = walker.visit(delegate.firstChild);
  implied(delegate, 'getValue', held, [UNKNOWN, UNKNOWN], walker);
  if (node.child('var')) implied(delegate, 'setValue', held, [UNKNOWN, UNKNOWN, UNKNOWN], walker);
  return orPerhaps(walker.memberOf(held, '@enter'), held, walker);
}

/** The primary constructor's plain parameters are in scope only in initialisers. */
function initialising<Result>(walker: Walker, visit: () => Result): Result {
  return walker.locals.isolated(() => {
    const parameters = walker.locals.find(INITIALISER)?.value ?? 0;
    for (const each of walker.itemsOf(parameters))
      walker.locals.declare(walker.uses.names[walker.operandOf(each)]!, walker.targetOf(each));
    return visit();
  });
}

function property(node: SyntaxNode, walker: Walker): void {
  const target = node.child('variable_declaration') ?? node.child('multi_variable_declaration');
  const name = target?.child('identifier');
  if (isInCode(walker) || !name) {
    const type = writtenType(target, walker);
    const value = initialValue(node, type ?? UNKNOWN, walker);
    return name && type !== undefined ? walker.locals.declare(name.text, type) : void bind(target, value, walker);
  }
  const accessors = [node.child('getter'), node.child('setter')];
  const runsCode =
    accessors.some((each) => each?.child('function_body')) ||
    receiverOf(node) !== undefined ||
    hasModifier(node, /^(?:abstract|open)$/) ||
    walker.has(walker.container, Flag.Interface);
  const flags = flagsOf(node, walker) | (runsCode ? Flag.Getter : 0);
  const declaration = walker.declare(runsCode ? Kind.Function : Kind.Value, name, node, flags);
  noteField(name, walker);
  inMember(declaration, node, walker, (receiver) => {
    setParameters(declaration, [], walker, receiver);
    const written = writtenType(target, walker);
    const initial = initialising(walker, () => initialValue(node, written ?? UNKNOWN, walker));
    const type = written ?? initial;
    const [got = UNKNOWN] = accessors.map((each) => {
      for (const variable of ['field', each?.child('identifier')?.text ?? '']) walker.locals.declare(variable, type);
      return visitBody(each?.child('function_body'), type, walker);
    });
    walker.setType(declaration, written, walker.firstKnown(initial, got));
  });
}

/** A `val` or `var` among the parameters is a property too, and in a data class a component. */
function primaryConstructor(node: SyntaxNode, walker: Walker, visitBases: () => void): void {
  const written = node.child('primary_constructor');
  const list = written?.child('class_parameters');
  if (!written || !list) return void inBlock(node, walker, visitBases);
  const declaration = walker.declare(
    Kind.Function,
    node.field('name'),
    node.child('delegation_specifiers') ?? written,
    Flag.Constructor,
  );
  const parameters = walker.inside(declaration, () => {
    annotate(declaration, written, walker);
    const all = parametersOf(list, walker);
    setParameters(declaration, all, walker);
    visitBases();
    return all;
  });
  const plain: Expr[] = [];
  parameters.forEach(({ name, type, isVariadic }, at) => {
    const held = isVariadic ? walker.builtin('array', type) : type;
    if (!name?.parent) return;
    if (!(name.parent.child('val') ?? name.parent.child('var')))
      return void plain.push(walker.add(Op.Labelled, walker.nameId(name.text), held));
    walker.setType(walker.declare(Kind.Value, name, name.parent), held);
    noteField(name, walker);
    if (hasModifier(node, /^data$/)) hiddenMember(`@${at + 1}`, held, walker);
  });
  walker.locals.declare(INITIALISER, walker.list(plain));
}

/** Runs the constructor of the superclass, and reads what interfaces are delegated to. */
function initialiseBases(node: SyntaxNode, walker: Walker): void {
  for (const { firstChild: base } of node.child('delegation_specifiers')?.children ?? []) {
    if (base?.type === 'explicit_delegation') walker.visit(base.children.at(-1));
    const names = base?.type === 'constructor_invocation' ? namesIn(base.firstChild!) : [];
    const [first, ...rest] = names.map(({ text }) => text);
    if (!first) continue;
    const type = rest.reduce(
      (holder, name) => walker.memberOf(holder, name),
      walker.add(Op.TypeName, walker.nameId(first), walker.container),
    );
    constructAt(names.at(-1)!, names.at(-1)!.text, type, argumentsOf(base!.child('value_arguments')), walker);
  }
}

function basesOf(node: SyntaxNode, walker: Walker): Expr[] {
  const written = node
    .child('delegation_specifiers')
    ?.children.flatMap(({ firstChild: base }) => (base && (isType(base) ? base : base.firstChild)) ?? []);
  return walker.types(written);
}

/** `Listener { ... }` makes one of a `fun interface`, and a lambda can stand for it. */
function markFunctional(declaration: number, body: SyntaxNode | undefined, walker: Walker): void {
  const name = body?.children.find((each) => each.field('name') && !each.child('function_body'))?.field('name');
  if (!name) return;
  const self = walker.add(Op.This, declaration);
  walker.setType(walker.addDeclaration(Kind.Alias, '@call'), walker.memberOf(self, name.text));
  walker.setParameters(walker.addDeclaration(Kind.Function, '', Flag.Constructor), [{ type: self }]);
}

function typeDeclaration(node: SyntaxNode, walker: Walker): Expr {
  const flags = flagsOf(node, walker) | (node.child('interface') ? Flag.Interface : 0);
  const declaration = define(Kind.Type, node.field('name'), node, walker, flags);
  const body = node.child('class_body') ?? node.child('enum_class_body');
  walker.locals.isolated(() => {
    annotate(declaration, node, walker);
    typeParameters(declaration, node, walker);
    const bases = basesOf(node, walker);
    const root = hasModifier(node, /^enum$/) ? 'Enum' : hasModifier(node, /^data$/) ? 'DataClass' : 'Object';
    walker.setList(declaration, Field.Bases, [...bases, walker.builtin(root)]);
    inType(declaration, walker, () => {
      walker.locals.declare(SUPERCLASS, bases[0] ?? UNKNOWN);
      walker.locals.declare(INITIALISER, 0);
      primaryConstructor(node, walker, () => initialiseBases(node, walker));
      if (node.child('fun')) markFunctional(declaration, body, walker);
      walker.visitChildren(body);
    });
  });
  return walker.instance(walker.declared(declaration));
}

/** A companion's members count as static members of its class. */
function companion(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  const declaration = name
    ? walker.declare(Kind.Value, name, node, Flag.Static)
    : walker.declare(Kind.Value, 'Companion', node, Flag.Static);
  walker.setType(declaration, walker.declared(walker.container));
  const [base] = basesOf(node, walker);
  if (base) hiddenMember('@companion', base, walker);
  inBlock(node, walker, () => initialiseBases(node, walker));
  walker.visitChildren(node.child('class_body'));
}

function secondaryConstructor(node: SyntaxNode, walker: Walker): void {
  const holder = walker.container;
  const declaration = walker.declare(Kind.Function, node.child('constructor'), node, Flag.Constructor);
  walker.inside(declaration, () => {
    annotate(declaration, node, walker);
    setParameters(declaration, parametersOf(node.child('function_value_parameters'), walker), walker);
    const delegation = node.child('constructor_delegation_call');
    if (delegation?.first) {
      const type = delegation.child('this')
        ? walker.declared(holder)
        : walker.operandOf(walker.locals.find(SUPERCLASS)?.value ?? UNKNOWN);
      constructAt(
        delegation.first,
        walker.lastNameOf(type),
        type,
        argumentsOf(delegation.child('value_arguments')),
        walker,
      );
    }
    walker.body(() => walker.visit(node.child('block')));
  });
}

function enumEntry(node: SyntaxNode, walker: Walker): void {
  const [name, body, args] = [node.child('identifier'), node.child('class_body'), node.child('value_arguments')];
  const type = walker.declared(walker.container);
  const declaration = walker.declare(Kind.Value, name, node, Flag.Static);
  walker.setType(declaration, walker.instance(type));
  walker.inside(declaration, () => {
    if (name && args) constructAt(name, walker.lastNameOf(type), type, argumentsOf(args), walker);
    if (!body) return;
    const subclass = walker.declare(Kind.Type, undefined, body, Flag.Local);
    walker.setList(subclass, Field.Bases, [walker.instance(type)]);
    inType(subclass, walker, () => walker.visitChildren(body));
  });
}

export const definitions: Handlers = {
  class_declaration: typeDeclaration,
  object_declaration: typeDeclaration,
  object_literal: typeDeclaration,
  companion_object: companion,
  enum_entry: enumEntry,
  function_declaration: fun,
  property_declaration: property,
  secondary_constructor: secondaryConstructor,
  anonymous_initializer: (node, walker) =>
    inBlock(node, walker, () => initialising(walker, () => walker.visitChildren(node))),
  type_alias(node, walker) {
    const declaration = walker.declare(Kind.TypeAlias, node.child('identifier'), node, flagsOf(node, walker));
    walker.inside(declaration, () => {
      typeParameters(declaration, node, walker);
      walker.setType(declaration, walker.type(node.children.at(-1)));
    });
  },
  annotation(node, walker) {
    const type = node.text.startsWith('@') ? node.find('user_type') : undefined;
    if (!type) return UNKNOWN;
    const named = classNamed(namesIn(type), walker);
    return walker.resultOf(
      named,
      argumentsOf(type.parent?.child('value_arguments')).map(({ value }) => walker.visit(value)),
    );
  },
};
