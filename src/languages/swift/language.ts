import type { ParsedEntry } from '../entry.js';

export const swift: ParsedEntry = {
  id: 'swift',
  extensions: ['.swift'],
  grammar: { name: 'swift', source: '@cursorless/tree-sitter-wasms/out/tree-sitter-swift.wasm', hasHugeLexer: true },
  tests: { functionName: /^test/, mark: /@(?:Test|Suite)\b|:\s*(?:Quick|Async)Spec\b/ },
  outline: async () => (await import('./outline.js')).swift,
  uses: async () => (await import('./uses/uses.js')).swift,
  rules: async () => (await import('./rules.js')).swift,
};
