import type { Request, Response } from 'express';
import type { Caller } from '../platform/call-context.js';
import type { CallOptions } from '../registry/dispatch.js';
import { callerOf } from './access.js';
import type { ServerState } from './server-state.js';

/** Aborts when the client leaves before the reply is sent. */
function departureSignal(response: Response): AbortSignal {
  const controller = new AbortController();
  response.once('close', () => {
    if (!response.writableEnded) controller.abort();
  });
  return controller.signal;
}

function requestIdOf(response: Response): string | undefined {
  return response.get('x-request-id');
}

export function labelledCallerOf(request: Request, state: ServerState): Caller {
  const client =
    request.get('x-code-research-client') ??
    request.get('x-codealive-integration') ??
    request.get('user-agent')?.split(/[ /]/)[0];
  return { ...callerOf(request, state), label: `HTTP ${client ?? ''}`.trim() };
}

export function callOptionsOf(request: Request, response: Response, state: ServerState): Omit<CallOptions, 'form'> {
  return {
    services: state.services,
    caller: labelledCallerOf(request, state),
    signal: departureSignal(response),
    requestId: requestIdOf(response),
  };
}
