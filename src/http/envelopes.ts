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

export function sendFailure(response: Response, status: number, code: string, message: string, more?: object): void {
  response.status(status).json({ success: false, error: { message, code, ...more } });
}
