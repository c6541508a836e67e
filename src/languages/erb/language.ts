import type { ParsedEntry } from '../entry.js';
import { ruby } from '../ruby/language.js';

export const erb: ParsedEntry = {
  ...ruby,
  id: 'erb',
  extensions: ['.erb', '.rhtml'],
  fileNames: undefined,
  interpreters: undefined,
  tests: undefined,
  hasOtherCode: true,
  translate: async () => (await import('./translate.js')).translateErb,
};
