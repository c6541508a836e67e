// What the finders return: commits by their ids, before their messages and hunks are read.

export interface Span {
  startLine: number;
  endLine: number;
}

/** A commit that bears on the subject. Paths are from the repository's top. */
export interface Touch {
  sha: string;
  /** When it was committed, in seconds. */
  time: number;
  /** The file whose change is worth showing. */
  path?: string;
  previousPath?: string;
  /** Whether the commit deleted that file. */
  isRemoval?: boolean;
  /** The subject's lines on each side. Without them, the whole file counts. */
  before?: Span;
  after?: Span;
  /** The text of those lines, unmasked. */
  texts?: { before: string[]; after: string[] };
  /** What became of the subject here, such as "renamed from total". */
  note?: string;
  /** Of a search by words: 0 for the best match. */
  rank?: number;
}

/** Why older commits may be missing. */
export interface Gap {
  /**
   * `opaque`: git does not hold the file's lines, so the commits are those of the whole file.
   * `lost`: the lines can no longer be told from other code.
   */
  kind: 'shallow' | 'partial' | 'limit' | 'outside' | 'opaque' | 'lost';
  /** The day that the search went back to. */
  since?: string;
  /** How many commits were looked at. */
  commits?: number;
}

export interface Trail {
  /** Newest first. */
  touches: Touch[];
  introducedBy?: string;
  /** The exact text that a query was taken for. */
  literal?: string;
  /** Of a search by words. */
  bestMatch?: string;
  /** The query's words that the best match does not have. */
  unmatched?: string[];
  /** Commits that only formatted or moved it, or that the repository says to ignore. */
  passedOver: number;
  gap?: Gap;
  /** Whether the lines on disk differ from the last commit's. */
  uncommitted?: 'changed' | 'new';
}

export const NO_TRAIL: Trail = { touches: [], passedOver: 0 };

export const dayOf = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(0, 10);

export const newestFirst = (touches: Touch[]): Touch[] => touches.toSorted((a, b) => b.time - a.time);
