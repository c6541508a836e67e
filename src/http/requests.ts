import type { Response } from 'express';

/** Aborts when the client leaves before the reply is sent. */
export function departureSignal(response: Response): AbortSignal {
  const controller = new AbortController();
  response.once('close', () => {
    if (!response.writableEnded) controller.abort();
  });
  return controller.signal;
}

export function requestIdOf(response: Response): string | undefined {
  return response.get('x-request-id');
}
