import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LogMessageParams } from 'vscode-languageserver-protocol';
import { bundledFile } from '../../platform/package-info.js';
import { parentPath } from '../../files/paths.js';
import { rangeAt, type Target } from '../navigator.js';
import { followProgress } from './progress.js';
import { packageFolders, VIRTUAL_ENVIRONMENT_NAMES } from './python-packages.js';
import type { ServerKind, Setup, Site } from './server-kind.js';

const PACKAGE_MANIFEST = /^(pyproject\.toml|setup\.py|setup\.cfg)$/;

const common = {
  languageIds: { '.py': 'python', '.pyi': 'python' },
  manifests: /^(pyproject\.toml|setup\.cfg|pyrightconfig\.json)$/,
  learnsOfChanges: 'opening-known-files',
} as const;

async function prepare(site: Site): Promise<Setup> {
  const { folder, listing } = site;
  const manifests = listing.files().filter(({ name }) => PACKAGE_MANIFEST.test(name));
  const projects = [...new Set([folder, ...manifests.map(({ path }) => join(listing.root, parentPath(path)))])];
  const packages = await packageFolders(projects, site);
  // The packages of a monorepo import each other by name, installed or not. A root may also be a package itself.
  const extraPaths = [...projects, ...projects.map((project) => join(project, 'src'))].filter(existsSync);
  if (existsSync(join(folder, '__init__.py'))) extraPaths.push(dirname(folder));
  return {
    variables: { PYRIGHT_SEARCH_PATHS: JSON.stringify(packages) },
    settings: { python: { analysis: { extraPaths } } },
    dependsOn: [
      ...packages.filter((path) => path.endsWith('-packages')),
      ...VIRTUAL_ENVIRONMENT_NAMES.map((name) => join(folder, name, 'pyvenv.cfg')),
    ],
  };
}

/** `Cart()` calls `Cart.__init__`. */
function classOfConstructor({ name, path, range: { start } }: Target, lines: string[]): Target | undefined {
  if (name !== '__init__') return undefined;
  const indent = lines[start.line]!.search(/\S/);
  for (let line = start.line - 1; line >= 0; line--) {
    const [, opening, spaces, className] = /^((\s*)class\s+)([^\s(:[]+)/.exec(lines[line]!) ?? [];
    if (className && spaces!.length < indent)
      return { name: className, path, range: rangeAt(line, opening!.length, className.length) };
  }
  return undefined;
}

export const pyright: ServerKind = {
  ...common,
  name: 'pyright',
  command: ['pyright-langserver', '--stdio'],
  install: 'reinstall code-research',
  bundled: () => bundledFile('pyright.worker.js'),
  // The project's own settings often leave its tests out.
  searchesOpenFiles: true,
  prepare,
  calledAs: classOfConstructor,
  followLoading(connection, loading) {
    loading.begin();
    connection.onNotification('window/logMessage', ({ message }: LogMessageParams) => {
      if (/^(Found \d+ source files?|No source files found\.)$/.test(message)) loading.end();
    });
  },
};

export const pylsp: ServerKind = {
  ...common,
  name: 'pylsp',
  key: 'PYTHON',
  command: ['pylsp'],
  install: 'pip install python-lsp-server',
  followLoading: followProgress,
  mayAnswerEarly: true,
};
