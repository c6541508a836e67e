import type { ParsedEntry } from '../entry.js';

export const python: ParsedEntry = {
  id: 'python',
  extensions: ['.py', '.pyi', '.pyw'],
  interpreters: /^python[\d.]*$/,
  grammar: { name: 'python', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm' },
  tests: { requiredPath: /(?:^|\/)(?:test[^/]*|[^/]*_tests?)\.py$/, functionName: /^test/ },
  outline: async () => (await import('./outline.js')).python,
  uses: async () => (await import('./uses/uses.js')).python,
  keys: async () => (await import('./keys.js')).python,
  rules: async () => (await import('./rules.js')).python,
};
