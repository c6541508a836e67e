// Python's imports, functions, classes and assignments.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored } from '../../../syntax/uses/handlers.js';
import type { Handlers, Parameter, Walker } from '../../../syntax/uses/walker.js';
import { lastName } from './types.js';

/** Whether a name bound here is a local variable, rather than an attribute of a module or class. */
function bindsLocally(walker: Walker): boolean {
  return walker.get(walker.container, Field.Kind) === Kind.Function;
}

function define(kind: Kind, name: SyntaxNode, whole: SyntaxNode, walker: Walker): number {
  if (!bindsLocally(walker)) return walker.declare(kind, name, whole);
  const declaration = walker.declare(kind, name, whole, Flag.Local);
  walker.locals.assign(name.text, walker.declared(declaration));
  return declaration;
}

/** The stem of `from . import x`, which names no module. */
export const RELATIVE_STEM = '@relative';

function moduleAt(node: SyntaxNode, walker: Walker, specifier = node.text.replace(/\s/g, '')): Expr {
  return walker.module(specifier, node, specifier.split('.').at(-1) || RELATIVE_STEM);
}

function importStatement(node: SyntaxNode, walker: Walker): void {
  for (const item of node.fields('name')) {
    const alias = item.field('alias');
    const path = item.field('name') ?? item;
    const module = moduleAt(path, walker);
    const name = alias ?? path.firstChild;
    if (!name) continue;
    const bound = alias || !name.next ? module : moduleAt(name, walker);
    walker.setType(define(Kind.Alias, name, node, walker), bound);
  }
}

function importFrom(node: SyntaxNode, walker: Walker): void {
  const source = node.field('module_name');
  if (!source) return;
  const module = moduleAt(source, walker);
  if (node.child('wildcard_import')) walker.open(module);
  for (const item of node.fields('name')) {
    const name = item.field('name') ?? item;
    const imported = walker.member(module, name, Use.Import);
    walker.setType(define(Kind.Alias, item.field('alias') ?? name, node, walker), imported);
  }
}

function typeParameters(declaration: number, list: SyntaxNode | undefined, walker: Walker): void {
  if (!list) return;
  const parameters = list.children.map(({ firstChild: inner }) => {
    const [name, bound] = inner?.type === 'constrained_type' ? inner.children : [inner];
    return { name, bound };
  });
  walker.setTypeParameters(declaration, parameters);
}

/** Declares the parameters. `receiver` is the value of the first, in a method. */
function parameters(declaration: number, list: SyntaxNode | undefined, walker: Walker, receiver?: Expr): void {
  const positional: Parameter[] = [];
  let isKeywordOnly = false;
  for (const node of list?.children ?? []) {
    const target = node.field('name') ?? (node.type === 'typed_parameter' ? node.firstChild : node);
    const type = walker.type(node.field('type'));
    const fallback = walker.visit(node.field('value'));
    if (target?.type === 'list_splat_pattern') {
      walker.locals.declareOpen(target.text.slice(1), walker.builtin('list', type));
      positional.push({ type, isVariadic: true });
      isKeywordOnly = true;
    } else if (target?.type === 'dictionary_splat_pattern') {
      walker.locals.declareOpen(target.text.slice(2), walker.builtin('dict', UNKNOWN, type));
    } else if (target?.type !== 'identifier') {
      isKeywordOnly ||= node.type === 'keyword_separator';
    } else if (receiver !== undefined && node === list?.firstChild) {
      walker.locals.declareOpen(target.text, type || receiver);
    } else {
      const expected = walker.get(declaration, Field.Expected);
      const inferred = expected ? walker.add(Op.Parameter, expected, positional.length) : walker.copyOf(fallback);
      walker.locals.declareOpen(target.text, node.field('type') ? type : inferred);
      if (!isKeywordOnly) positional.push({ type, isOptional: node.field('value') !== undefined });
    }
  }
  walker.setParameters(declaration, positional);
}

function decoratorsOf(definition: SyntaxNode): SyntaxNode[] {
  const around = definition.parent?.type === 'decorated_definition' ? definition.parent.children : [];
  return around.flatMap(({ type, firstChild }) => (type === 'decorator' && firstChild ? [firstChild] : []));
}

function visitDecorators(decorators: SyntaxNode[], walker: Walker): Expr[] {
  return decorators.map((node) => (node.type === 'call' ? walker.visit(node) : walker.call(node, [])));
}

function functionFlags(name: string, decorators: string[]): number {
  const has = (pattern: RegExp): boolean => decorators.some((decorator) => pattern.test(decorator));
  return (
    (has(/property$|^(?:setter|getter|deleter|reify)$/i) ? Flag.Getter : 0) |
    (has(/^overload$/) ? Flag.Signature : 0) |
    (name === '__init__' ? Flag.Constructor : 0)
  );
}

function receiverOf(name: string, decorators: string[], walker: Walker): Expr | undefined {
  if (walker.get(walker.container, Field.Kind) !== Kind.Type || decorators.includes('staticmethod')) return undefined;
  const self = walker.add(Op.This, walker.container);
  const takesClass = decorators.some((decorator) => decorator.startsWith('class'));
  return takesClass || /^__(?:new|init_subclass|class_getitem)__$/.test(name) ? walker.add(Op.ClassOf, self) : self;
}

function functionDefinition(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  if (!name) return;
  const decorators = decoratorsOf(node);
  const applied = visitDecorators(decorators, walker);
  const decoratorNames = decorators.map((decorator) => lastName(decorator.field('function') ?? decorator));
  const receiver = receiverOf(name.text, decoratorNames, walker);
  const declaration = define(Kind.Function, name, node, walker);
  const isStub = node.field('body')?.text === '...';
  walker.flag(declaration, functionFlags(name.text, decoratorNames) | (isStub ? Flag.Signature : 0));
  walker.setList(declaration, Field.Decorators, applied);
  walker.inside(declaration, () => {
    typeParameters(declaration, node.field('type_parameters'), walker);
    const annotated = node.field('return_type') && walker.type(node.field('return_type'));
    parameters(declaration, node.field('parameters'), walker, receiver);
    const returned = walker.body(() => walker.visitChildren(node.field('body')));
    const yielded = walker.locals.frame.variables?.get(YIELDED)?.value;
    const inferred = yielded === undefined ? returned : walker.builtin('Iterator', yielded);
    if (node.first?.type !== 'async' || yielded !== undefined) return walker.setType(declaration, annotated, inferred);
    walker.setType(declaration, walker.builtin('Awaitable', annotated ?? inferred));
  });
}

/** The local variable that gathers what a generator yields. */
const YIELDED = '@yielded';

function yieldExpression(node: SyntaxNode, walker: Walker): void {
  const value = walker.visit(node.firstChild);
  const item = node.child('from') ? walker.memberOf(value, '@each') : value;
  walker.locals.assign(YIELDED, walker.union([walker.locals.find(YIELDED)?.value ?? NOTHING, item]));
}

function lambda(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
  walker.set(declaration, Field.Expected, expected);
  walker.inside(declaration, () => {
    parameters(declaration, node.field('parameters'), walker);
    walker.setType(declaration, undefined, walker.visit(node.field('body')));
  });
  return walker.declared(declaration);
}

function classDefinition(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  if (!name) return;
  const decorators = visitDecorators(decoratorsOf(node), walker);
  const declaration = walker.declare(Kind.Type, name, node, bindsLocally(walker) ? Flag.Local : 0);
  walker.setList(declaration, Field.Decorators, decorators);
  walker.locals.isolated(() => {
    typeParameters(declaration, node.field('type_parameters'), walker);
    bases(declaration, node.field('superclasses')?.children ?? [], walker);
    walker.inside(declaration, () => walker.visitChildren(node.field('body')));
  });
  if (bindsLocally(walker)) walker.locals.assign(name.text, walker.declared(declaration));
}

/** `Generic[T]` lists a class's type parameters; without it they are the type variables of its bases. */
function bases(declaration: number, nodes: SyntaxNode[], walker: Walker): void {
  const types: Expr[] = [];
  let variables: SyntaxNode[] = [];
  for (const node of nodes) {
    const name = lastName(node.field('value') ?? node);
    if (node.type === 'keyword_argument') walker.visit(node);
    else if (name === 'Protocol') walker.flag(declaration, Flag.Interface | Flag.Structural);
    else if (!/^(?:Generic|ABC|object)$/.test(name)) types.push(walker.type(node));
    const args = node.fields('subscript').filter(({ type }) => type === 'identifier');
    if (args.length > 0) variables = name === 'Generic' || name === 'Protocol' ? args : [...variables, ...args];
  }
  walker.setList(declaration, Field.Bases, types);
  if (walker.get(declaration, Field.TypeParameters)) return;
  const named = [...new Set(variables.map(({ text }) => text))].map((name) => walker.named(name));
  walker.setList(declaration, Field.TypeParameters, named);
}

/** Binds a name, an attribute or a pattern of them. */
export function bind(target: SyntaxNode | undefined, value: Expr, walker: Walker, annotated?: Expr): void {
  if (!target) return;
  if (target.type === 'identifier') {
    if (bindsLocally(walker))
      walker.locals.assign(
        target.text,
        annotated && value ? walker.add(Op.Assigned, annotated, value) : annotated || value,
      );
    else walker.setType(walker.declare(Kind.Value, target, target.parent ?? target), annotated, value);
  } else if (target.type === 'attribute') {
    bindAttribute(target, value, walker, annotated);
  } else if (/^(?:pattern_list|tuple|list)(?:_pattern)?$/.test(target.type)) {
    target.children.forEach((part, position) => bind(part, walker.item(value, position), walker));
  } else if (target.type === 'list_splat_pattern' || target.type === 'as_pattern_target') {
    bind(target.firstChild, target.type === 'as_pattern_target' ? value : walker.builtin('list', value), walker);
  } else walker.visit(target);
}

function bindAttribute(target: SyntaxNode, value: Expr, walker: Walker, annotated?: Expr): void {
  const name = target.field('attribute');
  const owner = walker.visit(target.field('object'));
  const field = walker.memberOf(owner, name?.text ?? '');
  if (name) walker.site(name, name.text, field, Use.Write);
  const self = walker.opOf(owner) === Op.ClassOf ? walker.operandOf(owner) : owner;
  if (walker.opOf(self) === Op.This) {
    walker.setType(walker.declare(Kind.Value, name, target, 0, walker.operandOf(self)), annotated, value);
  }
  if (bindsLocally(walker)) walker.locals.assign(target.text, annotated || walker.firstKnown(value, field));
}

function isTypeExpression(node: SyntaxNode): boolean {
  if (node.type === 'binary_operator') return /^[A-Z][a-z][\w.[\], ]*\|/.test(node.text.slice(0, 80));
  return (
    node.type === 'subscript' && /^(?:[A-Z][a-z]\w*|list|dict|tuple|set|type)$/.test(lastName(node.field('value')))
  );
}

/** Declares `T = TypeVar(...)` or `Shape = Circle | Square`, and tells whether the assignment was one of those. */
function typeAssignment(node: SyntaxNode, name: SyntaxNode, right: SyntaxNode, walker: Walker): boolean {
  if (lastName(right.field('function')) === 'TypeVar') {
    const option = (keyword: string): SyntaxNode | undefined =>
      right
        .field('arguments')
        ?.children.find((arg) => arg.field('name')?.text === keyword)
        ?.field('value');
    const declaration = define(Kind.TypeParameter, name, node, walker);
    walker.set(declaration, Field.Type, walker.type(option('bound')));
    walker.set(declaration, Field.Expected, walker.type(option('default')));
    return true;
  }
  const annotation = node.field('type')?.text;
  const isAlias = annotation ? annotation.endsWith('TypeAlias') : /^_?[A-Z]/.test(name.text) && isTypeExpression(right);
  if (isAlias) walker.setType(define(Kind.TypeAlias, name, node, walker), walker.type(right));
  return isAlias;
}

function assignment(node: SyntaxNode, walker: Walker): Expr {
  const [left, right] = [node.field('left'), node.field('right')];
  const isGlobal = left?.type === 'identifier' && !bindsLocally(walker);
  if (isGlobal && right && typeAssignment(node, left, right, walker)) return UNKNOWN;
  const annotated = node.field('type') && walker.type(node.field('type'));
  const value = walker.visit(right, annotated);
  bind(left, value, walker, annotated);
  return value;
}

function typeAliasStatement(node: SyntaxNode, walker: Walker): void {
  const left = node.firstChild?.firstChild;
  const name = left?.type === 'generic_type' ? left.firstChild : left;
  if (!name) return;
  const declaration = define(Kind.TypeAlias, name, node, walker);
  walker.inside(declaration, () => {
    typeParameters(declaration, left?.child('type_parameter'), walker);
    walker.setType(declaration, walker.type(node.children[1]));
  });
}

export const pythonDefinitions: Handlers = {
  import_statement: importStatement,
  import_from_statement: importFrom,
  future_import_statement: ignored,
  decorated_definition: (node, walker) => walker.visit(node.field('definition')),
  function_definition: functionDefinition,
  class_definition: classDefinition,
  lambda,
  yield: yieldExpression,
  assignment,
  type_alias_statement: typeAliasStatement,
};
