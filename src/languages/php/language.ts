import type { ParsedEntry } from '../entry.js';

export const php: ParsedEntry = {
  id: 'php',
  extensions: ['.php', '.phtml'],
  interpreters: /^php$/,
  grammar: { name: 'php', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-php.wasm' },
  tests: { functionName: /^test/, mark: /#\[(?:[\w\\]*\\)?Test\b|@test\b|^\s*(?:it|test|describe)\(\s*["']/m },
  patternContexts: ['<?php …;', '<?php class C { … }', '<?php [ … ];'],
  outline: async () => (await import('./outline.js')).php,
  uses: async () => (await import('./uses/uses.js')).php,
  keys: async () => (await import('./keys.js')).php,
  rules: async () => (await import('./rules.js')).php,
};
