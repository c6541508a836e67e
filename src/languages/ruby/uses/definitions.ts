import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { Frame } from '../../../syntax/uses/locals.js';
import type { Handlers, Parameter, Walker } from '../../../syntax/uses/walker.js';
import { markPackage } from '../../shared/package-uses.js';

/** The local variables that hold `self`, and the flags of the methods that `def` makes here. */
const SELF = '@self';
const DEFINES_STATIC = '@static';

/** Among a class's children, one for each module that it extends. */
export const EXTENDED = '@extended';

export const selfOf = (walker: Walker): Expr => walker.locals.find(SELF)?.value ?? UNKNOWN;
export const setSelf = (self: Expr, walker: Walker): void => walker.locals.declare(SELF, self);
const instanceOf = (type: number, walker: Walker): Expr => walker.add(Op.This, type);
const classOf = (type: number, walker: Walker): Expr => walker.add(Op.ClassOf, instanceOf(type, walker));
const definesStatic = (walker: Walker): boolean => walker.locals.find(DEFINES_STATIC) !== undefined;

/** `def`, `class` and `module` see none of the variables around them. */
function apart<Result>(declaration: number, walker: Walker, visit: () => Result): Result {
  const { frame } = walker.locals;
  walker.locals.frame = new Frame(undefined);
  const result = walker.inside(declaration, visit);
  walker.locals.frame = frame;
  return result;
}

export function addBases(type: number, bases: Expr[], walker: Walker): void {
  const { lists } = walker.uses;
  const list = walker.get(type, Field.Bases);
  // What is mixed in last is searched first.
  walker.setList(type, Field.Bases, [...bases, ...lists.slice(list + 1, list + 1 + (lists[list] ?? 0))]);
}

export function typeBody(type: number, body: SyntaxNode | undefined, walker: Walker): void {
  setSelf(classOf(type, walker), walker);
  walker.visitChildren(body);
}

/** `class A::B` is a member of `A`, and no namesake of a `B` beside it. */
function typeDefinition(node: SyntaxNode, walker: Walker): void {
  const written = node.field('name');
  const scope = written?.field('scope') && walker.instance(walker.visit(written.field('scope')));
  const superclass = walker.instance(walker.visit(node.field('superclass')?.firstChild));
  const flags = (node.type === 'module' ? Flag.Interface : 0) | (scope ? Flag.Private : 0);
  const type = walker.declare(Kind.Type, written?.field('name') ?? written, node, flags);
  if (scope) walker.set(type, Field.Owner, scope);
  if (scope) markPackage([written!.field('scope')!.text], walker);
  if (node.field('superclass')) addBases(type, [superclass], walker);
  apart(type, walker, () => typeBody(type, node.field('body'), walker));
}

function singletonClass(node: SyntaxNode, walker: Walker): void {
  walker.locals.isolated(() => {
    walker.locals.declare(DEFINES_STATIC, UNKNOWN);
    walker.visitChildren(node.field('body'));
  });
}

/** `given` is the type of a block's parameter, by position. */
export function parameters(list: SyntaxNode | undefined, walker: Walker, given?: (at: number) => Expr): Parameter[] {
  return (list?.children ?? []).map((each, at) => {
    const fallback = walker.visit(each.field('value'));
    if (each.type === 'destructured_parameter') parameters(each, walker);
    else
      walker.locals.declareOpen(
        (each.field('name') ?? each).text,
        given?.(at) ?? (fallback && walker.union([fallback, UNKNOWN])),
      );
    return { type: UNKNOWN, isOptional: each.type !== 'identifier', isVariadic: each.type === 'splat_parameter' };
  });
}

/** Visits statements, and gives the value of the last. */
export function visitStatements(node: SyntaxNode | undefined, walker: Walker): Expr {
  let value = UNKNOWN;
  for (const each of node?.children ?? []) {
    const visited = walker.visit(each);
    if (each.type !== 'rescue' && each.type !== 'ensure') value = visited;
  }
  return value;
}

function method(node: SyntaxNode, walker: Walker): void {
  const [name, object] = [node.field('name'), node.field('object')];
  const owner = object && object.type !== 'self' ? walker.instance(walker.visit(object)) : undefined;
  const isStatic = object !== undefined || definesStatic(walker);
  const holder = walker.enclosing(Kind.Type);
  const flags = isStatic ? Flag.Static : name?.text === 'initialize' ? Flag.Constructor : 0;
  // A method of one object is no method of the class around it.
  const declaration = walker.declare(
    Kind.Function,
    name,
    node,
    owner === UNKNOWN ? Flag.Local : flags,
    owner ? 0 : holder,
  );
  if (owner) walker.set(declaration, Field.Owner, owner);
  const home = owner === undefined ? holder : declaration;
  apart(declaration, walker, () => {
    if (home) setSelf((isStatic ? classOf : instanceOf)(home, walker), walker);
    walker.setParameters(declaration, parameters(node.field('parameters'), walker));
    walker.setType(
      declaration,
      undefined,
      walker.body(() => walker.returns(node.field('body'))),
    );
  });
}

/** Declares a method that a call such as `attr_reader :total` makes. */
export function generatedMethod(symbol: SyntaxNode, suffix: string, walker: Walker): number | undefined {
  const name = /^[:'"]?(\w+[?!=]?)['"]?$/.exec(symbol.text)?.[1];
  if (!name || (symbol.type === 'identifier' && symbol.parent?.type !== 'alias')) return undefined;
  const flags = definesStatic(walker) ? Flag.Static : 0;
  const declaration = walker.declare(Kind.Function, name + suffix, symbol, flags, walker.enclosing(Kind.Type));
  walker.set(declaration, Field.Column, walker.get(declaration, Field.Column) + symbol.text.indexOf(name));
  return declaration;
}

/** `@total` of an instance and of its class are two variables. */
export function variableName(name: string, isOfClass: boolean): string {
  return `@${isOfClass ? 'class' : 'own'} ${name}`;
}

function attributes(kind: string, symbols: SyntaxNode[], walker: Walker): void {
  const self = instanceOf(walker.enclosing(Kind.Type), walker);
  for (const symbol of symbols) {
    if (kind.endsWith('writer') || kind.endsWith('accessor')) generatedMethod(symbol, '=', walker);
    const reader = kind.endsWith('writer') ? undefined : generatedMethod(symbol, '', walker);
    if (reader)
      walker.setType(
        reader,
        undefined,
        walker.memberOf(self, variableName(`@${symbol.text.slice(1)}`, definesStatic(walker))),
      );
  }
}

/** The new name is a method that calls the old one. */
function alias(name: SyntaxNode | undefined, original: SyntaxNode | undefined, walker: Walker): void {
  const declaration = name && generatedMethod(name, '', walker);
  if (!declaration || !original) return;
  const self = (definesStatic(walker) ? classOf : instanceOf)(walker.enclosing(Kind.Type), walker);
  const target = original.text.replace(/^:/, '');
  const call = walker.resultOf(walker.memberOf(self, target));
  walker.setType(declaration, undefined, call);
  walker.inside(declaration, () => walker.site(original, target, call, Use.Call));
}

/** The methods in `class_methods do ... end` are those of the classes that include the module. */
export function classMethods(block: SyntaxNode, walker: Walker): void {
  walker.locals.isolated(() => {
    walker.locals.declare(DEFINES_STATIC, UNKNOWN);
    walker.visit(block.field('body'));
  });
}

function extend(type: number, module: Expr, walker: Walker): void {
  walker.setType(walker.addDeclaration(Kind.Value, EXTENDED, 0, undefined, type), module);
}

/** Handles a call in the body of a class that changes the class. False if it is no such call. */
export function classMacro(name: string, args: SyntaxNode[], walker: Walker): boolean {
  const type = walker.container;
  if (walker.get(type, Field.Kind) !== Kind.Type) return false;
  const modules = (): Expr[] => args.map((each) => walker.instance(walker.visit(each)));
  if (name === 'extend' || (name === 'include' && definesStatic(walker)))
    for (const each of modules()) extend(type, each, walker);
  else if (name === 'include' || name === 'prepend') addBases(type, modules(), walker);
  else if (name === 'module_function') extend(type, instanceOf(type, walker), walker);
  else if (name === 'alias_method') alias(args[0], args[1], walker);
  else if (/^attr_(?:reader|writer|accessor)$/.test(name)) attributes(name, args, walker);
  else return false;
  if (name === 'module_function') for (const each of args) walker.visit(each);
  return true;
}

export const definitions: Handlers = {
  class: typeDefinition,
  module: typeDefinition,
  singleton_class: singletonClass,
  method,
  singleton_method: method,
  alias: (node, walker) => alias(node.field('name'), node.field('alias'), walker),
};
