import { type Entry, isHidden, isUnder, nameOf, parentPath } from './entry.js';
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
  entries(under: string = this.top, maxDepth = Infinity): Entry[] {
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

  /** The plain files below a folder, or the one file that `under` names. */
  files(under: string = this.top): Entry[] {
    const named = this.entry(under);
    return named?.type === 'file' ? [named] : this.entries(under).filter(({ type }) => type === 'file');
  }

  omissions(under: string = this.top): Omission[] {
    const found: Omission[] = [];
    for (const { path, omitted } of this.folders.values()) {
      if (omitted.size > 0 && isUnder(path, under)) for (const omission of omitted.values()) found.push(omission);
    }
    return found;
  }

  /** What keeps a path out of the listing: itself, or a folder above it. */
  omissionOver(path: string): Omission | undefined {
    if (path === this.top || path === '') return undefined;
    const parent = this.folders.get(parentPath(path));
    return parent ? parent.omitted.get(nameOf(path)) : this.omissionOver(parentPath(path));
  }
}
