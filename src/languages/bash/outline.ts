import type { ParsedLanguage, Rule } from '../../syntax/language.js';

const variable: Rule = (node) => {
  const declaration = node.parent?.type === 'declaration_command' ? node.parent : undefined;
  if ((declaration ?? node).parent?.parent || node.field('name')?.type !== 'variable_name') return undefined;
  return { kind: /^(readonly|declare -\w*r)/.test(declaration?.text ?? '') ? 'constant' : 'variable' };
};

export const bash: ParsedLanguage = {
  id: 'bash',
  extensions: ['.sh', '.bash', '.zsh', '.ksh'],
  fileNames: ['.bashrc', '.bash_profile', '.profile', '.zshrc'],
  interpreters: /^(ba|da|z|k)?sh$/,
  definitions: { function_definition: 'function', variable_assignment: variable },
  wrappers: ['declaration_command'],
};
