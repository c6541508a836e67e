// Go's imports, functions, types, variables and constants.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, UNKNOWN } from '../../../syntax/uses/facts.js';
import type { Handler, Parameter, Walker } from '../../../syntax/uses/walker.js';

/** The name that a package most likely has: `chi` for `github.com/go-chi/chi/v5`, `yaml` for `gopkg.in/yaml.v3`. */
export function goPackageName(importPath: string): string {
  const last =
    importPath
      .replace(/[/.]v\d+$/, '')
      .split('/')
      .at(-1) ?? '';
  return last.replace(/^go-|[-.]go$/g, '');
}

export function importSpec(node: SyntaxNode, walker: Walker): void {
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

export const callable: Handler = (node, walker) =>
  signatureAndBody(walker.declare(Kind.Function, node.field('name'), node), node, walker);

function declareHere(kind: Kind, name: SyntaxNode, node: SyntaxNode, walker: Walker): number {
  return walker.isInFunction ? walker.declareLocal(kind, name, node) : walker.declare(kind, name, node);
}

export function typeSpec(node: SyntaxNode, walker: Walker): void {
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

export const anonymousType: Handler = (node, walker) => {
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

export function shortDeclaration(node: SyntaxNode, walker: Walker): void {
  const names = node.field('left')?.children ?? [];
  const values = valuesFor(names.length, node.field('right'), walker);
  if (!node.child(':=')) return walker.visitChildren(node.field('left'));
  names.forEach(({ text }, position) => {
    // `:=` only assigns to a variable that the same block has declared already.
    if (walker.locals.frame.variables?.has(text)) return;
    walker.locals.declare(text, walker.copyOf(values[position] ?? UNKNOWN));
  });
}

export function variableSpec(node: SyntaxNode, walker: Walker): void {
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
export function constants(node: SyntaxNode, walker: Walker): void {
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
