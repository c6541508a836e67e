// What `explore` returns. Paths are from the root, and lines count from 1.

/** Consecutive lines, exactly as the file has them. */
export interface Span {
  path: string;
  startLine: number;
  endLine: number;
  source: string;
  /** The symbol or passage that it is part of. The spans of one follow each other; the lines between are folded. */
  of: Omit<Place, 'path'>;
  /** The lines that the question points at: frames of a stack trace. */
  marked?: number[];
}

export interface Place {
  path: string;
  name: string;
  kind: string;
  startLine: number;
  endLine: number;
}

/** One function on the way from an entry point to the mechanism. */
export interface Step {
  name: string;
  path: string;
  line: number;
  /** Where it calls the next step. */
  call?: { line: number; text: string };
  /** The types that implement or override it, of which a call of it may run any. */
  implementations?: string[];
}

export interface Lead extends Place {
  /** Its tie to the answer, or the first line of its documentation. */
  note?: string;
}

export interface Answer {
  /** `weak` if no one place holds much of the question. */
  evidence: 'found' | 'weak' | 'none';
  flow: Step[];
  spans: Span[];
  leads: Lead[];
  /** The question's words that no file in scope holds. */
  absentWords: string[];
}
