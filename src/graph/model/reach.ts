import type { FoundManifest } from '../../manifests/all.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import type { Evaluator } from '../resolve/evaluator.js';
import type { Project } from './project.js';
import type { Definition, Site, SourceFile } from './source-file.js';

/** Who outside the project can use what a file exports: anyone by design, anyone who cares to, or no one. */
export type Exposure = 'surface' | 'importable' | 'closed';

/** How a language's code is reached without being named. In a language with none of these, nothing is called unused. */
export interface ReachRules {
  /** Those of the languages that share its rules which it describes. By default, all. */
  languages?: string[];
  /** Names that the runtime or the standard library uses by itself. */
  implicit?: RegExp;
  /** Names that start a program. */
  main?: RegExp;
  /** Decorators and attributes that hand what they mark to no one. */
  inertDecorators?: RegExp;
  /** Library bases that neither register a subclass nor call methods of their own on it. */
  inertBases?: RegExp;
  /** Code that hears of every subclass of a class. */
  findsSubclasses?: RegExp;
  /** Code that looks up the names of its own file. */
  introspects?: RegExp;
  /** Any public method may be what an interface of a library asks for. */
  implicitInterfaces?: boolean;
  /** Whether removing a declaration would change the values of those after it. */
  isPositional?(symbol: SymbolFacts): boolean;
  /** Where files share their names: whether a use may mean a top-level namesake. By default it may. */
  mayMean?(site: Site, definition: Definition, evaluator: Evaluator): boolean;
  /** `manifest` is the nearest of its language. */
  exposure(file: SourceFile, manifest: FoundManifest | undefined, project: Project): Exposure;
  /** For a language whose files run only when something loads them. */
  modules?: {
    /** A file that stands for its folder. */
    folderFile: RegExp;
    /** Whether that file runs whenever one beside it is loaded. */
    loadsFolderFile?: boolean;
    /** Code that runs only when its file is started. */
    mainGuard: RegExp;
    /** Code that loads modules by a name that it works out. */
    loads: RegExp;
    /** Paths that tools load unasked: in any package, or in one with a dependency that matches. */
    loadedByPlace: { path: RegExp; dependency?: RegExp }[];
  };
}
