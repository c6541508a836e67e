import type { ParsedEntry } from '../entry.js';

export const rust: ParsedEntry = {
  id: 'rust',
  extensions: ['.rs'],
  grammar: { name: 'rust', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm' },
  tests: { mark: /#\[[\w:]*(?:test|test_case|quickcheck)\b|\bproptest!/ },
  patternContexts: ['fn f() { … }', 'struct S { … }', 'fn f() { match x { … } }'],
  outline: async () => (await import('./outline.js')).rust,
  uses: async () => (await import('./uses/uses.js')).rust,
  keys: async () => (await import('./keys.js')).rust,
  rules: async () => (await import('./rules.js')).rust,
};
