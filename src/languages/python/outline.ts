import { always, isCase } from '../../syntax/complexity.js';
import type { Outline, Rule } from '../../syntax/language.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';

function isOverload({ parent }: SyntaxNode): boolean {
  return (
    parent?.type === 'decorated_definition' &&
    parent.children.some((child) => child.type === 'decorator' && /^@(\w+\.)?overload\b/.test(child.text))
  );
}

const assigned: Rule = (node, parent) => {
  const left = node.field('left');
  if (!left || (parent && parent.kind !== 'class')) return undefined;
  const targets = left.type === 'pattern_list' || left.type === 'tuple_pattern' ? left.children : [left];
  return targets
    .filter((target) => target.type === 'identifier')
    .map((nameNode) => {
      if (node.field('right')?.type === 'lambda') return { kind: 'function', nameNode };
      if (parent) return { kind: 'property', nameNode };
      return { kind: /^[A-Z_][A-Z\d_]+$/.test(nameNode.text) ? 'constant' : 'variable', nameNode };
    });
};

export const python: Outline = {
  definitions: {
    class_definition: 'class',
    function_definition: (node) => ({ kind: 'function', isSignature: isOverload(node) }),
    type_alias_statement: (node) => ({ kind: 'type', nameNode: node.find('identifier') }),
    assignment: assigned,
  },
  wrappers: ['decorated_definition'],
  decorators: { decorator: true },
  isExported: (_node, { name }) => !name.startsWith('_') || name.endsWith('__'),
  docstring(node) {
    const statement = node.field('body')?.firstChild;
    const string = statement?.type === 'expression_statement' ? statement.firstChild : statement;
    return string?.type === 'string' ? string.child('string_content')?.text : undefined;
  },
  decisions: {
    ...always('if_statement elif_clause for_statement while_statement except_clause conditional_expression'),
    ...always('boolean_operator for_in_clause if_clause'),
    case_clause: isCase,
  },
};
