import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Imports run down this list, never up. See docs/ARCHITECTURE.md.
const layers = [
  ['app'],
  ['cli', 'http', 'mcp', 'web'],
  ['tools', 'prompts'],
  ['registry'],
  ['features'],
  ['search'],
  ['snapshot', 'store', 'lsp', 'sources', 'frameworks', 'languages', 'graph', 'model', 'syntax'],
  ['github', 'packages'],
  ['manifests'],
  ['files'],
  ['platform'],
];

const layerRules = layers.slice(1).map((folders, position) => ({
  files: folders.map((folder) => `src/${folder}/**/*.{ts,tsx}`),
  ignores: ['**/*.test.ts'],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${[...layers.slice(0, position + 1).flat(), 'testing'].join('|')})/`,
            message: 'Imports run down the layers, never up.',
          },
        ],
      },
    ],
  },
}));

// The page runs in a browser and knows the server by its HTTP API, so it takes only types from the other layers.
const pageRule = {
  files: ['src/web/**/*.{ts,tsx}'],
  ignores: ['**/*.test.ts'],
  rules: {
    '@typescript-eslint/no-import-type-side-effects': 'error',
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(node:|(\\.\\./)+(${layers.flat().join('|')})/)`,
            allowTypeImports: true,
            message: 'The page may import only types from the server.',
          },
        ],
      },
    ],
  },
};

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.mjs'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', fetch: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**/*.{ts,tsx}', 'scripts/**/*.ts'],
    ignores: ['**/*.test.ts', 'src/testing/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: 'error',
    },
  },
  { files: ['**/*.test.ts', 'src/testing/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  layerRules,
  pageRule,
);
