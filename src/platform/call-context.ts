import type { Services } from './services.js';

export interface Caller {
  /** Whether the call came with the owner's token, or from the owner's own process. */
  isOwner: boolean;
  /** The folder that the CLI or the MCP command runs in. Only the owner can give one. */
  folder?: string;
  /** The other roots of the caller's editor window. Only the owner can give any. */
  otherFolders?: string[];
  /** The index file that git gave the hook which the CLI runs in. Only the owner can give one. */
  gitIndex?: string;
  /** How it called, and what it calls itself, as in "MCP claude-code". For the trail alone: anyone can claim any. */
  label?: string;
  /** Set for a model's calls: the only roots that it may read. It never comes from a request. */
  confinedTo?: { name: string; path: string; trusted: boolean }[];
  /** Set by the page for the calls that only draw it. */
  isUntracked?: boolean;
  /** Set for the server's own calls, whose answers are thrown away. It never comes from a request. */
  isRehearsal?: boolean;
}

export interface Progress {
  message: string;
  done: number;
  total?: number;
}

/** What an engine needs to know about the call that it works for. */
export interface CallContext {
  services: Services;
  caller: Caller;
  /** Aborts when the client leaves or the call times out. */
  signal: AbortSignal;
  reportProgress(progress: Progress): void;
  /** Adds a hint to the reply, for a caveat found on the way, such as "the index is 40% built". */
  warn(message: string): void;
  /** Like `warn`, for what the reader must know first, such as which version it reads. It opens the reply's text. */
  announce?(message: string): void;
  /** Whether the tool needs nothing around a file that it is given, so that the rest of a repository need not be fetched. */
  readsFilesAlone?: boolean;
  /** Runs once the tool has returned or thrown. */
  atEnd?(cleanUp: () => Promise<void>): void;
  /** Tells the registry that the call reads another root than the caller's own, so that its hints name that root. */
  noteOtherRoot?(root: { name: string; path: string }): void;
}
