import { always, isCase, statements } from '../../syntax/complexity.js';
import type { Outline, Rule } from '../../syntax/language.js';

const variable: Rule = (node) => {
  const declaration = node.parent?.type === 'declaration_command' ? node.parent : undefined;
  if ((declaration ?? node).parent?.parent || node.field('name')?.type !== 'variable_name') return undefined;
  return { kind: /^(readonly|declare -\w*r)/.test(declaration?.text ?? '') ? 'constant' : 'variable' };
};

export const bash: Outline = {
  definitions: { function_definition: 'function', variable_assignment: variable },
  wrappers: ['declaration_command'],
  decisions: {
    ...statements,
    ...always('elif_clause c_style_for_statement ternary_expression list'),
    case_item: isCase,
  },
};
