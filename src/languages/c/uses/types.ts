// Names, types and declarators of C and C++. A pointer or a reference is the type that it points to.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { firstType, literal, typeName } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, Walker } from '../../../syntax/uses/walker.js';

/** The specifier of the global namespace, as in `::open`. */
export const GLOBAL_NAMESPACE = '::';

export const STANDARD_NAMESPACE = 'std';

export const isCpp = (walker: Walker): boolean => walker.uses.language !== 'c';

/** A name that has been visited, and the template arguments after it, which have not. */
export interface Path {
  value: Expr;
  name: SyntaxNode;
  typeArguments?: SyntaxNode;
}

/** Visits the qualifiers of `a::b<T>::c`. The result has each one, outermost first, and the last segment. */
export function qualifiers(node: SyntaxNode, walker: Walker): { scopes: Expr[]; last: SyntaxNode } {
  const scopes: Expr[] = [];
  let last = node;
  for (; last.type === 'qualified_identifier' && last.field('name'); last = last.field('name')!) {
    const scope = last.field('scope');
    if (!scope) scopes.push(walker.module(GLOBAL_NAMESPACE, last, GLOBAL_NAMESPACE));
    else if (scope.type === 'decltype') scopes.push(walker.type(scope));
    else {
      const path = segment(scope, scopes.at(-1), Use.Qualifier, walker);
      scopes.push(path.typeArguments ? instanceAt(path, walker) : path.value);
    }
  }
  return { scopes, last };
}

/** The name in `name<T>` or `template name<T>`. */
export function bareName(node: SyntaxNode): SyntaxNode {
  const plain = node.type === 'dependent_name' ? (node.firstChild ?? node) : node;
  return plain.type.startsWith('template_') ? (plain.field('name') ?? plain) : plain;
}

/** A variable does not hide a type: `struct stat *stat` is followed by more uses of the struct. */
function unqualified(node: SyntaxNode, use: Use, walker: Walker): Expr {
  return use === Use.Type || use === Use.Qualifier ? typeName(node, walker, use) : walker.name(node, use);
}

export function segment(node: SyntaxNode, target: Expr | undefined, use: Use, walker: Walker): Path {
  const name = bareName(node);
  const value = target === undefined ? unqualified(name, use, walker) : walker.member(target, name, use);
  return { value, name, typeArguments: name === node ? undefined : name.parent?.field('arguments') };
}

export function pathOf(node: SyntaxNode, use: Use, walker: Walker): Path {
  if (!node.first) return { value: unqualified(node, use, walker), name: node };
  const { scopes, last } = qualifiers(node, walker);
  return segment(last, scopes.at(-1), use, walker);
}

function instanceAt({ value, typeArguments }: Path, walker: Walker): Expr {
  return walker.instance(value, walker.types(typeArguments));
}

/** What a declarator says: `*items[4]`, `(*compare)(a, b)` or `Cart::total() const`. */
export interface Declarator {
  name?: SyntaxNode;
  /** The declarator with the parameters, if it declares a function. */
  signature?: SyntaxNode;
  value?: SyntaxNode;
  /** The `*`, `[` and `(` that apply to the name, the nearest last. */
  shape: string;
}

export function readDeclarator(outermost: SyntaxNode | undefined, walker: Walker): Declarator {
  const declarator: Declarator = { shape: '' };
  for (let node = outermost; node; node = node.field('declarator') ?? node.children.find(isDeclaratorOrName)) {
    const { type } = node;
    if (!type.endsWith('declarator') || type === 'structured_binding_declarator') {
      declarator.name = node;
      break;
    }
    if (type === 'init_declarator') declarator.value = node.field('value');
    const mark = type.includes('pointer') ? '*' : type.includes('array') ? '[' : type.includes('function') ? '(' : '';
    if (!mark) continue;
    // The parameters of a pointer to a function declare nothing, but they do name types.
    walker.types(declarator.signature?.field('parameters'));
    if (mark === '[') walker.visit(node.field('size'));
    declarator.signature = mark === '(' ? node : undefined;
    declarator.shape += mark;
  }
  return declarator;
}

const isDeclaratorOrName = ({ type, role }: SyntaxNode): boolean =>
  !role && /(?:declarator|identifier|_name)$/.test(type);

/** The type that a declarator of some shape makes of `base`. */
export function shaped(base: Expr, shape: string, walker: Walker): Expr {
  if (!shape) return base;
  if (shape.includes('(')) return UNKNOWN;
  if (base === walker.builtin('char')) return walker.builtin('text');
  if (!isCpp(walker)) return base;
  return [...shape].reduce((type, mark) => (mark === '[' ? walker.builtin('array', type) : type), base);
}

const declared: Handler = (node, walker) =>
  shaped(walker.type(node.field('type')), readDeclarator(node.field('declarator'), walker).shape, walker);
const named: Handler = (node, walker) => instanceAt(pathOf(node, Use.Type, walker), walker);
const valueOf: Handler = (node, walker) => walker.copyOf(walker.visit(node.firstChild));

export const cTypes: Handlers = {
  type_identifier: named,
  qualified_identifier: named,
  template_type: named,
  type_descriptor: declared,
  parameter_declaration: declared,
  dependent_type: firstType,
  decltype: valueOf,
  primitive_type({ text }, walker) {
    if (text === 'void') return UNKNOWN;
    return walker.builtin(text === 'double' ? 'float' : /^(?:char|bool|float)$/.test(text) ? text : 'int');
  },
  sized_type_specifier: literal('int'),
  call_expression: (node, walker) => walker.visit(node),
};
