import type { ParsedEntry } from '../entry.js';

const CPP_IN_HEADER =
  /^[ \t]*(?:namespace\s[\w:\s]{0,200}\{|template\s*<|(?:public|protected|private)\s*:|using\s+\w+|class\s[\w\s]{1,200}[:;{]|enum class\b|#\s*include\s*<[a-z_]+>)|\bstd::\w/m;

export const cpp: ParsedEntry = {
  id: 'cpp',
  extensions: [
    '.cpp',
    '.cc',
    '.cxx',
    '.c++',
    '.hpp',
    '.hh',
    '.hxx',
    '.h++',
    '.ipp',
    '.inl',
    '.tpp',
    '.cppm',
    '.cu',
    '.cuh',
  ],
  grammar: { name: 'cpp', source: '@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm' },
  tests: {
    functionName: /^(?:test|Test|TEST)/,
    mark: /^[ \t]*(?:(?:TYPED_|TEMPLATE_)?TEST\w*|BOOST_\w+_TEST_CASE\w*|SCENARIO|START_TEST) ?\(/m,
  },
  // At the top of a file, `free(x)` reads as a declaration.
  patternContexts: ['void f() { …; }', '…\n', '…;', 'struct S { … };'],
  outline: async () => (await import('./outline/outline.js')).c,
  uses: async () => (await import('./uses/uses.js')).c,
  rules: async () => (await import('./rules.js')).c,
};

export const c: ParsedEntry = {
  ...cpp,
  id: 'c',
  extensions: ['.c', '.h'],
  grammar: { name: 'c', source: '@repomix/tree-sitter-wasms/out/tree-sitter-c.wasm' },
  dialect: (text, path) => (!path.endsWith('.c') && CPP_IN_HEADER.test(text) ? cpp : undefined),
};
