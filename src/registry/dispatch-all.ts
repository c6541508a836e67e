import type { Tool } from './define-tool.js';
import { type CallOptions, dispatch, type Reply } from './dispatch.js';
import { inputSchemaOf } from './input-schema.js';
import { isRecord } from './read-query.js';

export const MAX_QUERIES = 3;

/** The queries of `{queries: [...]}` or of one bare query; undefined if the body is neither. */
export function queriesOf(tool: Tool, body: unknown = {}): unknown[] | undefined {
  if (!isRecord(body)) return undefined;
  const { properties, required } = inputSchemaOf(tool);
  if (!('queries' in body) || 'queries' in properties) {
    return required && Object.keys(body).length === 0 ? undefined : [body];
  }
  const { queries, ...shared } = body;
  if (!Array.isArray(queries) || queries.length === 0 || queries.length > MAX_QUERIES) return undefined;
  return queries.map((query: unknown) => (isRecord(query) ? { ...shared, ...query } : query));
}

/** Runs the queries at once, within one reply's size limit. */
export function dispatchAll(tool: Tool, queries: unknown[], options: CallOptions): Promise<Reply[]> {
  return Promise.all(queries.map((query) => dispatch(tool, query, { ...options, sharedBy: queries.length })));
}

export function joinTexts(replies: Reply[]): string {
  return replies
    .map(({ text }, position) => (replies.length > 1 ? `Query ${position + 1}\n${text}` : text))
    .join('\n\n');
}
