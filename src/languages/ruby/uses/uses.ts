import { nameOf } from '../../../files/paths.js';
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { nameOfDeclaration, ofType, visitEach } from '../../../syntax/uses/handlers.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { implied } from '../../shared/typed/expressions.js';
import {
  addBases,
  classMacro,
  classMethods,
  definitions,
  generatedMethod,
  visitStatements,
  parameters,
  selfOf,
  setSelf,
  typeBody,
  variableName,
} from './definitions.js';
import { callBySymbol, railsMacro, wordOf } from './rails.js';

/** Calls whose block is the body of a class. */
const EXAMPLE_GROUP = /^(?:describe|context|feature|shared_examples(?:_for)?|shared_context)$/;
const CLASS_MAKER = /^(?:Class\.new|Module\.new|Struct\.new|Data\.define)$/;
/** Calls whose block is the body of an instance method. */
const METHOD_MAKER = /^(?:define_method|let!?|subject)$/;
const EXAMPLE = /^(?:it|specify|scenario|test|should|before|after|around|setup|teardown)$/;
const KEEPS_SELF = /^(?:expect|change|lambda|proc|loop|catch|(?:assert|refute)\w*)$/;
const CHANGES_SELF = /^(?:instance|class|module)_(?:eval|exec)$/;

/** Each gives its receiver, or hands it to its block. */
const OF_ANY_OBJECT = /^(?:tap|then|dup|clone|freeze|presence|itself|reload)$/;
const BY_SYMBOL = /^(?:send|public_send|__send__|try!?|(?:instance_|public_)?method)$/;

const isClassSelf = (walker: Walker): boolean => walker.opOf(selfOf(walker)) === Op.ClassOf;
const madeBy = (node: SyntaxNode): string => `${node.field('receiver')?.text}.${node.field('method')?.text}`;

function madeClass(node: SyntaxNode, name: SyntaxNode | undefined, walker: Walker): Expr {
  const args = node.field('arguments')?.children ?? [];
  const superclass = madeBy(node) === 'Class.new' && args[0] ? [walker.instance(walker.visit(args[0]))] : [];
  const type = walker.declare(Kind.Type, name, node, name ? 0 : Flag.Local);
  addBases(type, superclass, walker);
  walker.inside(type, () => {
    if (superclass.length === 0) classMacro('attr_accessor', args, walker);
    typeBody(type, node.field('block')?.field('body'), walker);
  });
  return walker.declared(type);
}

/** A group inherits from the one around it, and from whatever the test framework mixes in. */
function exampleGroup(block: SyntaxNode, walker: Walker): void {
  const outer = walker.enclosing(Kind.Type);
  const type = walker.declare(Kind.Type, undefined, block, Flag.Local);
  addBases(type, [outer && walker.add(Op.This, outer)], walker);
  walker.inside(type, () => typeBody(type, block.field('body'), walker));
}

/** What `self` is in a block. One that is given to a class's own macro may run in the class or in an instance. */
function selfInBlock(node: SyntaxNode, name: string, walker: Walker): Expr {
  const self = selfOf(walker);
  if (CHANGES_SELF.test(name)) return node.field('receiver') ? UNKNOWN : self;
  if (node.field('receiver') || KEEPS_SELF.test(name)) return self;
  // In an example, a helper's block is often run in the object under test.
  if (!isClassSelf(walker)) return walker.isInFunction ? self : UNKNOWN;
  const instance = walker.operandOf(self);
  if (METHOD_MAKER.test(name) || EXAMPLE.test(name)) return instance;
  return walker.isInFunction ? self : walker.add(Op.Intersection, walker.list([instance, self]));
}

/** `given` is what the block is known to be called with. */
function visitBlock(node: SyntaxNode, name: string, call: Expr, walker: Walker, given = UNKNOWN): void {
  const block = node.field('block');
  if (!block) return;
  const symbol = node.field('arguments')?.firstChild;
  if (EXAMPLE_GROUP.test(name) && !walker.isInFunction) return exampleGroup(block, walker);
  const method =
    symbol && METHOD_MAKER.test(name) && isClassSelf(walker) ? generatedMethod(symbol, '', walker) : undefined;
  const self = selfInBlock(node, name, walker);
  walker.inside(method ?? walker.container, () => {
    setSelf(self, walker);
    const written = block.field('parameters');
    const usesIt = !written && block.type === 'block' && /(?<![\w.:])(?:it|_1)\./.test(block.text);
    const expected = call && (written || usesIt) ? walker.add(Op.Argument, call, 0) : UNKNOWN;
    const parameter = (at: number): Expr => given || (expected && walker.add(Op.Parameter, expected, at));
    parameters(written, walker, parameter);
    if (usesIt) for (const each of ['it', '_1']) walker.locals.declareOpen(each, parameter(0));
    const value = visitStatements(block.field('body'), walker);
    if (!method) return;
    walker.setType(method, undefined, value);
    walker.set(method, Field.EndLine, block.endLine);
  });
}

/** `Cart.new` is a use of the name `Cart`, and so is `new` in a method of that class. */
function construction(receiver: SyntaxNode | undefined, name: SyntaxNode, args: SyntaxNode[], walker: Walker): Expr {
  const isOwn = !receiver || receiver.text === 'self' || receiver.text === 'self.class';
  const type = walker.enclosing(Kind.Type);
  if (isOwn && type && nameOfDeclaration(type, walker) && (isClassSelf(walker) || receiver?.text === 'self.class')) {
    walker.site(name, nameOfDeclaration(type, walker), walker.add(Op.ClassOf, walker.add(Op.This, type)), Use.Value);
    return walker.callVisited(name, UNKNOWN, args, undefined, Op.New);
  }
  if (receiver?.type === 'constant' || receiver?.type === 'scope_resolution')
    return walker.call(receiver, args, undefined, Op.New);
  const made = walker.add(Op.New, walker.copyOf(walker.visit(receiver)));
  for (const each of args) walker.visit(each);
  return made;
}

/** `super` calls the method of the same name in an ancestor. */
function superCall(keyword: SyntaxNode, args: SyntaxNode[], walker: Walker): Expr {
  const [method, type] = [walker.enclosing(Kind.Function), walker.enclosing(Kind.Type)];
  if (!method || !type) return UNKNOWN;
  const parent = walker.add(Op.Super, type);
  const callee = walker.memberOf(
    walker.has(method, Flag.Static) ? walker.add(Op.ClassOf, parent) : parent,
    nameOfDeclaration(method, walker),
  );
  walker.site(keyword, nameOfDeclaration(method, walker), callee, Use.Value);
  return walker.callVisited(keyword, callee, args);
}

/** A call with no receiver goes to `self`, or outside any class to a top-level method. */
function send(
  receiver: SyntaxNode | undefined,
  name: SyntaxNode,
  args: SyntaxNode[],
  walker: Walker,
  suffix = '',
): Expr {
  const isTopLevel = !receiver && walker.enclosing(Kind.Type) === 0 && selfOf(walker) === UNKNOWN;
  const target = receiver ? walker.visit(receiver) : selfOf(walker);
  walker.markUse(
    receiver?.type === 'constant' || receiver?.type === 'scope_resolution' ? receiver : undefined,
    Use.Qualifier,
  );
  const callee = isTopLevel ? walker.named(name.text) : walker.memberOf(target, name.text + suffix);
  walker.site(name, name.text + suffix, callee, Use.Value);
  return walker.callVisited(name, callee, args);
}

/** `send(:total)` calls the method, and `method(:total)` hands it on. */
function sendBySymbol(node: SyntaxNode, [symbol, ...args]: SyntaxNode[], walker: Walker): Expr {
  const [receiver, word] = [node.field('receiver'), wordOf(symbol)!];
  const target = receiver ? walker.visit(receiver) : selfOf(walker);
  for (const each of args) walker.visit(each);
  visitBlock(node, word.text, UNKNOWN, walker);
  if (!node.field('method')?.text.endsWith('method')) return callBySymbol(symbol, target, walker);
  walker.site(word, word.text, walker.add(Op.Apply, walker.memberOf(target, word.text)), Use.Value);
  return walker.builtin('Proc');
}

function call(node: SyntaxNode, walker: Walker): Expr | void {
  const [receiver, name] = [node.field('receiver'), node.field('method')];
  const args = node.field('arguments')?.children ?? [];
  // `job.(1)` is `job.call(1)`.
  if (!name)
    return implied(
      node.field('arguments'),
      'call',
      walker.visit(receiver),
      args.map((each) => walker.visit(each)),
      walker,
    );
  const { text } = name;
  if (receiver?.type === 'constant' && CLASS_MAKER.test(madeBy(node))) return madeClass(node, undefined, walker);
  if (!receiver && (classMacro(text, args, walker) || railsMacro(text, args, walker))) return UNKNOWN;
  if (!receiver && text === 'class_methods' && node.field('block')) return classMethods(node.field('block')!, walker);
  if (BY_SYMBOL.test(text) && wordOf(args[0])) return sendBySymbol(node, args, walker);
  if (!receiver && /^require(?:_relative)?$/.test(text)) return required(text, args[0], walker);
  if (!receiver && text === 'raise') return raised(args, walker);
  if (receiver && text === 'class') return walker.add(Op.ClassOf, walker.visit(receiver));
  let value: Expr;
  if (text === 'new') value = construction(receiver, name, args, walker);
  else value = name.type === 'super' ? superCall(name, args, walker) : send(receiver, name, args, walker);
  const object =
    receiver && OF_ANY_OBJECT.test(text) ? walker.copyOf(walker.targetOf(walker.operandOf(value))) : UNKNOWN;
  visitBlock(node, text, value, walker, object);
  if (object && text !== 'then') return walker.firstKnown(object, value);
  // `map(&:total)` calls `total` on each.
  const passed = args.at(-1)?.type === 'block_argument' ? args.at(-1)!.firstChild : undefined;
  if (wordOf(passed))
    callBySymbol(passed, value && walker.add(Op.Parameter, walker.add(Op.Argument, value, 0), 0), walker);
  return value;
}

function required(keyword: string, argument: SyntaxNode | undefined, walker: Walker): Expr {
  const path =
    argument?.children.length === 1 ? argument.child('string_content')?.text.replace(/\.rb$/, '') : undefined;
  if (!argument || !path) return walker.visit(argument);
  walker.module(keyword === 'require' ? path : `./${path}`, argument, nameOf(path));
  return UNKNOWN;
}

/** `raise Failure, 'why'` makes a `Failure`. */
function raised([first, ...rest]: SyntaxNode[], walker: Walker): Expr {
  const isClass = first?.type === 'constant' || first?.type === 'scope_resolution';
  if (isClass && /[a-z]/.test(first.text)) walker.call(first, rest, undefined, Op.New);
  else for (const each of [first, ...rest]) walker.visit(each);
  return NOTHING;
}

function indexed(node: SyntaxNode, name: string, walker: Walker): Expr {
  const [target = UNKNOWN, ...keys] = visitEach(node, walker);
  return implied(node.child('['), name, target, keys, walker);
}

function store(target: SyntaxNode, value: Expr, node: SyntaxNode, walker: Walker): void {
  const holder = walker.enclosing(Kind.Type);
  if (target.type === 'identifier') {
    const before = node.type === 'operator_assignment' ? walker.locals.find(target.text)?.value : undefined;
    walker.locals.assign(target.text, before === undefined ? value : walker.union([before, value]));
  } else if (target.type === 'instance_variable') {
    const name = variableName(target.text, isClassSelf(walker));
    if (holder && value !== NOTHING)
      walker.setType(walker.declare(Kind.Value, name, target, 0, holder), undefined, value);
  } else if (target.type === 'constant')
    walker.setType(walker.declare(Kind.Value, target, node, 0, holder), undefined, value);
  else if (target.type === 'call' && target.field('method'))
    send(target.field('receiver'), target.field('method')!, [], walker, '=');
  else if (
    /^(?:left_assignment_list|destructured_left_assignment|rest_assignment|exception_variable)$/.test(target.type)
  ) {
    for (const each of target.children)
      store(each, target.type === 'exception_variable' ? value : UNKNOWN, node, walker);
  } else if (target.type === 'element_reference') indexed(target, '[]=', walker);
  else walker.visit(target);
}

function assignment(node: SyntaxNode, walker: Walker): Expr {
  const [left, right] = [node.field('left'), node.field('right')];
  if (left?.type === 'constant' && right?.type === 'call' && CLASS_MAKER.test(madeBy(right)))
    return madeClass(right, left, walker);
  const held = walker.copyOf(walker.visit(right));
  const value = node.type === 'assignment' || node.child('||=') ? held : UNKNOWN;
  if (left) store(left, value, node, walker);
  return value;
}

/** Each of `ways` may be the one that runs; a missing one does nothing. */
function either(ways: (SyntaxNode | undefined)[], walker: Walker): Expr {
  const results: Expr[] = [];
  walker.locals.branch(...ways.map((way) => () => void results.push(way ? walker.visit(way) : NOTHING)));
  return walker.copyOf(walker.union(results));
}

const conditional: Handler = (node, walker) => {
  walker.visit(node.field('condition'));
  return either([node.field('consequence') ?? node.field('body'), node.field('alternative')], walker);
};

const values: Handlers = {
  ...definitions,
  call,
  super: (node, walker) => superCall(node, [], walker),
  identifier: (node, walker) =>
    walker.locals.find(node.text)?.value ??
    (classMacro(node.text, [], walker)
      ? UNKNOWN
      : node.text === 'new'
        ? construction(undefined, node, [], walker)
        : send(undefined, node, [], walker)),
  constant: (node, walker) => walker.name(node),
  scope_resolution(node, walker) {
    const [scope, name] = [node.field('scope'), node.field('name')];
    if (scope || !name) return walker.member(walker.visit(scope), name);
    const outermost = walker.add(Op.Name, walker.nameId(name.text), 0);
    walker.site(name, name.text, outermost, Use.Value);
    return outermost;
  },
  self: (_node, walker) => selfOf(walker),
  instance_variable(node, walker) {
    const type = walker.enclosing(Kind.Type);
    return type && walker.memberOf(walker.add(Op.This, type), variableName(node.text, isClassSelf(walker)));
  },
  assignment,
  operator_assignment: assignment,
  if: conditional,
  unless: conditional,
  elsif: conditional,
  conditional,
  if_modifier: conditional,
  unless_modifier: conditional,
  case(node, walker) {
    walker.visit(node.field('value'));
    return either(
      node.children.filter(({ role }) => role !== 'value'),
      walker,
    );
  },
  rescue(node, walker) {
    const caught = walker.instance(
      walker.union(node.field('exceptions')?.children.map((each) => walker.visit(each)) ?? [UNKNOWN]),
    );
    const variable = node.field('variable');
    if (variable) store(variable, caught, node, walker);
    either([node.field('body'), undefined], walker);
  },
  for(node, walker) {
    store(
      node.field('pattern') ?? node,
      walker.memberOf(walker.visit(node.field('value')?.firstChild), '@each'),
      node,
      walker,
    );
    walker.visit(node.field('body'));
  },
  lambda(node, walker) {
    walker.locals.isolated(() => {
      // One that a class gives to a macro may run in the class or in an instance.
      setSelf(selfInBlock(node, '', walker), walker);
      parameters(node.field('parameters'), walker);
      walker.body(() => walker.visit(node.field('body')));
    });
    return walker.builtin('Proc');
  },
  return(node, walker) {
    const given = node.firstChild;
    walker.returns(given?.children.length === 1 ? given.firstChild : given);
    return NOTHING;
  },
  binary(node, walker) {
    const sides = [walker.visit(node.field('left')), walker.visit(node.field('right'))];
    const operator = node.field('operator');
    if (!operator || /^(?:&&|and)$/.test(operator.type)) return walker.copyOf(sides[1]!);
    if (/^(?:\|\||or)$/.test(operator.type)) return walker.union(sides);
    return implied(operator, operator.type.replace('!=', '=='), sides[0]!, sides.slice(1), walker);
  },
  unary(node, walker) {
    const [operator, operand] = [node.field('operator'), walker.visit(node.field('operand'))];
    return /^[-+~]$/.test(operator?.type ?? '')
      ? implied(operator, operator!.type.replace(/[-+]/, '$&@'), operand, [], walker)
      : UNKNOWN;
  },
  element_reference: (node, walker) => indexed(node, '[]', walker),
  array: (node, walker) => walker.builtin('Array', node.firstChild ? walker.union(visitEach(node, walker)) : UNKNOWN),
  body_statement: visitStatements,
  begin: visitStatements,
  then: visitStatements,
  else: visitStatements,
  when: visitStatements,
  parenthesized_statements: visitStatements,
  nil: () => NOTHING,
  hash: ofType('Hash'),
  string: ofType('String'),
  string_array: ofType('Array'),
  simple_symbol: ofType('Symbol'),
  integer: ofType('Integer'),
  regex: ofType('Regexp'),
};

export const ruby: UsesLanguage = { values, types: {} };
