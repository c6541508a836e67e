// Puts each tool call over HTTP in the trail, with the body that it was answered with, whoever answers it.
import type { ErrorRequestHandler, Request, RequestHandler, Response } from 'express';
import { outcomeOf } from '../registry/dispatch-all.js';
import type { Reply } from '../registry/dispatch.js';
import { type Outcome, trail } from '../registry/trail.js';
import { labelledCallerOf } from './requests.js';
import type { ServerState } from './server-state.js';

const CALL_PATH = /^\/(?:tools\/call|api\/tools)\/([^/]+)\/?$/i;

const outcomes = new WeakMap<Response, Outcome>();

/** A response that is sent without this is a refusal. */
export function noteReplies(response: Response, replies: Reply[]): void {
  outcomes.set(response, outcomeOf(replies));
}

function record(request: Request, response: Response, query: unknown, state: ServerState): void {
  const tool = request.method === 'POST' && CALL_PATH.exec(request.path)?.[1];
  if (!tool) return;
  const end = state.services.get(trail).begin({ caller: labelledCallerOf(request, state), tool, query });
  const send = response.send.bind(response);
  // `json` ends here too.
  response.send = (body: string) => {
    const errorKind = response.statusCode === 404 ? 'not_found' : 'invalid';
    end(outcomes.get(response) ?? { status: 'error', errorKind }, body);
    return send(body);
  };
}

/** These follow the body parser: the first for a body that it read, and the second for one that it refused. */
export function recordCalls(state: ServerState): [RequestHandler, ErrorRequestHandler] {
  return [
    (request, response, next) => {
      record(request, response, request.body, state);
      next();
    },
    (error: { body?: string }, request, response, next) => {
      record(request, response, error.body, state);
      next(error);
    },
  ];
}
