import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Flag, Kind, UNKNOWN, Use } from '../../syntax/uses/facts.js';
import { nameOfDeclaration } from '../../syntax/uses/handlers.js';
import type { Handler, Walker } from '../../syntax/uses/walker.js';
import { markPackage } from '../shared/package-uses.js';
import { defineClause, shallow } from '../shared/shallow/extractor.js';
import { childrenOf } from '../shared/shallow/table.js';

const argumentsOf = childrenOf('arguments');

const currentModule = (walker: Walker): string => nameOfDeclaration(walker.enclosing(Kind.Namespace), walker);

/** An alias is a local variable that holds a module. */
function fullName(written: string, walker: Walker): string {
  const [first = '', ...rest] = written.split('.');
  const alias = walker.locals.find(first)?.value;
  const start =
    first === '__MODULE__' ? currentModule(walker) : alias ? walker.uses.names[walker.operandOf(alias)] : first;
  return [start, ...rest].join('.');
}

function moduleNamed(path: string, node: SyntaxNode, walker: Walker): Expr {
  return walker.module(path, node, path.split('.').at(-1) ?? '');
}

const writtenModule = (node: SyntaxNode, walker: Walker): Expr =>
  moduleNamed(fullName(node.text, walker), node, walker);

function option(node: SyntaxNode, key: string): SyntaxNode | undefined {
  return childrenOf('arguments/keywords')(node)
    .find((pair) => pair.field('key')?.text.startsWith(`${key}:`))
    ?.field('value');
}

function alias(node: SyntaxNode, first: SyntaxNode, walker: Walker): void {
  const group = first.field('right')?.type === 'tuple' ? first.field('right')?.children : undefined;
  for (const written of group?.map(({ text }) => `${first.field('left')?.text}.${text}`) ?? [first.text]) {
    const module = moduleNamed(fullName(written, walker), first, walker);
    walker.locals.declare(option(node, 'as')?.text ?? written.split('.').at(-1)!, module);
  }
}

/** A nested module's name starts with that of the one around it, whose functions it does not see. */
function defineModule(node: SyntaxNode, name: SyntaxNode, keyword: string, walker: Walker): void {
  const outer = currentModule(walker);
  const own = keyword === 'defimpl' ? `${name.text}.${option(node, 'for')?.text ?? outer}` : name.text;
  const path = outer && !own.startsWith('__') ? `${outer}.${own}` : fullName(own, walker);
  const [head = ''] = own.split('.');
  if (outer && keyword !== 'defimpl') walker.locals.declare(head, moduleNamed(`${outer}.${head}`, name, walker));
  markPackage(path.split('.'), walker);
  walker.inside(walker.declare(Kind.Namespace, path, node, 0, 0), () => walker.visit(node.child('do_block')));
}

function defineFunction(node: SyntaxNode, first: SyntaxNode, keyword: string, walker: Walker): void {
  const isGuarded = first.field('operator')?.type === 'when';
  const head = (isGuarded && first.field('left')) || first;
  const name = head.field('target') ?? head;
  if (name.type !== 'identifier') return walker.visitChildren(node.child('do_block'));
  walker.inside(defineClause(name, node, walker, keyword.endsWith('p') ? Flag.Private : 0), () => {
    if (isGuarded) walker.visit(first.field('right'));
    walker.visit(head.child('arguments'));
    const target = keyword === 'defdelegate' ? option(node, 'to') : undefined;
    if (target) {
      const callee = option(node, 'as')?.text.slice(1) ?? name.text;
      walker.site(name, callee, walker.resultOf(walker.memberOf(writtenModule(target, walker), callee)), Use.Call);
    } else for (const each of [first.nextChild, node.child('do_block')]) walker.visit(each);
  });
}

/** A bare name is a variable, unless it is called, piped into or captured. */
function callee(node: SyntaxNode | undefined, walker: Walker): Expr {
  return node?.type === 'identifier' ? walker.name(node) : walker.visit(node);
}

const call: Handler = (node, walker) => {
  const [target, args] = [node.field('target'), argumentsOf(node)];
  const [keyword, first] = [target?.type === 'identifier' ? target.text : '', args[0]];
  if (!target) return;
  if (first && /^def(?:module|protocol|impl)$/.test(keyword)) return defineModule(node, first, keyword, walker);
  if (first && /^def(?:macro|guard|delegate|n)?p?$/.test(keyword)) return defineFunction(node, first, keyword, walker);
  if (first && (keyword === 'alias' || keyword === 'require')) return alias(node, first, walker);
  if (first && keyword === 'import') return walker.open(writtenModule(first, walker));
  const isField = target.type === 'dot' && !node.child('arguments') && !/^[A-Z_:]/.test(target.text);
  if (isField) return void walker.visit(target.field('left'));
  walker.callVisited(target, callee(target, walker), args);
  walker.visit(node.child('do_block'));
};

export const elixir = shallow({
  own: {
    call,
    alias: writtenModule,
    identifier: (node, walker) => (node.text === '__MODULE__' ? writtenModule(node, walker) : UNKNOWN),
    atom: (node, walker) => (node.parent?.type === 'dot' ? moduleNamed(node.text, node, walker) : UNKNOWN),
    dot(node, walker) {
      const [left, right] = [node.field('left'), node.field('right')];
      if (right?.type === 'alias') return writtenModule(node, walker);
      return walker.member(walker.visit(left), right);
    },
    binary_operator(node, walker) {
      const [left, right, operator] = [node.field('left'), node.field('right'), node.field('operator')?.type];
      if (operator === '/' && node.parent?.first?.type === '&') return callee(left?.field('target') ?? left, walker);
      walker.visit(left);
      if (operator === '|>' && right?.type === 'identifier') walker.callVisited(right, callee(right, walker), []);
      else walker.visit(right);
    },
    /** A module attribute looks like a call, and only its value holds code. */
    unary_operator(node, walker) {
      if (node.first?.type !== '@') return walker.visitChildren(node);
      if (!/^@(?:spec|typep?|opaque|\w*callback)\b/.test(node.text))
        walker.visit(node.field('operand')?.child('arguments'));
    },
  },
});
