import { Flag, Kind } from '../../syntax/uses/facts.js';
import { GLOBAL_BLOCK, WHOLE_MODULE } from './uses/modules.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { isKnown, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { declaredIn } from '../../graph/resolve/scopes.js';
import { ImplicitImports } from './implicit-imports.js';
import { NodeModules } from './node-modules.js';
import { typescriptReach } from './reach.js';

function typescriptModules(project: Project): ModuleSystem {
  const paths = new NodeModules(project, typescript);
  const implicit = new ImplicitImports(project, typescript);

  /** Declared for all files, or at the top of a script where `from` is a script of the same language. */
  function unboundName(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
    if (project.library(typescript).top.children(name).length > 0) return undefined;
    const isGlobal = ({ parent, file, isMember }: Definition): boolean => {
      const isScript = parent.kind === Kind.File && file.uses.package !== undefined && !isMember;
      return (
        parent.name === GLOBAL_BLOCK || (isScript && (file.path.endsWith('.d.ts') || from.uses.package !== undefined))
      );
    };
    const declared = project.definitionsNamed(name, typescript);
    const globals = declared.filter(
      (each) => isGlobal(each) && each.file.tree === from.tree && !each.has(Flag.Local | Flag.Interface),
    );
    return globals.length > 0 ? evaluator.named(globals) : implicit.unboundName(name, from, evaluator);
  }

  /** Interfaces in `declare module 'name'` blocks add to that module's. */
  function partsOf(type: Definition, evaluator: Evaluator): Definition[] {
    const declared = project.definitionsNamed(type.name, typescript);
    return declared.filter(({ parent, file }) => {
      const module = /^["']/.test(parent.name)
        ? project.modulesOf(file).resolve(parent.name.slice(1, -1), file)
        : UNKNOWN;
      const exported = module.kind === 'module' ? declaredIn(evaluator, module, type.name) : UNKNOWN;
      return exported.kind === 'named' && exported.definitions.includes(type);
    });
  }

  return {
    resolve: (specifier, from) => implicit.resolve(specifier, from) ?? paths.resolve(specifier, from),
    exported: (specifier) => paths.exported(specifier),
    stemsOf: (file) => [...paths.stemsOf(file), ...implicit.stemsOf(file)],
    unboundName,
    partsOf,
    /** A CommonJS module's members are those of `module.exports`, which is also its default export. */
    missingMember(holder, name, evaluator) {
      if (holder.kind !== 'module' || name === WHOLE_MODULE) return UNKNOWN;
      const whole = declaredIn(evaluator, holder, WHOLE_MODULE);
      if (name === 'default') return isKnown(whole) ? whole : holder;
      return evaluator.member(whole, name, typescript);
    },
  };
}

export const typescript: LanguageRules = {
  languages: ['typescript', 'tsx', 'javascript'],
  reach: typescriptReach,
  hasUnnamedExports: true,
  modules: typescriptModules,
  crossesRepositories: true,
  elidesImports: true,
  forwardsCalls: true,
  sequence: 'Array',
  operators: { '@missing': ['@entry'] },
  library: {
    'Iterable Iterator IterableIterator AsyncIterable AsyncIterableIterator Generator AsyncGenerator ArrayLike<T>': {
      '@each': 'T',
    },
    'Array ReadonlyArray<T>: Iterable<T>': {
      '@index': 'T',
      'at pop shift': '() => T',
      'find findLast': '((T)) => T',
      'filter slice splice concat reverse toReversed flat values': '((T)) => Array<T>',
      'sort toSorted': '((T, T)) => Array<T>',
      'forEach some every findIndex findLastIndex': '((T)) => external',
      map: '((T) => U) => Array<U>',
      flatMap: '((T) => Array<U> | U) => Array<U>',
      'reduce reduceRight': '((U, T), U) => U',
      entries: '() => Array<[number, T]>',
      'push unshift includes indexOf': '(T) => number',
      join: '() => string',
      'static from': '(Iterable<T>) => Array<T>',
    },
    'Set ReadonlySet WeakSet<T>: Iterable<T>': {
      constructor: '(Iterable<T>)',
      forEach: '((T))',
      'values keys': '() => Iterable<T>',
      'add has delete clear': '(T) => external',
    },
    'Map ReadonlyMap WeakMap<K, V>: Iterable<[K, V]>': {
      constructor: '(Iterable<[K, V]>)',
      get: '() => V',
      set: '(K, V) => this',
      forEach: '((V, K))',
      keys: '() => Iterable<K>',
      values: '() => Iterable<V>',
      entries: '() => Iterable<[K, V]>',
    },
    'Promise PromiseLike<T>': {
      '@await': 'T',
      then: '((T) => U) => Promise<Awaited<U>>',
      'catch finally': '() => Promise<T>',
      'static resolve': '(U) => Promise<Awaited<U>>',
      'static all': '([A, B, C, D]) => Promise<[Awaited<A>, Awaited<B>, Awaited<C>, Awaited<D>]>',
    },
    'Record<K, V>': { '@index @entry': 'V' },
    'WeakRef<T>': { constructor: '(T)', deref: '() => T' },
    'Function<F>': { bind: '() => F', 'call apply': '() => ?' },
    'Partial Required Readonly NonNullable NoInfer Omit Pick Exclude<T>': '= T',
    'Extract<T, U>': '= T',
    Object: {
      'static assign': '(A, B, C) => A & B & C',
      'static freeze seal create defineProperty defineProperties setPrototypeOf': '(T) => T',
      'static values': '(Record<K, V>) => Array<V>',
      'static entries': '(Record<K, V>) => Array<[string, V]>',
      'static keys': '() => Array<string>',
    },
    Proxy: '(T) => T',
    structuredClone: '(T) => T',
    'string number boolean RegExp': {
      'toString trim split replace match test exec startsWith endsWith toLowerCase toUpperCase': '() => external',
    },
  },
};
