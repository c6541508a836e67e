// Classes, objects, types and variables of TypeScript and JavaScript.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { visitAsType } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';
import { docOf, docType } from './jsdoc.js';
import {
  anonymousFunction,
  bindPattern,
  define,
  FUNCTION_LITERALS,
  functionBody,
  functionDeclaration,
  isTopLevel,
  typeParameters,
} from './functions.js';

function declareMember(kind: Kind, key: SyntaxNode | undefined, node: SyntaxNode, walker: Walker): number {
  const flags =
    (node.child('static') ? Flag.Static : 0) |
    (node.child('?') ? Flag.Optional : 0) |
    ((node.child('get') ?? node.child('set')) ? Flag.Getter : 0) |
    (key?.text === 'constructor' ? Flag.Constructor : 0);
  if (key?.type === 'computed_property_name') walker.visit(key);
  return walker.declare(kind, key?.type === 'string' ? key.firstChild : key, node, flags);
}

/** A field or property. One that holds a function literal is that function. */
function property(node: SyntaxNode, key: SyntaxNode | undefined, walker: Walker, self: Expr, context: Expr): number {
  const value = node.field('value');
  const annotation = node.field('type');
  const isFunction = value !== undefined && !annotation && FUNCTION_LITERALS.includes(value.type);
  const declaration = declareMember(isFunction ? Kind.Function : Kind.Value, key, node, walker);
  const expected = context && key && walker.takesContext(value) ? walker.memberOf(context, key.text) : UNKNOWN;
  if (isFunction) functionBody(declaration, value, walker, expected, self);
  else walker.inside(declaration, () => initialize(declaration, annotation, value, walker, expected));
  return declaration;
}

function typeOf(annotation: SyntaxNode | undefined, value: SyntaxNode | undefined, walker: Walker): Expr | undefined {
  return annotation ? walker.type(annotation) : value && docType(docOf(value, walker), 'type', value, walker);
}

function initialize(
  declaration: number,
  annotation: SyntaxNode | undefined,
  value: SyntaxNode | undefined,
  walker: Walker,
  expected: Expr = UNKNOWN,
): void {
  const annotated = typeOf(annotation, value, walker);
  walker.setType(declaration, annotated, walker.visit(value, annotated ?? expected));
}

const UNNAMED_MEMBERS: Record<string, string> = { call_signature: '@call', construct_signature: '@new' };

/** The members of a class, an interface or an object type, which is the current declaration. */
export function members(body: SyntaxNode | undefined, walker: Walker): void {
  const type = walker.container;
  const instance = walker.add(Op.This, type);
  let decorators: Expr[] = [];
  walker.locals.declare('this', instance);
  for (const node of body?.children ?? []) {
    const own = node.type === 'decorator' ? [node] : node.fields('decorator');
    decorators.push(...own.map((decorator) => walker.visit(decorator)));
    if (node.type === 'decorator') continue;
    const self = node.child('static') ? walker.add(Op.ClassOf, instance) : instance;
    const declaration = member(node, walker, self);
    if (declaration) walker.setList(declaration, Field.Decorators, decorators);
    decorators = [];
  }
}

function member(node: SyntaxNode, walker: Walker, self: Expr): number | undefined {
  const key = node.field('name') ?? node.field('property');
  const unnamed = UNNAMED_MEMBERS[node.type];
  if (unnamed || node.type.includes('method_')) {
    const declaration = unnamed
      ? walker.declare(Kind.Function, unnamed, node)
      : declareMember(Kind.Function, key, node, walker);
    functionBody(declaration, node, walker, UNKNOWN, self);
    return declaration;
  }
  if (node.type === 'index_signature') {
    const type = walker.type(node.field('type'));
    for (const name of ['@index', '@entry']) walker.setType(walker.declare(Kind.Value, name, node), type);
    return undefined;
  }
  return walker.locals.isolated(() => {
    walker.locals.declare('this', self);
    return key ? property(node, key, walker, self, UNKNOWN) : walker.visitChildren(node);
  });
}

function heritage(node: SyntaxNode, walker: Walker): Expr[] {
  const clauses = node.child('class_heritage') ?? node.child('extends_type_clause');
  return (clauses?.children ?? []).flatMap((clause) => {
    if (clause.type === 'implements_clause') return walker.types(clause);
    if (clauses?.type === 'extends_type_clause') return [walker.type(clause)];
    const value = clause.field('value') ?? clause;
    const base = visitAsType(value, walker);
    walker.locals.declare('super', base);
    return [walker.instance(base, walker.types(clause.field('type_arguments')))];
  });
}

export function classBody(declaration: number, node: SyntaxNode, walker: Walker): Expr {
  const decorators = node.fields('decorator').map((decorator) => walker.visit(decorator));
  walker.setList(declaration, Field.Decorators, decorators);
  walker.inside(declaration, () => {
    typeParameters(declaration, node, walker);
    walker.setList(declaration, Field.Bases, heritage(node, walker));
    members(node.field('body'), walker);
  });
  return walker.declared(declaration);
}

const classDeclaration: Handler = (node, walker) => {
  const name = node.field('name');
  const flags = node.type === 'interface_declaration' ? Flag.Interface : 0;
  return name && classBody(define(Kind.Type, name, node, walker, flags), node, walker);
};

function classExpression(node: SyntaxNode, walker: Walker): Expr {
  const name = node.field('name');
  return walker.locals.isolated(() => {
    const declaration = name
      ? walker.declareLocal(Kind.Type, name, node)
      : walker.declare(Kind.Type, undefined, node, Flag.Local);
    return classBody(declaration, node, walker);
  });
}

const PLAIN_DATA = /^(?:string|number|true|false|null|undefined|regex)$/;

function objectLiteral(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  // Most literals only hold data, which nothing can call or look into.
  const entries = node.children.filter(
    (entry) =>
      entry.type !== 'pair' ||
      entry.field('key')?.type === 'computed_property_name' ||
      !PLAIN_DATA.test(entry.field('value')?.type ?? ''),
  );
  if (entries.length === 0 && node.firstChild) return walker.builtin('Object');
  const declaration = walker.declare(Kind.Type, undefined, node, Flag.Local);
  const instance = walker.instance(walker.declared(declaration));
  const self = walker.firstKnown(expected, instance);
  walker.set(declaration, Field.Expected, expected);
  const spread: Expr[] = [];
  walker.inside(declaration, () => {
    for (const entry of entries) {
      if (entry.type === 'spread_element') spread.unshift(walker.visit(entry.firstChild));
      else objectEntry(entry, walker, self, expected);
    }
  });
  walker.setList(declaration, Field.Bases, spread);
  return instance;
}

function objectEntry(entry: SyntaxNode, walker: Walker, self: Expr, expected: Expr): void {
  if (entry.type === 'pair') {
    property(entry, entry.field('key'), walker, self, expected);
  } else if (entry.type === 'method_definition') {
    const key = entry.field('name');
    const context = expected && walker.memberOf(expected, key?.text ?? '');
    functionBody(declareMember(Kind.Function, key, entry, walker), entry, walker, context, self);
  } else if (entry.type === 'shorthand_property_identifier') {
    // `{ save }` passes a named thing on under its own name, as an export does.
    const statement = entry.parent?.parent;
    const isExported = statement?.type === 'export_statement' || statement?.field('left')?.text === 'module.exports';
    const value = walker.name(entry, isExported ? Use.Import : Use.Value);
    const isNamed = walker.opOf(value) === Op.Name || walker.opOf(value) === Op.Declared;
    walker.setType(walker.declare(isNamed ? Kind.Alias : Kind.Value, entry, entry), undefined, value);
  } else walker.visit(entry);
}

function isImported(value: SyntaxNode | undefined): boolean {
  if (value?.type === 'member_expression') return isImported(value.field('object'));
  if (value?.type === 'await_expression') return isImported(value.firstChild);
  return value?.type === 'call_expression' && /^(?:require|import)$/.test(value.field('function')?.text ?? '');
}

function declarator(node: SyntaxNode, walker: Walker): void {
  const [name, annotation, value] = [node.field('name'), node.field('type'), node.field('value')];
  if (name?.type === 'identifier' && value && FUNCTION_LITERALS.includes(value.type)) {
    functionBody(define(Kind.Function, name, node, walker), value, walker, walker.type(annotation));
  } else if (name?.type === 'identifier' && value?.type === 'class' && !value.field('name')) {
    classBody(define(Kind.Type, name, node, walker), value, walker);
  } else if (name?.type === 'identifier' && isTopLevel(walker) && !isImported(value)) {
    const declaration = define(Kind.Value, name, node, walker);
    walker.inside(declaration, () => initialize(declaration, annotation, value, walker));
  } else {
    const annotated = typeOf(annotation, value, walker);
    const initial = value ? walker.visit(value, annotated) : NOTHING;
    bindPattern(name, annotated ?? initial, walker, (each, part) => bindVariable(each, part, node, walker));
  }
}

function bindVariable(name: SyntaxNode, value: Expr, declarator: SyntaxNode, walker: Walker): void {
  const isImport = isImported(declarator.field('value'));
  if (isImport || isTopLevel(walker)) {
    walker.setType(define(isImport ? Kind.Alias : Kind.Value, name, declarator, walker), value);
  } else if (value === NOTHING) walker.locals.declareOpen(name.text, value);
  else walker.locals.declare(name.text, declarator.parent?.first?.type === 'const' ? value : walker.copyOf(value));
}

function typeAlias(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  if (!name) return;
  const declaration = define(Kind.TypeAlias, name, node, walker);
  walker.inside(declaration, () => {
    typeParameters(declaration, node, walker);
    walker.setType(declaration, walker.type(node.field('value')));
  });
}

function enumDeclaration(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  if (!name) return;
  walker.inside(define(Kind.Type, name, node, walker), () => {
    for (const item of node.field('body')?.children ?? []) {
      walker.declare(Kind.Value, item.field('name') ?? item, item, Flag.Static);
      walker.visit(item.field('value'));
    }
  });
}

export const typescriptDefinitions: Handlers = {
  function_declaration: functionDeclaration,
  generator_function_declaration: functionDeclaration,
  function_signature: functionDeclaration,
  arrow_function: anonymousFunction,
  function_expression: anonymousFunction,
  generator_function: anonymousFunction,
  class_declaration: classDeclaration,
  abstract_class_declaration: classDeclaration,
  interface_declaration: classDeclaration,
  class: classExpression,
  object: objectLiteral,
  variable_declarator: declarator,
  type_alias_declaration: typeAlias,
  enum_declaration: enumDeclaration,
};
