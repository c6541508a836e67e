import type { IndexedFile } from '../../store/indexed-file.js';
import type { ProjectIndex } from '../../snapshot/project-index.js';
import { remembered } from '../../platform/collections.js';
import { Lines } from '../../syntax/lines.js';
import { isUnder, nameOf, parentPath } from '../../files/paths.js';
import { libraryUses } from './library.js';
import { mountOf } from './mounts.js';
import type { LanguageRules, ModuleSystem } from './rules.js';
import { type Definition, SourceFile } from './source-file.js';
import { type Module, UNKNOWN, type Value } from './values.js';

/** One repository's index, or several joined. */
export interface GraphIndex extends Pick<
  ProjectIndex,
  'listing' | 'files' | 'file' | 'filesDefining' | 'filesMentioning' | 'facts' | 'uses' | 'source'
> {
  readonly generation: number | string;
  /** The paths of the packages that repositories get from one another. */
  readonly published?: ReadonlySet<string>;
}

/** The files of one generation of an index, decoded as they are asked for. */
export class Project {
  /** How many integers the decoded files hold. */
  size = 0;
  readonly #files = new Map<IndexedFile, SourceFile | undefined>();
  readonly #libraries = new Map<LanguageRules, SourceFile>();
  readonly #moduleSystems = new Map<LanguageRules, ModuleSystem>();
  readonly #defining = new Map<string, IndexedFile[]>();
  readonly #mentioning = new Map<string, IndexedFile[]>();
  readonly #lines = new Map<string, Lines>();
  #folders?: Set<string>;

  /** `previous` hands on the files that have not changed. */
  constructor(
    readonly index: GraphIndex,
    private readonly allRules: LanguageRules[],
    previous?: Project,
  ) {
    if (!previous) return;
    for (const [indexed, file] of previous.#files) if (index.file(indexed.path) === indexed) this.#keep(indexed, file);
    for (const [rules, library] of previous.#libraries) this.#libraries.set(rules, library);
  }

  /** Undefined for a file that is missing, was skipped, or is in a language with no rules. */
  file(path: string): SourceFile | undefined {
    const indexed = this.index.file(path);
    return indexed && this.load(indexed);
  }

  load(indexed: IndexedFile): SourceFile | undefined {
    if (!this.#files.has(indexed)) {
      const uses = this.index.uses(indexed);
      const rules = uses && this.allRules.find(({ languages }) => languages.includes(uses.language));
      this.#keep(indexed, uses && rules && new SourceFile(indexed.path, uses, rules));
    }
    return this.#files.get(indexed);
  }

  moduleAt(path: string | undefined): Module | Value {
    const file = path === undefined ? undefined : this.file(path);
    return file ? { kind: 'module', path: file.path, file } : UNKNOWN;
  }

  /** The files of one language that have a symbol of this name, in all folders or in one. */
  filesDefining(name: string, rules?: LanguageRules, folder?: string): SourceFile[] {
    const all = remembered(this.#defining, name, () => this.index.filesDefining(name));
    return this.loadAll(folder === undefined ? all : all.filter(({ path }) => isDirectlyIn(path, folder)), rules);
  }

  definitionsNamed(name: string, rules: LanguageRules): Definition[] {
    return this.filesDefining(name, rules).flatMap((file) => file.definitionsNamed(name));
  }

  filesMentioning(name: string, rules?: LanguageRules): SourceFile[] {
    return this.loadAll(this.indexedMentioning(name), rules);
  }

  /** Like `filesMentioning`, before any file is decoded. */
  indexedMentioning(name: string): IndexedFile[] {
    return remembered(this.#mentioning, name, () => this.index.filesMentioning(name));
  }

  loadAll(indexed: readonly IndexedFile[], rules?: LanguageRules): SourceFile[] {
    return indexed.flatMap((each) => this.load(each) ?? []).filter((file) => !rules || file.rules === rules);
  }

  /** Whether an import in the file at `from` can lead to the package at `path`. */
  canImport(from: string, path: string): boolean {
    return mountOf(from) === mountOf(path) || this.index.published?.has(path) === true;
  }

  has(path: string): boolean {
    return this.index.file(path) !== undefined;
  }

  hasFolder(path: string): boolean {
    if (!this.#folders) {
      const folders = (this.#folders = new Set(['']));
      for (const file of this.index.files()) {
        for (let folder = parentPath(file.path); !folders.has(folder); folder = parentPath(folder)) folders.add(folder);
      }
    }
    return this.#folders.has(path);
  }

  /** The paths of the files with one of these names, such as manifests. */
  pathsNamed(name: RegExp): string[] {
    return this.index.files().flatMap(({ path }) => (name.test(nameOf(path)) ? [path] : []));
  }

  text(path: string): string | undefined {
    const indexed = this.index.file(path);
    return indexed && this.index.source(indexed);
  }

  /** The line starts of a file, whose `text` the caller has. */
  linesOf(path: string, text: string): Lines {
    return text ? remembered(this.#lines, path, () => new Lines(text)) : new Lines(text);
  }

  modules(rules: LanguageRules): ModuleSystem {
    return remembered(this.#moduleSystems, rules, () => rules.modules(this));
  }

  library(rules: LanguageRules): SourceFile {
    return remembered(this.#libraries, rules, () => new SourceFile('', libraryUses(rules.library), rules, true));
  }

  #keep(indexed: IndexedFile, file: SourceFile | undefined): void {
    this.#files.set(indexed, file);
    if (file) this.size += file.uses.expressions.length + file.uses.sites.length + file.uses.declarations.length;
  }
}

/** A folder and those above it, nearest first, down to the top of its repository. */
export function foldersUp(folder: string): string[] {
  return folder === mountOf(folder) ? [folder] : [folder, ...foldersUp(parentPath(folder))];
}

function isDirectlyIn(path: string, folder: string): boolean {
  return isUnder(path, folder) && !path.includes('/', folder.length + 1);
}
