// Declarations of C and C++. `Flag.Private` marks what has no linkage, which other files see only by including it.
import { c } from '../outline/outline.js';
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { within } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Parameter, Walker } from '../../../syntax/uses/walker.js';
import { leadingMacro, macroCall, unlisted, wrappedName } from './macros.js';
import { bareName, type Declarator, isCpp, pathOf, qualifiers, readDeclarator, shaped } from './types.js';

/** The local that says whether a variable is a plain pointer, whose `->` and `[]` no class can overload. */
export const rawPointer = (name: string): string => `*${name}`;

/** Set as a local inside an unnamed namespace. */
export const UNNAMED = '@unnamed';
const NAMED_TYPE = /^(?:type_identifier|qualified_identifier|template_type)$/;

const isInType = (walker: Walker): boolean => walker.get(walker.container, Field.Kind) === Kind.Type;
export const isInCode = (walker: Walker): boolean => walker.isInFunction && !isInType(walker);
const hasSpecifier = (node: SyntaxNode, word: string): boolean =>
  node.children.some(({ type, first }) => type === 'storage_class_specifier' && first?.type === word);

function linkage(node: SyntaxNode, walker: Walker): number {
  return !isInType(walker) && (hasSpecifier(node, 'static') || walker.locals.find(UNNAMED)) ? Flag.Private : 0;
}

/** Declares what never has linkage: a type, a typedef or an enumerator. */
export function declareName(kind: Kind, name: SyntaxNode, whole: SyntaxNode, walker: Walker): number {
  if (isInCode(walker)) return walker.declareLocal(kind, name, whole);
  return walker.declare(kind, name, whole, isInType(walker) ? 0 : Flag.Private);
}

function templateParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const parameters: { name?: SyntaxNode; fallback?: SyntaxNode }[] = [];
  for (let outer = node.parent; outer?.type === 'template_declaration'; outer = outer.parent) {
    for (const each of outer.field('parameters')?.children ?? []) {
      const isType = each.type.includes('type_parameter');
      parameters.push({ name: isType ? (each.field('name') ?? each.firstChild) : undefined });
    }
  }
  if (parameters.length > 0) walker.setTypeParameters(declaration, parameters);
}

export function parametersOf(list: SyntaxNode | undefined, walker: Walker): Parameter[] {
  const parameters = (list?.children ?? []).flatMap((parameter): Parameter[] => {
    const written = parameter.field('type');
    if (!parameter.field('declarator') && written?.text === 'void') return [];
    const base = walker.type(written);
    const { name, shape } = readDeclarator(parameter.field('declarator'), walker);
    const type = shaped(base, shape, walker);
    declareVariable(name, type, walker, shape);
    walker.visit(parameter.field('default_value'));
    return [
      { type, isOptional: parameter.type.startsWith('optional'), isVariadic: parameter.type.startsWith('variadic') },
    ];
  });
  return list?.child('...') ? [...parameters, { type: UNKNOWN, isVariadic: true }] : parameters;
}

function lastSegment(name: SyntaxNode): SyntaxNode {
  const inner = name.type === 'qualified_identifier' ? name.field('name') : undefined;
  return inner ? lastSegment(inner) : bareName(name);
}

/** Gives what is declared as `a::B::name` its owner, and returns the scopes that its name opens. */
function attach(declaration: number, name: SyntaxNode, walker: Walker): Expr[] {
  const owners = within(walker.get(declaration, Field.Parent), walker, () => ownersIn(name, walker));
  walker.set(declaration, Field.Owner, owners.at(-1) ?? UNKNOWN);
  return owners;
}

function ownersIn(name: SyntaxNode, walker: Walker): Expr[] {
  const scopes = qualifiers(name, walker).scopes.filter((scope) => walker.opOf(scope) !== Op.Module);
  return scopes.map((scope) => (walker.opOf(scope) === Op.Instance ? scope : walker.instance(scope)));
}

function isConstructor(node: SyntaxNode, name: SyntaxNode): boolean {
  return (
    !node.field('type') &&
    name.type.endsWith('identifier') &&
    (node.parent?.type !== 'translation_unit' || name.parent?.type === 'qualified_identifier')
  );
}

function declareFunction(node: SyntaxNode, declarator: Declarator, walker: Walker): void {
  const written = declarator.name ?? node;
  const name = lastSegment(written);
  const hasBody = node.type === 'function_definition';
  const flags =
    linkage(node, walker) |
    (hasBody ? 0 : Flag.Signature) |
    (isCpp(walker) && isConstructor(node, name) ? Flag.Constructor : 0);
  const declaration = walker.declare(Kind.Function, name, node, flags);
  if (name.type.startsWith('operator')) {
    const text =
      name.type === 'operator_cast' ? name.text.replace(/\s*\(.*/s, '') : name.text.replace(/\s+(?!\w)/g, '');
    walker.set(declaration, Field.Name, walker.nameId(text));
  }
  walker.inside(declaration, () => {
    templateParameters(declaration, node, walker);
    const scopes = attach(declaration, written, walker);
    // The owner's members are in scope anyway. Those of the classes around it come second.
    inScopeOf(scopes.length > 1 ? scopes : [], node, walker, () =>
      signatureAndBody(declaration, node, declarator, walker),
    );
  });
}

function signatureAndBody(
  declaration: number,
  node: SyntaxNode,
  { signature, shape }: Declarator,
  walker: Walker,
): void {
  const written = signature?.child('trailing_return_type')?.firstChild ?? node.field('type');
  const result = shaped(walker.type(written), shape.slice(0, -1), walker);
  walker.setParameters(declaration, parametersOf(signature?.field('parameters'), walker));
  const returned = walker.body(() => {
    for (let child = node.first; child; child = child.next) {
      if (child.role === 'body' || child.type === 'field_initializer_list' || child.type === 'try_statement')
        walker.visit(child);
    }
  });
  walker.setType(declaration, written?.type === 'placeholder_type_specifier' ? undefined : result, returned);
}

/** `TEST_F(Fixture, name) {` or `DEFINE_TABLE(name) = `. The outline's rule knows the name. */
function madeByMacro(node: SyntaxNode, macro: SyntaxNode, walker: Walker): void {
  const rule = c.definitions[node.type];
  const [made] = typeof rule === 'function' ? [rule(node, undefined) ?? []].flat() : [];
  macroCall(macro, walker);
  const body = node.field('body');
  if (!body) return void walker.visit(node.field('declarator')?.field('value'));
  const wrapped = wrappedName(macro, body);
  if (wrapped) {
    walker.nameId(unlisted(wrapped.text));
    const declaration = walker.declare(Kind.Function, wrapped, node, Flag.Variadic);
    return void walker.inside(declaration, () => walker.body(() => walker.visit(body)));
  }
  const declaration = walker.declare(Kind.Function, made?.nameNode, node, Flag.Local);
  if (made?.name) walker.set(declaration, Field.Name, walker.nameId(made.name));
  const fixture =
    made?.nameNode && /TEST_[FP]$|TYPED_TEST|FIXTURE/.test(macro.text)
      ? walker.instance(walker.name(made.nameNode, Use.Type))
      : UNKNOWN;
  walker.inside(declaration, () => inScopeOf([fixture], node, walker, () => walker.body(() => walker.visit(body))));
}

/** Runs `visit` where the members of each owner are in scope, those of the last first. */
function inScopeOf<Result>([owner, ...inner]: Expr[], node: SyntaxNode, walker: Walker, visit: () => Result): Result {
  if (!owner) return visit();
  const block = walker.declare(Kind.Extension, undefined, node);
  walker.set(block, Field.Owner, owner);
  return walker.inside(block, () => inScopeOf(inner, node, walker, visit));
}

/** The grammar reads `Lock guard(mutex);` as a prototype, whose parameter types are the arguments. */
function constructorArguments({ signature, value, shape }: Declarator): SyntaxNode[] | undefined {
  if (shape === '(') return signature?.field('parameters')?.children;
  const isDirect = value && value.parent?.child('=') === undefined;
  return isDirect && !shape ? value.children : undefined;
}

export function declareVariable(name: SyntaxNode | undefined, value: Expr, walker: Walker, shape = ''): void {
  if (name && isCpp(walker)) walker.locals.declare(rawPointer(name.text), Number(shape === '*'));
  if (name?.type !== 'structured_binding_declarator') return name && walker.locals.declare(name.text, value);
  name.children.forEach(({ text }, at) => {
    const part = at < 2 ? walker.memberOf(value, at === 0 ? 'first' : 'second') : UNKNOWN;
    walker.locals.declare(text, walker.copyOf(part));
  });
}

function localDeclaration(node: SyntaxNode, walker: Walker): void {
  const written = node.field('type');
  let base: Expr | undefined;
  for (const each of node.fields('declarator')) {
    const declarator = readDeclarator(each, walker);
    const args = isCpp(walker) && NAMED_TYPE.test(written?.type ?? '') ? constructorArguments(declarator) : undefined;
    if (written && args?.length) {
      const { name, value, typeArguments } = pathOf(written, Use.Type, walker);
      declareVariable(declarator.name, walker.callVisited(name, value, args, typeArguments, Op.New), walker);
      continue;
    }
    base ??= walker.type(written);
    const value = walker.visit(declarator.value ?? node.field('value'), base);
    const isAuto = written?.type === 'placeholder_type_specifier';
    const isPrototype =
      declarator.signature && (!isCpp(walker) || hasSpecifier(node, 'extern') || written?.text === 'void');
    if (!isPrototype)
      declareVariable(
        declarator.name,
        isAuto ? walker.copyOf(value) : shaped(base, declarator.shape.replace(/\($/, ''), walker),
        walker,
        declarator.shape,
      );
  }
}

const declaration: Handler = (node, walker) => {
  if (isInCode(walker) && node.type !== 'function_definition') return localDeclaration(node, walker);
  const macro = leadingMacro(node);
  if (macro) return madeByMacro(node, macro, walker);
  const declarators = node.fields('declarator').map((each) => readDeclarator(each, walker));
  let base = declarators.length === 0 ? walker.type(node.field('type')) : undefined;
  for (const declarator of declarators) {
    const { name, signature, shape, value } = declarator;
    if (!name) continue;
    if (signature ?? (node.type === 'function_definition' || lastSegment(name).type === 'operator_cast')) {
      declareFunction(node, declarator, walker);
      continue;
    }
    base ??= walker.type(node.field('type'));
    const flags = linkage(node, walker) | (hasSpecifier(node, 'extern') && !value ? Flag.Signature : 0);
    const variable = walker.declare(Kind.Value, lastSegment(name), node, flags);
    if (name.first) attach(variable, name, walker);
    const initializer = value ?? node.field('default_value');
    const initial = initializer && walker.inside(variable, () => walker.visit(initializer, base));
    const isAuto = node.field('type')?.type === 'placeholder_type_specifier';
    walker.setType(variable, isAuto ? undefined : shaped(base, shape, walker), initial);
  }
};

/** The name that a typedef gives a struct with no tag, or with the same one. */
function typedefName(specifier: SyntaxNode): SyntaxNode | undefined {
  const alias = specifier.parent?.type === 'type_definition' ? specifier.parent.field('declarator') : undefined;
  const tag = specifier.field('name');
  return alias?.type === 'type_identifier' && (!tag || tag.text === alias.text) ? alias : undefined;
}

function enumerators(node: SyntaxNode, type: number, walker: Walker): void {
  const value = walker.instance(walker.declared(type));
  const isScoped = node.child('class') ?? node.child('struct');
  within(isScoped ? type : walker.container, walker, () => {
    for (const each of node.field('body')?.children ?? []) {
      walker.visit(each.field('value'));
      walker.setType(declareName(Kind.Value, each.field('name') ?? each, each, walker), value);
    }
  });
}

const record: Handler = (node, walker) => {
  const [tag, body] = [node.field('name'), node.field('body')];
  if (!body) return tag && walker.type(tag);
  const written = typedefName(node) ?? tag;
  const isEnum = node.type === 'enum_specifier';
  // The members of `union { ... };` belong to the type around it.
  if (!written && !isEnum && isInType(walker) && !node.parent?.field('declarator')) return walker.visit(body);
  const name = written && lastSegment(written);

  return inScopeOf(written ? ownersIn(written, walker) : [], node, walker, () => {
    // A name leads to the primary template, never to a specialization.
    const isNamed = name && name.parent?.type !== 'template_type';
    const type = isNamed
      ? declareName(Kind.Type, name, node, walker)
      : walker.declare(Kind.Type, name, node, Flag.Local);
    if (isEnum) enumerators(node, type, walker);
    else {
      walker.inside(type, () => {
        templateParameters(type, node, walker);
        const bases = node.child('base_class_clause')?.children.filter((each) => NAMED_TYPE.test(each.type));
        walker.setList(
          type,
          Field.Bases,
          within(walker.get(type, Field.Parent), walker, () => walker.types(bases)),
        );
        walker.visit(body);
      });
    }
    return walker.instance(walker.declared(type));
  });
};

function typedef(node: SyntaxNode, walker: Walker): void {
  const written = node.field('type');
  const base = walker.type(written);
  for (const each of node.fields('declarator')) {
    const { name, shape } = readDeclarator(each, walker);
    if (!name || (written?.type.endsWith('_specifier') && name === typedefName(written))) continue;
    walker.setType(declareName(Kind.TypeAlias, name, node, walker), shaped(base, shape, walker));
  }
}

export const cRecords: Handlers = {
  struct_specifier: record,
  union_specifier: record,
  class_specifier: record,
  enum_specifier: record,
};

export const cDeclarations: Handlers = {
  ...cRecords,
  function_definition: declaration,
  declaration,
  field_declaration: declaration,
  type_definition: typedef,
  alias_declaration(node, walker) {
    const alias = declareName(Kind.TypeAlias, node.field('name') ?? node, node, walker);
    walker.inside(alias, () => {
      templateParameters(alias, node, walker);
      walker.setType(alias, walker.type(node.field('type')));
    });
  },
  template_parameter_list: () => NOTHING,
  friend_declaration(node, walker) {
    const definition = node.child('function_definition');
    if (!definition) return;
    const first = walker.declarationCount;
    walker.visit(definition);
    // It is found through its arguments' namespace, and is no member.
    walker.set(first, Field.Parent, walker.get(walker.container, Field.Parent));
  },
};
