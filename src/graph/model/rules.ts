import type { Pace } from '../../platform/pace.js';
import type { Expr, Operator } from '../../syntax/uses/facts.js';
import type { Evaluator } from '../resolve/evaluator.js';
import type { LibrarySpec } from './library.js';
import type { Project } from './project.js';
import type { ReachRules } from './reach.js';
import type { Definition, SourceFile } from './source-file.js';
import type { Env, Module, Namespace, Value } from './values.js';

/** A name or member that is being looked up. */
export interface WrittenName {
  file: SourceFile;
  /** Without its type arguments. */
  subject: Expr;
  env: Env;
}

/** A call of one. */
export interface WrittenCall extends WrittenName {
  call: Expr;
}

/** How a language ties names to files. Made anew for each state of the project, so it may keep what it works out. */
export interface ModuleSystem {
  /** A module or namespace; `EXTERNAL` for a dependency; `UNKNOWN` for a file that is missing. */
  resolve(specifier: string, from: SourceFile): Value;
  /** What another repository gets by importing this, if it lies in a package that the project publishes. */
  exported?(specifier: string): Value | undefined;
  /** Does in slices what would make resolving a name in this file one long step. */
  prepare?(file: SourceFile, pace: Pace): Promise<void>;
  /** The paths of the files whose text a file takes in. Unlike `resolve`, it decodes none of them. */
  includedBy?(file: SourceFile): string[];
  /** Names that every importer of a file mentions: the last segments of the specifiers that reach it. */
  stemsOf(file: SourceFile): string[];
  /** The namespace that a file's top-level names belong to. Without it, each file is a module. */
  packageOf?(file: SourceFile): Namespace;
  /** A member that a module or namespace does not declare, such as a submodule. */
  missingMember?(holder: Module | Namespace, name: string, evaluator: Evaluator): Value;
  /** A bare name that no scope declares. By default it is external. */
  unboundName?(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined;
  /** A stand-in for a type that neither the project nor the library describes, where its name tells overloads apart. */
  foreignType?(name: string): Definition | undefined;
  /** What `a.b` means, where a value has more members than its type declares. `found` is what the type has. */
  member?(found: Value, written: WrittenName, evaluator: Evaluator): Value;
  /** Other names under which code reaches a definition, such as `name` for `getName`. */
  otherNames?(definition: Definition): string[];
  /** What a call runs, where calls are not looked up like other names. `found` is what the name leads to. */
  callee?(found: Value, written: WrittenCall, evaluator: Evaluator): Value;
  /** How well an argument suits a parameter, on the scale of `Fit`, where the language has conversions of its own. */
  fit?(actual: Value, wanted: Value, evaluator: Evaluator): number;
  /** Further declarations that merge with a type. */
  partsOf?(type: Definition, evaluator: Evaluator): Definition[];
  /** All the blocks that add members and bases to a type. Without it, attached members are found by their names. */
  extensionsOf?(type: Definition, evaluator: Evaluator): Definition[];
  /** Whether other files take in this one's text, and with it what is private. */
  isIncluded?(file: SourceFile): boolean;
  /** Files that add a name to a namespace, though they have no symbol of that name. */
  alsoDefining?(name: string): SourceFile[];
  /** Of rival definitions, those that a file can reach, such as the variant for its platform. */
  prefer?(rivals: Definition[], from: SourceFile): Definition[];
  /** False if two files are never built together. */
  canCoexist?(a: SourceFile, b: SourceFile): boolean;
  /** False if the file at a path cannot use a definition. */
  canReach?(path: string, definition: Definition): boolean;
}

/** What the resolver must know of a language. Languages that share one object can call each other. */
export interface LanguageRules {
  /** The language ids of its files. */
  languages: string[];
  modules(project: Project): ModuleSystem;
  /** Its imports can lead to the other repositories of a workspace, by `ModuleSystem.exported`. */
  crossesRepositories?: boolean;
  /** The parts of the standard library that project values pass through. */
  library: LibrarySpec;
  /** The library type whose members a tuple has. */
  sequence?: string;
  /** Operators spelled with real members: alternatives, each a chain such as `__iter__() __next__()`. */
  operators?: Partial<Record<Operator | '@missing', string[]>>;
  /** How far from a type its attached members and extension blocks may be. By default, its file. */
  extensions?: 'folder' | 'project';
  /** Members are in scope by their bare names: in all of a type's code, or only directly in its body. */
  memberScope?: 'methods' | 'body';
  /** Namesakes in one scope are separate functions, told apart by their arguments. */
  overloads?: boolean;
  /** The labels of its parameters are part of a function's name, and a call gives them in order. */
  orderedLabels?: boolean;
  /** A constructor can be called by a name of its own, as in `Point.origin()`. That calls its class too. */
  namedConstructors?: boolean;
  /** A file may export one thing as `default`, or as itself, which importers name as they please. */
  hasUnnamedExports?: boolean;
  /** `Box` and `Box<T>` are two types. */
  typesByArity?: boolean;
  /** A field is found only as `.name`, and so may share its name with a method. */
  fieldsApart?: boolean;
  /** A declaration with no body stands for a definition elsewhere. */
  prototypes?: boolean;
  /** `T(x)` converts a value, and calls nothing. */
  converts?: boolean;
  /** Only calls through an interface are dispatched; a base's methods never reach an override. */
  dispatch?: 'interfaces';
  /** The shallowest base with a member wins, rather than the first. */
  baseOrder?: 'shallowest';
  /** A dependency's function returns a project type only when it is told that type. */
  closedLibraries?: boolean;
  /** An object can answer to names that its type does not declare, as a proxy does. */
  forwardsCalls?: boolean;
  /** Modules may import one another in a circle at no cost. */
  cyclesAreNormal?: boolean;
  /** An import whose names serve only as types is compiled away. */
  elidesImports?: boolean;
  /** Its files describe data or interfaces to tools outside the project, so nothing in them counts as unused. */
  isSchema?: boolean;
  reach?: ReachRules;
  /** A dependency's function may return a project type that it was never shown, as a container or an ORM does. */
  openLibraries?: boolean;
  /** The method by which an object that a class holds decides what reading that field gives. */
  descriptor?: string;
  /** Type variables are declared apart from the functions that use them. */
  freeTypeVariables?: boolean;
}
