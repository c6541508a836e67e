import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, NOTHING, Op, TRAILING, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored, literal, ofType, scoped, unparsedName } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { classNamed, closure, selfOf, superOf } from '../../shared/typed/declarations.js';
import {
  type Argument,
  callWith,
  implied,
  inScope,
  isHeld,
  lastStatement,
  operatorCall,
  orPerhaps,
  valueOfLast,
} from '../../shared/typed/expressions.js';
import { definitions, visitBody } from './definitions.js';
import { bind, partsOf, visitConditions } from './patterns.js';
import { typeIn, types } from './types.js';

/** The local variable that holds the type which the closure being visited is asked to have. */
const CLOSURE = '@closure';

const OPERATIONS = ['additive', 'multiplicative', 'comparison', 'equality', 'infix', 'bitwise_operation', 'range'].map(
  (name) => (name.includes('_') ? name : `${name}_expression`),
);

const isImplicitMember = (node: SyntaxNode | undefined): boolean =>
  node?.type === 'prefix_expression' && node.first?.type === '.';

/** The grammar reads `a + b.c()` as `(a + b).c()`, and `!a.b` as `(!a).b`. This visits all but the real head. */
function headOf(node: SyntaxNode | undefined, walker: Walker): SyntaxNode | undefined {
  const isOperation = node !== undefined && OPERATIONS.includes(node.type);
  if (!node || !(isOperation || (node.type === 'prefix_expression' && !isImplicitMember(node)))) return node;
  if (isOperation) operatorCall(node.field('op'), [walker.visit(node.firstChild), UNKNOWN], walker);
  return headOf(node.children.at(-1), walker);
}

function identifier(node: SyntaxNode, walker: Walker): Expr {
  const { text, source, start, line } = node;
  if (text === 'Self') return walker.add(Op.ClassOf, selfOf(walker));
  if (!text.startsWith('$')) return walker.name(node);
  if (!/^\$\d/.test(text)) return walker.name(unparsedName(source, start + 1, text.slice(1), line));
  const expected = walker.locals.find(CLOSURE)?.value ?? UNKNOWN;
  return expected && walker.add(Op.Parameter, expected, Number(text.slice(1)));
}

/** The type of an argument such as `.red` cannot come from the overload that it is to choose. */
const settled =
  (handler: Handler): Handler =>
  (node, walker, expected) => {
    const value = handler(node, walker, expected);
    const isWhole = node.parent?.type === 'value_argument' && node.source[node.start] === '.';
    return isWhole ? UNKNOWN : value;
  };

function navigation(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const head = headOf(node.field('target'), walker);
  const target = walker.visit(head, node.source[node.start] === '.' ? expected : UNKNOWN);
  const name = node.field('suffix')?.field('suffix');
  if (name?.type === 'integer_literal') return walker.item(target, Number(name.text));
  if (name?.text === 'self') return walker.copyOf(target);
  walker.markUse(head?.type === 'call_expression' ? undefined : head, Use.Qualifier);
  return walker.member(target, name);
}

function argumentsOf(suffix: SyntaxNode | undefined): Argument[] {
  const written = (suffix?.child('value_arguments')?.children ?? []).flatMap((each) => {
    const value = each.field('value');
    return value ? { label: each.field('name')?.text.replaceAll('`', ''), value } : [];
  });
  const closures = partsOf(suffix).flatMap((value, at, parts) =>
    value.type === 'lambda_literal'
      ? { label: parts[at - 1]?.type === ':' ? parts[at - 2]!.text : TRAILING, value }
      : [],
  );
  return [...written, ...closures];
}

function call(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  // The grammar may read `f(a) { ... }` as a call of `f(a)`.
  const suffix = node.child('call_suffix');
  const isSplit = node.firstChild?.type === 'call_expression' && !suffix?.child('value_arguments');
  const inner = isSplit ? node.firstChild! : node;
  const list = inner.child('call_suffix')?.child('value_arguments');
  const args = [...(isSplit ? argumentsOf(inner.child('call_suffix')) : []), ...argumentsOf(suffix)];
  const callee = headOf(inner.firstChild, walker);
  if (!callee) return UNKNOWN;
  if (callee.text === 'defer') return walker.visit(args[0]?.value);
  const value = walker.visit(callee, node.source[node.start] === '.' ? expected : UNKNOWN);
  if (list?.first?.type === '[') {
    const keys = args.map(({ label, value: key }) =>
      label ? walker.add(Op.Labelled, walker.nameId(label), walker.visit(key)) : walker.visit(key),
    );
    return implied(list, 'subscript', value, keys, walker);
  }
  // `tap(_:)` names a function by its labels.
  if (list?.firstChild?.field('reference_specifier')) return walker.copyOf(value);
  const result = callWith(callee, value, args, walker);
  const given = walker.itemsOf(walker.targetOf(result));
  if (callee.text === 'type' && args[0]?.label === 'of') return walker.add(Op.ClassOf, given[0]);
  if (callee.type === 'simple_identifier' && isHeld(callee, walker))
    implied(list, 'callAsFunction', value, given, walker);
  // A dependency's `decode(Cart.self)` mostly gives a `Cart`.
  const hint = args.findIndex(
    ({ value: each }) => each.type === 'navigation_expression' && /^[A-Z][\w.]*\.self$/.test(each.text),
  );
  return hint < 0 ? result : orPerhaps(result, walker.instance(given[hint]!), walker);
}

function construction(node: SyntaxNode, walker: Walker): Expr {
  const [type, args] = [node.firstChild, argumentsOf(node.child('constructor_suffix'))];
  const names = type?.children.filter((each) => each.type === 'type_identifier') ?? [];
  if (names.length > 0)
    return callWith(names.at(-1)!, classNamed(names, walker), args, walker, type!.child('type_arguments'));
  for (const { value } of args) walker.visit(value);
  return walker.type(type);
}

function lambda(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  return closure(node, walker, expected, (given, declaration) => {
    for (const item of node.field('captures')?.children ?? [])
      if (item.field('value'))
        walker.locals.declare(item.field('name')?.text ?? '', walker.copyOf(walker.visit(item.field('value'))));
    const signature = node.field('type');
    const declared = signature?.child('lambda_function_type_parameters')?.children.map((each, at) => {
      const type = walker.type(typeIn(each)) || given(at);
      walker.locals.declare(each.children.findLast((one) => one.type === 'simple_identifier')?.text ?? '', type);
      return { type };
    });
    walker.setParameters(declaration, declared ?? [{ type: UNKNOWN, isVariadic: true }]);
    walker.locals.declare(CLOSURE, expected);
    const result = walker.type(typeIn(signature));
    const inferred = visitBody(node, result, walker);
    return result || inferred;
  });
}

function operation(node: SyntaxNode, walker: Walker): Expr {
  const left = walker.visit(node.firstChild);
  const result = operatorCall(node.field('op'), [left, walker.visit(node.children.at(-1), left)], walker);
  return /^(?:comparison|equality)/.test(node.type) ? walker.builtin('Bool') : result;
}

function prefix(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const target = node.field('target');
  if (isImplicitMember(node)) return walker.member(expected && walker.add(Op.ClassOf, expected), target);
  const value = walker.visit(target);
  return node.first?.text === '&' ? walker.copyOf(value) : operatorCall(node.first, [value], walker);
}

function assignment(node: SyntaxNode, walker: Walker): void {
  const [written, operator] = [node.field('target')?.firstChild, node.field('operator')];
  const target = walker.visit(written);
  if (written?.type !== 'call_expression') walker.markUse(written, Use.Write);
  const value = walker.visit(node.field('result'), target);
  if (operator?.text !== '=') operatorCall(operator, [target, value], walker);
}

/** `if`, `guard` and `while`. What a `guard` binds lasts after it. */
function guarded(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const parts = partsOf(node).slice(1);
  const end = parts.findIndex(({ type }) => type === '{' || type === 'else');
  visitConditions(end < 0 ? parts : parts.slice(0, end), walker);
  const blocks = end < 0 ? [] : parts.slice(end).filter(({ isCode, type }) => isCode && type !== 'else');
  return walker.firstKnown(...blocks.map((each) => walker.visit(each, expected)));
}

function switchStatement(node: SyntaxNode, walker: Walker, expected: Expr): Expr {
  const subject = walker.copyOf(walker.visit(node.field('expr')));
  const outcomes = node.children
    .filter(({ type }) => type === 'switch_entry')
    .map((entry) =>
      walker.locals.isolated(() => {
        for (const each of entry.children.filter(({ type }) => type === 'switch_pattern'))
          bind(partsOf(each), subject, false, walker);
        return valueOfLast(
          entry.children.filter(({ type }) => type !== 'switch_pattern'),
          walker,
          expected,
        );
      }),
    );
  return walker.firstKnown(...outcomes.slice(0, 3));
}

const values: Handlers = {
  ...definitions,
  ...Object.fromEntries(OPERATIONS.map((type) => [type, operation])),
  ...Object.fromEntries(
    Object.keys(types).map((type): [string, Handler] => [type, (node, walker) => walker.type(node)]),
  ),
  import_declaration: ignored,
  directive: ignored,
  operator_declaration: ignored,
  precedence_group_declaration: ignored,
  availability_condition: ignored,
  value_argument_label: ignored,
  simple_identifier: identifier,
  self_expression: (_node, walker) => selfOf(walker),
  super_expression: (_node, walker) => superOf(walker),
  navigation_expression: settled(navigation),
  call_expression: settled(call),
  prefix_expression: settled(prefix),
  constructor_expression: construction,
  macro_invocation: (node, walker) => walker.visitChildren(node.child('call_suffix')),
  key_path_expression: (node, walker) =>
    walker.type(typeIn(node)) ||
    (node.child('type_identifier') && walker.instance(classNamed([node.child('type_identifier')!], walker))),
  lambda_literal: lambda,
  assignment,
  try_expression: lastStatement,
  await_expression: lastStatement,
  postfix_expression: (node, walker) => walker.copyOf(walker.visit(node.field('target'))),
  as_expression(node, walker) {
    const type = walker.type(typeIn(node));
    walker.visit(node.firstChild, type);
    return type;
  },
  nil_coalescing_expression(node, walker, expected) {
    const value = walker.visit(node.field('value'), expected);
    return walker.copyOf(walker.firstKnown(value, walker.visit(node.field('if_nil'), value)));
  },
  ternary_expression(node, walker, expected) {
    walker.visit(node.field('condition'));
    return walker.copyOf(
      walker.firstKnown(...['if_true', 'if_false'].map((role) => walker.visit(node.field(role), expected))),
    );
  },
  tuple_expression(node, walker, expected) {
    const items = node.fields('value');
    return items.length === 1
      ? lastStatement(node, walker, expected)
      : walker.tuple(items.map((each) => walker.visit(each)));
  },
  array_literal(node, walker, expected) {
    const element = expected && walker.memberOf(expected, '@each');
    const [first = UNKNOWN] = node.children.map((each) => walker.visit(each, element));
    // Literals become any type that can be written as one, so an argument's says little.
    return walker.builtin('array', node.firstChild?.text.startsWith('.') ? UNKNOWN : first);
  },
  dictionary_literal: ofType('dictionary'),
  statements: inScope(lastStatement),
  if_statement: inScope(guarded),
  while_statement: inScope(guarded),
  guard_statement: guarded,
  switch_statement: switchStatement,
  for_statement: inScope((node, walker) => {
    const [item, items] = [node.field('item'), node.field('collection')];
    bind(partsOf(item), walker.memberOf(walker.visit(items), '@each'), true, walker);
    for (let each = items?.nextChild; each; each = each.nextChild) walker.visit(each);
  }),
  do_statement: scoped,
  catch_block: inScope((node, walker) => {
    walker.locals.declare('error', walker.builtin('Error'));
    bind(partsOf(node.field('error')), UNKNOWN, false, walker);
    for (const each of node.children) if (each.role !== 'error') walker.visit(each);
  }),
  control_transfer_statement(node, walker) {
    if (node.child('return')) walker.returns(node.field('result'));
    else if (!/^(?:break|continue)/.test(node.text)) walker.visitChildren(node);
    return NOTHING;
  },
  nil: () => NOTHING,
  line_string_literal: ofType('string'),
  multi_line_string_literal: ofType('string'),
  raw_string_literal: ofType('string'),
  integer_literal: literal('integer'),
  real_literal: literal('real'),
  boolean_literal: literal('Bool'),
};

export const swift: UsesLanguage = {
  values,
  types,
  contextual: [
    'lambda_literal',
    'prefix_expression',
    'call_expression',
    'navigation_expression',
    'array_literal',
    'ternary_expression',
  ],
};
