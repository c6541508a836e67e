// How each kind of package is declared and imported, as far as it takes to tell which repository provides it.
import { parse } from 'jsonc-parser';
import { escapeRegex } from '../../files/bounded-regex.js';
import { childPath } from '../../files/paths.js';
import { modulePathIn } from '../../languages/go/rules.js';
import { splitPackage } from '../../languages/typescript/node-modules.js';
import { readManifest } from '../../languages/rust/crates.js';

/** The names in a folder, which is given from the manifest's own. A folder's name ends in a slash. */
type List = (folder: string) => string[];

export interface Provided {
  /** As code imports it. */
  name: string;
  /** As manifests require it. */
  requiredAs: string;
  /** Where it lies, from the manifest's folder. */
  path: string;
}

export interface Ecosystem {
  id: string;
  manifest: RegExp;
  extensions: string[];
  provides(manifest: string, list: List): Provided[];
  /** May hold more than its dependencies: a repository's text is searched before it is indexed. */
  requires(manifest: string): string[];
  /** The packages that an import may lie in, the likeliest first. Absent where only the manifest tells. */
  packagesOf?(specifier: string): string[];
  /** A regular expression that any file matches which imports the package. */
  importOf(name: string): string;
}

const whole = (name: unknown): Provided[] =>
  name && typeof name === 'string' ? [{ name, requiredAs: name, path: '' }] : [];

/** `a/b/c`, `a/b`, `a`. */
const prefixes = (specifier: string, separator: string): string[] =>
  specifier.split(separator).map((_, at, parts) => parts.slice(0, parts.length - at).join(separator));

const npm: Ecosystem = {
  id: 'npm',
  manifest: /^package\.json$/,
  extensions: ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs', 'vue', 'svelte'],
  provides: (manifest) => whole(parse(manifest)?.name),
  requires: (manifest) =>
    Object.entries(parse(manifest) ?? {}).flatMap(([key, table]) =>
      /dependencies$/i.test(key) ? Object.keys(table ?? {}) : [],
    ),
  packagesOf: (specifier) => [splitPackage(specifier)[0]],
  importOf: (name) => `["']${escapeRegex(name)}["'/]`,
};

const NOT_A_LIBRARY = /^(?:tests?|testing|docs?|examples?|samples?|scripts?|tools|benchmarks?|build|setup|conftest)$/;
const normalised = (distribution: string): string => distribution.toLowerCase().replace(/[-_.]+/g, '_');

/** A folder with no `__init__.py` may be a namespace that several repositories add to, as `acme` in `acme.billing`. */
function pythonModules(
  folder: string,
  list: List,
  distribution: string,
  namespace = '',
): Omit<Provided, 'requiredAs'>[] {
  return list(folder).flatMap((entry) => {
    const stem = /^([A-Za-z_]\w*)(?:\/|\.py)$/.exec(entry)?.[1];
    if (!stem || NOT_A_LIBRARY.test(stem)) return [];
    const found = { name: namespace + stem, path: childPath(folder, stem) };
    const isNamed = `_${distribution}_`.includes(`_${stem.toLowerCase()}_`);
    if (entry.endsWith('.py')) return isNamed || folder ? [found] : [];
    if (list(found.path).includes('__init__.py')) return [found];
    return isNamed || folder === 'src' ? pythonModules(found.path, list, distribution, `${found.name}.`) : [];
  });
}

const python: Ecosystem = {
  id: 'python',
  manifest: /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements[\w-]*\.(?:txt|in)|Pipfile)$/,
  extensions: ['py', 'pyi'],
  provides(manifest, list) {
    const declared =
      /(?:^\[(?:project|tool\.poetry|metadata)\]|\bsetup\()[^]*?(?<![{\w] ?)name *= *["']?([\w.-]+)/m.exec(manifest);
    const requiredAs = normalised(declared?.[1] ?? '');
    const modules = declared ? ['', 'src', 'lib'].flatMap((folder) => pythonModules(folder, list, requiredAs)) : [];
    return modules.map((module) => ({ ...module, requiredAs }));
  },
  requires: (manifest) => manifest.match(/[a-z](?:[\w.-]*\w)?/gi)?.map(normalised) ?? [],
  packagesOf: (specifier) => prefixes(specifier, '.'),
  importOf: (name) => `\\b(from|import)\\s.*\\b${name.split('.').at(-1)}\\b`,
};

const go: Ecosystem = {
  id: 'go',
  manifest: /^go\.mod$/,
  extensions: ['go'],
  provides: (manifest) => whole(modulePathIn(manifest)),
  requires: (manifest) => manifest.match(/[^\s"]+(?="? v\d)/g) ?? [],
  packagesOf: (specifier) => prefixes(specifier, '/'),
  importOf: (name) => `"${escapeRegex(name)}["/]`,
};

const cargo: Ecosystem = {
  id: 'cargo',
  manifest: /^Cargo\.toml$/,
  extensions: ['rs'],
  provides: (manifest) => whole(readManifest('', manifest).name),
  requires(manifest) {
    const tables = manifest.replaceAll('-', '_').match(/^\[.*dependencies.*(?:\n(?!\[).*)*/gm) ?? [];
    return tables.flatMap((table) => table.match(/^\w+|(?<=dependencies\.|\bpackage *= *")\w+/gm) ?? []);
  },
  // A dependency may be renamed.
  importOf: () => '::',
};

export const ecosystems = [npm, python, go, cargo];
