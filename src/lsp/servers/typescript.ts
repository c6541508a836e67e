import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { ServerKind } from './server-kind.js';

function isLocal(hover: string, line: string): boolean {
  const declaration = hover.replace(/^```\w*\s*/, '');
  if (/^\((type )?parameter\)/.test(declaration)) return !/\b(public|protected|readonly)\b/.test(line);
  return /^(const|let|\(local)\s/.test(declaration) && /^\s(?!\s*(export|declare)\b)/.test(line);
}

const common = {
  languageIds: {
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'typescriptreact',
    '.js': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.jsx': 'javascriptreact',
  },
  alsoUsedIn: ['.vue', '.svelte', '.astro', '.mdx'],
  manifests: /^([tj]sconfig.*\.json|package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/,
  // A project is loaded only once one of its files is open.
  searchesOpenFiles: true,
  isLocal,
};

/** The platform's own binary, which saves starting a Node.js wrapper. */
function nativeBinary(): string {
  const wrapper = createRequire(import.meta.url).resolve('typescript-native/package.json');
  const manifest = createRequire(wrapper).resolve(
    `@typescript/typescript-${process.platform}-${process.arch}/package.json`,
  );
  return join(dirname(manifest), 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc');
}

// Type acquisition would run npm on names that the repository chooses.
const preferences = {
  disableAutomaticTypeAcquisition: true,
  tsserver: { automaticTypeAcquisition: { enabled: false } },
};

/** By default it logs five messages for each one that we read. */
const ERRORS_ONLY = 5;

export const typescript: ServerKind = {
  ...common,
  name: 'TypeScript',
  command: ['tsc', '--lsp', '--stdio'],
  install: 'reinstall code-research with its optional dependencies',
  bundled: nativeBinary,
  learnsOfChanges: 'events',
  prepare: ({ folder }) => ({
    initializationOptions: {
      runExternalCode: false,
      disablePushDiagnostics: true,
      logVerbosity: ERRORS_ONLY,
      userPreferences: preferences,
    },
    settings: { 'js/ts': preferences, typescript: preferences },
    dependsOn: [join(folder, 'node_modules')],
  }),
};

export const typescriptLanguageServer: ServerKind = {
  ...common,
  name: 'typescript-language-server',
  key: 'TS',
  command: ['typescript-language-server', '--stdio'],
  install: 'npm install -g typescript-language-server typescript',
  learnsOfChanges: 'opening-known-files',
  prepare: ({ folder }) => ({
    // The syntax-only process would answer while the project loads.
    initializationOptions: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: 'never' } },
    dependsOn: [join(folder, 'node_modules')],
  }),
};
