import type { ScannedEntry } from '../entry.js';

export const terraform: ScannedEntry = {
  id: 'terraform',
  extensions: ['.tf', '.tofu', '.hcl'],
  // Its strings name code, such as a function's handler.
  hasOtherCode: true,
  scan: async (text, lines) => (await import('./scan.js')).scanTerraform(text, lines),
  rules: async () => (await import('./rules.js')).terraform,
};
