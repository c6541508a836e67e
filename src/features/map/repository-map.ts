import type { Cycle, CycleKind } from '../../graph/cycles.js';

/** What a newcomer needs to know of a repository. Paths are from the root, and each list has the most important first. */
export interface RepositoryMap {
  name: string;
  /** The mapped folder. */
  path: string;
  purpose?: string;
  /** Every listed file, of any kind. */
  files: number;
  /** Of the source, without tests, samples and vendored code. */
  languages: { language: string; files: number; lines: number }[];
  packages: MappedPackage[];
  /** Folders of source. Each source file is in exactly one. */
  modules: MappedModule[];
  /** Between module paths. `imports` counts the files of `from` that import something of `to`. */
  dependencies: { from: string; to: string; imports: number }[];
  entryPoints: MappedEntryPoint[];
  centralFiles: { path: string; importers: number; summary?: string }[];
  /** The most used types of those files. `users` counts the other source files that name the type. */
  centralTypes: { name: string; kind: string; path: string; line: number; identifier: string; users: number }[];
  externalDependencies: string[];
  build: { tool: string; path: string; commands: string[] }[];
  tests: { files: number; folders: string[]; frameworks: string[] };
  /** The shortest import cycle through each source file that is in one. */
  cycles: Cycle[];
  /** Before any list was cut. */
  totals: { packages: number; modules: number; entryPoints: number; cycles: Partial<Record<CycleKind, number>> };
  /** Present if the imports of only so many of the source files were followed. */
  sampledFiles?: number;
}

export interface MappedPackage {
  name: string;
  path: string;
  ecosystem: string;
  /** The file that declares it. */
  manifest: string;
  summary?: string;
  files: number;
}

export interface MappedModule {
  path: string;
  /** Its package's name, or the shortest end of its path that no other module shares. */
  name: string;
  summary?: string;
  /** Its most used types. */
  types: string[];
  files: number;
  lines: number;
}

export interface MappedEntryPoint {
  kind: 'command' | 'main' | 'route' | 'task' | 'export';
  name: string;
  path: string;
  line?: number;
}
