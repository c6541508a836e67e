// Rust's paths and types. Modules, macros and fields each have a namespace of their own, which a mark on the name keeps
// apart: `parse::` is a module, `parse!` a macro, `.parse` a field and `parse` a function.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { allOf, nameOfDeclaration } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';

export const MODULE_MARK = '::';
export const MACRO_MARK = '!';
export const SELF_TYPE = 'Self';

/** What the web and game frameworks hand a handler its arguments in. Each gives what it holds by `Deref` or a pattern. */
export const WRAPPER = /^(?:Lazy|State|Json|Query|Form|Extension|Data|Res|ResMut)$/;

/** Dependencies' versions of standard types, by the standard type that they work like. */
const LOOK_ALIKES: [RegExp, string][] = [
  [/Result$/, 'Result'],
  [/^(?:\w*Hash|Index|Dash)Map$/, 'HashMap'],
  [/^(?:\w*Hash|Index)Set$|^(?:Array|Thin)Vec$/, 'Vec'],
  [/^(?:Mutex|RwLock)$/, 'Lock'],
  [WRAPPER, 'Box'],
];

const isModuleName = (name: string): boolean => /^[a-z_]/.test(name);

/** The `mod` block around a declaration, itself included; 0 for the file. */
function moduleAround(walker: Walker, from: number): number {
  let scope = from;
  while (scope && (walker.get(scope, Field.Kind) !== Kind.Namespace || walker.has(scope, Flag.Local))) {
    scope = walker.get(scope, Field.Parent);
  }
  return scope;
}

/** The names of the `mod` blocks around the current place, outermost first. */
export function inlineModules(walker: Walker): string[] {
  const names: string[] = [];
  for (let scope = walker.container; (scope = moduleAround(walker, scope)); scope = walker.get(scope, Field.Parent)) {
    names.unshift(nameOfDeclaration(scope, walker));
  }
  return names;
}

/** `self`, `super` or `crate`. */
function relativeModule(word: string, node: SyntaxNode, walker: Walker): Expr {
  const own = moduleAround(walker, walker.container);
  if (word === 'crate' || (word === 'super' && !own)) return walker.module(word, node, word);
  const scope = word === 'super' ? moduleAround(walker, walker.get(own, Field.Parent)) : own;
  return scope ? walker.declared(scope) : walker.module('self', node, 'self');
}

/** A marked name in `target`, or in scope if there is none. Its site has the name as it is written. */
export function marked(node: SyntaxNode, name: string, target: Expr | undefined, use: Use, walker: Walker): Expr {
  const expr = target === undefined ? walker.named(name) : walker.memberOf(target, name);
  walker.site(node, node.text, expr, use);
  return expr;
}

/** A segment that another follows. `target` is what precedes it, if anything does. */
export function qualifier(node: SyntaxNode, target: Expr | undefined, walker: Walker): Expr {
  const name = node.text.replace('$crate', 'crate');
  if (name.startsWith('$')) return UNKNOWN;
  if (target === undefined && /^(?:self|super|crate)$/.test(name)) return relativeModule(name, node, walker);
  if (isModuleName(name)) return marked(node, name + MODULE_MARK, target, Use.Import, walker);
  return target === undefined ? walker.name(node, Use.Qualifier) : walker.member(target, node, Use.Qualifier);
}

/** What precedes the last `::` of a path. */
export function prefix(node: SyntaxNode | undefined, walker: Walker, target?: Expr): Expr | undefined {
  if (!node) return target;
  if (node.type === 'bracketed_type') return walker.type(node.firstChild);
  if (node.type === 'generic_type') return walker.type(node);
  const name = node.field('name');
  return qualifier(name ?? node, name ? prefix(node.field('path'), walker, target) : target, walker);
}

export function path(node: SyntaxNode, walker: Walker, use = Use.Value): Expr {
  const name = node.field('name') ?? node;
  const target = prefix(node.field('path'), walker);
  return target === undefined ? walker.name(name, use) : walker.member(target, name, use);
}

function namedType(node: SyntaxNode, walker: Walker, typeArguments?: SyntaxNode): Expr {
  const name = (node.field('name') ?? node).text;
  if (name === SELF_TYPE) return walker.locals.find(SELF_TYPE)?.value ?? UNKNOWN;
  if (name === '_') return UNKNOWN;
  const type = path(node, walker, Use.Type);
  const args = walker.types(typeArguments?.children.filter((each) => each.type !== 'lifetime'));
  const standard = args.length > 0 ? LOOK_ALIKES.find(([names]) => names.test(name))?.[1] : undefined;
  return walker.firstKnown(walker.instance(type, args), standard ? walker.builtin(standard, ...args) : UNKNOWN);
}

export function boundsOf(list: SyntaxNode | undefined, walker: Walker): Expr[] {
  return walker.types(list?.children.filter(({ type }) => type !== 'lifetime' && type !== 'removed_trait_bound'));
}

const generic: Handler = (node, walker) => namedType(node.field('type') ?? node, walker, node.field('type_arguments'));
const through =
  (field: string): Handler =>
  (node, walker) =>
    walker.type(node.field(field));

export const rustTypes: Handlers = {
  type_identifier: (node, walker) => namedType(node, walker),
  scoped_type_identifier: (node, walker) => namedType(node, walker),
  generic_type: generic,
  generic_type_with_turbofish: generic,
  primitive_type: (node, walker) => walker.builtin(node.text === 'str' ? 'str' : 'scalar'),
  reference_type: through('type'),
  pointer_type: through('type'),
  type_binding: through('type'),
  higher_ranked_trait_bound: through('type'),
  abstract_type: through('trait'),
  dynamic_type: through('trait'),
  bounded_type: (node, walker) => allOf(boundsOf(node, walker), walker),
  qualified_type: (node, walker) => allOf(walker.types(node), walker),
  tuple_type: (node, walker) => (node.child(',') ? walker.tuple(walker.types(node)) : walker.type(node.firstChild)),
  unit_type: () => NOTHING,
  never_type: () => NOTHING,
  array_type(node, walker) {
    walker.visit(node.field('length'));
    return walker.builtin('Vec', walker.type(node.field('element')));
  },
  function_type(node, walker) {
    const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
    const parameters = walker.types(node.field('parameters')).map((type) => ({ type }));
    walker.setParameters(declaration, parameters);
    walker.setType(declaration, walker.type(node.field('return_type')));
    return walker.declared(declaration);
  },
};
