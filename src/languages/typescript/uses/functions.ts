// Functions of TypeScript and JavaScript, and how they and their parameters are declared.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import type { Parameter, Walker } from '../../../syntax/uses/walker.js';
import { docOf, docType } from './jsdoc.js';

export const FUNCTION_LITERALS = ['arrow_function', 'function_expression', 'generator_function'];

/** Whether a declaration written here belongs to the file or a namespace, rather than to a block. */
export function isTopLevel(walker: Walker): boolean {
  return !walker.locals.frame.parent || walker.get(walker.container, Field.Kind) === Kind.Namespace;
}

export function define(kind: Kind, name: SyntaxNode, whole: SyntaxNode, walker: Walker, flags: number = 0): number {
  // `type Shape = Infer<typeof Shape>` must not hide the variable that it is named after.
  const isTypeOnly = kind === Kind.TypeAlias || flags === Flag.Interface;
  if (isTypeOnly && walker.locals.frame.variables?.has(name.text))
    return walker.declare(kind, name, whole, flags | Flag.Local);
  if (!isTopLevel(walker)) return walker.declareLocal(kind, name, whole, flags);
  return walker.declare(kind, name, whole, flags | (walker.container === 0 ? Flag.Private : 0));
}

export function typeParameters(declaration: number, node: SyntaxNode, walker: Walker): void {
  const parameters = node.field('type_parameters')?.children.map((parameter) => ({
    name: parameter.field('name'),
    bound: parameter.field('constraint'),
    fallback: parameter.field('value'),
  }));
  if (parameters) walker.setTypeParameters(declaration, parameters);
}

/** Binds each name of a pattern to its part of `value`. */
export function bindPattern(
  pattern: SyntaxNode | undefined,
  value: Expr,
  walker: Walker,
  bindName: (name: SyntaxNode, value: Expr) => void,
): void {
  const bind = (part: SyntaxNode | undefined, partValue: Expr): void => bindPattern(part, partValue, walker, bindName);
  switch (pattern?.type) {
    case 'identifier':
      return bindName(pattern, value);
    case 'shorthand_property_identifier_pattern':
      return bindName(pattern, walker.member(value, pattern, Use.Qualifier));
    case 'pair_pattern':
      return bind(pattern.field('value'), walker.member(value, pattern.field('key'), Use.Qualifier));
    case 'object_pattern':
      return pattern.children.forEach((part) => bind(part, value));
    case 'array_pattern':
      return pattern.children.forEach((part, position) =>
        bind(part, part.type === 'rest_pattern' ? value : walker.item(value, position)),
      );
    case 'rest_pattern':
      return bind(pattern.firstChild, walker.copyOf(value));
    case 'assignment_pattern':
    case 'object_assignment_pattern': {
      const fallback = walker.visit(pattern.field('right'));
      const withFallback = (name: SyntaxNode, part: Expr): void => bindName(name, part || walker.copyOf(fallback));
      return bindPattern(pattern.field('left'), value, walker, withFallback);
    }
    default:
      walker.visit(pattern);
  }
}

export function bindLocals(pattern: SyntaxNode | undefined, value: Expr, walker: Walker): void {
  bindPattern(pattern, value, walker, (name, part) => walker.locals.declare(name.text, part));
}

function parameters(declaration: number, node: SyntaxNode, walker: Walker, doc: string): void {
  const lone = node.field('parameter');
  const expected = walker.get(declaration, Field.Expected);
  const all: Parameter[] = [];
  for (const parameter of lone ? [lone] : (node.field('parameters')?.children ?? [])) {
    const pattern = parameter.field('pattern') ?? parameter;
    for (const decorator of parameter.fields('decorator')) walker.visit(decorator);
    const written = parameter.field('type');
    const annotated = written ? walker.type(written) : docType(doc, 'param', pattern.field('left') ?? pattern, walker);
    if (pattern.type === 'this') {
      walker.locals.declare('this', annotated ?? UNKNOWN);
      continue;
    }
    const isVariadic = pattern.type === 'rest_pattern';
    const fallback = walker.visit(pattern === parameter ? undefined : parameter.field('value'), annotated);
    const fromContext =
      expected && !isVariadic && annotated === undefined ? walker.add(Op.Parameter, expected, all.length) : UNKNOWN;
    const type = annotated ?? walker.copyOf(walker.firstKnown(fromContext, fallback));
    bindLocals(pattern, type, walker);
    if (parameter.child('accessibility_modifier') ?? parameter.child('readonly')) {
      walker.setType(walker.declare(Kind.Value, pattern, parameter, 0, walker.enclosing(Kind.Type)), type);
    }
    if (isVariadic && written?.firstChild?.type === 'tuple_type' && !written.text.includes('...')) {
      all.push(...written.firstChild.children.map((_, position) => ({ type: walker.item(type, position) })));
      continue;
    }
    const isOptional = parameter.type !== 'required_parameter' || parameter.field('value') !== undefined;
    all.push({
      type: isVariadic ? type && walker.memberOf(type, '@each') : (annotated ?? UNKNOWN),
      isOptional,
      isVariadic,
    });
  }
  walker.setParameters(declaration, all);
}

/** Visits any kind of function. `self` is its `this`, which an arrow function takes from around it. */
export function functionBody(
  declaration: number,
  node: SyntaxNode,
  walker: Walker,
  expected: Expr = UNKNOWN,
  self: Expr = UNKNOWN,
): Expr {
  walker.set(declaration, Field.Expected, expected);
  const body = node.field('body');
  if (!body) walker.flag(declaration, Flag.Signature);
  walker.inside(declaration, () => {
    if (node.type !== 'arrow_function') walker.locals.declare('this', self);
    typeParameters(declaration, node, walker);
    const doc = docOf(node, walker);
    parameters(declaration, node, walker, doc);
    const result = node.field('return_type') ?? node.field('type');
    const annotated = result ? walker.type(result) : docType(doc, 'returns', node, walker);
    const isAsync = node.child('async') !== undefined;
    const wanted = annotated ?? walker.resultOf(expected);
    const visitBody = (): void =>
      body?.type === 'statement_block' ? walker.visitChildren(body) : walker.returns(body);
    const returned = walker.body(visitBody, isAsync && wanted ? walker.memberOf(wanted, '@await') : wanted);
    const inferred =
      isAsync && annotated === undefined ? walker.builtin('Promise', walker.memberOf(returned, '@await')) : returned;
    walker.setType(declaration, annotated, node.child('*') ? UNKNOWN : inferred);
  });
  return walker.declared(declaration);
}

export function anonymousFunction(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const name = node.field('name');
  if (!name) return functionBody(walker.declare(Kind.Function, undefined, node, Flag.Local), node, walker, expected);
  return walker.locals.isolated(() =>
    functionBody(walker.declareLocal(Kind.Function, name, node), node, walker, expected),
  );
}

export function functionDeclaration(node: SyntaxNode, walker: Walker): Expr {
  const name = node.field('name');
  if (!name) return UNKNOWN;
  const declaration = define(Kind.Function, name, node, walker);
  const isConstructor = walker.uses.language === 'javascript' && /^[A-Z]/.test(name.text);
  return functionBody(
    declaration,
    node,
    walker,
    UNKNOWN,
    isConstructor ? walker.instance(walker.declared(declaration)) : UNKNOWN,
  );
}
