import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { nameOfDeclaration } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Parameter, Walker } from '../../../syntax/uses/walker.js';
import { classNamed, lastName } from './types.js';
import { construct, delegateConstruction, field, parameter } from '../../shared/managed-uses.js';
import { dottedNames, markPackage } from '../../shared/package-uses.js';
import { operatorName } from '../../shared/typed/expressions.js';
import { hiddenMember } from '../../shared/typed/declarations.js';

/** Among the `names` of a file whose `using` directives hold for its whole project. */
export const GLOBAL_USING_MARK = '@global';

const hasModifier = (node: SyntaxNode, word: string): boolean =>
  node.children.some((each) => each.type === 'modifier' && each.text === word);

/** A named argument keeps its wrapper, and so has no type: its position says nothing. */
export function argumentsOf(list: SyntaxNode | undefined): SyntaxNode[] {
  return list?.children.map((each) => (each.field('name') ? each : (each.firstChild ?? each))) ?? [];
}

function using(node: SyntaxNode, walker: Walker): void {
  const [alias, target] = [node.field('name'), node.children.at(-1)];
  if (!target) return;
  if (node.child('global')) walker.nameId(GLOBAL_USING_MARK);
  if (alias || node.child('static')) {
    const isName = target.type === 'identifier' || target.type.endsWith('_name');
    const type = isName ? classNamed(target, walker) : UNKNOWN;
    walker.markUse(target, Use.Import);
    return alias ? walker.setType(walker.declare(Kind.Alias, alias, node, Flag.Private), type) : walker.open(type);
  }
  const path = dottedNames(target).flatMap(({ text }) => (text === 'global' ? [] : text));
  const module = walker.module(path.join('.'), node, path.at(-1) ?? '');
  const outer = namespacePath(walker);
  // Inside a namespace, the name may be relative to it.
  walker.open(module);
  if (outer.length > 0)
    walker.open(path.slice(1).reduce((held, name) => walker.memberOf(held, name), walker.named(path[0] ?? '')));
}

function namespacePath(walker: Walker): string[] {
  const path: string[] = [];
  for (let each = walker.container; each; each = walker.get(each, Field.Parent)) {
    path.unshift(nameOfDeclaration(each, walker));
  }
  return path;
}

/** A file-scoped namespace stays open to the end of the file. */
function namespace(node: SyntaxNode, walker: Walker): void {
  const [outer, body] = [walker.container, node.field('body')];
  for (const name of dottedNames(node.field('name'))) {
    walker.container = walker.declare(Kind.Namespace, name, body ? node : (node.parent ?? node));
  }
  markPackage(namespacePath(walker), walker);
  walker.visitChildren(body);
  if (body) walker.container = outer;
}

function visitAttributes(node: SyntaxNode, walker: Walker): void {
  for (let each = node.first; each?.type === 'attribute_list'; each = each.next) walker.visitChildren(each);
}

/** `[Audit]` names `AuditAttribute`. */
function attribute(node: SyntaxNode, walker: Walker): void {
  const { name } = lastName(node.field('name') ?? node);
  const whole = name.text.endsWith('Attribute') ? name.text : `${name.text}Attribute`;
  walker.site(name, whole, walker.named(whole), Use.Type);
  for (const each of node.child('attribute_argument_list')?.children ?? []) walker.visit(each.children.at(-1));
}

/** The `extension(Kite kite) { ... }` that a member is written in. */
const blockOf = ({ parent }: SyntaxNode): SyntaxNode | undefined =>
  parent?.type === 'extension_body' ? parent.parent : undefined;

/** A member of an extension block takes the block's receiver before its own parameters. */
function receiverOf(node: SyntaxNode, walker: Walker): Parameter[] {
  const receiver = blockOf(node)?.child('receiver_parameter');
  if (!receiver || node.type === 'operator_declaration') return [];
  walker.flag(walker.container, Flag.Extension | (hasModifier(node, 'static') ? Flag.Static : 0));
  return [parameter(receiver.field('name'), walker.type(receiver.field('type')), walker)];
}

function typeParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const parts = [...(blockOf(node)?.children ?? []), ...node.children];
  const names = parts.flatMap((list) =>
    list.type === 'type_parameter_list' ? list.children.map((each) => each.field('name')) : [],
  );
  if (names.length === 0) return;
  const clauses = parts.filter(({ type }) => type === 'type_parameter_constraints_clause');
  const boundOf = (name: SyntaxNode | undefined): SyntaxNode | undefined =>
    clauses.find(({ firstChild }) => firstChild?.text === name?.text);
  walker.setTypeParameters(
    declaration,
    names.map((name) => ({ name, bound: boundOf(name) })),
  );
}

/** The grammar gives a `params` parameter no node: its type and name are fields of the list. */
function parameters(list: SyntaxNode | undefined, walker: Walker): Parameter[] {
  const plain = (list?.children ?? []).filter(({ type }) => type === 'parameter');
  const declared = plain.map((each): Parameter => {
    visitAttributes(each, walker);
    const fallback = each.child('=')?.nextChild;
    walker.visit(fallback);
    return {
      ...parameter(each.field('name'), walker.type(each.field('type')), walker),
      isOptional: fallback !== undefined,
    };
  });
  const rest = list?.field('type');
  if (!rest) return declared;
  const element = rest.field('type') ?? lastName(rest).given?.firstChild;
  return [
    ...declared,
    parameter(
      list?.field('name'),
      walker.type(element?.field('type') && rest.type === 'nullable_type' ? element.field('type') : element),
      walker,
      true,
    ),
  ];
}

function signatureAndBody(declaration: number, node: SyntaxNode, walker: Walker): void {
  walker.inside(declaration, () => {
    visitAttributes(node, walker);
    typeParameters(declaration, node, walker);
    const result = walker.type(node.field('returns') ?? node.field('type'));
    walker.setType(declaration, result);
    walker.setParameters(declaration, [...receiverOf(node, walker), ...parameters(node.field('parameters'), walker)]);
    const initializer = node.child('constructor_initializer');
    const keyword = initializer?.child('this') ?? initializer?.child('base');
    if (keyword) delegateConstruction(keyword, argumentsOf(initializer?.child('argument_list')), walker);
    const returned = hasModifier(node, 'async') ? walker.memberOf(result, '@await') : result;
    walker.body(() => walker.visit(node.field('body')), returned);
  });
}

function method(node: SyntaxNode, walker: Walker): void {
  const first = node.field('parameters')?.firstChild;
  const isConstructor = node.type === 'constructor_declaration' && !hasModifier(node, 'static');
  const isExtension = first !== undefined && hasModifier(first, 'this');
  // An explicit implementation and a static constructor cannot be called by name.
  const isHidden =
    node.child('explicit_interface_specifier') ?? (node.type === 'constructor_declaration' && !isConstructor);
  const flags =
    (isConstructor ? Flag.Constructor : 0) | (isExtension ? Flag.Extension : 0) | (isHidden ? Flag.Private : 0);
  const declaration = walker.declare(Kind.Function, node.field('name'), node, flags);
  signatureAndBody(declaration, node, walker);
}

function operator(node: SyntaxNode, walker: Walker): void {
  const [symbol, keyword] = [node.field('operator')?.text, node.child('operator')];
  const declaration = walker.declare(Kind.Function, keyword ?? '', node);
  walker.set(
    declaration,
    Field.Name,
    walker.nameId(symbol ? operatorName(symbol) : node.child('implicit') ? '@implicit' : '@operator'),
  );
  signatureAndBody(declaration, node, walker);
}

/** A local function can be called before it is declared, so the block declares it. */
export function withLocalFunctions(block: SyntaxNode, walker: Walker): void {
  const declared = new Map<SyntaxNode, number>();
  const unwrapped = (each: SyntaxNode): SyntaxNode =>
    each.type === 'global_statement' ? (each.firstChild ?? each) : each;
  const statements = block.children.map(unwrapped);
  for (const each of statements) {
    const name = each.type === 'local_function_statement' && each.field('name');
    if (name) declared.set(each, walker.declareLocal(Kind.Function, name, each));
  }
  for (const each of statements) {
    const declaration = declared.get(each);
    if (declaration) signatureAndBody(declaration, each, walker);
    else walker.visit(each);
  }
}

function property(node: SyntaxNode, walker: Walker): void {
  const flags = Flag.Getter | (node.child('explicit_interface_specifier') ? Flag.Private : 0);
  const declaration = walker.declare(Kind.Function, node.field('name') ?? node.child('this'), node, flags);
  if (node.type === 'indexer_declaration')
    walker.setType(walker.addDeclaration(Kind.Alias, '@index'), walker.declared(declaration));
  walker.inside(declaration, () => {
    visitAttributes(node, walker);
    typeParameters(declaration, node, walker);
    const type = walker.type(node.field('type'));
    walker.setType(declaration, type);
    walker.setParameters(declaration, [...receiverOf(node, walker), ...parameters(node.field('parameters'), walker)]);
    walker.body(() => {
      walker.visit(node.field('value'), type);
      for (const accessor of node.field('accessors')?.children ?? []) {
        walker.locals.declare('value', type);
        walker.visit(accessor.field('body'));
      }
    }, type);
  });
}

function fields(node: SyntaxNode, walker: Walker): void {
  visitAttributes(node, walker);
  const [written, ...declarators] = node.child('variable_declaration')?.children ?? [];
  const type = walker.type(written);
  for (const each of declarators) field(each.field('name') ?? each, node, type, each.child('=')?.nextChild, walker);
}

/** Its parameters are in scope in the whole type; a record's are also its properties. */
function primaryConstructor(node: SyntaxNode, list: SyntaxNode, superclass: Expr, walker: Walker): void {
  const isRecord = node.type === 'record_declaration';
  const declared = isRecord ? walker.locals.isolated(() => parameters(list, walker)) : parameters(list, walker);
  const bases = node.child('base_list');
  const constructor = walker.declare(Kind.Function, node.field('name'), bases ?? list, Flag.Constructor);
  walker.setParameters(constructor, declared);
  list.children.forEach((each, at) => {
    if (!isRecord || !each.field('name')) return;
    walker.setType(walker.declare(Kind.Function, each.field('name'), each, Flag.Getter), declared[at]?.type);
    hiddenMember(`@${at + 1}`, declared[at]?.type ?? UNKNOWN, walker);
  });
  const first = bases?.firstChild;
  const args = bases?.child('argument_list') ?? first?.child('argument_list');
  if (!first || !args) return;
  walker.inside(constructor, () =>
    construct(lastName(first.field('type') ?? first).name, superclass, argumentsOf(args), walker),
  );
}

function typeDeclaration(node: SyntaxNode, walker: Walker): void {
  const flags =
    (node.type === 'interface_declaration' ? Flag.Interface : 0) | (hasModifier(node, 'file') ? Flag.Private : 0);
  const declaration = walker.declare(Kind.Type, node.field('name'), node, flags);
  walker.locals.isolated(() => {
    visitAttributes(node, walker);
    typeParameters(declaration, node, walker);
    const isEnum = node.type === 'enum_declaration';
    const written = node.child('base_list')?.children.filter(({ type }) => type !== 'argument_list');
    const bases = isEnum ? [] : walker.types(written);
    walker.setList(declaration, Field.Bases, [...bases, walker.builtin(isEnum ? 'Enum' : 'Object')]);
    walker.inside(declaration, () => {
      const list = node.child('parameter_list');
      if (list) primaryConstructor(node, list, bases[0] ?? UNKNOWN, walker);
      walker.visitChildren(node.field('body'));
    });
  });
}

function delegate(node: SyntaxNode, walker: Walker): void {
  const declaration = walker.declare(Kind.Type, node.field('name'), node);
  walker.setList(declaration, Field.Bases, [walker.builtin('Delegate')]);
  walker.inside(declaration, () => {
    typeParameters(declaration, node, walker);
    const call = walker.declare(Kind.Function, '@call', node);
    walker.setType(call, walker.type(node.field('type')));
    walker.setParameters(call, parameters(node.field('parameters'), walker));
  });
}

const enumMember: Handler = (node, walker) =>
  field(
    node.field('name') ?? node,
    node,
    walker.instance(walker.declared(walker.container)),
    node.field('value'),
    walker,
  );

export const definitions: Handlers = {
  using_directive: using,
  namespace_declaration: namespace,
  file_scoped_namespace_declaration: namespace,
  class_declaration: typeDeclaration,
  struct_declaration: typeDeclaration,
  record_declaration: typeDeclaration,
  interface_declaration: typeDeclaration,
  enum_declaration: typeDeclaration,
  enum_member_declaration: enumMember,
  delegate_declaration: delegate,
  extension_declaration: (node, walker) => walker.visitChildren(node.child('extension_body')),
  method_declaration: method,
  constructor_declaration: method,
  operator_declaration: operator,
  conversion_operator_declaration: operator,
  destructor_declaration: operator,
  local_function_statement: (node, walker) =>
    signatureAndBody(walker.declareLocal(Kind.Function, node.field('name') ?? node, node), node, walker),
  property_declaration: property,
  indexer_declaration: property,
  event_declaration: property,
  field_declaration: fields,
  event_field_declaration: fields,
  attribute,
};
