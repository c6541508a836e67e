import type { ParsedEntry } from '../entry.js';

export const bash: ParsedEntry = {
  id: 'bash',
  extensions: ['.sh', '.bash', '.zsh', '.ksh'],
  fileNames: ['.bashrc', '.bash_profile', '.profile', '.zshrc'],
  interpreters: /^(ba|da|z|k)?sh$/,
  grammar: { name: 'bash', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm', hasHugeLexer: true },
  tests: { functionName: /^test/ },
  outline: async () => (await import('./outline.js')).bash,
  uses: async () => (await import('./uses.js')).bash,
  rules: async () => (await import('./rules.js')).bash,
};
