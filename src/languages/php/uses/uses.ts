import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Field, NOTHING, Op, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { ignored, ofType } from '../../../syntax/uses/handlers.js';
import {
  choice,
  type Condition,
  conditional,
  logical,
  negated,
  plainCondition,
  refine,
  typeTest,
} from '../../../syntax/uses/narrowing.js';
import type { Handler, Handlers, UsesLanguage, Walker } from '../../../syntax/uses/walker.js';
import { setPackage } from '../../shared/package-uses.js';
import { closure } from '../../shared/typed/declarations.js';
import { constructAt, implied, orPerhaps } from '../../shared/typed/expressions.js';
import { methodPair, namedInString, reference } from './callables.js';
import { definitions, noteAssignment, parametersOf, typeDeclaration } from './definitions.js';
import { named, selfOf, useDeclaration } from './names.js';
import { docOf, docType, tagsIn, types } from './types.js';

const argumentsOf = (node: SyntaxNode): SyntaxNode[] =>
  node.child('arguments')?.children.flatMap((each) => each.children.at(-1) ?? []) ?? [];

function leaves(node: SyntaxNode | undefined): boolean {
  const last = /^(?:compound_statement|colon_block)$/.test(node?.type ?? '') ? node?.children.at(-1) : node;
  return (
    last !== undefined && /^(?:return|throw|continue|break|exit)\b/.test(last.source.slice(last.start, last.start + 9))
  );
}

function name(node: SyntaxNode, walker: Walker): Expr {
  if (/^(?:self|static|__CLASS__)$/.test(node.text)) return walker.add(Op.ClassOf, selfOf(walker));
  return node.text === 'parent' ? selfOf(walker, Op.Super) : named(node, walker);
}

function finishCall(node: SyntaxNode, at: SyntaxNode, callee: Expr, walker: Walker): Expr {
  if (node.child('arguments')?.child('variadic_placeholder')) return walker.copyOf(callee);
  const args = argumentsOf(node);
  const call = walker.callVisited(at, callee, args);
  // A container's `get(Cart::class)` mostly gives a `Cart`.
  const isHinted = args[0]?.type === 'class_constant_access_expression' && args[0].text.endsWith('::class');
  return isHinted ? orPerhaps(call, walker.instance(walker.firstArgumentOf(call)), walker) : call;
}

function functionCall(node: SyntaxNode, walker: Walker): Expr | void {
  const callee = node.field('function');
  if (!callee) return UNKNOWN;
  if (callee.text === 'assert') return refine(walker, condition(argumentsOf(node)[0], walker).whenTrue);
  const value = walker.visit(callee);
  const result = finishCall(node, callee, value, walker);
  if (!/^(?:qualified_|relative_)?name$/.test(callee.type))
    implied(node.child('arguments'), '__invoke', value, [], walker);
  return result;
}

function methodCall(node: SyntaxNode, walker: Walker): Expr {
  const [target, method] = [walker.visit(node.field('object') ?? node.field('scope')), node.field('name')];
  if (method?.type !== 'name') return [method, ...argumentsOf(node)].map((each) => walker.visit(each)) && UNKNOWN;
  if (node.child('arguments')?.child('variadic_placeholder'))
    return reference(method, walker.memberOf(target, method.text), walker);
  return finishCall(node, method, walker.member(target, method), walker);
}

/** A property is looked up as `.name`, since a method may have the same name. */
function property(node: SyntaxNode, walker: Walker): Expr {
  const [object, field] = [walker.visit(node.field('object')), node.field('name')];
  if (field?.type !== 'name') return walker.visit(field) && UNKNOWN;
  const expr = walker.memberOf(object, `.${field.text}`);
  walker.site(field, field.text, expr, Use.Value);
  return walker.locals.find(pathOf(node))?.value ?? expr;
}

/** How narrowing spells `$this->cart`. */
const pathOf = ({ text }: SyntaxNode): string => (text.length < 80 ? text.replace(/\??->/g, '.') : '');

function creation(node: SyntaxNode, walker: Walker): Expr {
  const written = node.firstChild;
  if (!written) return UNKNOWN;
  const args = argumentsOf(written.type === 'anonymous_class' ? written : node).map((value) => ({ value }));
  if (written.type === 'anonymous_class') {
    const declaration = typeDeclaration(written, walker);
    const base = walker.operandOf(walker.itemsOf(walker.get(declaration, Field.Bases))[0] ?? UNKNOWN);
    if (written.child('base_clause')) constructAt(written, walker.lastNameOf(base), base, args, walker);
    else for (const { value } of args) walker.visit(value);
    return walker.instance(walker.declared(declaration));
  }
  if (!/^(?:self|static)$/.test(written.text))
    return walker.callVisited(written, walker.visit(written), argumentsOf(node), undefined, Op.New);
  const self = selfOf(walker);
  const type = walker.declared(walker.operandOf(self));
  constructAt(written, walker.lastNameOf(type), type, args, walker);
  return self;
}

function assign(target: SyntaxNode | undefined, value: Expr, walker: Walker): void {
  if (target?.type === 'variable_name') walker.locals.assign(target.text, value);
  else if (target?.type === 'by_ref') assign(target.firstChild, value, walker);
  else if (target?.type === 'list_literal')
    target.children.forEach((each, at) => assign(each, walker.item(value, at), walker));
  else {
    const [holder, field] = [target?.firstChild, target?.field('name')];
    walker.visit(target);
    walker.markUse(target, Use.Write);
    if (holder?.text === '$this' && field) noteAssignment(field, value, walker);
    // After `$carts[] = $cart`, the array holds carts.
    if (target?.type === 'subscript_expression' && holder?.type === 'variable_name')
      walker.locals.assign(
        holder.text,
        walker.builtin('Array', walker.firstKnown(value, walker.memberOf(walker.visit(holder), '@each'))),
      );
  }
}

function condition(node: SyntaxNode | undefined, walker: Walker): Condition {
  const operator = node?.field('operator')?.type ?? '';
  if (node?.type === 'parenthesized_expression') return condition(node.firstChild, walker);
  if (operator === '!') return negated(condition(node?.field('argument'), walker));
  if (node && /^(?:&&|and|\|\||or)$/.test(operator)) return logical(node, walker, /&&|and/.test(operator), condition);
  const [left, right] = [node?.field('left'), node?.field('right')];
  if (operator !== 'instanceof' || !left) return plainCondition(walker.visit(node));
  const subject = {
    text: pathOf(left.type === 'parenthesized_expression' ? (left.firstChild?.firstChild ?? left) : left),
  };
  return typeTest(walker, subject, walker.visit(left), walker.type(right));
}

function ifChain([clause, ...rest]: SyntaxNode[], walker: Walker): boolean {
  const body = clause?.field('body');
  const visitBody = (): boolean => (walker.visit(body), leaves(body));
  if (!clause?.field('condition')) return visitBody();
  return conditional(walker, condition(clause.field('condition'), walker), visitBody, () => ifChain(rest, walker));
}

const anonymous: Handler = (node, walker, expected) =>
  closure(node, walker, expected, (given, declaration) => {
    walker.setParameters(declaration, parametersOf(node, docOf(node), walker, given));
    const [result, body] = [walker.type(node.field('return_type')), node.field('body')];
    const inferred = walker.body(() => (node.type === 'arrow_function' ? walker.returns(body) : walker.visit(body)));
    return result || inferred;
  });

/** Each way through may or may not be taken. */
const optional: Handler = (node, walker) =>
  void walker.locals.branch(
    () => walker.visitChildren(node),
    () => false,
  );
const truth: Handler = (node, walker) => condition(node, walker) && walker.builtin('scalar');
const first: Handler = (node, walker) => walker.copyOf(walker.visit(node.firstChild));
const assignment: Handler = (node, walker) => {
  const value = walker.copyOf(walker.visit(node.field('right')));
  assign(node.field('left'), value, walker);
  return value;
};
const string: Handler = (node, walker) =>
  namedInString(node, walker) || (walker.visitChildren(node) ?? walker.builtin('scalar'));

const values: Handlers = {
  ...definitions,
  namespace_definition(node, walker) {
    setPackage(node.field('name'), walker);
    walker.visit(node.field('body'));
  },
  namespace_use_declaration: useDeclaration,
  declare_statement: ignored,
  named_label_statement: ignored,
  goto_statement: ignored,
  comment(node, walker) {
    for (const { type, name: variable } of tagsIn(node.text, 'var'))
      if (variable) walker.locals.declare(variable, docType(type, node, walker));
  },
  name,
  relative_scope: name,
  qualified_name: name,
  relative_name: name,
  variable_name: ({ text }, walker) => (text === '$this' ? selfOf(walker) : walker.locals.find(text)?.value),
  function_call_expression: functionCall,
  member_call_expression: methodCall,
  nullsafe_member_call_expression: methodCall,
  scoped_call_expression: methodCall,
  member_access_expression: property,
  nullsafe_member_access_expression: property,
  scoped_property_access_expression: (node, walker) =>
    walker.member(walker.visit(node.field('scope')), node.field('name')?.child('name')),
  class_constant_access_expression(node, walker) {
    const [holder, constant] = [walker.visit(node.firstChild), node.children.at(-1)];
    return constant?.text === 'class' ? walker.copyOf(holder) : walker.member(holder, constant);
  },
  object_creation_expression: creation,
  anonymous_function: anonymous,
  arrow_function: anonymous,
  assignment_expression: assignment,
  reference_assignment_expression: assignment,
  augmented_assignment_expression: (node, walker, expected) =>
    node.child('??=') ? assignment(node, walker, expected) : walker.visitChildren(node),
  static_variable_declaration: (node, walker) =>
    assign(node.field('name'), walker.copyOf(walker.visit(node.field('value'))), walker),
  subscript_expression: (node, walker) =>
    walker.memberOf(node.children.map((each) => walker.visit(each))[0] ?? UNKNOWN, '@index'),
  array_creation_expression(node, walker) {
    const held = node.children.map((each) => each.children.map((part) => walker.visit(part)).at(-1) ?? UNKNOWN);
    const items = node.children.flatMap((each) => (each.child('=>') ? [] : (each.firstChild ?? [])));
    const method = items.length === held.length ? methodPair(items, held[0] ?? UNKNOWN, walker) : UNKNOWN;
    return method || walker.builtin('Array', held.length > 0 ? walker.union(held.slice(0, 4)) : UNKNOWN);
  },
  binary_expression(node, walker, expected) {
    const operator = node.field('operator')?.type ?? '';
    if (/^(?:&&|and|\|\||or|instanceof)$/.test(operator)) return truth(node, walker, expected);
    const sides = node.children.map((each) => walker.visit(each));
    return operator === '??'
      ? walker.copyOf(walker.union(sides))
      : operator === '|>'
        ? walker.resultOf(sides[1] ?? UNKNOWN)
        : walker.builtin('scalar');
  },
  conditional_expression(node, walker) {
    const test = condition(node.field('condition'), walker);
    const value = choice(walker, test, node.field('body'), node.field('alternative'));
    return walker.copyOf(node.field('body') ? value : walker.union([test.value, value]));
  },
  match_expression(node, walker) {
    walker.visit(node.field('condition'));
    const outcomes = node.field('body')?.children.map((arm) =>
      walker.locals.isolated(() => {
        for (const each of arm.field('conditional_expressions')?.children ?? [])
          refine(walker, condition(each, walker).whenTrue);
        return walker.visit(arm.field('return_expression'));
      }),
    );
    return walker.copyOf(walker.union(outcomes ?? []));
  },
  parenthesized_expression: first,
  clone_expression: first,
  throw_expression: (node, walker) => walker.visitChildren(node) ?? NOTHING,
  return_statement: (node, walker) => walker.returns(node.firstChild),
  if_statement: (node, walker) => void ifChain([node, ...node.fields('alternative')], walker),
  case_statement: optional,
  default_statement: optional,
  foreach_statement(node, walker) {
    const [items, target, ...rest] = node.children;
    const item = walker.memberOf(walker.visit(items), '@each');
    if (target?.type === 'pair') assign(target.firstChild, UNKNOWN, walker);
    assign(target?.type === 'pair' ? target.children.at(-1) : target, item, walker);
    for (let each = rest[0] && target?.next; each; each = each.next) if (each.isNamed) walker.visit(each);
  },
  catch_clause(node, walker) {
    walker.locals.isolated(() => {
      walker.locals.declareOpen(node.field('name')?.text ?? '', walker.type(node.field('type')));
      walker.visit(node.field('body'));
    });
  },
  null: () => NOTHING,
  string,
  encapsed_string: string,
  heredoc: ofType('scalar'),
  integer: ofType('scalar'),
  boolean: () => NOTHING,
};

export const php: UsesLanguage = {
  values,
  types,
  contextual: ['anonymous_function', 'arrow_function'],
};
