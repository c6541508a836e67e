import type { ParsedEntry } from '../entry.js';

export const ruby: ParsedEntry = {
  id: 'ruby',
  extensions: ['.rb', '.rake', '.gemspec', '.ru'],
  fileNames: ['Rakefile', 'Gemfile'],
  interpreters: /^ruby$/,
  grammar: { name: 'ruby', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-ruby.wasm' },
  tests: { functionName: /^test_/, mark: /^\s*(?:RSpec\.\w+|it|specify|scenario|test|should|describe)[( ]+["'{A-Z]/m },
  outline: async () => (await import('./outline.js')).ruby,
  uses: async () => (await import('./uses/uses.js')).ruby,
  keys: async () => (await import('./keys.js')).ruby,
  rules: async () => (await import('./rules.js')).ruby,
};
