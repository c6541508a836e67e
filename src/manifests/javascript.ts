import { parseJson } from './formats.js';
import { type Entry, fieldsAt, keysAt, type ManifestKind, textAt, usualTasks, valueAt } from './manifest.js';

const MANAGER_BY_FILE = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

function commandsOf(json: unknown, name = ''): Entry[] {
  const only = textAt(json, 'bin');
  if (only) return [{ name: name.replace(/^@.*\//, ''), file: only }];
  return Object.entries(fieldsAt(json, 'bin')).map(([command, file]) => ({ name: command, file: String(file) }));
}

function exportsOf(json: unknown, name: string): Entry[] {
  const subpaths = keysAt(json, 'exports').filter((key) => /^\.\/[^*.]+$/.test(key));
  return [name, ...subpaths.map((key) => name + key.slice(1))].map((specifier) => ({ name: specifier, specifier }));
}

export const npm: ManifestKind = {
  ecosystem: 'npm',
  fileName: /^package\.json$/,
  languages: ['javascript', 'typescript', 'tsx', 'vue', 'svelte'],
  read(text, place) {
    const json = parseJson(text);
    const name = textAt(json, 'name');
    const isPrivate = valueAt(json, 'private') === true;
    const tool =
      textAt(json, 'packageManager')?.split('@')[0] ??
      Object.entries(MANAGER_BY_FILE).find(([file]) => place.hasAround(file))?.[1] ??
      'npm';
    const groups = keysAt(json).filter((key) => /dependencies$/i.test(key));
    const exports = valueAt(json, 'exports');
    const isMap = keysAt(exports).some((key) => key.startsWith('.'));
    const mains = ['source', 'module', 'main', 'types'].map((key) => valueAt(json, key));
    const isImported = !isPrivate || ['exports', 'main'].some((key) => valueAt(json, key));
    return {
      name: name ?? (isPrivate ? place.folderName : undefined),
      version: textAt(json, 'version'),
      description: textAt(json, 'description'),
      isPrivate,
      dependencies: [...keysAt(json, 'dependencies'), ...keysAt(json, 'peerDependencies')],
      devDependencies: keysAt(json, 'devDependencies'),
      requires: new Map(
        groups.flatMap((group) => keysAt(json, group).map((key) => [key, textAt(json, group, key) ?? ''])),
      ),
      hasMembers: valueAt(json, 'workspaces') !== undefined,
      library: name ? { name } : undefined,
      subpaths: { exports: isMap ? exports : { '.': [exports, ...mains] }, imports: valueAt(json, 'imports') },
      commands: commandsOf(json, name),
      exports: name && isImported ? exportsOf(json, name) : [],
      tool,
      tasks: usualTasks(`${tool} run`, keysAt(json, 'scripts')),
      testScript: textAt(json, 'scripts', 'test'),
    };
  },
};
