export interface Problem {
  /** A skipped file has no symbols and no search terms. A partial one may lack some. */
  kind: 'skipped' | 'partial';
  reason: string;
}

/** One version of one file. A change replaces the object, so it can key a `WeakMap`. */
export interface IndexedFile {
  /** Kept for as long as the path exists. */
  readonly id: number;
  readonly path: string;
  readonly size: number;
  /** Of the content. */
  readonly hash: number;
  /** Whether it is known to hold nothing to mask. */
  readonly isClean: boolean;
  readonly language?: string;
  readonly symbols: number;
  readonly problem?: Problem;
  /** The listing's stamp when the file was read. */
  stamp: number;
}

export interface FileRow {
  id: number;
  path: string;
  size: number;
  hash: number;
  stamp: number | null;
  clean: number;
  language: string | null;
  symbols: number;
  problem: Problem['kind'] | null;
  reason: string | null;
}

export const FILES_SCHEMA = `CREATE TABLE files (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL, size INTEGER NOT NULL, hash INTEGER NOT NULL, stamp REAL,
  clean INTEGER NOT NULL, language TEXT, symbols INTEGER NOT NULL, problem TEXT, reason TEXT)`;

export function fileOfRow(row: FileRow): IndexedFile {
  const { id, path, size, hash, stamp, clean, language, symbols, problem, reason } = row;
  return {
    id,
    path,
    size,
    hash,
    stamp: stamp ?? NaN,
    isClean: clean === 1,
    language: language ?? undefined,
    symbols,
    problem: problem ? { kind: problem, reason: reason ?? '' } : undefined,
  };
}
