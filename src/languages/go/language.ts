import type { ParsedEntry } from '../entry.js';

export const go: ParsedEntry = {
  id: 'go',
  extensions: ['.go'],
  grammar: { name: 'go', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm' },
  tests: {
    requiredPath: /_test\.go$/,
    functionName: /^(?:Test|Example|Fuzz|Benchmark)/,
    mark: /^var _ = (?:\w+\.)?[FPX]?Describe\w*\(/m,
  },
  // At the top of a file, `fmt.Println(x)` reads as a conversion.
  patternContexts: ['func f() { … }', '…\n', 'type T struct { … }', 'var x = T{ … }'],
  outline: async () => (await import('./outline.js')).go,
  uses: async () => (await import('./uses/uses.js')).go,
  keys: async () => (await import('./keys.js')).go,
  rules: async () => (await import('./rules.js')).go,
};
