import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Imports run down this list, never up. See docs/ARCHITECTURE.md.
const layers = [
  ['app'],
  ['cli', 'http', 'mcp'],
  ['tools', 'prompts'],
  ['registry'],
  ['research'],
  ['search', 'graph'],
  ['index', 'lsp', 'sources'],
  ['syntax', 'github', 'packages'],
  ['workspace'],
  ['platform'],
];

const layerRules = layers.slice(1).map((folders, position) => ({
  files: folders.map((folder) => `src/${folder}/**/*.ts`),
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

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['**/*.mjs'],
    languageOptions: { globals: { process: 'readonly', console: 'readonly', fetch: 'readonly', URL: 'readonly' } },
  },
  {
    files: ['src/**/*.ts', 'scripts/**/*.ts'],
    ignores: ['**/*.test.ts', 'src/testing/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      eqeqeq: 'error',
    },
  },
  { files: ['**/*.test.ts', 'src/testing/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  layerRules,
);
