import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../syntax/uses/facts.js';
import { allOf, ignored, ofType, scoped, typeName, unionOfTypes } from '../../syntax/uses/handlers.js';
import type { Handler, Handlers, Parameter, UsesLanguage, Walker } from '../../syntax/uses/walker.js';
import {
  base,
  bind,
  conditional,
  construct,
  delegateConstruction,
  field,
  lambda,
  localVariable,
  loop,
  parameter,
  sharedValues,
} from '../shared/managed-uses.js';
import { dottedNames, importFromPackage, setPackage } from '../shared/package-uses.js';
import { componentOf, hiddenMember } from '../shared/typed/declarations.js';
import { orPerhaps } from '../shared/typed/expressions.js';
import { generateMembers, LOMBOK } from './lombok.js';

const argumentsOf = (node: SyntaxNode): SyntaxNode[] => node.field('arguments')?.children ?? [];

/** The class that a type names, without its type arguments. */
function classNamed(node: SyntaxNode, walker: Walker): Expr {
  if (node.type !== 'scoped_type_identifier' && node.type !== 'scoped_identifier') {
    return node.firstChild ? classNamed(node.firstChild, walker) : typeName(node, walker);
  }
  if (/^java\.|^Map\.Entry$/.test(node.text)) return walker.add(Op.Builtin, walker.nameId(node.children.at(-1)!.text));
  return walker.member(classNamed(node.firstChild!, walker), node.children.at(-1), Use.Type);
}

function typeParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const all = node.field('type_parameters')?.children;
  const declared = all?.map((each) => ({ name: each.child('type_identifier'), bound: each.child('type_bound') }));
  if (declared) walker.setTypeParameters(declaration, declared);
}

/** `int a[]` is an `int[]`. */
function withDimensions(type: Expr, node: SyntaxNode, walker: Walker): Expr {
  const brackets = node
    .fields('dimensions')
    .flatMap((each) => (each.firstChild ? ['['] : (each.text.match(/\[/g) ?? [])));
  return brackets.reduce((element) => walker.builtin('array', element), type);
}

function parameters(list: SyntaxNode | undefined, walker: Walker): Parameter[] {
  return (list?.children ?? []).flatMap((each) => {
    walker.visit(each.child('modifiers'));
    if (each.type === 'formal_parameter') {
      return parameter(each.field('name'), withDimensions(walker.type(each.field('type')), each, walker), walker);
    }
    if (each.type !== 'spread_parameter') return [];
    const type = walker.type(each.children.find((child) => child.type !== 'modifiers'));
    return parameter(each.child('variable_declarator')?.field('name'), type, walker, true);
  });
}

function method(node: SyntaxNode, walker: Walker): void {
  const modifiers = node.child('modifiers');
  const flags = node.field('type') ? 0 : Flag.Constructor;
  const declaration = walker.declare(Kind.Function, node.field('name'), node, flags);
  const holder = node.parent?.parent;
  walker.inside(declaration, () => {
    walker.visit(modifiers);
    typeParameters(declaration, node, walker);
    const result = walker.type(node.field('type'));
    walker.setType(declaration, result);
    // A compact constructor takes the components of its record.
    const list =
      node.type === 'compact_constructor_declaration' ? holder?.field('parameters') : node.field('parameters');
    walker.setParameters(declaration, parameters(list, walker));
    walker.type(node.child('throws'));
    walker.body(() => walker.visitChildren(node.field('body')), result);
  });
}

/** Each component is a field, an accessor and a parameter of the constructor, unless the body declares those. */
function recordComponents(record: SyntaxNode, walker: Walker): void {
  const members = record.field('body')?.children ?? [];
  const components = record.field('parameters')?.children ?? [];
  const declared = walker.locals.isolated(() => parameters(record.field('parameters'), walker));
  const isWritten = (name: string | undefined, written: string): boolean =>
    members.some((each) => each.field('name')?.text === name && typesOf(each.field('parameters')) === written);
  components.forEach((component, at) => {
    const name = component.field('name') ?? component.child('variable_declarator')?.field('name');
    const kinds = isWritten(name?.text, '') ? [Kind.Value] : [Kind.Function, Kind.Value];
    for (const kind of kinds) walker.setType(walker.declare(kind, name, component), declared[at]?.type);
    hiddenMember(`@${at + 1}`, declared[at]?.type ?? UNKNOWN, walker);
  });
  const name = record.field('name');
  if (members.some(({ type }) => type === 'compact_constructor_declaration')) return;
  if (isWritten(name?.text, typesOf(record.field('parameters')))) return;
  walker.setParameters(
    walker.declare(Kind.Function, name, record.field('parameters') ?? record, Flag.Constructor),
    declared,
  );
}

function typesOf(list: SyntaxNode | undefined): string {
  return list?.children.map((each) => each.field('type')?.text).join() ?? '?';
}

/** A lambda can stand for an interface with one abstract method, so calling the interface means that method. */
function markFunctional(type: number, body: SyntaxNode | undefined, walker: Walker): void {
  const [only, other] =
    body?.children.filter((each) => each.type === 'method_declaration' && !each.field('body')) ?? [];
  const name = only?.field('name')?.text;
  if (!name || other) return;
  const alias = walker.addDeclaration(Kind.Alias, '@call', 0, undefined, type);
  walker.setType(alias, walker.memberOf(walker.add(Op.This, type), name));
}

function typeDeclaration(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  if (!name) return;
  const isInterface = node.type === 'interface_declaration';
  const flags = isInterface ? Flag.Interface : 0;
  const declaration = /block|group|constructor_body/.test(node.parent?.type ?? '')
    ? walker.declareLocal(Kind.Type, name, node, flags)
    : walker.declare(Kind.Type, name, node, flags);
  walker.locals.isolated(() => {
    walker.visit(node.child('modifiers'));
    typeParameters(declaration, node, walker);
    const superclass = walker.type(node.field('superclass')?.firstChild);
    const interfaces = walker.types((node.field('interfaces') ?? node.child('extends_interfaces'))?.firstChild);
    const root = walker.builtin(node.type === 'enum_declaration' ? 'Enum' : 'Object');
    walker.setList(declaration, Field.Bases, [superclass || root, ...interfaces]);
    walker.type(node.field('permits'));
    walker.inside(declaration, () => {
      if (node.type === 'record_declaration') recordComponents(node, walker);
      walker.visitChildren(node.field('body'));
      generateMembers(node, walker);
    });
  });
  if (isInterface) markFunctional(declaration, node.field('body'), walker);
}

function anonymousClass(body: SyntaxNode, superclass: Expr, walker: Walker): Expr {
  const declaration = walker.declare(Kind.Type, undefined, body, Flag.Local);
  walker.setList(declaration, Field.Bases, [superclass]);
  walker.inside(declaration, () => walker.visitChildren(body));
  return walker.instance(walker.declared(declaration));
}

function enumConstant(node: SyntaxNode, walker: Walker): void {
  const [name, body] = [node.field('name'), node.field('body')];
  const type = walker.instance(walker.declared(walker.container));
  const declaration = walker.declare(Kind.Value, name, node);
  walker.setType(declaration, type);
  walker.inside(declaration, () => {
    if (name && node.field('arguments')?.firstChild) construct(name, type, argumentsOf(node), walker);
    if (body) anonymousClass(body, type, walker);
  });
}

function creation(node: SyntaxNode, walker: Walker): Expr {
  const [written, body] = [node.field('type'), node.child('class_body')];
  if (!written) return UNKNOWN;
  const name = written.type === 'generic_type' ? written.firstChild! : written;
  const outer = node.first?.isCode ? walker.visit(node.first) : undefined;
  const type = outer === undefined ? classNamed(name, walker) : walker.member(outer, name, Use.Type);
  const given = written.child('type_arguments');
  const call = walker.callVisited(name, type, argumentsOf(node), given?.firstChild && given, Op.New);
  return body ? anonymousClass(body, call, walker) : call;
}

function invocation(node: SyntaxNode, walker: Walker): Expr {
  const [object, name] = [node.field('object'), node.field('name')];
  if (!name) return UNKNOWN;
  let callee: Expr;
  if (object) {
    const receiver = walker.visit(object);
    // `Walker.super.step()` runs the default method of an interface.
    callee = walker.member(object.nextChild?.type === 'super' ? walker.add(Op.New, receiver) : receiver, name);
  } else {
    // Variables do not hide methods.
    callee = walker.named(name.text);
    walker.site(name, name.text, callee, Use.Value);
  }
  const args = argumentsOf(node);
  const call = walker.callVisited(name, callee, args, node.field('type_arguments'));
  // A dependency's `getBean(Cart.class)` mostly gives a `Cart`.
  const hint = walker.itemsOf(walker.targetOf(call))[args.findLastIndex(({ type }) => type === 'class_literal')];
  return hint ? orPerhaps(call, walker.firstArgumentOf(hint), walker) : call;
}

function fieldAccess(node: SyntaxNode, walker: Walker): Expr {
  const [object, name] = [walker.visit(node.field('object')), node.field('field')];
  return name?.type === 'this' ? walker.instance(object) : walker.member(object, name);
}

function methodReference(node: SyntaxNode, walker: Walker): Expr {
  const [owner, name] = [node.firstChild, node.children.at(-1)];
  if (!owner || !name) return UNKNOWN;
  const target = owner.type in types ? walker.type(owner) : walker.visit(owner);
  if (node.child('new')) {
    walker.markUse(owner, Use.Value);
    return walker.copyOf(target);
  }
  const reference = walker.add(Op.Apply, walker.memberOf(target, name.text));
  walker.site(name, name.text, reference, Use.Value);
  return reference;
}

const variables =
  (isField: boolean): Handler =>
  (node, walker) => {
    walker.visit(node.child('modifiers'));
    const written = walker.type(node.field('type'));
    for (const declarator of node.fields('declarator')) {
      const [name, value] = [declarator.field('name'), declarator.field('value')];
      const type = withDimensions(written, declarator, walker);
      if (name && isField) field(name, node, type, value, walker);
      else if (name) localVariable(name, type, value, walker);
    }
  };

function resource(node: SyntaxNode, walker: Walker): void {
  const name = node.field('name');
  if (name) localVariable(name, walker.type(node.field('type')), node.field('value'), walker);
  else walker.visitChildren(node);
}

const pattern: Handler = (node, walker, expected) => {
  const [type, name] = node.children.slice(-2);
  bind(name, walker.type(type) || expected, walker);
};

const recordPattern: Handler = (node, walker) => {
  const record = node.firstChild ? walker.instance(classNamed(node.firstChild, walker)) : UNKNOWN;
  node
    .child('record_pattern_body')
    ?.children.forEach((each, at) => walker.visit(each, componentOf(record, at, walker)));
};

const annotation: Handler = (node, walker) => {
  classNamed(node.field('name') ?? node, walker);
  for (const each of argumentsOf(node)) walker.visit(each.field('value') ?? each);
};

const named: Handler = (node, walker) => walker.instance(classNamed(node, walker));
const primitive: Handler = (node, walker) => walker.builtin(node.text);
const integer: Handler = (node, walker) => walker.builtin(/l$/i.test(node.text) ? 'long' : 'int');
const lastType: Handler = (node, walker) => walker.type(node.children.at(-1));

const types: Handlers = {
  type_identifier: (node, walker) =>
    node.text === 'var' || node.text === 'val' ? UNKNOWN : named(node, walker, UNKNOWN),
  scoped_type_identifier: named,
  generic_type: (node, walker) => walker.instance(classNamed(node, walker), walker.types(node.child('type_arguments'))),
  array_type: (node, walker) => withDimensions(walker.type(node.field('element')), node, walker),
  wildcard: lastType,
  annotated_type: lastType,
  type_bound: (node, walker) => allOf(walker.types(node), walker),
  catch_type: unionOfTypes,
  integral_type: primitive,
  floating_point_type: primitive,
  boolean_type: primitive,
  void_type: () => NOTHING,
};

const values: Handlers = {
  ...sharedValues,
  package_declaration: (node, walker) => setPackage(node.children.at(-1), walker),
  import_declaration(node, walker) {
    if (node.firstChild?.text.startsWith('lombok')) walker.locals.declare(LOMBOK, UNKNOWN);
    importFromPackage(dottedNames(node.firstChild), node.child('asterisk') ? '*' : undefined, walker);
  },
  module_declaration: ignored,
  class_declaration: typeDeclaration,
  interface_declaration: typeDeclaration,
  enum_declaration: typeDeclaration,
  record_declaration: typeDeclaration,
  annotation_type_declaration: typeDeclaration,
  enum_constant: enumConstant,
  method_declaration: method,
  constructor_declaration: method,
  compact_constructor_declaration: method,
  annotation_type_element_declaration: method,
  field_declaration: variables(true),
  constant_declaration: variables(true),
  local_variable_declaration: variables(false),
  resource,
  try_with_resources_statement: scoped,
  enhanced_for_statement: (node, walker) => loop(node, node.field('name'), node.field('value'), walker),
  catch_formal_parameter: (node, walker) => bind(node.field('name'), walker.type(node.child('catch_type')), walker),
  instanceof_expression(node, walker) {
    walker.visit(node.field('left'));
    walker.visit(node.field('pattern'));
    bind(node.field('name'), walker.type(node.field('right')), walker);
    return walker.builtin('boolean');
  },
  type_pattern: pattern,
  record_pattern: recordPattern,
  record_pattern_component: pattern,
  annotation,
  marker_annotation: annotation,
  method_invocation: invocation,
  object_creation_expression: creation,
  explicit_constructor_invocation(node, walker) {
    walker.visit(node.field('object'));
    delegateConstruction(node.field('constructor') ?? node, argumentsOf(node), walker);
  },
  lambda_expression(node, walker, expected) {
    const written = node.field('parameters');
    return lambda(node, written?.type === 'identifier' ? [written] : (written?.children ?? []), walker, expected);
  },
  method_reference: methodReference,
  field_access: fieldAccess,
  super: (_node, walker) => base(walker),
  array_access(node, walker) {
    const array = walker.visit(node.field('array'));
    walker.visit(node.field('index'));
    return walker.memberOf(array, '@index');
  },
  array_creation_expression(node, walker) {
    const type = withDimensions(walker.type(node.field('type')), node, walker);
    for (const each of node.children) if (each.role !== 'type') walker.visit(each);
    return type;
  },
  class_literal: (node, walker) => walker.builtin('Class', walker.type(node.firstChild)),
  ternary_expression: conditional,
  switch_rule: (node, walker, expected) =>
    walker.locals.isolated(() =>
      node.children
        .map((each) => walker.visit(each.type === 'expression_statement' ? each.firstChild : each, expected))
        .at(-1),
    ),
  switch_expression(node, walker, expected) {
    walker.visit(node.field('condition'));
    const outcomes = walker.locals.isolated(() =>
      node.field('body')?.children.map((each) => walker.visit(each, expected)),
    );
    return walker.copyOf(walker.firstKnown(...(outcomes ?? []).slice(0, 3)));
  },
  unary_expression: (node, walker) => walker.copyOf(walker.visit(node.field('operand'))),
  update_expression: (node, walker) => walker.copyOf(walker.visit(node.firstChild)),
  break_statement: ignored,
  continue_statement: ignored,
  decimal_integer_literal: integer,
  hex_integer_literal: integer,
  octal_integer_literal: integer,
  binary_integer_literal: integer,
  decimal_floating_point_literal: (node, walker) => walker.builtin(/f$/i.test(node.text) ? 'float' : 'double'),
  true: ofType('boolean'),
  false: ofType('boolean'),
};

export const java: UsesLanguage = { values, types, contextual: ['lambda_expression'] };
