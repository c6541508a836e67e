import type { ParsedEntry } from '../entry.js';

export const haskell: ParsedEntry = {
  id: 'haskell',
  extensions: ['.hs'],
  grammar: { name: 'haskell', source: 'tree-sitter-haskell/tree-sitter-haskell.wasm' },
  tests: {
    functionName: /^(?:test|prop|unit|spec|case)_/,
    mark: /\b(?:testCase|testProperty|testGroup|it|describe)[( ]+"/,
  },
  outline: async () => (await import('./outline.js')).haskell,
  uses: async () => (await import('./uses.js')).haskell,
  rules: async () => (await import('./rules.js')).haskell,
};
