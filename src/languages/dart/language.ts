import type { ParsedEntry } from '../entry.js';

export const dart: ParsedEntry = {
  id: 'dart',
  extensions: ['.dart'],
  grammar: { name: 'dart', source: 'tree-sitter-dart-orchard/tree-sitter-dart_orchard.wasm' },
  tests: { requiredPath: /_test\.dart$/, mark: /\b(?:test\w*|group|\w+Test)(?:<[^(]*>)?\(/ },
  metavariableSign: '$',
  patternContexts: ['void f() { …; }', 'void f() { … }', '…', 'class C { … }'],
  outline: async () => (await import('./outline.js')).dart,
  uses: async () => (await import('./uses/uses.js')).dart,
  rules: async () => (await import('./rules.js')).dart,
};
