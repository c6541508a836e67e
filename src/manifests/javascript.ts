import { parse } from 'jsonc-parser';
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
    const json: unknown = parse(text);
    const name = textAt(json, 'name');
    const isPrivate = valueAt(json, 'private') === true;
    const tool =
      textAt(json, 'packageManager')?.split('@')[0] ??
      Object.entries(MANAGER_BY_FILE).find(([file]) => place.hasAround(file))?.[1] ??
      'npm';
    const isImported = !isPrivate || ['exports', 'main'].some((key) => valueAt(json, key));
    return {
      name: name ?? (isPrivate ? place.folderName : undefined),
      description: textAt(json, 'description'),
      isPrivate,
      dependencies: [...keysAt(json, 'dependencies'), ...keysAt(json, 'peerDependencies')],
      devDependencies: keysAt(json, 'devDependencies'),
      commands: commandsOf(json, name),
      exports: name && isImported ? exportsOf(json, name) : [],
      tool,
      tasks: usualTasks(`${tool} run`, keysAt(json, 'scripts')),
    };
  },
};
