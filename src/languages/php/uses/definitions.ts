import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { allOf, unparsedName } from '../../../syntax/uses/handlers.js';
import type { Handlers, Parameter, Walker } from '../../../syntax/uses/walker.js';
import { named } from './names.js';
import { declaredType, docOf, docType, tagsIn } from './types.js';

/** Result types that say less than what a method is seen to return. */
const CONTAINER = /(?:^array|^iterable|Builder|Collection|(?:Has|BelongsTo|Morph)\w*)$/;

const isName = ({ type }: SyntaxNode): boolean => type.endsWith('name');

/** A node for the word at an offset of the doc comment before `node`. */
function wordInDoc(node: SyntaxNode, doc: string, offset: number, word: string): SyntaxNode {
  const start = node.source.lastIndexOf(doc, node.start) + offset;
  return unparsedName(
    node.source,
    start,
    word,
    node.line + 1 - node.source.slice(start, node.start).split('\n').length,
  );
}

function annotate(declaration: number, node: SyntaxNode, doc: string, walker: Walker): void {
  const attributes = node.field('attributes')?.children.flatMap(({ children }) => children) ?? [];
  walker.setList(
    declaration,
    Field.Decorators,
    attributes.map((each) => walker.visit(each)),
  );
  const variables = tagsIn(doc, 'template').map(({ type, at }) => ({ name: wordInDoc(node, doc, at, type) }));
  if (variables.length > 0) walker.setTypeParameters(declaration, variables);
}

function declareField(
  variable: SyntaxNode | undefined,
  node: SyntaxNode,
  type: Expr | undefined,
  walker: Walker,
): number {
  const name = variable?.child('name');
  const flags = node.child('static_modifier') ? Flag.Static : 0;
  const declaration = walker.declare(Kind.Value, name, node, flags, walker.enclosing(Kind.Type));
  walker.setType(declaration, type, NOTHING);
  return declaration;
}

/** A property with no type holds whatever the class assigns to it. */
export function noteAssignment(name: SyntaxNode, value: Expr, walker: Walker): void {
  const declaration = walker.locals.find(`@field ${name.text}`)?.value;
  if (declaration) walker.set(declaration, Field.Type, walker.union([walker.get(declaration, Field.Type), value]));
  else if (declaration === undefined && walker.has(walker.container, Flag.Constructor))
    walker.setType(walker.declare(Kind.Value, name, name, 0, walker.enclosing(Kind.Type)), undefined, value);
}

function visitHooks(node: SyntaxNode, declaration: number, walker: Walker): void {
  for (const hook of node.child('property_hook_list')?.children ?? []) {
    walker.inside(declaration, () => {
      walker.locals.declareOpen('$value', walker.get(declaration, Field.Type));
      parametersOf(hook, '', walker);
      walker.body(() => walker.visit(hook.field('body')));
    });
  }
}

export function parametersOf(node: SyntaxNode, doc: string, walker: Walker, given?: (at: number) => Expr): Parameter[] {
  const tags = tagsIn(doc, 'param');
  return (node.field('parameters')?.children ?? []).map((each, at) => {
    const variable = each.field('name')?.find('variable_name');
    const documented = tags.findLast(({ name }) => name === variable?.text)?.type;
    const type = declaredType(each.field('type'), documented, each, walker) ?? given?.(at) ?? UNKNOWN;
    const isVariadic = each.type === 'variadic_parameter';
    walker.visit(each.field('attributes'));
    walker.visit(each.field('default_value'));
    walker.locals.declareOpen(variable?.text ?? '', isVariadic ? walker.builtin('Array', type) : type);
    if (each.type === 'property_promotion_parameter')
      visitHooks(each, declareField(variable, each, type, walker), walker);
    return { type, isVariadic, isOptional: each.field('default_value') !== undefined };
  });
}

function callable(node: SyntaxNode, walker: Walker): void {
  const [name, doc, written] = [node.field('name'), docOf(node), node.field('return_type')];
  const flags =
    (name?.text === '__construct' ? Flag.Constructor : 0) | (node.child('static_modifier') ? Flag.Static : 0);
  // A function is global wherever it is written.
  const declaration = walker.declare(
    Kind.Function,
    name,
    node,
    flags,
    node.type === 'function_definition' ? 0 : undefined,
  );
  walker.inside(declaration, () => {
    annotate(declaration, node, doc, walker);
    walker.setParameters(declaration, parametersOf(node, doc, walker));
    const result = declaredType(written, tagsIn(doc, 'return').at(-1)?.type, node, walker);
    const inferred = walker.body(() => walker.visit(node.field('body')));
    const isVague = result && written && CONTAINER.test(written.text) && inferred > NOTHING;
    walker.setType(
      declaration,
      isVague ? allOf([inferred, result], walker) : result || undefined,
      node.field('body') ? inferred : UNKNOWN,
    );
  });
}

function properties(node: SyntaxNode, walker: Walker): void {
  const type = declaredType(node.field('type'), tagsIn(docOf(node), 'var').at(-1)?.type, node, walker);
  walker.visit(node.field('attributes'));
  for (const each of node.children.filter((one) => one.type === 'property_element')) {
    const declaration = declareField(each.field('name'), node, type, walker);
    walker.locals.declare(`@field ${each.find('name')?.text}`, type === undefined ? declaration : 0);
    walker.inside(declaration, () => walker.visit(each.field('default_value')));
    visitHooks(node, declaration, walker);
  }
}

/** `A::run insteadof B` and `run as start`. */
function adaptTraits(node: SyntaxNode, walker: Walker): void {
  for (const clause of node.child('use_list')?.children ?? []) {
    const [source, last] = [clause.firstChild, clause.children.at(-1)];
    const name = clause.type === 'use_as_clause' ? last : source?.children.at(-1);
    if (!source || name?.type !== 'name') continue;
    const traits = source.firstChild ? [source.firstChild] : node.children.filter(isName);
    const holder = allOf(
      traits.map((each) => walker.instance(named(each, walker, Use.Qualifier))),
      walker,
    );
    walker.setType(
      walker.declare(Kind.Alias, name, clause),
      walker.member(holder, source.children.at(-1) ?? source, Use.Import),
    );
  }
}

/** What `@property` and `@method` say that a class has. */
function documentedMembers(node: SyntaxNode, doc: string, walker: Walker): void {
  for (const [tag, kind] of [
    ['property', Kind.Value],
    ['method', Kind.Function],
  ] as const) {
    for (const { type, name, at } of tagsIn(doc, tag)) {
      const word = name && wordInDoc(node, doc, at + Number(kind === Kind.Value), name.replace('$', ''));
      if (word)
        walker.setType(
          walker.declare(kind, word, word, kind === Kind.Function ? Flag.Signature | Flag.Variadic : 0),
          docType(type, node, walker),
        );
    }
  }
}

/** A trait's methods come before those of the base class. */
export function typeDeclaration(node: SyntaxNode, walker: Walker): number {
  const [name, doc, members] = [node.field('name'), docOf(node), node.field('body')?.children ?? []];
  const flags = (name ? 0 : Flag.Local) | (node.type === 'interface_declaration' ? Flag.Interface : 0);
  const declaration = walker.declare(Kind.Type, name, node, flags, name ? 0 : undefined);
  const uses = members.filter(({ type }) => type === 'use_declaration');
  walker.inside(declaration, () => {
    annotate(declaration, node, doc, walker);
    const written = [...uses, node.child('base_clause'), node.child('class_interface_clause')].flatMap(
      (each) => each?.children.filter(isName) ?? [],
    );
    const documented = ['extends', 'implements'].flatMap((tag) => tagsIn(doc, tag));
    const bases = written.map((each) => {
      const generic = documented.find(({ type }) => type.split('<')[0]!.endsWith(each.text))?.type;
      return declaredType(each, generic, each, walker) ?? UNKNOWN;
    });
    const mixins = tagsIn(doc, 'mixin').map(({ type }) => docType(type, node, walker));
    walker.setList(declaration, Field.Bases, [
      ...bases,
      ...mixins,
      ...(node.type === 'enum_declaration' ? [walker.builtin('enum')] : []),
    ]);
    documentedMembers(node, doc, walker);
    // Properties first, since a method that assigns to one may stand above it.
    const isProperty = ({ type }: SyntaxNode): boolean => type === 'property_declaration';
    for (const each of [...members.filter(isProperty), ...members.filter((one) => !isProperty(one))])
      walker.visit(each);
  });
  return declaration;
}

const declareType = (node: SyntaxNode, walker: Walker): void => void typeDeclaration(node, walker);

export const definitions: Handlers = {
  class_declaration: declareType,
  interface_declaration: declareType,
  trait_declaration: declareType,
  enum_declaration: declareType,
  function_definition: callable,
  method_declaration: callable,
  property_declaration: properties,
  use_declaration: adaptTraits,
  const_element(node, walker) {
    const declaration = walker.declare(Kind.Value, node.firstChild, node, Flag.Static);
    walker.setType(
      declaration,
      undefined,
      walker.inside(declaration, () => walker.copyOf(walker.visit(node.firstChild?.nextChild))),
    );
  },
  enum_case: (node, walker) =>
    walker.setType(
      walker.declare(Kind.Value, node.field('name'), node, Flag.Static),
      walker.add(Op.This, walker.container),
    ),
  attribute(node, walker) {
    const type = node.firstChild && named(node.firstChild, walker, Use.Type);
    return walker.resultOf(
      type ?? UNKNOWN,
      node.field('parameters')?.children.map((each) => walker.visit(each.children.at(-1))),
    );
  },
};
