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
  ['lsp'],
  ['snapshot'],
  ['store'],
  ['sources'],
  ['github', 'packages', 'cluster'],
  ['languages'],
  ['graph'],
  ['model'],
  ['frameworks'],
  ['syntax'],
  ['manifests'],
  ['files'],
  ['platform'],
];

const layerRules = layers.slice(1).map((folders, position) => {
  const above = `^(\\.\\.\\x2f)+(${[...layers.slice(0, position + 1).flat(), 'testing'].join('|')})\\x2f`;
  const message = 'Imports run down the layers, never up.';
  return {
    files: folders.map((folder) => `src/${folder}/**/*.{ts,tsx}`),
    ignores: ['**/*.test.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex: above, message }] }],
      // The rule above does not see `import()`. A selector's pattern cannot hold a plain slash.
      'no-restricted-syntax': ['error', { selector: `ImportExpression[source.value=/${above}/]`, message }],
    },
  };
});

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
