import type { ParsedEntry } from '../entry.js';
import { php } from '../php/language.js';

export const blade: ParsedEntry = {
  ...php,
  id: 'blade',
  extensions: ['.blade.php'],
  interpreters: undefined,
  tests: undefined,
  hasOtherCode: true,
  translate: async () => (await import('./translate.js')).translateBlade,
};
