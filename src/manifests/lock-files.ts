// The versions that npm's and Python's package managers have settled on.
import { childPath, parentPath } from '../files/paths.js';
import { parseJson, parseToml, parseYaml, parseYarnLock } from './formats.js';
import { fieldsAt, keysAt, textAt, textsAt, valueAt } from './manifest.js';
import { normalizePythonName } from './python.js';

/** A dependency, and the nearest package that asks for it, if one does. */
export interface Wanted {
  name: string;
  /** That package's folder, from the lock file's. */
  folder: string;
  range?: string;
}

export interface LockKind {
  ecosystem: 'npm' | 'python';
  fileName: RegExp;
  parse(text: string): unknown;
  /** What the asking package gets, or else every version of that name. Links and aliases have none. */
  versions(lock: unknown, wanted: Wanted): (string | undefined)[];
}

const either = <Item>(exact: Item | undefined, all: Item[]): Item[] => (exact === undefined ? all : [exact]);

const npm: LockKind = {
  ecosystem: 'npm',
  fileName: /^(?:package-lock|npm-shrinkwrap)\.json$/,
  parse: JSON.parse,
  versions(lock, { name, folder }) {
    const packages = fieldsAt(lock, 'packages');
    const ending = `node_modules/${name}`;
    const nearest = (from: string): unknown =>
      packages[childPath(from, ending)] ?? (from ? nearest(parentPath(from)) : valueAt(lock, 'dependencies', name));
    const all = Object.entries(packages).flatMap(([path, entry]) => (path.endsWith(ending) ? [entry] : []));
    return either(nearest(folder), all).map((entry) =>
      (textAt(entry, 'name') ?? name) === name ? textAt(entry, 'version') : undefined,
    );
  },
};

const pnpm: LockKind = {
  ecosystem: 'npm',
  fileName: /^pnpm-lock\.yaml$/,
  parse: parseYaml,
  versions(lock, { name, folder }) {
    const importer = valueAt(lock, 'importers', folder || '.') ?? lock;
    const [entry] = ['dependencies', 'devDependencies', 'optionalDependencies'].flatMap(
      (table) => valueAt(importer, table, name) ?? [],
    );
    // A key is `/name/1.0.0_peers` in version 5, `/name@1.0.0(peers)` in 6, and `name@1.0.0` in 9.
    const all = keysAt(lock, 'packages')
      .map((key) => key.replace(/^\//, ''))
      .filter((key) => key.startsWith(`${name}@`) || key.startsWith(`${name}/`))
      .map((key) => key.slice(name.length + 1));
    return either(textAt(entry) ?? textAt(entry, 'version'), all).map((version) => version.replace(/[(_].*/, ''));
  },
};

const yarn: LockKind = {
  ecosystem: 'npm',
  fileName: /^yarn\.lock$/,
  parse: parseYarnLock,
  versions(lock, { name, range }) {
    const byRange = new Map(
      Object.entries(fieldsAt(lock)).flatMap(([key, entry]) =>
        key
          .split(', ')
          .filter((each) => each.startsWith(`${name}@`))
          .map((each) => [each.slice(name.length + 1).replace(/^npm:/, ''), textAt(entry, 'version')] as const)
          .filter(([asked]) => !/[:@/]/.test(asked)),
      ),
    );
    return either(byRange.get(range ?? ''), [...byRange.values()]);
  },
};

const bun: LockKind = {
  ecosystem: 'npm',
  fileName: /^bun\.lock$/,
  parse: parseJson,
  versions(lock, { name, folder }) {
    const packages = fieldsAt(lock, 'packages');
    const own = packages[`${textAt(lock, 'workspaces', folder, 'name')}/${name}`] ?? packages[name];
    return either(own, Object.values(packages))
      .map((entry) => textsAt(entry)[0])
      .map((id) => (id?.startsWith(`${name}@`) ? id.slice(name.length + 1) : undefined));
  },
};

/** uv, Poetry, PDM and the standard's pylock.toml. */
const pythonTables: LockKind = {
  ecosystem: 'python',
  fileName: /^(?:(?:uv|poetry|pdm)\.lock|pylock(?:\.[^.]+)?\.toml)$/,
  parse: parseToml,
  versions(lock, { name }) {
    const isUnpublished = (entry: unknown): boolean =>
      [...keysAt(entry), ...keysAt(entry, 'source'), ...textsAt(entry, 'source', 'type')].some((word) =>
        /^(?:editable|virtual|directory|path|git|vcs)$/.test(word),
      );
    return [valueAt(lock, 'package') ?? valueAt(lock, 'packages')]
      .flat()
      .filter((entry) => normalizePythonName(textAt(entry, 'name') ?? '') === name && !isUnpublished(entry))
      .map((entry) => textAt(entry, 'version'));
  },
};

const pipenv: LockKind = {
  ecosystem: 'python',
  fileName: /^Pipfile\.lock$/,
  parse: JSON.parse,
  versions: (lock, { name }) =>
    Object.values(fieldsAt(lock))
      .flatMap((group) => Object.entries(fieldsAt(group)))
      .filter(([key]) => normalizePythonName(key) === name)
      .map(([, entry]) => textAt(entry, 'version')?.replace(/^==/, '')),
};

export const lockKinds = [npm, pnpm, yarn, bun, pythonTables, pipenv];
