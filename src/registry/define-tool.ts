import type { z } from 'zod';
import type { CallContext } from '../platform/call-context.js';
import type { Sizes } from './sizes.js';

export interface ToolContext extends CallContext {
  /** The room in the reply, so that a tool reads no more than could be shown. */
  maxChars: number;
}

/** Advice that follows from a result, with the next call ready to send where there is one. */
export type Hint = string | { text: string; tool: string; query: Record<string, unknown> };

/** A query before validation. */
export interface LooseFields {
  /** The tool's own fields. */
  given: Record<string, unknown>;
  /** Uses up a field that the tool does not have. Its names are in lower case, without separators. */
  take(...names: string[]): unknown;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Data extends object = object> {
  name: string;
  /** One or two short sentences: what it answers, and when it beats the alternatives. */
  description: string;
  /**
   * Flat fields, each described; no unions, which some MCP clients refuse. Before validation the registry
   * coerces strings, wraps a lone value in a list, clamps numbers to their range and adds `max_tokens`.
   */
  input: Input;
  /** Other names that callers use for a field: `{ alias: 'field' }`. `field-names.ts` has those that suit any tool. */
  aliases?: Record<string, string>;
  /** Turns fields of another shape into the tool's own. */
  mend?(fields: LooseFields): void;
  /** Its contract has it ignore every unknown field. Other tools refuse one that may change the answer. */
  ignoresUnknownFields?: boolean;
  /** A call that works; shown in errors and in the reference. */
  example: z.input<Input>;
  /** Whether it reaches past this machine by its nature. */
  openWorld?: boolean;
  /** As `CallContext` has it. */
  readsFilesAlone?: boolean;
  /** The budget when the caller gives no `max_tokens`. */
  defaultTokens?: number;
  /** Raises that budget for a query that asks for much. */
  tokensFor?(input: z.output<Input>): number;
  timeoutMs?: number;
  /**
   * Returns plain JSON data, or throws a `ToolError`. Secrets are masked afterwards, by the nearest `path` field.
   * Data that overflows is cut blindly, so a tool that can say exactly how to go on returns `Sizes`.
   */
  run(input: z.output<Input>, context: ToolContext): Promise<Data | Sizes<Data>>;
  isEmpty(data: Data): boolean;
  render(data: Data, input: z.output<Input>): string;
  hints?(data: Data, input: z.output<Input>): Hint[];
}

export function defineTool<Input extends z.ZodObject, Data extends object>(tool: Tool<Input, Data>): Tool<Input, Data> {
  return tool;
}

export function formatHint(hint: Hint): string {
  return typeof hint === 'string' ? hint : `${hint.text}: ${hint.tool} ${JSON.stringify(hint.query)}`;
}
