import type { Progress } from '../platform/call-context.js';
import type { ErrorKind } from '../platform/errors.js';

export interface ToolCall {
  tool: string;
  /** One query, or `{queries: [...]}`. */
  body: unknown;
  /** Where relative paths start. It counts only in the owner's calls. */
  folder?: string;
  /** The other projects that the caller has open. They count only in the owner's calls. */
  otherFolders?: string[];
  /** `GIT_INDEX_FILE`, made absolute. It counts only in the owner's calls. */
  gitIndex?: string;
  /** Who calls, for the trail. */
  label?: string;
  json?: boolean;
  /** The MCP server did not list this tool. The call is passed on to be refused, so that it is in the trail. */
  isUnlisted?: boolean;
  /** The caller reads failures in the Tool API's form. */
  isToolApi?: boolean;
}

export interface ToolResult {
  /** What HTTP would send: the rendered text, or with `json` the envelope. */
  text: string;
  /** Set if no query was answered. */
  errorKind?: ErrorKind;
  /** With `isToolApi`, the data of a failure that other arguments would mend. */
  repair?: Record<string, unknown>;
}

export interface CallControls {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** How the CLI and MCP reach a tool, without knowing which process runs it. */
export type ToolRunner = (call: ToolCall, controls?: CallControls) => Promise<ToolResult>;
