import type { ParsedEntry } from '../entry.js';

export const java: ParsedEntry = {
  id: 'java',
  extensions: ['.java'],
  grammar: { name: 'java', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm' },
  tests: {
    functionName: /^test/,
    mark: /@(?:[\w.]*\.)?(?:(?:Parameterized|Repeated)?Test|TestFactory|TestTemplate|Theory|Property)\b/,
  },
  outline: async () => (await import('./outline.js')).java,
  uses: async () => (await import('./uses.js')).java,
  keys: async () => (await import('./keys.js')).java,
  rules: async () => (await import('./rules.js')).jvm,
};
