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
}

export interface Shown {
  text: string;
  lines: ShownLine[];
}

export interface ToolReply extends Shown {
  failed: boolean;
  /** The same reply in less room. A failure has no shorter form. */
  within?(maxChars: number): Shown;
}

export interface Toolbox {
  definitions: ToolDefinition[];
  /** Reports a failure in the reply, for the model to mend. */
  call(name: string, query: Record<string, unknown>, maxChars: number, signal: AbortSignal): Promise<ToolReply>;
}
