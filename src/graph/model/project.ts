import type { FileRef, Tree } from '../../model/tree.js';
import type { Snapshot } from '../../model/snapshot.js';
import { remembered } from '../../platform/collections.js';
import { Lines } from '../../syntax/lines.js';
import { withFileName } from '../../syntax/uses/file-name.js';
import { childPath, isUnder, nameOf, parentPath } from '../../files/paths.js';
import { libraryUses } from './library.js';
import type { LanguageRules, ModuleSystem } from './rules.js';
import { type Definition, SourceFile } from './source-file.js';
import { type Module, UNKNOWN, type Value } from './values.js';

/** What the projects of one snapshot have read between them. */
class Reads {
  /** How many integers the decoded files hold. */
  size = 0;
  readonly projects = new Map<Tree, Project>();
  readonly files = new Map<FileRef, SourceFile | undefined>();
  readonly libraries = new Map<LanguageRules, SourceFile>();
  readonly defining = new Map<string, FileRef[]>();
  readonly mentioning = new Map<string, FileRef[]>();
  readonly lines = new Map<string, Lines>();

  keep(indexed: FileRef, file: SourceFile | undefined): void {
    this.files.set(indexed, file);
    if (file) this.size += file.uses.expressions.length + file.uses.sites.length + file.uses.declarations.length;
  }
}

/**
 * One generation of a snapshot as seen from one of its repositories, whose files are decoded as they are asked for.
 * Paths are that repository's; the home project also takes addresses. Names are looked up in every repository.
 */
export class Project {
  readonly #moduleSystems = new Map<LanguageRules, ModuleSystem>();
  #folders?: Set<string>;
  /** An import may pass through these. */
  readonly links: ReadonlyMap<string, string>;

  /** `previous` hands on the files that have not changed. */
  constructor(
    readonly index: Snapshot,
    private readonly allRules: LanguageRules[],
    previous?: Project,
    readonly tree: Tree = index.home,
    private readonly reads = new Reads(),
  ) {
    reads.projects.set(tree, this);
    this.links = tree.listing.links;
    if (!previous) return;
    for (const [indexed, file] of previous.reads.files)
      if (index.file(file?.path ?? indexed.path) === indexed) reads.keep(indexed, file);
    for (const [rules, library] of previous.reads.libraries) reads.libraries.set(rules, library);
  }

  get size(): number {
    return this.reads.size;
  }

  /** The project of the repository that holds a file, a module or a namespace. */
  of({ tree = this.tree }: { tree?: Tree }): Project {
    if (tree === this.tree) return this;
    return this.reads.projects.get(tree) ?? new Project(this.index, this.allRules, undefined, tree, this.reads);
  }

  /** Undefined for a file that is missing, was skipped, or is in a language with no rules. */
  file(path: string): SourceFile | undefined {
    const indexed = this.#find(path);
    return indexed && this.load(indexed);
  }

  load(indexed: FileRef): SourceFile | undefined {
    if (!this.reads.files.has(indexed)) {
      const uses = this.index.uses(indexed);
      const rules = uses && this.allRules.find(({ languages }) => languages.includes(uses.language));
      this.reads.keep(
        indexed,
        uses &&
          rules &&
          new SourceFile(this.index.addressOf(indexed), withFileName(uses, indexed.path), rules, indexed),
      );
    }
    return this.reads.files.get(indexed);
  }

  moduleAt(path: string | undefined): Module | Value {
    const file = path === undefined ? undefined : this.file(path);
    return file ? { kind: 'module', path: file.localPath, file, tree: file.tree } : UNKNOWN;
  }

  /** The files of one language that have a symbol of this name, in all folders or in one. */
  filesDefining(name: string, rules?: LanguageRules, folder?: string): SourceFile[] {
    const all = remembered(this.reads.defining, name, () => this.index.filesDefining(name));
    const real = folder && this.#unlinked(folder);
    return this.loadAll(
      real === undefined ? all : all.filter(({ source, path }) => source === this.tree && isDirectlyIn(path, real)),
      rules,
    );
  }

  definitionsNamed(name: string, rules: LanguageRules): Definition[] {
    return this.filesDefining(name, rules).flatMap((file) => file.definitionsNamed(name));
  }

  filesMentioning(name: string, rules?: LanguageRules): SourceFile[] {
    return this.loadAll(this.indexedMentioning(name), rules);
  }

  /** Like `filesMentioning`, before any file is decoded. */
  indexedMentioning(name: string): FileRef[] {
    return remembered(this.reads.mentioning, name, () => this.index.filesMentioning(name));
  }

  /** Of other repositories, only the files that an import can reach: elsewhere a shared name is no tie. */
  loadAll(indexed: readonly FileRef[], rules?: LanguageRules): SourceFile[] {
    const isReached = (file: SourceFile): boolean => file.tree === this.tree || file.rules.crossesRepositories === true;
    return indexed
      .flatMap((each) => this.load(each) ?? [])
      .filter((file) => (!rules || file.rules === rules) && isReached(file));
  }

  /** The paths of the packages that other repositories may import from this one. */
  get published(): readonly string[] {
    return this.index.members.find(({ tree }) => tree === this.tree)?.published ?? [];
  }

  /** What a specifier names among the packages that the other repositories publish. */
  importFromOthers(specifier: string, rules: LanguageRules): Value | undefined {
    for (const member of this.index.members) {
      const found = member.tree === this.tree ? undefined : this.of(member).modules(rules).exported?.(specifier);
      if (found) return found;
    }
    return undefined;
  }

  has(path: string): boolean {
    return this.#find(path) !== undefined;
  }

  hasFolder(path: string): boolean {
    if (!this.#folders) {
      const folders = (this.#folders = new Set(['']));
      for (const file of this.tree.files()) {
        for (let folder = parentPath(file.path); !folders.has(folder); folder = parentPath(folder)) folders.add(folder);
      }
    }
    return this.#folders.has(this.#unlinked(path));
  }

  /** The paths of the files with one of these names, such as manifests. */
  pathsNamed(name: RegExp): string[] {
    return this.tree.files().flatMap(({ path }) => (name.test(nameOf(path)) ? [path] : []));
  }

  text(path: string): string | undefined {
    const indexed = this.#find(path);
    return indexed && this.index.text(indexed);
  }

  /** The line starts of a file, whose `text` the caller has. */
  linesOf(path: string, text: string): Lines {
    return text ? remembered(this.reads.lines, path, () => new Lines(text)) : new Lines(text);
  }

  modules(rules: LanguageRules): ModuleSystem {
    return remembered(this.#moduleSystems, rules, () => rules.modules(this));
  }

  modulesOf(file: SourceFile): ModuleSystem {
    return this.of(file).modules(file.rules);
  }

  library(rules: LanguageRules): SourceFile {
    return remembered(this.reads.libraries, rules, () => new SourceFile('', libraryUses(rules.library), rules));
  }

  #find(path: string): FileRef | undefined {
    const real = this.#unlinked(path);
    return this.tree === this.index.home ? this.index.file(real) : this.tree.file(real);
  }

  /** The path with the links in it resolved. */
  #unlinked(path: string): string {
    if (this.links.size === 0 || path === '') return path;
    const joined = childPath(this.#unlinked(parentPath(path)), nameOf(path));
    return this.links.get(joined) ?? joined;
  }
}

/** A folder and those above it, nearest first, down to the top of its repository. */
export function foldersUp(folder: string): string[] {
  return folder === '' ? [folder] : [folder, ...foldersUp(parentPath(folder))];
}

function isDirectlyIn(path: string, folder: string): boolean {
  return isUnder(path, folder) && !path.includes('/', folder.length + 1);
}
