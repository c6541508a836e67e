import type { FileRef, Problem, Tree } from '../model/tree.js';

export interface StoredFile extends FileRef {
  /** Kept for as long as the path exists. */
  readonly id: number;
  /** Whether it is known to hold nothing to mask. */
  readonly isClean: boolean;
  /** The listing's stamp when the file was read. */
  stamp: number;
}

export interface FileRow {
  id: number;
  path: string;
  size: number;
  content: string;
  stamp: number | null;
  clean: number;
  language: string | null;
  symbols: number;
  problem: Problem['kind'] | null;
  reason: string | null;
}

export const FILES_SCHEMA = `CREATE TABLE files (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL, size INTEGER NOT NULL, content TEXT NOT NULL, stamp REAL,
  clean INTEGER NOT NULL, language TEXT, symbols INTEGER NOT NULL, problem TEXT, reason TEXT)`;

export function fileOfRow(row: FileRow, source: Tree): StoredFile {
  const { id, path, size, content, stamp, clean, language, symbols, problem, reason } = row;
  return {
    source,
    id,
    path,
    size,
    content,
    hash: content,
    stamp: stamp ?? NaN,
    isClean: clean === 1,
    language: language ?? undefined,
    symbols,
    problem: problem ? { kind: problem, reason: reason ?? '' } : undefined,
  };
}
