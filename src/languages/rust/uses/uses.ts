import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { lastValue, literal, visitEach } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { implied } from '../../shared/typed/expressions.js';
import { items, rustItems } from './items.js';
import { rustMacros } from './macros.js';
import { path, rustTypes } from './paths.js';
import { bind, field, itemsOf, UNWRAP } from './patterns.js';

/** The methods of the traits behind the operators. */
const OPERATORS: Record<string, string> = {
  ...{
    '+': 'add',
    '-': 'sub',
    '*': 'mul',
    '/': 'div',
    '%': 'rem',
    '&': 'bitand',
    '|': 'bitor',
    '^': 'bitxor',
    '<<': 'shl',
    '>>': 'shr',
  },
  ...{ '==': 'eq', '!=': 'eq', '<': 'partial_cmp', '<=': 'partial_cmp', '>': 'partial_cmp', '>=': 'partial_cmp' },
};

/** A call of a trait's method that the syntax stands for. The label tells the resolver so. */
function noteImplied(
  at: SyntaxNode | undefined,
  method: string | undefined,
  receiver: Expr,
  argument: Expr,
  walker: Walker,
): void {
  if (method && receiver !== walker.builtin('scalar'))
    implied(at, method, receiver, [walker.add(Op.Labelled, 0, argument)], walker);
}

const ITEM = /^(?!attribute).*_item$|^use_declaration$/;

/** Items are visible throughout their block, so a block that has any is a namespace with no name. */
const block: Handler = (node, walker) => {
  if (!node.children.some(({ type }) => ITEM.test(type))) return walker.locals.isolated(() => items(node, walker));
  return walker.inside(walker.declare(Kind.Namespace, undefined, node, Flag.Local), () => items(node, walker));
};

function letBinding(node: SyntaxNode, walker: Walker): Expr {
  const written = walker.type(node.field('type'));
  const value = walker.visit(node.field('value'), written);
  walker.visit(node.field('alternative'));
  bind(node.field('pattern'), walker.firstKnown(written, value), walker);
  return NOTHING;
}

function call(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const written = node.field('function') ?? node;
  const callee = written.type === 'generic_function' ? (written.field('function') ?? written) : written;
  const args = node.field('arguments')?.children.filter(({ type }) => type !== 'attribute_item') ?? [];
  const typeArguments = written.field('type_arguments')?.children.filter(({ type }) => type !== 'lifetime');
  const method = callee.type === 'field_expression' ? callee.field('field') : undefined;
  const value = method ? walker.member(walker.visit(callee.field('value')), method) : walker.visit(callee);
  const result = walker.callVisited(callee, value, args, typeArguments);
  if (method?.text === 'into' && expected)
    noteImplied(node.field('arguments'), 'from', expected, walker.targetOf(value), walker);
  // The library's `collect::<Vec<_>>()` and `parse::<T>()` give the type that they are told.
  const [told] = typeArguments ?? [];
  if (!told || !method || !/^(?:collect|parse|downcast_ref|downcast_mut|downcast)$/.test(method.text)) return result;
  const type = walker.uses.lists[walker.targetOf(walker.operandOf(result)) + 1] ?? UNKNOWN;
  if (method.text === 'parse') noteImplied(node.field('arguments'), 'from_str', type, UNKNOWN, walker);
  if (method.text !== 'collect') return walker.builtin('Result', type);
  return told.text.includes('_>') && /^Vec/.test(told.text) ? result : type;
}

function closure(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const declaration = walker.declare(Kind.Function, undefined, node, Flag.Local);
  walker.set(declaration, Field.Expected, expected);
  walker.inside(declaration, () => {
    const parameters = itemsOf(node.field('parameters')).map((parameter, position) => {
      const isTyped = parameter.type === 'parameter';
      const given = expected && walker.add(Op.Parameter, expected, position);
      const type = walker.firstKnown(isTyped ? walker.type(parameter.field('type')) : UNKNOWN, given);
      bind(isTyped ? parameter.field('pattern') : parameter, type, walker);
      return { type };
    });
    walker.setParameters(declaration, parameters);
    const written = node.field('return_type') && walker.type(node.field('return_type'));
    walker.body(() => walker.setType(declaration, written, walker.visit(node.field('body'))));
  });
  return walker.declared(declaration);
}

function structLiteral(node: SyntaxNode, walker: Walker): Expr {
  const name = node.field('name');
  const type = walker.type(name);
  for (const initializer of node.field('body')?.children ?? []) {
    const key =
      initializer.type === 'shorthand_field_initializer' ? initializer.firstChild : initializer.field('field');
    const wanted = key ? field(type, key, walker, Use.Write) : UNKNOWN;
    walker.visit(initializer.field('value') ?? initializer.firstChild, wanted);
  }
  // `Shape::Circle { .. }` is a `Shape`.
  const outer = name?.field('path');
  const isVariant = outer && /^[A-Z]/.test((outer.field('name') ?? outer).text);
  return isVariant ? asInstance(walker.targetOf(walker.operandOf(type)), walker) : type;
}

function asInstance(type: Expr, walker: Walker): Expr {
  return walker.opOf(type) === Op.Instance || walker.opOf(type) === Op.This ? type : walker.instance(type);
}

/** All branches have one type, so the first that is known will do. */
function match(node: SyntaxNode, walker: Walker): Expr {
  const value = walker.visit(node.field('value'));
  const results = (node.field('body')?.children ?? []).map((arm) =>
    walker.locals.isolated(() => {
      bind(arm.field('pattern'), value, walker);
      return walker.visit(arm.field('value'));
    }),
  );
  return oneOf(results, walker);
}

function oneOf(branches: Expr[], walker: Walker): Expr {
  const ending = branches.filter((each) => each !== NOTHING);
  return ending.length === 0 ? NOTHING : walker.copyOf(walker.firstKnown(...ending));
}

function conditional(node: SyntaxNode, walker: Walker): Expr {
  const first = walker.locals.isolated(() => {
    walker.visit(node.field('condition'));
    return walker.visit(node.field('consequence') ?? node.field('body'));
  });
  const other = node.field('alternative')?.firstChild;
  return other ? oneOf([first, walker.visit(other)], walker) : NOTHING;
}

function forLoop(node: SyntaxNode, walker: Walker): Expr {
  const items = walker.visit(node.field('value'));
  for (const method of ['next', 'into_iter']) noteImplied(node.child('in'), method, items, UNKNOWN, walker);
  const item = walker.memberOf(items, '@each');
  walker.locals.isolated(() => {
    bind(node.field('pattern'), item, walker);
    walker.visit(node.field('body'));
  });
  return NOTHING;
}

function index(node: SyntaxNode, walker: Walker): Expr {
  const [target = UNKNOWN, key = UNKNOWN] = visitEach(node, walker);
  noteImplied(
    node.child('['),
    node.parent?.field('left') === node && node.parent.type !== 'binary_expression' ? 'index_mut' : 'index',
    target,
    key,
    walker,
  );
  return node.firstChild?.nextChild?.type === 'range_expression' ? target : walker.memberOf(target, '@index');
}

function assignment(node: SyntaxNode, walker: Walker): Expr {
  const [target, operator] = [walker.visit(node.field('left')), node.field('operator')];
  walker.markUse(node.field('left'), Use.Write);
  const method = OPERATORS[operator?.type.slice(0, -1) ?? ''];
  noteImplied(operator, method && `${method}_assign`, target, walker.visit(node.field('right'), target), walker);
  return NOTHING;
}

function binary(node: SyntaxNode, walker: Walker): Expr {
  const [left = UNKNOWN, right = UNKNOWN] = visitEach(node, walker);
  noteImplied(node.field('operator'), OPERATORS[node.field('operator')?.type ?? ''], left, right, walker);
  return /^(?:[-+*/%&|^]|<<|>>)$/.test(node.field('operator')?.type ?? '') ? left : walker.builtin('scalar');
}

const operator =
  (name: string): Handler =>
  (node, walker) =>
    walker.memberOf(walker.visit(node.firstChild), name);
const leaves: Handler = (node, walker) => walker.visitChildren(node) ?? NOTHING;
const valueless: Handler = () => NOTHING;

const values: Handlers = {
  ...rustItems,
  ...rustMacros,
  attribute_item: valueless,
  inner_attribute_item: valueless,
  label: valueless,
  line_comment: valueless,
  block_comment: valueless,
  visibility_modifier: valueless,
  block,
  unsafe_block: lastValue,
  const_block: lastValue,
  async_block: (node, walker) => walker.builtin('Future', visitEach(node, walker).at(-1) ?? UNKNOWN),
  expression_statement(node, walker) {
    const value = walker.visit(node.firstChild);
    return node.child(';') ? NOTHING : value;
  },
  let_declaration: letBinding,
  let_condition: letBinding,
  identifier: (node, walker) => walker.name(node),
  self: (_node, walker) => walker.locals.find('self')?.value,
  scoped_identifier: (node, walker) => path(node, walker),
  generic_function(node, walker) {
    const value = walker.visit(node.field('function'));
    walker.types(node.field('type_arguments'));
    return value;
  },
  field_expression: (node, walker) => field(walker.visit(node.field('value')), node.field('field') ?? node, walker),
  call_expression: call,
  closure_expression: closure,
  struct_expression: structLiteral,
  match_expression: match,
  if_expression: conditional,
  while_expression: conditional,
  for_expression: forLoop,
  index_expression: index,
  assignment_expression: assignment,
  compound_assignment_expr: assignment,
  binary_expression: binary,
  try_expression: operator(UNWRAP),
  await_expression: operator('@await'),
  reference_expression: (node, walker, expected) => walker.visit(node.field('value'), expected),
  unary_expression(node, walker) {
    const operand = walker.visit(node.firstChild);
    noteImplied(node.first, { '-': 'neg', '!': 'not', '*': 'deref' }[node.first?.type ?? ''], operand, UNKNOWN, walker);
    return node.first?.type === '*' ? walker.memberOf(operand, '@pointee') : operand;
  },
  parenthesized_expression: (node, walker) => walker.copyOf(walker.visit(node.firstChild)),
  type_cast_expression(node, walker) {
    walker.visit(node.field('value'));
    return walker.type(node.field('type'));
  },
  tuple_expression: (node, walker) => walker.tuple(visitEach(node, walker)),
  array_expression: (node, walker) => walker.builtin('Vec', visitEach(node, walker)[0] ?? UNKNOWN),
  range_expression: (node, walker) =>
    walker.visitChildren(node) ?? walker.builtin('Iterator', walker.builtin('scalar')),
  return_expression: leaves,
  break_expression: leaves,
  continue_expression: valueless,
  string_literal: literal('str'),
  raw_string_literal: literal('str'),
  integer_literal: literal('scalar'),
  float_literal: literal('scalar'),
  boolean_literal: literal('scalar'),
  char_literal: literal('scalar'),
};

export const rust: UsesLanguage = {
  values,
  types: rustTypes,
  contextual: ['closure_expression'],
};
