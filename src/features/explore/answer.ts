// What `explore` returns. Paths are from the root, and lines count from 1.

/** Set in an answer about several repositories: the name of the one that holds `path`. */
interface InRepository {
  dataSource?: string;
}

export interface Place {
  path: string;
  name: string;
  kind: string;
  startLine: number;
  endLine: number;
}

/** Consecutive lines, as the file has them. */
export interface Span extends InRepository {
  path: string;
  startLine: number;
  endLine: number;
  source: string;
  /** The symbol or passage that it is part of. The spans of one follow each other; the lines between are folded. */
  of: Omit<Place, 'path'>;
  /** The lines that the question points at: frames of its stack trace, or its message. */
  marked?: number[];
}

/** One function on the way from an entry point to the mechanism. */
export interface Step extends InRepository {
  name: string;
  path: string;
  line: number;
  /** The HTTP route that it handles, such as `GET /cart`. */
  route?: string;
  /** Where it calls the next step. An interface's method has none: the next step implements it. */
  call?: { line: number; text: string };
  /** The types whose version of it may run instead. */
  dispatch?: { kind: 'interface' | 'overrides'; types: string[] };
}

export interface Lead extends Place, InRepository {
  /** Its tie to the answer, if the graph has one. */
  note?: string;
}

export interface Answer {
  /** `weak` if no one place holds much of the question. */
  evidence: 'found' | 'weak' | 'none';
  /** The languages and the folder that the question confined the search to. */
  focus: string[];
  flow: Step[];
  spans: Span[];
  leads: Lead[];
  /** If the question holds a stack trace, which `flow` then follows. A stale frame's function has moved. */
  trace?: { frames: number; inProject: number; stale: number };
  /** The question's words that no file in scope holds, and the names in it that nothing defines. */
  absentWords: string[];
  undefinedNames: string[];
}
