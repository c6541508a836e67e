import { STATUS_CODES } from 'node:http';
import type { Response } from 'express';

function block(text: string, role: string, audience: string[], priority: number): object {
  return { type: 'text', text, annotations: { audience, priority, role } };
}

/** The role-based envelope of the discovery routes and of calls that reached no tool. */
export function roleEnvelope(summary: string, hints: string[], payload: object): object {
  const isEmpty = 'status' in payload && payload.status === 'empty';
  return {
    content: [
      block(hints.join('\n'), 'system', ['assistant'], 1),
      block(summary, 'assistant', ['assistant', 'user'], 0.8),
      block(isEmpty ? '📭 Nothing ran' : '✅ Done', 'user', ['user'], 0.6),
    ],
    structuredContent: payload,
    isError: false,
  };
}

export const STILL_INDEXING = 422;
const RETRYABLE = new Set([STILL_INDEXING, 429, 502, 503, 504]);

/** An RFC 9457 problem, as the Tool API sends every failure that other arguments would not mend. */
export function sendProblem(response: Response, status: number, detail: string): void {
  response
    .status(status)
    .type('application/problem+json')
    .json({
      type: 'about:blank',
      title: STATUS_CODES[status] ?? 'Error',
      status,
      detail,
      instance: response.req.originalUrl.split('?')[0]?.slice(0, 200),
      requestId: response.get('x-request-id'),
      retryable: RETRYABLE.has(status),
    });
}

export function sendFailure(response: Response, status: number, code: string, message: string, more?: object): void {
  if (response.req.originalUrl.startsWith('/api/tools')) return sendProblem(response, status, message);
  response.status(status).json({ success: false, error: { message, code, ...more } });
}

export function setRetryAfter(response: Response, { retryAfterSeconds }: { retryAfterSeconds?: number }): void {
  if (retryAfterSeconds) response.set('Retry-After', String(retryAfterSeconds));
}
