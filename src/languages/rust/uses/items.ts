// Rust's items: modules, imports, types, traits, impl blocks and functions.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { allOf } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';
import { boundsOf, inlineModules, MODULE_MARK, prefix, SELF_TYPE } from './paths.js';
import { bind, payloadName } from './patterns.js';

/** The library type with the members that deriving gives. */
const DERIVED = 'Derived';
const DEFAULT_BUILD =
  /^(?:unix|test|debug_assertions|feature|target_has_atomic)$|"(?:linux|unix|gnu|x86_64|64|little)"/;

/** For each condition in the parentheses of a `cfg`, whether a build for Linux with every feature meets it. */
function conditions(list: SyntaxNode | undefined): boolean[] {
  return (list?.children ?? []).flatMap(({ type, text, nextChild }) => {
    if (type !== 'identifier') return [];
    if (nextChild?.type !== 'token_tree')
      return DEFAULT_BUILD.test(text) || DEFAULT_BUILD.test(nextChild?.type === 'string_literal' ? nextChild.text : '');
    const inner = conditions(nextChild);
    return text === 'any' ? inner.includes(true) : inner.every(Boolean) !== (text === 'not');
  });
}

/** Visits a file or a body. What is built only for other platforms gives way to its namesakes. */
export function items(list: SyntaxNode, walker: Walker): Expr {
  let [isBuilt, location, value] = [true, undefined as SyntaxNode | undefined, NOTHING];
  for (const node of list.children) {
    if (node.type === 'attribute_item') {
      const name = node.firstChild?.firstChild?.text;
      if (name === 'cfg') isBuilt &&= conditions(node.firstChild?.field('arguments')).every(Boolean);
      if (name === 'path') location = node.firstChild?.field('value');
      continue;
    }
    const first = walker.declarationCount;
    const visit = (): Expr => (node.type === 'mod_item' ? module(node, location, walker) : walker.visit(node));
    const own = isBuilt ? visit() : walker.locals.isolated(visit);
    for (let id = first; !isBuilt && id < walker.declarationCount; id++) walker.flag(id, Flag.Optional);
    if (isBuilt) value = own;
    [isBuilt, location] = [true, undefined];
  }
  return value;
}

function alias(name: string, node: SyntaxNode, target: Expr, walker: Walker): void {
  walker.setType(walker.declare(Kind.Alias, name, node), target);
}

function module(node: SyntaxNode, location: SyntaxNode | undefined, walker: Walker): Expr {
  const [name = node, body] = [node.field('name'), node.field('body')];
  if (body) {
    const block = walker.declare(Kind.Namespace, name, node);
    alias(name.text + MODULE_MARK, name, walker.declared(block), walker);
    walker.inside(block, () => items(body, walker));
  } else {
    const file = location?.text.slice(1, -1) ?? name.text.replace(/^r#/, '');
    const stem = file.replace(/(?:\/mod)?\.rs$/, '').replace(/.*\//, '');
    const specifier = ['.', ...inlineModules(walker), file].join('/');
    alias(name.text + MODULE_MARK, name, walker.module(specifier, node, stem), walker);
  }
  return NOTHING;
}

/** One branch of a `use`. `outer` is the path before the braces around it, which ends in `outerName`. */
function useTree(node: SyntaxNode, walker: Walker, outer?: Expr, outerName?: SyntaxNode): void {
  const written = node.type === 'use_as_clause' ? (node.field('path') ?? node) : node;
  const name = written.field('name') ?? written;
  if (node.type === 'use_wildcard') return walker.open(prefix(node.firstChild, walker, outer) ?? UNKNOWN);
  const target = prefix(written.field('path'), walker, outer);
  if (node.type.endsWith('use_list')) {
    const last = node.field('path')?.field('name') ?? node.field('path') ?? outerName;
    for (const item of (node.field('list') ?? node).children) useTree(item, walker, target, last);
    return;
  }
  const local = node.field('alias') ?? (name.type === 'self' ? outerName : name) ?? name;
  const mark = /^[a-z_]/.test(local.text) ? MODULE_MARK : '';
  if (name.type === 'self' && target) return alias(local.text + mark, local, target, walker);
  if (mark) alias(local.text + mark, local, prefix(name, walker, target) ?? UNKNOWN, walker);
  if (target === undefined && mark) return;
  const imported = target === undefined ? walker.name(name, Use.Import) : walker.member(target, name, Use.Import);
  alias(local.text, local, imported, walker);
}

/** Declares the type parameters of an item, with the bounds of its `where` clause. */
function generics(declaration: number, node: SyntaxNode, walker: Walker): void {
  const written = node.field('type_parameters')?.children.filter(({ type }) => type === 'type_parameter') ?? [];
  const parameters = written.map((each) => ({ name: each.field('name'), fallback: each.field('default_type') }));
  const first = walker.declarationCount;
  if (written.length > 0) walker.setTypeParameters(declaration, parameters);
  const bounds = new Map(written.map((each) => [each.field('name')?.text, boundsOf(each.field('bounds'), walker)]));
  for (const predicate of node.child('where_clause')?.children ?? []) {
    const more = boundsOf(predicate.field('bounds'), walker);
    bounds.get(predicate.field('left')?.text)?.push(...more);
  }
  [...bounds.values()].forEach((own, at) => walker.set(first + at, Field.Type, allOf(own, walker)));
}

function item(kind: Kind, node: SyntaxNode, walker: Walker, flags: number, fill: (declaration: number) => void): Expr {
  const declaration = walker.declare(kind, node.field('name'), node, flags);
  walker.inside(declaration, () => {
    generics(declaration, node, walker);
    fill(declaration);
  });
  return NOTHING;
}

function isReceiver(parameter: SyntaxNode | undefined): boolean {
  return parameter?.type === 'self_parameter' || parameter?.field('pattern')?.type === 'self';
}

function parameterTypes(parameters: SyntaxNode[], walker: Walker): Expr[] {
  return parameters.map((parameter) => {
    const written = parameter.field('type');
    const type = written ? walker.type(written) : (walker.locals.find(SELF_TYPE)?.value ?? UNKNOWN);
    bind(parameter.field('pattern') ?? parameter.child('self'), type, walker);
    return type;
  });
}

const fn: Handler = (node, walker) => {
  const parameters = node.field('parameters')?.children.filter(({ type }) => type !== 'attribute_item') ?? [];
  const [hasReceiver, body, block] = [isReceiver(parameters[0]), node.field('body'), walker.container];
  return item(Kind.Function, node, walker, body ? 0 : Flag.Signature, (declaration) => {
    // The arguments of `Stack::new(item)` tell the type parameters of its impl block.
    const outer = hasReceiver ? 0 : walker.get(block, Field.TypeParameters);
    if (!walker.get(declaration, Field.TypeParameters)) walker.set(declaration, Field.TypeParameters, outer);
    const types = parameterTypes(parameters, walker).slice(Number(hasReceiver));
    walker.setParameters(
      declaration,
      types.map((type) => ({ type })),
    );
    const result = node.field('return_type') ? walker.type(node.field('return_type')) : NOTHING;
    const isAsync = node.child('function_modifiers')?.child('async');
    walker.setType(declaration, isAsync ? walker.builtin('Future', result) : result);
    walker.body(() => walker.visit(body, result), result);
  });
};

function fields(body: SyntaxNode | undefined, walker: Walker): void {
  const isOrdered = body?.type === 'ordered_field_declaration_list';
  const list = isOrdered ? body.fields('type') : body?.children.filter(({ type }) => type === 'field_declaration');
  list?.forEach((each, at) => {
    const declaration = walker.declare(Kind.Value, isOrdered ? String(at) : each.field('name'), each);
    walker.setType(declaration, walker.type(isOrdered ? each : each.field('type')));
  });
}

function variant(node: SyntaxNode, self: Expr, walker: Walker): void {
  const body = node.field('body');
  const types = body?.type === 'ordered_field_declaration_list' ? walker.types(body.fields('type')) : [];
  // As members of the enum, the payloads take its type arguments.
  types.forEach((type, at) =>
    walker.setType(
      walker.declare(Kind.Value, payloadName(node.field('name')?.text ?? '', at), node, Flag.Static),
      type,
    ),
  );
  const kind = !body ? Kind.Value : body.type === 'field_declaration_list' ? Kind.Type : Kind.Function;
  item(kind, node, walker, Flag.Static, (declaration) => {
    walker.setType(declaration, self);
    walker.visit(node.field('value'));
    if (kind === Kind.Type) return fields(body, walker);
    walker.setParameters(
      declaration,
      types.map((type) => ({ type })),
    );
  });
}

function declareSelf(declaration: number, walker: Walker): Expr {
  const self = walker.add(Op.This, declaration);
  walker.locals.declare(SELF_TYPE, self);
  return self;
}

const dataType: Handler = (node, walker) =>
  item(Kind.Type, node, walker, 0, (declaration) => {
    const self = declareSelf(declaration, walker);
    walker.setList(declaration, Field.Bases, [walker.builtin(DERIVED)]);
    if (node.type !== 'enum_item') return fields(node.field('body'), walker);
    for (const each of node.field('body')?.children ?? [])
      if (each.type === 'enum_variant') variant(each, self, walker);
  });

const trait: Handler = (node, walker) =>
  item(Kind.Type, node, walker, Flag.Interface, (declaration) => {
    declareSelf(declaration, walker);
    walker.setList(declaration, Field.Bases, boundsOf(node.field('bounds'), walker));
    walker.visit(node.field('body'));
  });

const impl: Handler = (node, walker) =>
  item(Kind.Extension, node, walker, 0, (block) => {
    const owner = walker.type(node.field('type'));
    walker.set(block, Field.Owner, owner);
    walker.locals.declare(SELF_TYPE, owner);
    const written = node.field('trait');
    const base = walker.type(written);
    walker.visit(node.field('body'));
    const isIterator = written?.text.endsWith('Iterator') && !written.text.endsWith('IntoIterator');
    const iterator = isIterator && walker.builtin('Iterator', walker.instance(walker.memberOf(owner, 'Item')));
    if (written) walker.setList(block, Field.Bases, [iterator || base]);
  });

const typeAlias: Handler = (node, walker) =>
  item(Kind.TypeAlias, node, walker, 0, (declaration) => {
    const bounds = allOf(boundsOf(node.field('bounds'), walker), walker);
    walker.setType(declaration, walker.type(node.field('type')) || bounds);
  });

const constant: Handler = (node, walker) =>
  item(Kind.Value, node, walker, Flag.Static, (declaration) => {
    walker.setType(declaration, walker.type(node.field('type')));
    walker.visit(node.field('value'));
  });

export const rustItems: Handlers = {
  source_file: items,
  declaration_list: items,
  use_declaration: (node, walker) => useTree(node.field('argument') ?? node, walker),
  extern_crate_declaration(node, walker) {
    const [name = node, local = name] = [node.field('name'), node.field('alias')];
    alias(local.text + MODULE_MARK, local, walker.module(name.text, node, name.text), walker);
  },
  function_item: fn,
  function_signature_item: fn,
  struct_item: dataType,
  union_item: dataType,
  enum_item: dataType,
  trait_item: trait,
  impl_item: impl,
  type_item: typeAlias,
  associated_type: typeAlias,
  const_item: constant,
  static_item: constant,
};
