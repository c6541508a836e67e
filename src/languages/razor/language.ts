import { csharp } from '../csharp/language.js';
import type { ParsedEntry } from '../entry.js';

export const razor: ParsedEntry = {
  ...csharp,
  id: 'razor',
  extensions: ['.razor', '.cshtml'],
  tests: undefined,
  hasOtherCode: true,
  translate: async () => (await import('./translate.js')).translateRazor,
};
