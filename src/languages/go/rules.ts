import { goReach } from './reach.js';
import { Field, Kind, Op } from '../../syntax/uses/facts.js';
import { goPackageName } from './uses/definitions.js';
import { childPath, nameOf, parentPath } from '../../files/paths.js';
import { manifestAt } from '../../manifests/all.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, type Namespace, type Value } from '../../graph/model/values.js';
import { preferring } from '../../graph/resolve/choose.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { canCoexist, isBuiltWith } from './build.js';

const LIBRARY_PACKAGES = /^(?:slices|maps|iter|cmp|sync(?:\/atomic)?)$/;

function goModules(project: Project): ModuleSystem {
  const modules = project.pathsNamed(/^go\.mod$/).map((path) => ({
    folder: parentPath(path),
    // The standard library's packages have no prefix.
    prefix: manifestAt(path, project.text(path))?.library?.name.replace(/^std$/, '') ?? '\0',
  }));
  modules.sort((a, b) => b.prefix.length - a.prefix.length);

  /** `path` is an address, which tells two repositories' folders of one name apart. */
  function packageIn(folder: string, suffix = ''): Namespace {
    const { tree, index } = project;
    return { kind: 'namespace', path: index.addressOf({ source: tree, path: folder }) + suffix, folder, tree };
  }

  function foldersFor(importPath: string, among: typeof modules): string[] {
    return among.flatMap(({ folder, prefix }) => {
      if (importPath === prefix) return [folder];
      return !prefix || importPath.startsWith(`${prefix}/`)
        ? [childPath(folder, importPath.slice((prefix && prefix.length + 1) || 0))]
        : [];
    });
  }

  function firstPackage(folders: string[]): Namespace | undefined {
    const folder = folders.find((each) => project.hasFolder(each));
    return folder === undefined ? undefined : packageIn(folder);
  }

  function resolve(importPath: string, from: SourceFile): Value {
    const vendored = modules
      .filter(({ folder }) => from.localPath.startsWith(folder))
      .map(({ folder }) => childPath(folder, `vendor/${importPath}`));
    const found =
      firstPackage(foldersFor(importPath, modules)) ??
      project.importFromOthers(importPath, go) ??
      firstPackage(vendored);
    if (found) return found;
    return LIBRARY_PACKAGES.test(importPath) ? { kind: 'module', path: '', file: project.library(go) } : EXTERNAL;
  }

  /** Commands and external tests share a folder with the package that others import. */
  function packageOf({ localPath, uses }: SourceFile): Namespace {
    const isApart = uses.package === 'main' || uses.package?.endsWith('_test');
    return packageIn(parentPath(localPath), isApart ? `#${uses.package}` : '');
  }

  /** A package may have another name than its path suggests. */
  function unboundName(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
    if (project.library(go).mentions(name)) return undefined;
    const imports = from.definitions(Kind.Alias).filter((alias) => from.op(alias.get(Field.Type)) === Op.Module);
    const packages = imports.map((alias) => evaluator.named([alias])).filter((each) => each.kind === 'namespace');
    const isNamedSo = ({ folder, tree = project.tree }: Namespace): boolean => {
      const file = tree.files().find(({ path }) => parentPath(path) === folder && /(?<!_test)\.go$/.test(path));
      return file !== undefined && project.load(file)?.uses.package === name;
    };
    return packages.filter(({ folder = '' }) => !from.sitesNamed(goPackageName(folder)).length).find(isNamedSo);
  }

  return {
    resolve,
    exported: (importPath) =>
      firstPackage(
        foldersFor(
          importPath,
          modules.filter(({ folder }) => project.published.includes(folder)),
        ),
      ),
    packageOf,
    unboundName,
    stemsOf: () => [],
    canCoexist,
    prefer: (rivals, from) => preferring(rivals, ({ file }) => isBuiltWith(file, from)),
    canReach: (path: string, { name, file }: Definition) =>
      (/^\p{Lu}/u.test(name) && !nameOf(file.path).endsWith('_test.go')) ||
      parentPath(path) === parentPath(file.localPath),
  };
}

export const go: LanguageRules = {
  languages: ['go'],
  modules: goModules,
  reach: goReach,
  crossesRepositories: true,
  extensions: 'folder',
  converts: true,
  dispatch: 'interfaces',
  baseOrder: 'shallowest',
  closedLibraries: true,
  library: {
    'slice<T>': { '@index @each': 'T' },
    'map<K, V>': { '@index @each': 'V', '@key': 'K' },
    'chan Seq<T>': { '@key @each': 'T' },
    'Seq2<K, V>': { '@key': 'K', '@each': 'V' },
    'Pointer<T>': { 'Load Swap': '() => T' },
    'append min max Clone Concat Delete DeleteFunc Insert Compact Grow Clip Or OnceValue OnceValues': '(T) => T',
    'Collect Sorted SortedFunc': '(Seq<T>) => slice<T>',
    Keys: '(map<K, V>) => Seq<K>',
    Values: '(map<K, V> | slice<V>) => Seq<V>',
    'All Backward': '(map<K, V> | slice<V>) => Seq2<K, V>',
    'len cap copy delete close panic print println recover error string int bool byte': '() => external',
  },
};
