import { basename } from 'node:path';
import { remembered } from '../../platform/collections.js';
import { RELATIVE_STEM } from './uses/definitions.js';
import { childPath, isUnder, nameOf, parentPath } from '../../files/paths.js';
import { foldersUp, type Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem } from '../../graph/model/rules.js';
import type { SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, firstKnown, isKnown, type Module, UNKNOWN, type Value } from '../../graph/model/values.js';
import { declaredIn } from '../../graph/resolve/scopes.js';
import { pythonReach } from './reach.js';

/** Modules whose names are looked up in the library below. */
const LIBRARY_MODULES =
  /^(?:typing(?:_extensions)?|collections(?:\.abc)?|copy|itertools|functools|asyncio|contextvars|weakref|queue|dataclasses)$/;

/** Standard modules whose names projects also give to files of their own. */
const STANDARD_MODULES = new Set(
  `abc array ast base64 calendar cmd code codecs compression concurrent configparser csv datetime decimal email enum
  glob gzip hashlib html http importlib inspect io json keyword locale logging math multiprocessing numbers operator os
  parser pathlib pickle platform profile random re resource secrets select selectors shutil signal site socket sqlite3
  ssl stat statistics string struct subprocess sys tempfile threading time token tokenize trace traceback types unittest
  urllib uuid warnings xml zipfile`.split(/\s+/),
);

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function pythonModules(project: Project): ModuleSystem {
  const isPackage = (folder: string): boolean => project.has(childPath(folder, '__init__.py'));
  const packages = project.pathsNamed(/^__init__\.pyi?$/).map(parentPath);
  const projects = project.pathsNamed(/^(?:pyproject\.toml|setup\.(?:py|cfg))$/).map(parentPath);
  const tops = packages.filter((folder) => folder && !foldersUp(parentPath(folder)).some(isPackage));
  const sourceRoots = [
    ...new Set(['', ...projects].flatMap((folder) => [folder, childPath(folder, 'src')]).concat(tops.map(parentPath))),
  ];
  const holding = new Map<string, boolean>();
  const rootsByName = new Map<string, string[]>();

  /** `path` has no extension. A folder with no `__init__.py` is a package too. */
  function moduleAt(path: string): Value {
    const file = [childPath(path, '__init__.py'), `${path}.py`, childPath(path, '__init__.pyi'), `${path}.pyi`].find(
      (each) => project.has(each),
    );
    if (file) return project.moduleAt(file);
    return project.hasFolder(path)
      ? { kind: 'module', path: childPath(path, '__init__.py'), tree: project.tree }
      : UNKNOWN;
  }

  const below = (folder: string, path: string[]): Value => moduleAt([folder, ...path].filter(Boolean).join('/'));
  const rootsHolding = (top: string): string[] =>
    remembered(rootsByName, top, () => sourceRoots.filter((root) => !isPackage(root) && isKnown(below(root, [top]))));

  function resolve(specifier: string, from: SourceFile): Value {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const segments = specifier.slice(dots).split('.').filter(Boolean);
    const around = foldersUp(parentPath(from.localPath));
    if (dots > 0) return around[dots - 1] === undefined ? UNKNOWN : below(around[dots - 1]!, segments);
    const [top = ''] = segments;
    if (!project.has('os.py') && LIBRARY_MODULES.test(specifier))
      return { kind: 'module', path: '', file: project.library(python) };
    if (!project.has('os.py') && STANDARD_MODULES.has(top)) return EXTERNAL;
    if (isPackage('') && top === basename(project.tree.listing.root)) return below('', segments.slice(1));

    const nearFirst = rootsHolding(top).toSorted(
      (a, b) => sharedLength(b, from.localPath) - sharedLength(a, from.localPath),
    );
    const found = [...around.filter((folder) => !isPackage(folder)), ...nearFirst].map((root) => below(root, segments));
    const modules = found.filter((each) => each.kind === 'module');
    // A bare folder may only share a dependency's name, so a module with a file wins, and a folder must hold Python.
    const own = modules.find(({ file }) => file);
    const bare = (): Value | undefined => modules.find((each) => holdsPython(each, segments.length));
    return own ?? project.importFromOthers(specifier, python) ?? bare() ?? EXTERNAL;
  }

  /** Whether a module is in a package that other repositories may import, or is a namespace above one. */
  function isPublished(sourceRoot: string, segments: string[]): boolean {
    const path = childPath(sourceRoot, segments.join('/'));
    return project.published.some(
      (each) => each.length > sourceRoot.length && (isUnder(path, each) || isUnder(each, path)),
    );
  }

  function holdsPython({ path }: Module, depth: number): boolean {
    const folder = `${parentPath(path)}/`;
    return (
      sourceRoots.includes(foldersUp(parentPath(path))[depth] ?? '') &&
      remembered(holding, folder, () =>
        project.tree.files().some((file) => file.path.startsWith(folder) && file.path.endsWith('.py')),
      )
    );
  }

  return {
    resolve,
    exported(specifier) {
      const segments = specifier.split('.');
      const roots = rootsHolding(segments[0]!).filter((root) => isPublished(root, segments));
      return roots.map((root) => below(root, segments)).find(isKnown);
    },
    stemsOf({ localPath: path }) {
      const stem = nameOf(path).replace(/\.pyi?$/, '');
      return stem === '__init__'
        ? [nameOf(parentPath(path)) || basename(project.tree.listing.root), RELATIVE_STEM]
        : [stem];
    },
    /** A submodule, or a name that only the stub declares because the module makes it at run time. */
    missingMember(holder, name, evaluator) {
      const stub = project.moduleAt(`${holder.path}i`);
      const attempts = [
        () =>
          /(?:^|\/)__init__\.pyi?$/.test(holder.path) ? moduleAt(childPath(parentPath(holder.path), name)) : UNKNOWN,
        () => (stub.kind === 'module' ? declaredIn(evaluator, stub, name) : UNKNOWN),
        () => (holder.kind === 'module' && !holder.file ? EXTERNAL : UNKNOWN),
      ];
      return firstKnown(attempts, (attempt) => attempt());
    },
  };
}

export const python: LanguageRules = {
  languages: ['python'],
  reach: pythonReach,
  modules: pythonModules,
  crossesRepositories: true,
  sequence: 'list',
  memberScope: 'body',
  forwardsCalls: true,
  descriptor: '__get__',
  freeTypeVariables: true,
  operators: {
    '@call': ['__call__'],
    '@index': ['__getitem__()'],
    '@each': ['__iter__() __next__()', '__aiter__() @await __anext__() @await', '__getitem__()'],
    '@enter': ['__enter__()', '__aenter__() @await'],
  },
  library: {
    'Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator Collection<T>': {
      '@each @enter': 'T',
      '__next__ __anext__': '() => T',
      '__iter__ __aiter__': '() => this',
    },
    'list List Sequence MutableSequence set Set frozenset FrozenSet AbstractSet MutableSet deque Deque tuple WeakSet<T>: Iterable<T>':
      {
        constructor: '(Iterable<T>)',
        '@index': 'T',
        'pop popleft': '() => T',
        'copy union difference intersection __add__ __or__ __sub__ __mul__': '() => this',
        'append extend insert remove add discard update clear sort reverse index count': '() => external',
      },
    'dict Dict Mapping MutableMapping OrderedDict defaultdict DefaultDict ChainMap WeakValueDictionary WeakKeyDictionary<K, V>: Iterable<K>':
      {
        constructor: '(dict<K, V>)',
        '@index': 'V',
        'get pop setdefault': '(?, V) => V',
        keys: '() => Iterable<K>',
        values: '() => Iterable<V>',
        items: '() => Iterable<[K, V]>',
        'copy __or__': '() => this',
      },
    'Awaitable Task Future<T>': { '@await': 'T', result: '() => T' },
    'Coroutine<Y, S, T>': '= Awaitable<T>',
    'ContextManager AsyncContextManager<T>': { '@enter': 'T' },
    'Queue ContextVar<T>': { 'get get_nowait': '() => T' },
    'ref ReferenceType<T>': { constructor: '(T)', '@call': '() => T' },
    'str int': {
      'format split join strip replace lower upper encode decode startswith endswith read write close':
        '() => external',
    },
    'sorted reversed chain islice': '(Iterable<T>) => list<T>',
    'iter aiter': '(Iterable<T>) => Iterator<T>',
    'next anext min max': '(Iterable<T>) => T',
    enumerate: '(Iterable<T>) => Iterator<[int, T]>',
    zip: '(Iterable<A>, Iterable<B>, Iterable<C>) => Iterator<[A, B, C]>',
    filter: '(?, Iterable<T>) => Iterator<T>',
    map: '((T) => U, Iterable<T>) => Iterator<U>',
    'copy deepcopy replace partial create_task ensure_future wait_for shield': '(T) => T',
    'property cached_property': '(() => T) => T',
    run: '(Awaitable<T>) => T',
    'getattr import_module': '() => ?',
  },
};
