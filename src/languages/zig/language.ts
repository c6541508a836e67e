import type { ParsedEntry } from '../entry.js';

export const zig: ParsedEntry = {
  id: 'zig',
  extensions: ['.zig'],
  grammar: { name: 'zig', source: '@tree-sitter-grammars/tree-sitter-zig/tree-sitter-zig.wasm' },
  tests: { mark: /^\s*test\b/m },
  metavariableSign: '_',
  patternContexts: ['fn f() void { …; }', 'fn f() void { … }', '…'],
  outline: async () => (await import('./outline.js')).zig,
  uses: async () => (await import('./uses.js')).zig,
  rules: async () => (await import('./rules.js')).zig,
};
