import type { ParsedEntry } from '../entry.js';

export const typescript: ParsedEntry = {
  id: 'typescript',
  extensions: ['.ts', '.mts', '.cts'],
  grammar: { name: 'typescript', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm' },
  tests: { mark: /^[ \t]*(?:it|test|describe)[( ]+["'`]/m },
  outline: async () => (await import('./outline.js')).typescript,
  uses: async () => (await import('./uses/uses.js')).typescript,
  keys: async () => (await import('./keys.js')).typescript,
  rules: async () => (await import('./rules.js')).typescript,
  dialect: (text) => (text.includes('@Component') && /\btemplate\s*:/.test(text) ? withAngularTemplates : undefined),
};

const withAngularTemplates: ParsedEntry = {
  ...typescript,
  translate: async () => (await import('../angular/template.js')).translateInlineTemplates,
};

export const tsx: ParsedEntry = {
  ...typescript,
  id: 'tsx',
  extensions: ['.tsx'],
  dialect: undefined,
  grammar: { name: 'tsx', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm' },
};

export const javascript: ParsedEntry = {
  ...typescript,
  id: 'javascript',
  extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  interpreters: /^(node|deno|bun)$/,
  grammar: { name: 'javascript', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm' },
  outline: async () => (await import('./outline.js')).javascript,
  // Flow's annotations are close enough to TypeScript's.
  dialect: (text) => (text.slice(0, 1000).includes('@flow') ? { ...javascript, grammar: tsx.grammar } : undefined),
};
