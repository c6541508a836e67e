import type { ParsedEntry } from '../entry.js';

export const lua: ParsedEntry = {
  id: 'lua',
  extensions: ['.lua'],
  interpreters: /^lua/,
  grammar: { name: 'lua', source: '@tree-sitter-grammars/tree-sitter-lua/tree-sitter-lua.wasm' },
  tests: { functionName: /^[tT]est/, mark: /^\s*(?:it|describe)[( ]+["']/m },
  outline: async () => (await import('./outline.js')).lua,
  uses: async () => (await import('./uses.js')).lua,
  rules: async () => (await import('./rules.js')).lua,
};
