// How each kind of package is imported, as far as it takes to tell which repository provides it.
import { escapeRegex } from '../../files/bounded-regex.js';
import { childPath } from '../../files/paths.js';
import { splitPackage } from '../../languages/typescript/node-modules.js';
import type { Manifest } from '../../manifests/manifest.js';
import { normalizePythonName } from '../../manifests/python.js';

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
  /** As its manifests' kinds name it. */
  id: string;
  extensions: string[];
  provides(manifest: Manifest, list: List): Provided[];
  /** The packages that an import may lie in, the likeliest first. Absent where only the manifest tells. */
  packagesOf?(specifier: string): string[];
  /** A regular expression that any file matches which imports the package. */
  importOf(name: string): string;
}

const itsLibrary = ({ library }: Manifest): Provided[] =>
  library?.name ? [{ name: library.name, requiredAs: library.name, path: '' }] : [];

/** `a/b/c`, `a/b`, `a`. */
const prefixes = (specifier: string, separator: string): string[] =>
  specifier.split(separator).map((_, at, parts) => parts.slice(0, parts.length - at).join(separator));

const npm: Ecosystem = {
  id: 'npm',
  extensions: ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs', 'vue', 'svelte'],
  provides: itsLibrary,
  packagesOf: (specifier) => [splitPackage(specifier)[0]],
  importOf: (name) => `["']${escapeRegex(name)}["'/]`,
};

const NOT_A_LIBRARY = /^(?:tests?|testing|docs?|examples?|samples?|scripts?|tools|benchmarks?|build|setup|conftest)$/;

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
  extensions: ['py', 'pyi'],
  provides({ name }, list) {
    const requiredAs = normalizePythonName(name ?? '');
    const distribution = requiredAs.replaceAll('-', '_');
    const modules = name ? ['', 'src', 'lib'].flatMap((folder) => pythonModules(folder, list, distribution)) : [];
    return modules.map((module) => ({ ...module, requiredAs }));
  },
  packagesOf: (specifier) => prefixes(specifier, '.'),
  importOf: (name) => `\\b(from|import)\\s.*\\b${name.split('.').at(-1)}\\b`,
};

const go: Ecosystem = {
  id: 'go',
  extensions: ['go'],
  provides: itsLibrary,
  packagesOf: (specifier) => prefixes(specifier, '/'),
  importOf: (name) => `"${escapeRegex(name)}["/]`,
};

const cargo: Ecosystem = {
  id: 'cargo',
  extensions: ['rs'],
  provides: itsLibrary,
  // A dependency may be renamed.
  importOf: () => '::',
};

export const ecosystems = [npm, python, go, cargo];
