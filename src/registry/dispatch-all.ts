import type { ErrorKind } from '../platform/errors.js';
import type { Tool } from './define-tool.js';
import { type CallOptions, dispatch, type Reply } from './dispatch.js';
import { inputSchemaOf } from './input-schema.js';
import { isRecord, unstringified } from './read-query.js';
import type { Outcome } from './trail.js';

export const MAX_QUERIES = 3;

/** The queries of `{queries: [...]}` or of one bare query; undefined if the body is neither. */
export function queriesOf(tool: Tool, body: unknown = {}): unknown[] | undefined {
  if (!isRecord(body)) return undefined;
  const { properties, required } = inputSchemaOf(tool);
  if (!('queries' in body) || 'queries' in properties) {
    return required && Object.keys(body).length === 0 ? undefined : [body];
  }
  const { queries: sent, ...shared } = body;
  const queries = unstringified(sent);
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

/** The first query's error, if no query was answered. */
export function failureOf(replies: Reply[]): ErrorKind | undefined {
  return replies.every(({ errorKind }) => errorKind) ? replies[0]?.errorKind : undefined;
}

/** How a call ended, for the trail. */
export function outcomeOf(replies: Reply[]): Outcome {
  const errorKind = failureOf(replies);
  if (errorKind) return { status: 'error', errorKind };
  return {
    status: replies.some(({ status }) => status === 'hasResults') ? 'hasResults' : 'empty',
    failedQueries: replies.filter(({ status }) => status === 'error').length || undefined,
  };
}

/** The JSON form of a call's replies. */
export function envelopeOf(tool: Tool, replies: Reply[]): object {
  const success = failureOf(replies) === undefined;
  const [only] = replies;
  if (only && replies.length === 1) {
    return { tool: tool.name, success, data: only.data, hints: only.hints, research: only.research };
  }
  const byStatus = <T>(summarise: (group: Reply[]) => T): Record<Reply['status'], T> => ({
    hasResults: summarise(replies.filter(({ status }) => status === 'hasResults')),
    empty: summarise(replies.filter(({ status }) => status === 'empty')),
    error: summarise(replies.filter(({ status }) => status === 'error')),
  });
  return {
    tool: tool.name,
    bulk: true,
    success,
    instructions: "A result's id is its query's position, from 1. Check each status before you use its data.",
    results: replies.map(({ status, data, research }, position) => ({ id: position + 1, status, data, research })),
    hints: byStatus((group) => [...new Set(group.flatMap(({ hints }) => hints))]),
    counts: { total: replies.length, ...byStatus((group) => group.length) },
  };
}
