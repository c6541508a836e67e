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
  language: string | null;
  symbols: number;
  problem: Problem['kind'] | null;
  reason: string | null;
}

export const FILES_SCHEMA = `CREATE TABLE files (
  id INTEGER PRIMARY KEY, path TEXT NOT NULL, size INTEGER NOT NULL, hash INTEGER NOT NULL, stamp REAL,
  language TEXT, symbols INTEGER NOT NULL, problem TEXT, reason TEXT)`;

export function fileOfRow({ id, path, size, hash, stamp, language, symbols, problem, reason }: FileRow): IndexedFile {
  return {
    id,
    path,
    size,
    hash,
    stamp: stamp ?? NaN,
    language: language ?? undefined,
    symbols,
    problem: problem ? { kind: problem, reason: reason ?? '' } : undefined,
  };
}
