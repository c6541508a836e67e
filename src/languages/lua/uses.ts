import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Op, UNKNOWN } from '../../syntax/uses/facts.js';
import type { Handler, Walker } from '../../syntax/uses/walker.js';
import { bindAll, shallow } from '../shared/shallow/extractor.js';
import { define, isInCode } from '../shared/typed/declarations.js';
import { childrenOf } from '../shared/shallow/table.js';

const lastName = (target: SyntaxNode): SyntaxNode => target.field('field') ?? target.field('method') ?? target;

function functionBody(declaration: number, node: SyntaxNode, self: Expr | undefined, walker: Walker): Expr {
  walker.inside(declaration, () => {
    bindAll(node.field('parameters'), 'identifier', walker);
    if (self && (node.field('name')?.field('method') ?? node.field('parameters')?.firstChild?.text === 'self'))
      walker.locals.declare('self', self);
    walker.visit(node.field('body'));
  });
  return walker.declared(declaration);
}

/** `f`, `M.f` or `M:f`, given the function in `node`. */
function defineFunction(target: SyntaxNode, node: SyntaxNode, isLocal: boolean, walker: Walker): void {
  const table = target.field('table');
  const owner = table && walker.visit(table);
  const declaration = table
    ? walker.declare(Kind.Function, lastName(target), node, owner ? 0 : Flag.Local, 0)
    : define(Kind.Function, target, node, walker, isLocal ? Flag.Private : 0);
  if (owner) walker.set(declaration, Field.Owner, owner);
  functionBody(declaration, node, owner && walker.copyOf(owner), walker);
}

/** The functions in a table are members of `owner`. */
function tableFields(table: SyntaxNode, owner: Expr, walker: Walker): void {
  for (const field of table.children) {
    const [name, value] = [field.first?.type === 'identifier' ? field.field('name') : undefined, field.field('value')];
    if (!name || !value || !owner) walker.visit(value);
    else {
      const isFunction = value.type === 'function_definition';
      const declaration = walker.declare(isFunction ? Kind.Function : Kind.Value, name, field);
      walker.set(declaration, Field.Owner, owner);
      if (isFunction) functionBody(declaration, value, walker.copyOf(owner), walker);
      else walker.setType(declaration, undefined, walker.visit(value));
    }
  }
}

function defineVariable(name: SyntaxNode, value: SyntaxNode | undefined, isLocal: boolean, walker: Walker): void {
  const isImport = value?.text.startsWith('require') === true && !/\)\s*[.:]\w+\s*\(/.test(value.text);
  const declaration = walker.declare(
    isImport ? Kind.Alias : Kind.Value,
    name,
    value ?? name,
    isLocal ? Flag.Private : 0,
  );
  if (value?.type === 'table_constructor') tableFields(value, walker.declared(declaration), walker);
  else walker.setType(declaration, undefined, walker.visit(value));
}

const assignment: Handler = (node, walker) => {
  const isLocal = node.parent?.type === 'variable_declaration';
  const values = childrenOf('expression_list')(node);
  const targets = node.firstChild?.fields('name') ?? [];
  targets.forEach((target, at) => {
    const value = values[at];
    const isName = target.type === 'identifier';
    if (value?.type === 'function_definition' && target.type !== 'bracket_index_expression')
      defineFunction(target, value, isLocal, walker);
    else if (isName && !isInCode(walker)) defineVariable(target, value, isLocal, walker);
    else if (isName && (isLocal || walker.locals.find(target.text))) {
      const held = walker.copyOf(walker.visit(value));
      if (isLocal) walker.locals.declareOpen(target.text, held);
    } else for (const each of [value, target]) walker.visit(each);
  });
  for (const extra of values.slice(targets.length)) walker.visit(extra);
};

const call: Handler = (node, walker) => {
  const [name, args] = [node.field('name'), childrenOf('arguments')(node)];
  const path = name?.text === 'require' ? args[0]?.field('content')?.text : undefined;
  if (path) return walker.module(path, node, path.split(/[./]/).at(-1) ?? '');
  const result = walker.call(name, args);
  // By convention an object's metatable is its class.
  return name?.text === 'setmetatable' && args[1]?.type === 'identifier'
    ? (walker.uses.lists[walker.targetOf(result) + 2] ?? UNKNOWN)
    : result;
};

export const lua = shallow({
  names: ['identifier'],
  members: { dot_index_expression: ['table', 'field'], method_index_expression: ['table', 'method'] },
  wrappers: { parenthesized_expression: '0' },
  scopes: ['block', 'for_statement'],
  own: {
    function_call: call,
    assignment_statement: assignment,
    function_declaration: (node, walker) =>
      defineFunction(node.field('name') ?? node, node, node.first?.type === 'local', walker),
    function_definition: (node, walker) =>
      functionBody(define(Kind.Function, undefined, node, walker), node, undefined, walker),
    table_constructor: (node, walker) => tableFields(node, UNKNOWN, walker),
    variable_list: (node, walker) =>
      isInCode(walker) || node.parent?.type === 'for_generic_clause' ? bindAll(node, 'identifier', walker) : undefined,
    /** What a file returns is what `require` gives. */
    return_statement(node, walker) {
      const value = node.firstChild?.firstChild;
      if (node.parent?.parent || !value) return walker.visitChildren(node);
      const isTable = value.type === 'table_constructor';
      const exported = walker.declare(isTable ? Kind.Value : Kind.Alias, '@exports', node);
      if (isTable) tableFields(value, walker.add(Op.Declared, exported), walker);
      else walker.setType(exported, walker.visit(value));
    },
  },
});
