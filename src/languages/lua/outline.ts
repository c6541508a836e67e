import { always, statements } from '../../syntax/complexity.js';
import type { Definition, Outline, Rule } from '../../syntax/language.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { testBlock } from '../../syntax/outline-rules.js';

/** `f`, `M.f` or `M:f`. */
function named(target: SyntaxNode | undefined): Pick<Definition, 'nameNode' | 'owner'> {
  return { nameNode: target?.field('field') ?? target?.field('method') ?? target, owner: target?.field('table')?.text };
}

const bodyOf = (fn: SyntaxNode): SyntaxNode | undefined => fn.field('parameters')?.next;

const assignment: Rule = (node) => {
  const statement = node.parent?.type === 'variable_declaration' ? node.parent : node;
  const values = node.child('expression_list')?.children ?? [];
  return node.firstChild?.fields('name').flatMap((target, position): Definition[] => {
    const value = values[position];
    if (target.type === 'bracket_index_expression') return [];
    if (value?.type === 'function_definition') return [{ kind: 'function', ...named(target), body: bodyOf(value) }];
    if (statement.parent?.parent || /^require\b/.test(value?.text ?? '')) return [];
    return [{ kind: target.type === 'identifier' ? 'variable' : 'property', ...named(target) }];
  });
};

const field: Rule = (node) => {
  const value = node.field('value');
  const isFunction = value?.type === 'function_definition' && node.first?.type === 'identifier';
  return isFunction ? { kind: 'function', body: bodyOf(value) } : undefined;
};

const test: Rule = (node) => {
  const title = node.field('arguments')?.firstChild;
  const isTest =
    title?.nextChild?.type === 'function_definition' && /^(describe|it|test)$/.test(node.first?.text ?? '');
  return isTest ? testBlock(title, title.nextChild) : undefined;
};

export const lua: Outline = {
  definitions: {
    function_declaration: (node) => ({ kind: 'function', ...named(node.field('name')), body: bodyOf(node) }),
    assignment_statement: assignment,
    field,
    function_call: test,
  },
  wrappers: ['variable_declaration'],
  isExported: (_node, { signature }) => !signature.startsWith('local '),
  decisions: { ...statements, ...always('elseif_statement repeat_statement') },
};
