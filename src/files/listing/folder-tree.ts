import { isHidden, isUnder, nameOf, parentPath } from '../paths.js';
import type { Entry } from './entry.js';
import type { FolderRules } from './ignore-rules.js';
import type { Watch } from './watches.js';

/** Something on disk that the listing leaves out, with all below it. */
export interface Omission {
  path: string;
  isFolder: boolean;
  reason: 'ignored' | 'worktree' | 'credential' | 'unreadable';
}

export interface Folder {
  path: string;
  rules: FolderRules;
  children: Map<string, Entry>;
  sorted?: Entry[];
  omitted: Map<string, Omission>;
  watch?: Watch;
}

/** The questions that a listing answers from memory. Every path is from the root. */
export class FolderTree {
  protected readonly folders = new Map<string, Folder>();
  /** Lists of the whole tree, kept until it changes. */
  protected whole: {
    entries?: Entry[];
    files?: Entry[];
    omissions?: Omission[];
    forced?: Set<string>;
    links?: ReadonlyMap<string, string>;
  } = {};

  constructor(
    /** Absolute. */
    readonly root: string,
    /** Empty, unless this is the listing of an ignored folder or a nested worktree. */
    readonly top: string,
  ) {}

  entry(path: string): Entry | undefined {
    return this.folders.get(parentPath(path))?.children.get(nameOf(path));
  }

  /** Whether ripgrep, run on the folder `under` without `--hidden`, passes over `path`. */
  isHiddenByDefault(path: string, under: string = this.top): boolean {
    if (!isHidden(path, under)) return false;
    return this.entry(path)?.hidden === true || this.isHiddenByDefault(parentPath(path), under);
  }

  /** What a folder holds, by name. */
  children(path: string): readonly Entry[] {
    const folder = this.folders.get(path);
    if (!folder) return [];
    return (folder.sorted ??= [...folder.children.values()].sort((a, b) => (a.name < b.name ? -1 : 1)));
  }

  /** All below a folder, each folder before what it holds. A depth of 1 gives its children. */
  entries(under: string = this.top, maxDepth = Infinity): readonly Entry[] {
    const isWhole = under === this.top && maxDepth === Infinity;
    return isWhole ? (this.whole.entries ??= this.#walk(under, maxDepth)) : this.#walk(under, maxDepth);
  }

  /** The plain files below a folder, or the one file that `under` names. */
  files(under: string = this.top): readonly Entry[] {
    const named = this.entry(under);
    if (named?.type === 'file') return [named];
    const list = (): Entry[] => this.entries(under).filter(({ type }) => type === 'file');
    return under === this.top ? (this.whole.files ??= list()) : list();
  }

  /** The files that only git's tracking brings in, and that ripgrep's walk therefore passes over. */
  forcedFiles(): ReadonlySet<string> {
    return (this.whole.forced ??= new Set(
      this.entries()
        .filter(({ isForced, path }) => isForced && !this.entry(parentPath(path))?.isForced)
        .flatMap(({ path }) => this.files(path).map((file) => file.path)),
    ));
  }

  omissions(under: string = this.top): readonly Omission[] {
    this.whole.omissions ??= [...this.folders.values()].flatMap(({ omitted }) => [...omitted.values()]);
    if (under === this.top) return this.whole.omissions;
    return this.whole.omissions.filter(({ path }) => isUnder(parentPath(path), under));
  }

  /** What keeps a path out of the listing: itself, or a folder above it. */
  omissionOver(path: string): Omission | undefined {
    if (path === this.top || path === '') return undefined;
    const parent = this.folders.get(parentPath(path));
    return parent ? parent.omitted.get(nameOf(path)) : this.omissionOver(parentPath(path));
  }

  #walk(under: string, maxDepth: number): Entry[] {
    const found: Entry[] = [];
    const visit = (path: string, depth: number): void => {
      for (const entry of this.children(path)) {
        found.push(entry);
        if (entry.type === 'folder' && depth < maxDepth) visit(entry.path, depth + 1);
      }
    };
    visit(under, 1);
    return found;
  }
}
