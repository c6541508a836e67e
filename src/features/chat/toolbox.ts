// What the loop is handed: it knows no tool by itself.

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: object;
}

/** One line of source that a reply shows. */
export interface ShownLine {
  source: string;
  path: string;
  line: number;
  /** Where its row starts in the reply's text. A reply that is cut before that no longer shows it. */
  offset: number;
}

export interface ToolReply {
  text: string;
  lines: ShownLine[];
  failed: boolean;
}

export interface Toolbox {
  definitions: ToolDefinition[];
  /** Reports a failure in the reply, for the model to mend. */
  call(name: string, query: Record<string, unknown>, maxChars: number, signal: AbortSignal): Promise<ToolReply>;
}
