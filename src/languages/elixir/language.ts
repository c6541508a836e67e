import type { ParsedEntry } from '../entry.js';

export const elixir: ParsedEntry = {
  id: 'elixir',
  extensions: ['.ex', '.exs'],
  grammar: { name: 'elixir', source: 'tree-sitter-elixir/tree-sitter-elixir.wasm' },
  tests: { requiredPath: /_test\.exs$/, mark: /^\s*(?:test|doctest|property)[( ]/m },
  outline: async () => (await import('./outline.js')).elixir,
  uses: async () => (await import('./uses.js')).elixir,
  keys: async () => (await import('./keys.js')).elixir,
  rules: async () => (await import('./rules.js')).elixir,
};
