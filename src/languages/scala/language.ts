import type { ParsedEntry } from '../entry.js';

export const scala: ParsedEntry = {
  id: 'scala',
  extensions: ['.scala', '.sc', '.sbt'],
  grammar: { name: 'scala', source: 'tree-sitter-scala/tree-sitter-scala.wasm' },
  tests: {
    functionName: /^test/,
    mark: /@Test\b|\bextends\s+[\w.]*(?:Spec(?:ification|Like|Default)?|Suite|Properties)\b|^\s*(?:test|it|property)\(\s*"/m,
  },
  outline: async () => (await import('./outline.js')).scala,
  uses: async () => (await import('./uses/uses.js')).scala,
  rules: async () => (await import('../java/rules.js')).jvm,
};
