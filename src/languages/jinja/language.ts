import type { ScannedEntry } from '../entry.js';
import { python } from '../python/language.js';

/** Also Django's templates. `html` tells which pages are such. */
export const jinja: ScannedEntry = {
  id: 'jinja',
  extensions: ['.j2', '.jinja', '.jinja2', '.djhtml'],
  hasOtherCode: true,
  scan: async (text, lines) => (await import('./scan.js')).scanJinja(text, lines),
  rules: python.rules,
};
