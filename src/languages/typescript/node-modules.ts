// Turns a JavaScript specifier into a project file, from the index alone: nothing needs to be installed or built.
import { posix } from 'node:path';
import { manifestAt } from '../../manifests/all.js';
import { parseJson } from '../../manifests/formats.js';
import { fieldsAt, keysAt, type Manifest, valueAt } from '../../manifests/manifest.js';
import { remembered } from '../../platform/collections.js';
import { moduleStem } from './uses/module-stem.js';
import { childPath, nameOf, parentPath } from '../../files/paths.js';
import { foldersUp, type Project } from '../../graph/model/project.js';
import type { SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { LanguageRules } from '../../graph/model/rules.js';

/** Patterns with at most one `*`, each with the paths that it may stand for. */
type PathMap = [pattern: string, targets: string[]][];

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts', '.vue', '.svelte'];
const SCRIPT_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;
const BUILD_FOLDER = /^(?:dist|lib|build|out|esm|cjs|types)(?:\/(?:esm|cjs|es|types|commonjs))?\//;
/** Bundlers' and frameworks' usual names for a package's source folder. */
const SOURCE_ALIASES: PathMap = [
  ['@/*', ['src/*', '*']],
  ['~/*', ['src/*', 'app/*', '*']],
  ['$lib/*', ['src/lib/*']],
  ['$lib', ['src/lib']],
];

const join = (...segments: string[]): string => posix.join('.', ...segments).replace(/^\.$|\/$/, '');

/** Every string in a value of `exports`, whatever its conditions. */
function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(fieldsAt(value)).flatMap(stringsIn);
}

function pathMapOf(value: unknown, folder = ''): PathMap {
  const entries = Object.entries(fieldsAt(value));
  return entries.map(([pattern, targets]) => [pattern, stringsIn(targets).map((target) => join(folder, target))]);
}

/** An exact pattern wins, then the longest prefix. */
function mapped(map: PathMap, specifier: string): string[] {
  const rank = (pattern: string): number => (pattern.includes('*') ? pattern.indexOf('*') : Infinity);
  return map
    .filter(([pattern]) => pattern[0] === specifier[0] || pattern[0] === '*')
    .sort(([a], [b]) => rank(b) - rank(a) || 0)
    .flatMap(([pattern, targets]) => {
      const [head = '', tail] = pattern.split('*');
      if (tail === undefined) return specifier === head ? targets : [];
      if (!specifier.startsWith(head) || !specifier.endsWith(tail)) return [];
      return targets.map((target) =>
        target.replace('*', () => specifier.slice(head.length, specifier.length - tail.length)),
      );
    });
}

export class NodeModules {
  readonly #json = new Map<string, unknown>();
  readonly #manifests = new Map<string, Manifest | undefined>();
  readonly #pathMaps = new Map<string, PathMap>();
  readonly #resolved = new Map<string, Value>();
  readonly #files = new Map<string, string | undefined>();
  #configs?: string[];
  #packages?: Map<unknown, string[]>;

  constructor(
    private readonly project: Project,
    private readonly rules: LanguageRules,
  ) {}

  resolve(written: string, from: SourceFile): Value {
    const folder = parentPath(from.localPath);
    const specifier = written.replace(/\?.*/, '');
    return remembered(this.#resolved, `${folder}\0${specifier}`, () => {
      if (/^\.\.?(?:\/|$)/.test(specifier)) return this.project.moduleAt(this.#fileAt(join(folder, specifier)));
      const around = foldersUp(folder);
      const file =
        this.#first(around.flatMap((each) => mapped(this.#aliasesIn(each), specifier))) ??
        this.#inWorkspace(specifier, around);
      if (file) return this.project.moduleAt(file);
      if (/^(?:[@~]\/|#)/.test(specifier)) return UNKNOWN;
      const isOwn = this.#foldersOf(splitPackage(specifier)[0]).length > 0;
      return (isOwn ? undefined : this.project.importFromOthers(specifier, this.rules)) ?? EXTERNAL;
    });
  }

  exported(specifier: string): Value | undefined {
    const [name, subpath] = splitPackage(specifier);
    const folders = this.#foldersOf(name).filter((folder) => this.project.published.includes(folder));
    const file = this.#first(folders.flatMap((folder) => this.#entryPoints(folder, subpath)));
    return file === undefined ? undefined : this.project.moduleAt(file);
  }

  stemsOf({ localPath: path }: SourceFile): string[] {
    const exact = [
      ...this.#allConfigs().flatMap((config) => this.#pathMapOf(config)),
      ...foldersUp(parentPath(path)).flatMap((folder) => this.#namesOfPackage(folder)),
    ];
    const names = exact.filter(([pattern, targets]) => !pattern.includes('*') && this.#first(targets) === path);
    const isIndex = nameOf(path).startsWith('index.');
    return [moduleStem(path), ...(isIndex ? ['index'] : []), ...names.map(([pattern]) => moduleStem(pattern))];
  }

  #first(paths: string[]): string | undefined {
    for (const path of paths) {
      const file = this.#fileAt(path);
      if (file) return file;
    }
    return undefined;
  }

  /** A source is preferred to what is built from it. */
  #fileAt(path: string): string | undefined {
    return remembered(this.#files, path, () => this.#findFile(path));
  }

  #findFile(path: string): string | undefined {
    const stem = path.replace(SCRIPT_EXTENSION, '');
    const candidates = [stem, childPath(path, 'index')].flatMap((base) =>
      EXTENSIONS.map((extension) => base + extension),
    );
    const exact = /\.(?:[cm]js|vue|svelte|astro|[cm]?tsx?)$/.test(path) && !/\.d\.[cm]?ts$/.test(path) ? [path] : [];
    const found = [...exact, ...candidates, path].find((each) => this.project.has(each));
    if (found !== undefined || !this.project.has(childPath(path, 'package.json'))) return found;
    return this.#first(this.#entryPoints(path, '.').filter((entry) => entry !== path));
  }

  #config(path: string): unknown {
    return remembered(this.#json, path, () => parseJson(this.project.text(path) ?? ''));
  }

  #manifestIn(folder: string): Manifest | undefined {
    const path = childPath(folder, 'package.json');
    return remembered(this.#manifests, path, () => manifestAt(path, this.project.text(path)));
  }

  #allConfigs(): string[] {
    return (this.#configs ??= this.project
      .pathsNamed(/^[jt]sconfig(?:\..+)?\.json$/)
      .sort((a, b) => a.length - b.length));
  }

  /** The aliases that a folder's configs and manifest set. */
  #aliasesIn(folder: string): PathMap {
    return remembered(this.#pathMaps, folder, () => {
      const configs = this.#allConfigs().filter((path) => parentPath(path) === folder);
      const manifest = this.#manifestIn(folder);
      const usual = manifest ? pathMapOf(Object.fromEntries(SOURCE_ALIASES), folder) : [];
      return [
        ...configs.flatMap((config) => this.#pathMapOf(config)),
        ...pathMapOf(manifest?.subpaths?.imports, folder),
        ...usual,
      ];
    });
  }

  #pathMapOf(config: string): PathMap {
    const chain = this.#withBases(config, new Set());
    const option = (name: string): [folder: string, value: unknown] | undefined => {
      const found = chain.map((path): [string, unknown] => [
        parentPath(path),
        valueAt(this.#config(path), 'compilerOptions', name),
      ]);
      return found.find(([, value]) => value !== undefined);
    };
    const [baseUrl, paths] = [option('baseUrl'), option('paths')];
    const base = baseUrl && join(baseUrl[0], String(baseUrl[1]));
    const fromBase: PathMap = base === undefined ? [] : [['*', [childPath(base, '*')]]];
    return [...pathMapOf(paths?.[1], base ?? paths?.[0]), ...fromBase];
  }

  /** A config and those that it extends, the strongest first. */
  #withBases(config: string, seen: Set<string>): string[] {
    if (seen.has(config) || !this.project.has(config)) return [];
    seen.add(config);
    const bases = stringsIn(valueAt(this.#config(config), 'extends')).flatMap((base) => {
      const [name, rest] = splitPackage(base);
      const paths = base.startsWith('.')
        ? [join(parentPath(config), base)]
        : this.#foldersOf(name).map((folder) => join(folder, rest));
      return paths.flatMap((path) => [path, `${path}.json`, childPath(path, 'tsconfig.json')]);
    });
    return [config, ...bases.reverse().flatMap((base) => this.#withBases(base, seen))];
  }

  #foldersOf(packageName: string): string[] {
    if (!this.#packages) {
      this.#packages = new Map();
      for (const path of this.project.pathsNamed(/^package\.json$/)) {
        remembered(this.#packages, this.#manifestIn(parentPath(path))?.library?.name, () => []).push(parentPath(path));
      }
    }
    // An ignore rule for build output can hide a manifest, and then the folder's name has to do.
    const usual = `packages/${packageName}`;
    const isHidden = this.project.hasFolder(usual) && !this.project.has(`${usual}/package.json`);
    return this.#packages.get(packageName) ?? (isHidden ? [usual] : []);
  }

  #inWorkspace(specifier: string, around: string[]): string | undefined {
    const [name, subpath] = splitPackage(specifier);
    // Of namesakes, the one least deep below a folder that the importer is in, and then the deeper such folder.
    const distance = (folder: string): number => foldersUp(folder).findIndex((each) => around.includes(each));
    const folders = this.#foldersOf(name).toSorted((a, b) => distance(a) - distance(b) || b.length - a.length);
    return this.#first(folders.flatMap((folder) => this.#entryPoints(folder, subpath)));
  }

  /** Where a package's subpath may be. What the manifest names is often not built, so its likely source comes first. */
  #entryPoints(folder: string, subpath: string): string[] {
    const declared = mapped(pathMapOf(this.#manifestIn(folder)?.subpaths?.exports), subpath);
    const sources = declared.flatMap((path) => [path.replace(BUILD_FOLDER, 'src/'), path]);
    const usual = [
      join('src', subpath),
      ...declared.map((path) => path.replace(BUILD_FOLDER, '')),
      subpath === '.' ? 'index' : subpath,
    ];
    return [...sources, ...usual].map((path) => join(folder, path));
  }

  /** The specifiers of the package in a folder, with their files. */
  #namesOfPackage(folder: string): PathMap {
    const { library, subpaths } = this.#manifestIn(folder) ?? {};
    const all = ['.', ...keysAt(subpaths?.exports).filter((key) => key.startsWith('./'))];
    const own: PathMap = library
      ? all.map((subpath) => [join(library.name, subpath), this.#entryPoints(folder, subpath)])
      : [];
    return [...own, ...this.#aliasesIn(folder), ['index', this.#entryPoints(folder, '.')]];
  }
}

/** `@scope/name/sub` is `@scope/name` and `./sub`. */
export function splitPackage(specifier: string): [name: string, subpath: string] {
  const segments = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return [segments.slice(0, length).join('/'), ['.', ...segments.slice(length)].join('/')];
}
