import type { MessageConnection } from 'vscode-jsonrpc';
import type { CallHierarchyItem } from 'vscode-languageserver-protocol';
import type { Environment } from '../../platform/environment.js';
import type { Listing } from '../../files/listing/listing.js';
import type { Loading } from '../loading.js';
import type { Target } from '../navigator.js';

/** What a server is to be started on. */
export interface Site {
  /** The project's folder; absolute. */
  folder: string;
  listing: Listing;
  /** A folder in the cache, for what the server would otherwise write into the project. */
  scratchFolder(): Promise<string>;
  environment: Environment;
}

/** How one project's server is started. */
export interface Setup {
  args?: string[];
  variables?: NodeJS.ProcessEnv;
  initializationOptions?: object;
  /** The answers to `workspace/configuration`, by section. */
  settings?: Record<string, unknown>;
  /** Absolute paths, often ignored by git, whose change makes this set-up out of date. */
  dependsOn?: string[];
  /** Said with every answer. */
  caveat?: string;
}

/** All that is particular to one language server. */
export interface ServerKind {
  name: string;
  /** The `<KEY>` of `OCTOCODE_<KEY>_SERVER_PATH`. */
  key?: string;
  /** Each file extension, with its dot, and the protocol's id of its language. */
  languageIds: Record<string, string>;
  /** Extensions of files that use these languages' symbols, but that the server cannot read. */
  alsoUsedIn?: string[];
  /** The executable's name on PATH, and its arguments. */
  command: [string, ...string[]];
  install: string;
  /** The executable or script of a server that ships with the package. Only these run on a root that is not trusted. */
  bundled?(): string;
  /** The project is the outermost folder that holds one of these; without any it is the root. */
  projectMarkers?: string[];
  prepare?(site: Site): Promise<Setup> | Setup;
  /** Ties the server's own signals to `loading`. Left out where every request waits for loading by itself. */
  followLoading?(connection: MessageConnection, loading: Loading): void;
  /** Whether it has no sure sign of having loaded. */
  mayAnswerEarly?: boolean;
  /** Names of the files that define the project. A server is restarted when one changes. */
  manifests?: RegExp;
  /**
   * How it learns of a changed source file before the next request: from a file event; from the file being opened;
   * likewise, but by a restart when files come or go; or only by a restart.
   */
  learnsOfChanges: 'events' | 'opening' | 'opening-known-files' | 'restart';
  /** Whether it leaves some files unsearched until they are opened. */
  searchesOpenFiles?: boolean;
  /** Whether no other file can use a name, to judge by its hover text and the line that defines it. */
  isLocal?(hover: string, line: string): boolean;
  /** Mends a call hierarchy item that is not what the protocol says. `lines` are those of its file. */
  mendItem?(item: CallHierarchyItem, lines: string[]): Pick<CallHierarchyItem, 'name' | 'selectionRange'>;
  /** The name under which a function is called, if the server does not tie such calls to it. */
  calledAs?(target: Target, lines: string[]): Target | undefined;
}
