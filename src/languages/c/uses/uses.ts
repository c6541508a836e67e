// C and C++, which one set of handlers reads: a C tree only lacks some of the node types.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { lastValue, literal, scoped, visitEach } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { implied } from '../../shared/typed/expressions.js';
import { markUnbuilt } from './conditions.js';
import { cDeclarations, cRecords, declareVariable, parametersOf, rawPointer } from './declarations.js';
import { readMacros } from './macros.js';
import { cNamespaces } from './namespaces.js';
import { cTypes, isCpp, type Path, pathOf, readDeclarator, segment } from './types.js';

const CAST = /^(?:static|dynamic|reinterpret|const|down|bit)_cast$|^(?:dyn_)?cast$/;
const MAKER = /^make_(unique|shared)$/;
const PATH = /^(?:identifier|type_identifier|qualified_identifier|template_function|template_type)$/;

/** What `*` and `->` reach: the value itself, unless it is a smart pointer or an iterator. */
function pointee(node: SyntaxNode | undefined, walker: Walker): Expr {
  const pointer = walker.visit(node);
  return pointer && mayOverload(node, walker) ? walker.memberOf(pointer, '@pointee') : pointer;
}

function mayOverload(operand: SyntaxNode | undefined, walker: Walker): boolean {
  if (!isCpp(walker) || operand?.type === 'this') return false;
  return operand?.type !== 'identifier' || !walker.locals.find(rawPointer(operand.text))?.value;
}

function fieldOf(node: SyntaxNode, walker: Walker): Path {
  const owner = node.child('->') ? pointee(node.field('argument'), walker) : walker.visit(node.field('argument'));
  const name = node.field('field') ?? node;
  if (name.type === 'qualified_identifier') return pathOf(name, Use.Value, walker);
  return segment(name, owner, Use.Value, walker);
}

function construct(type: SyntaxNode | undefined, args: SyntaxNode[], walker: Walker): Expr {
  if (!type || !PATH.test(type.type)) {
    for (const each of args) walker.visit(each);
    return walker.type(type);
  }
  const { name, value, typeArguments } = pathOf(type, Use.Type, walker);
  return walker.callVisited(name, value, args, typeArguments, Op.New);
}

function call(node: SyntaxNode, walker: Walker): Expr {
  const written = node.field('function') ?? node;
  const args = node.field('arguments')?.children ?? [];
  // `(*handler)(x)` is `handler(x)`.
  const inner = written.type === 'parenthesized_expression' ? written.firstChild : undefined;
  const callee = (inner?.type === 'pointer_expression' ? inner.field('argument') : inner) ?? written;
  const isField = callee.type === 'field_expression';
  if (!isField && !PATH.test(callee.type)) return walker.call(written, args);
  const { name, value, typeArguments } = isField ? fieldOf(callee, walker) : pathOf(callee, Use.Value, walker);
  const type = typeArguments?.firstChild;
  const pointer = type && MAKER.exec(name.text)?.[1];
  if (pointer) return walker.builtin(`${pointer}_ptr`, construct(type.field('type'), args, walker));
  if (!type || !CAST.test(name.text)) {
    const result = walker.callVisited(name, value, args, typeArguments);
    const isObject =
      callee.type === 'identifier' && (walker.locals.find(name.text)?.isLocal || name.text.endsWith('_'));
    if (isObject)
      noteOperator(node.field('arguments'), '()', callee, [value, ...walker.itemsOf(walker.targetOf(result))], walker);
    return result;
  }
  walker.callVisited(name, value, args);
  return walker.type(type);
}

/** `: Base(x), count_(0)`. Only the resolver can tell a base from a field. */
function memberInitializer(node: SyntaxNode, walker: Walker): void {
  const [written = node, args] = node.children;
  walker.locals.isolated(() => {
    // A parameter of the same name is in scope only among the arguments.
    const name = written.text;
    if (written.first)
      return void construct(
        written.type === 'template_method' ? written.firstChild : written,
        args?.children ?? [],
        walker,
      );
    const member = walker.named(name);
    walker.site(written, name, member, Use.Write);
    walker.callVisited(written, member, args?.children ?? [], undefined, Op.New);
  });
}

function lambda(node: SyntaxNode, walker: Walker): Expr {
  const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
  walker.inside(declaration, () => {
    for (const capture of node.field('captures')?.children ?? []) {
      if (capture.field('left'))
        declareVariable(capture.field('left'), walker.copyOf(walker.visit(capture.field('right'))), walker);
    }
    const declarator = node.field('declarator');
    walker.setParameters(declaration, parametersOf(declarator?.field('parameters'), walker));
    const written = declarator?.child('trailing_return_type')?.firstChild;
    const result = written && walker.type(written);
    walker.setType(
      declaration,
      result,
      walker.body(() => walker.visit(node.field('body'))),
    );
  });
  return walker.declared(declaration);
}

function rangeLoop(node: SyntaxNode, walker: Walker): void {
  walker.visit(node.field('initializer'));
  const type = walker.type(node.field('type'));
  const item = walker.memberOf(walker.visit(node.field('right')), '@each');
  declareVariable(readDeclarator(node.field('declarator'), walker).name, type || item, walker);
  walker.visit(node.field('body'));
}

/** `{ .read = my_read }`, where `type` is that of the whole list or of each list in it. */
function initializerList(node: SyntaxNode, walker: Walker, type: Expr): void {
  for (const item of node.children) {
    let wanted = type;
    for (const designator of item.type === 'initializer_pair' ? item.fields('designator') : []) {
      if (designator.type === 'field_designator') wanted = walker.member(wanted, designator.firstChild, Use.Write);
      else walker.visitChildren(designator);
    }
    walker.visit(item.type === 'initializer_pair' ? item.field('value') : item, wanted);
  }
}

function self(walker: Walker): Expr {
  let scope = walker.container;
  while (scope && walker.get(scope, Field.Kind) !== Kind.Type && !walker.get(scope, Field.Owner)) {
    scope = walker.get(scope, Field.Parent);
  }
  return scope && walker.add(Op.This, scope);
}

/** Notes that an operator may be a function of the project, and gives what that returns. */
function noteOperator(
  at: SyntaxNode | undefined,
  symbol: string,
  first: SyntaxNode | undefined,
  [left = UNKNOWN, ...rest]: Expr[],
  walker: Walker,
): Expr {
  const isPlain = !mayOverload(first, walker) || rest.includes(NOTHING) || /^(?:&&|\|\|)$/.test(symbol);
  return isPlain || !at ? UNKNOWN : implied(at, `operator${symbol}`, left, rest, walker);
}

const unary: Handler = (node, walker) => {
  const [operator, operand] = [node.field('operator'), node.field('argument')];
  const value = walker.visit(operand);
  // The form that follows its operand takes a dummy `int`.
  const dummy = operator !== node.first && isCpp(walker) ? [walker.builtin('int')] : [];
  noteOperator(operator, operator?.type ?? '', operand, [value, ...dummy], walker);
  return node.type === 'update_expression' || (operator?.type !== '!' && isCpp(walker))
    ? walker.copyOf(value)
    : UNKNOWN;
};

function subscript(node: SyntaxNode, walker: Walker): Expr {
  const [target = UNKNOWN, ...keys] = visitEach(node, walker);
  noteOperator(node.field('indices'), '[]', node.firstChild, [target, ...keys], walker);
  return target && mayOverload(node.firstChild, walker)
    ? walker.firstKnown(walker.memberOf(target, '@index'), target)
    : target;
}

/** Pointer arithmetic keeps the type. */
function binary(node: SyntaxNode, walker: Walker): Expr {
  const left = walker.visit(node.field('left'));
  const right = walker.visit(node.field('right'));
  const operator = node.field('operator')?.type ?? '';
  if (!isCpp(walker)) return operator === '+' || operator === '-' ? walker.copyOf(left) : UNKNOWN;
  const declared = noteOperator(node.field('operator'), operator, node.field('left'), [left, right], walker);
  if (/^(?:[=!<>]=|[<>]|&&|\|\|)$/.test(operator)) return walker.builtin('bool');
  return walker.copyOf(walker.firstKnown(declared, operator === '-' ? UNKNOWN : left));
}

const name: Handler = (node, walker) => {
  const { value, typeArguments } = pathOf(node, Use.Value, walker);
  if (typeArguments) walker.types(typeArguments);
  return value;
};

const values: Handlers = {
  ...cDeclarations,
  ...cNamespaces,
  compound_statement: scoped,
  if_statement: scoped,
  for_statement: scoped,
  while_statement: scoped,
  switch_statement: scoped,
  for_range_loop: (node, walker) => walker.locals.isolated(() => rangeLoop(node, walker)),
  catch_clause: (node, walker) =>
    walker.locals.isolated(() => {
      parametersOf(node.field('parameters'), walker);
      walker.visit(node.field('body'));
    }),
  return_statement: (node, walker) => walker.returns(node.firstChild),
  identifier: (node, walker) => walker.name(node),
  qualified_identifier: name,
  template_function: name,
  type_descriptor: (node, walker) => walker.type(node),
  // An argument that the grammar took for a parameter: `mutex` or `next()` in `Lock guard(mutex, next());`.
  parameter_declaration(node, walker) {
    const written = node.field('type');
    if (!written || !PATH.test(written.type)) return UNKNOWN;
    const path = pathOf(written, Use.Value, walker);
    const rest = node.field('declarator');
    if (!rest) return path.value;
    const args = rest.field('parameters')?.children ?? rest.children;
    return /function|parenthesized/.test(rest.type) ? walker.callVisited(path.name, path.value, args) : UNKNOWN;
  },
  this: (_node, walker) => self(walker),
  field_expression: (node, walker) => fieldOf(node, walker).value,
  call_expression: call,
  new_expression(node, walker) {
    walker.visit(node.field('placement'));
    if (!node.field('declarator'))
      return construct(node.field('type'), node.field('arguments')?.children ?? [], walker);
    walker.visit(node.field('declarator'));
    return walker.type(node.field('type'));
  },
  compound_literal_expression(node, walker) {
    const [written, list] = [node.field('type'), node.field('value')];
    if (written?.type !== 'type_descriptor' && !list?.child('initializer_pair'))
      return construct(written, list?.children ?? [], walker);
    const type = walker.type(written);
    walker.visit(list, type);
    return type;
  },
  field_initializer: memberInitializer,
  initializer_list: initializerList,
  lambda_expression: lambda,
  cast_expression(node, walker) {
    const type = walker.type(node.field('type'));
    walker.visit(node.field('value'));
    return type;
  },
  pointer_expression(node, walker) {
    const operand = node.field('argument');
    return walker.copyOf(node.first?.type === '*' ? pointee(operand, walker) : walker.visit(operand));
  },
  subscript_expression: subscript,
  binary_expression: binary,
  assignment_expression(node, walker) {
    // The grammar reads `Cart::~Cart() = default;` as an assignment to a call.
    if (!walker.isInFunction && node.field('right')?.text === 'default') return;
    const left = walker.visit(node.field('left'));
    walker.markUse(node.field('left'), Use.Write);
    const [operator, right] = [node.field('operator'), walker.visit(node.field('right'), left)];
    // Whether a field is a pointer is not recorded, and those are assigned far more often than objects.
    if (operator?.type !== '=' || walker.locals.find(node.field('left')?.text ?? ''))
      noteOperator(operator, operator?.type ?? '', node.field('left'), [left, right], walker);
    return left;
  },
  conditional_expression: lastValue,
  comma_expression: lastValue,
  update_expression: unary,
  unary_expression: unary,
  parenthesized_expression: lastValue,
  sizeof_expression: (node, walker) => walker.visitChildren(node) ?? walker.builtin('int'),
  number_literal: (node, walker) =>
    isCpp(walker) ? walker.builtin(node.text.includes('.') ? 'float' : 'int') : UNKNOWN,
  string_literal: literal('text'),
  raw_string_literal: literal('text'),
  concatenated_string: literal('text'),
  char_literal: literal('char'),
  true: literal('bool'),
  false: literal('bool'),
  null: () => NOTHING,
};

export const c: UsesLanguage = {
  values,
  types: { ...cTypes, ...cRecords },
  finish(root, walker) {
    walker.uses.package = '';
    readMacros(root, walker);
    markUnbuilt(root.source, walker);
  },
};
