import type { SyntaxNode } from '../../syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../facts.js';
import type { Handler, Handlers, Parameter, UsesLanguage, Walker } from '../walker.js';

/** The name that a package most likely has: `chi` for `github.com/go-chi/chi/v5`, `yaml` for `gopkg.in/yaml.v3`. */
export function goPackageName(importPath: string): string {
  const last =
    importPath
      .replace(/[/.]v\d+$/, '')
      .split('/')
      .at(-1) ?? '';
  return last.replace(/^go-|[-.]go$/g, '');
}

function importSpec(node: SyntaxNode, walker: Walker): void {
  const path = node.field('path')?.text.slice(1, -1) ?? '';
  const module = walker.module(path, node, goPackageName(path));
  const name = node.field('name');
  if (name?.type === 'dot') return walker.open(module);
  walker.setType(walker.declare(Kind.Alias, name ?? goPackageName(path), node, Flag.Private), module);
}

/** One entry for each name of a parameter or result list. */
function parameters(list: SyntaxNode | undefined, walker: Walker): (Parameter & { name?: string })[] {
  return (list?.children ?? []).flatMap((parameter) => {
    const type = walker.type(parameter.field('type'));
    const isVariadic = parameter.type === 'variadic_parameter_declaration';
    const names = parameter.fields('name');
    return names.length > 0 ? names.map(({ text }) => ({ type, isVariadic, name: text })) : [{ type, isVariadic }];
  });
}

function typeParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const groups = node.field('type_parameters')?.children;
  if (!groups) return;
  const all = groups.flatMap((group) => group.fields('name').map((name) => ({ name, bound: group.field('type') })));
  walker.setTypeParameters(declaration, all);
}

function receiver(method: number, parameter: SyntaxNode | undefined, walker: Walker): void {
  const written = parameter?.field('type');
  const bare = written?.type === 'pointer_type' ? written.firstChild : written;
  for (const argument of bare?.field('type_arguments')?.children ?? []) {
    walker.declareLocal(Kind.TypeParameter, argument, argument);
  }
  const type = walker.type(written);
  walker.set(method, Field.Owner, type);
  const name = parameter?.field('name');
  if (name) walker.locals.declare(name.text, type);
}

function signatureAndBody(declaration: number, node: SyntaxNode, walker: Walker): Expr {
  walker.inside(declaration, () => {
    if (node.type === 'method_declaration') receiver(declaration, node.field('receiver')?.firstChild, walker);
    typeParameters(declaration, node, walker);
    const types = node.field('result');
    const inputs = parameters(node.field('parameters'), walker);
    walker.setParameters(declaration, inputs);
    const outputs = types?.type === 'parameter_list' ? parameters(types, walker) : undefined;
    const results = outputs?.map(({ type }) => type);
    const result = !results ? walker.type(types) : results.length > 1 ? walker.tuple(results) : results[0];
    walker.setType(declaration, types ? result : NOTHING);
    // Only now, since in `func(url string) *url.URL` the parameter does not hide the package.
    for (const { name, type, isVariadic } of [...inputs, ...(outputs ?? [])]) {
      if (name) walker.locals.declare(name, isVariadic ? walker.builtin('slice', type) : type);
    }
    walker.body(() => walker.visitChildren(node.field('body')));
  });
  return walker.declared(declaration);
}

const callable: Handler = (node, walker) =>
  signatureAndBody(walker.declare(Kind.Function, node.field('name'), node), node, walker);

function declareHere(kind: Kind, name: SyntaxNode, node: SyntaxNode, walker: Walker): number {
  return walker.isInFunction ? walker.declareLocal(kind, name, node) : walker.declare(kind, name, node);
}

function typeSpec(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  if (!name) return;
  const isAlias = node.type === 'type_alias';
  const declaration = declareHere(isAlias ? Kind.TypeAlias : Kind.Type, name, node, walker);
  walker.inside(declaration, () => {
    typeParameters(declaration, node, walker);
    const type = node.field('type');
    if (isAlias) walker.setType(declaration, walker.type(type));
    else if (type) typeBody(declaration, type, walker);
  });
}

function typeBody(declaration: number, type: SyntaxNode, walker: Walker): void {
  const bases: Expr[] = [];
  if (type.type === 'struct_type') {
    for (const field of type.firstChild?.children ?? []) bases.push(...structField(field, walker));
  } else if (type.type === 'interface_type') {
    walker.flag(declaration, Flag.Interface | Flag.Structural);
    for (const element of type.children) {
      if (element.type === 'method_elem') callable(element, walker, UNKNOWN);
      else bases.push(walker.type(element));
    }
  } else {
    bases.push(walker.type(type));
  }
  walker.setList(declaration, Field.Bases, bases);
}

/** Returns the type if the field is embedded, which also makes a field of the type's name. */
function structField(field: SyntaxNode, walker: Walker): Expr[] {
  const written = field.field('type');
  const type = walker.type(written);
  const names = field.fields('name');
  const plain = written?.type === 'generic_type' ? written.field('type') : written;
  const embeddedName = plain?.field('name') ?? plain;
  for (const name of names.length > 0 ? names : [embeddedName]) {
    walker.setType(walker.declare(Kind.Value, name, field), type);
  }
  return names.length > 0 ? [] : [type];
}

const anonymousType: Handler = (node, walker) => {
  const declaration = walker.declare(Kind.Type, undefined, node, Flag.Local);
  walker.inside(declaration, () => typeBody(declaration, node, walker));
  return walker.instance(walker.declared(declaration));
};

/** The value for each of `count` names: `a, b := f()` takes a call apart, and `v, ok := m[k]` only adds a flag. */
function valuesFor(count: number, list: SyntaxNode | undefined, walker: Walker): Expr[] {
  const nodes = list?.type === 'expression_list' ? list.children : list ? [list] : [];
  const values = nodes.map((node) => walker.visit(node));
  if (count <= values.length || nodes[0]?.type !== 'call_expression') return values;
  return Array.from({ length: count }, (_, position) => walker.item(values[0] ?? UNKNOWN, position));
}

function shortDeclaration(node: SyntaxNode, walker: Walker): void {
  const names = node.field('left')?.children ?? [];
  const values = valuesFor(names.length, node.field('right'), walker);
  if (!node.child(':=')) return walker.visitChildren(node.field('left'));
  names.forEach(({ text }, position) => {
    // `:=` only assigns to a variable that the same block has declared already.
    if (walker.locals.frame.variables?.has(text)) return;
    walker.locals.declare(text, walker.copyOf(values[position] ?? UNKNOWN));
  });
}

function variableSpec(node: SyntaxNode, walker: Walker): void {
  const names = node.fields('name');
  const annotated = node.field('type') && walker.type(node.field('type'));
  const readValues = (): Expr[] => valuesFor(names.length, node.field('value'), walker);
  if (walker.isInFunction) {
    const values = readValues();
    names.forEach(({ text }, at) => walker.locals.declare(text, annotated ?? walker.copyOf(values[at] ?? UNKNOWN)));
    return;
  }
  const declarations = names.map((name) => walker.declare(Kind.Value, name, node));
  const values = walker.inside(declarations[0] ?? 0, readValues);
  declarations.forEach((declaration, at) => walker.setType(declaration, annotated, values[at]));
}

/** A constant with no value repeats the one above it, type and all. */
function constants(node: SyntaxNode, walker: Walker): void {
  let type = UNKNOWN;
  for (const spec of node.children) {
    const name = spec.field('name');
    if (spec.field('value') || !name) {
      const first = walker.declarationCount;
      variableSpec(spec, walker);
      type = walker.isInFunction
        ? (walker.locals.find(name?.text ?? '')?.value ?? UNKNOWN)
        : walker.get(first, Field.Type);
    } else if (walker.isInFunction) walker.locals.declare(name.text, type);
    else walker.setType(walker.declare(Kind.Value, name, spec), type);
  }
}

function rangeClause(node: SyntaxNode, walker: Walker): void {
  const range = walker.visit(node.field('right'));
  if (!node.child(':=')) return walker.visitChildren(node.field('left'));
  node.field('left')?.children.forEach(({ text }, position) => {
    walker.locals.declare(text, walker.memberOf(range, position === 0 ? '@key' : '@each'));
  });
}

function typeSwitch(node: SyntaxNode, walker: Walker): void {
  walker.visit(node.field('initializer'));
  const value = walker.copyOf(walker.visit(node.field('value')));
  const alias = node.field('alias')?.text;
  for (const clause of node.children.filter(({ type }) => type.endsWith('_case'))) {
    walker.locals.isolated(() => {
      const cases = clause.fields('type');
      const types = cases.map((type) => walker.type(type));
      const isOneType = types.length === 1 && cases[0]?.text !== 'nil';
      if (alias) walker.locals.declare(alias, isOneType ? (types[0] ?? UNKNOWN) : value);
      for (const statement of clause.children) if (statement.role !== 'type') walker.visit(statement);
    });
  }
}

function call(node: SyntaxNode, walker: Walker): Expr {
  const callee = node.field('function');
  const args = node.field('arguments')?.children ?? [];
  const name = callee?.type === 'identifier' ? callee.text : '';
  if ((name === 'new' || name === 'make') && !walker.locals.find(name)) {
    for (const size of args.slice(1)) walker.visit(size);
    return walker.type(args[0]);
  }
  const index = callee?.type === 'index_expression' ? callee.field('index') : undefined;
  if (index && /^(?:identifier|selector_expression)$/.test(index.type))
    return walker.call(callee?.field('operand'), args, [index]);
  return walker.call(callee, args, node.field('type_arguments'));
}

/** The grammar reads `f[T](x)` and `handlers[i](x)` as conversions to a generic type. */
function conversion(node: SyntaxNode, walker: Walker): Expr {
  const type = node.field('type');
  const operand = node.field('operand');
  if (type?.type === 'generic_type') {
    return walker.call(type.field('type'), operand ? [operand] : [], type.field('type_arguments'));
  }
  walker.visit(operand);
  return walker.type(type);
}

function literalValue(node: SyntaxNode | undefined, walker: Walker, type: Expr): Expr {
  let elementType: Expr | undefined;
  for (const element of node?.children ?? []) {
    const [first, second] = element.type === 'keyed_element' ? element.children : [element];
    const key = second && first?.firstChild;
    if (key?.type === 'identifier' && !walker.locals.find(key.text)) {
      // Only the literal's type tells a field's name from a constant that is a map's key.
      const keyExpr = walker.firstKnown(walker.memberOf(type, key.text), walker.named(key.text));
      walker.site(key, key.text, keyExpr, Use.Write);
    } else walker.visit(key);
    const value = (second ?? first)?.firstChild;
    walker.visit(value, value?.type === 'literal_value' ? (elementType ??= walker.memberOf(type, '@each')) : UNKNOWN);
  }
  return type;
}

function unary(node: SyntaxNode, walker: Walker): Expr {
  const operand = walker.visit(node.field('operand'));
  return node.first?.type === '<-' ? walker.memberOf(operand, '@each') : operand;
}

/** Arithmetic keeps a named type, such as a duration's, which either side may bring. */
function binary(node: SyntaxNode, walker: Walker): Expr {
  const [left, right] = [walker.visit(node.field('left')), walker.visit(node.field('right'))];
  const operator = node.field('operator')?.type ?? '';
  if (operator === '<<' || operator === '>>') return left;
  return /^(?:[-+*/%&|^]|&\^)$/.test(operator) ? walker.union([left, right]) : UNKNOWN;
}

const scoped: Handler = (node, walker) => walker.locals.isolated(() => walker.visitChildren(node));
const inner: Handler = (node, walker) => walker.type(node.firstChild);
const ignored: Handler = () => UNKNOWN;
const qualified =
  (qualifier: string, name: string, use: Use): Handler =>
  (node, walker) =>
    walker.member(walker.visit(node.field(qualifier)), node.field(name), use);

function namedType(node: SyntaxNode, walker: Walker): Expr {
  const type = walker.visit(node);
  walker.markUse(node, Use.Type);
  return type;
}

const sequence: Handler = (node, walker) => {
  walker.visit(node.field('length'));
  return walker.builtin('slice', walker.type(node.field('element')));
};
const instance: Handler = (node, walker) => walker.instance(namedType(node, walker));

const types: Handlers = {
  type_identifier: instance,
  qualified_type: instance,
  identifier: instance,
  selector_expression: instance,
  generic_type(node, walker) {
    const type = node.field('type');
    return type && walker.instance(namedType(type, walker), walker.types(node.field('type_arguments')));
  },
  pointer_type: inner,
  parenthesized_type: inner,
  type_elem: (node, walker) => walker.union(walker.types(node)),
  type_constraint: (node, walker) => walker.union(walker.types(node)),
  negated_type: inner,
  slice_type: sequence,
  array_type: sequence,
  implicit_length_array_type: sequence,
  map_type: (node, walker) => walker.builtin('map', walker.type(node.field('key')), walker.type(node.field('value'))),
  channel_type: (node, walker) => walker.builtin('chan', walker.type(node.field('value'))),
  function_type: callable,
  struct_type: anonymousType,
  interface_type: (node, walker) => (node.firstChild ? anonymousType(node, walker, UNKNOWN) : UNKNOWN),
};

const values: Handlers = {
  comment(node, walker) {
    if (!walker.uses.package && node.text.startsWith('//go:build ')) walker.uses.condition = node.text.slice(11).trim();
  },
  package_clause(node, walker) {
    walker.uses.package = node.firstChild?.text;
  },
  import_spec: importSpec,
  function_declaration: callable,
  method_declaration: callable,
  func_literal: callable,
  type_spec: typeSpec,
  type_alias: typeSpec,
  var_spec: variableSpec,
  const_declaration: constants,
  short_var_declaration: shortDeclaration,
  receive_statement: shortDeclaration,
  range_clause: rangeClause,
  type_switch_statement: (node, walker) => walker.locals.isolated(() => typeSwitch(node, walker)),
  block: scoped,
  if_statement: scoped,
  for_statement: scoped,
  expression_switch_statement: scoped,
  expression_case: scoped,
  default_case: scoped,
  communication_case: scoped,
  identifier: (node, walker) => walker.name(node),
  type_identifier: (node, walker) => walker.name(node),
  package_identifier: (node, walker) => walker.name(node),
  selector_expression: qualified('operand', 'field', Use.Value),
  qualified_type: qualified('package', 'name', Use.Value),
  call_expression: call,
  type_conversion_expression: conversion,
  type_instantiation_expression: (node, walker) => {
    const [type, ...args] = node.children;
    return walker.add(Op.Apply, walker.visit(type), walker.list(args.map((argument) => walker.type(argument))));
  },
  type_assertion_expression(node, walker) {
    walker.visit(node.field('operand'));
    return walker.type(node.field('type'));
  },
  composite_literal: (node, walker) => literalValue(node.field('body'), walker, walker.type(node.field('type'))),
  literal_value: literalValue,
  index_expression(node, walker) {
    const operand = walker.visit(node.field('operand'));
    walker.visit(node.field('index'));
    return walker.memberOf(operand, '@index');
  },
  slice_expression: (node, walker) => node.children.map((child) => walker.visit(child))[0],
  parenthesized_expression: (node, walker) => walker.copyOf(walker.visit(node.firstChild)),
  unary_expression: unary,
  binary_expression: binary,
  interpreted_string_literal: ignored,
  raw_string_literal: ignored,
};

export const go: UsesLanguage = { values, types, strings: ['interpreted_string_literal', 'raw_string_literal'] };
