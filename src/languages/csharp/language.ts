import type { ParsedEntry } from '../entry.js';

export const csharp: ParsedEntry = {
  id: 'csharp',
  extensions: ['.cs', '.csx'],
  grammar: { name: 'csharp', source: 'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm' },
  tests: { mark: /^\s*\[(?:[^\]\n]*, *)?(?:[\w.]*(?:Fact|Theory)|Test|(?:Data)?TestMethod|TestCase(?:Source)?)\b/m },
  outline: async () => (await import('./outline.js')).csharp,
  uses: async () => (await import('./uses/uses.js')).csharp,
  keys: async () => (await import('./keys.js')).csharp,
  rules: async () => (await import('./rules.js')).csharp,
};
