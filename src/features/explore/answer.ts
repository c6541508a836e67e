// What `explore` returns. Paths are from the root, and lines count from 1.
import type { SymbolKind } from '../../syntax/facts.js';

/** Set in an answer about several repositories: the name of the one that holds `path`. */
interface InRepository {
  dataSource?: string;
}

export interface Place {
  path: string;
  name: string;
  kind: SymbolKind | 'text';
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
  /** Its tie to the question, such as the route that it handles. */
  note?: string;
}

/** One function of a flow or a stack trace. */
export interface Step extends InRepository {
  name: string;
  path: string;
  line: number;
  /** The HTTP route that it handles, such as `GET /cart`. */
  route?: string;
  /** What leads here from the step before, unless a plain call does: `event "notes.create"`, `override`. */
  via?: string;
  /** The others that the same key leads to. */
  also?: string[];
  /** Whether that hop is only possible. */
  isPossible?: boolean;
  /** Where it calls the next step. An interface's method has none: the next step implements it. */
  call?: { line: number; text: string };
}

export interface Lead extends Place, InRepository {
  /** Its tie to the answer. */
  note?: string;
  /** The line that uses what was asked about, without its indentation. */
  line?: number;
  text?: string;
}

export interface Answer {
  /** `found` is confident, and `none` says that the repository does not have the thing. */
  evidence: 'found' | 'likely' | 'weak' | 'none';
  /** For a ranked answer: the chance that its first file is right. */
  confidence?: number;
  /** The languages and the folder that the question confined the search to. */
  focus: string[];
  flow: Step[];
  /** Another way between two of its steps, with those two. */
  detour?: Step[];
  /** Best first. With the leads after them they are the ranking. */
  spans: Span[];
  leads: Lead[];
  /** The question's names whose every line in the main source is shown or quoted, but for imports and comments. */
  complete?: string[];
  /** Whether the text leaves out the spans' layout. The spans themselves are exact. */
  isCondensed?: boolean;
  /** For a lookup: its text, and the uses and the files that there was no room, or no time, for. */
  lookup?: { text: string; moreUses: number; unreadFiles: number };
  /** For a flow that was asked for and not found: its ends. */
  unjoined?: [from: string, to: string];
  /** If the question holds a stack trace, which `flow` then follows. A stale frame's function has moved. */
  trace?: { frames: number; inProject: number; stale: number };
  /** The question's words that no file in scope holds, and the names in it that nothing defines. */
  absentWords: string[];
  undefinedNames: string[];
}
