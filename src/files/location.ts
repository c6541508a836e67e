import path, { type PlatformPath } from 'node:path';

/** A folder that tools may read, with all below it. */
export interface Root {
  /** The `source` of `source::path::symbol` identifiers. */
  name: string;
  /** Absolute, with links resolved. */
  path: string;
  /** Whether the owner lets language servers run this project's build. */
  trusted: boolean;
  /** It holds only the few files of a repository that one call needs, and goes with that call. */
  isExcerpt?: boolean;
}

/** An existing file or folder that the caller is allowed to read. */
export interface Location {
  root: Root;
  /** Absolute, with links resolved. */
  absolutePath: string;
  /** From the root, with forward slashes; empty for the root itself. */
  relativePath: string;
  isFolder: boolean;
  /** The lines that the caller wrote after the path, as replies print a place. */
  lines?: { start: number; end?: number };
}

/** The forward-slash path from `folder` to `target`, or undefined if the target lies outside. */
export function pathWithin(folder: string, target: string, rules: PlatformPath = path): string | undefined {
  const relative = rules.relative(folder, target);
  const segments = relative.split(rules.sep);
  return segments[0] === '..' || rules.isAbsolute(relative) ? undefined : segments.join('/');
}
