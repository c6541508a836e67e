import type { ParsedEntry } from '../entry.js';

export const kotlin: ParsedEntry = {
  id: 'kotlin',
  extensions: ['.kt', '.kts'],
  grammar: {
    name: 'kotlin',
    source: '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
    hasHugeLexer: true,
  },
  tests: {
    functionName: /^test/,
    mark: /@(?:[\w.]*\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory)\b|:\s*(?:(?:String|Fun|Should|Describe|Behavior|Word|Free|Feature|Expect|Annotation)Spec|Spek)\(/,
  },
  outline: async () => (await import('./outline.js')).kotlin,
  uses: async () => (await import('./uses/uses.js')).kotlin,
  keys: async () => (await import('./keys.js')).kotlin,
  rules: async () => (await import('../java/rules.js')).jvm,
};
