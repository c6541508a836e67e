/** Angular's templates, in files of their own and in a component's decorator. `html` tells which files are such. */
import type { ParsedEntry } from '../entry.js';
import { typescript } from '../typescript/language.js';

export const angular: ParsedEntry = {
  ...typescript,
  id: 'angular',
  extensions: ['.component.html'],
  dialect: undefined,
  hasOtherCode: true,
  translate: async () => (await import('./template.js')).translateTemplateFile,
};
