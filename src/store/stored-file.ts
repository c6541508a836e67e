import { childPath } from '../files/paths.js';
import type { FileRef, Problem, Tree } from '../model/tree.js';

export interface StoredFile extends FileRef {
  /** Kept for as long as the path exists. */
  readonly id: number;
  /** In the repository's store. Absent if it has none. */
  readonly factsId?: number;
  /** Whether it is known to hold nothing to mask. */
  readonly isClean: boolean;
  /** The listing's stamp when the file was read. */
  stamp: number;
}

export interface FileRow {
  id: number;
  /** From the tree's top, so that a worktree within a root can start from a copy of the root's store. */
  path: string;
  size: number;
  content: string;
  stamp: number | null;
  clean: number;
  facts: number | null;
  language: string | null;
  symbols: number;
  lines: number;
  problem: Problem['kind'] | null;
  reason: string | null;
  /** 1 if the problem may be ours, and gone by the next start. */
  retry: number;
}

export const FILES_SCHEMA = `CREATE TABLE files (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL, size INTEGER NOT NULL, content TEXT NOT NULL, stamp REAL,
  clean INTEGER NOT NULL, facts INTEGER, language TEXT, symbols INTEGER NOT NULL, problem TEXT, reason TEXT,
  retry INTEGER NOT NULL, lines INTEGER NOT NULL)`;

export function fileOfRow(row: FileRow, source: Tree): StoredFile {
  const { id, path, size, content, stamp, clean, facts, language, symbols, lines, problem, reason } = row;
  return {
    source,
    id,
    factsId: facts ?? undefined,
    path: childPath(source.listing.top, path),
    size,
    content,
    stamp: stamp ?? NaN,
    isClean: clean === 1,
    language: language ?? undefined,
    symbols,
    lines,
    problem: problem ? { kind: problem, reason: reason ?? '' } : undefined,
  };
}
