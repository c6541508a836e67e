import type { Request, RequestHandler, Response } from 'express';
import { statusOfErrorKind } from '../platform/errors.js';
import { dispatchAll, envelopeOf, failureOf, joinTexts, MAX_QUERIES, queriesOf } from '../registry/dispatch-all.js';
import { findTool } from '../tools/catalog.js';
import { roleEnvelope, setRetryAfter } from './envelopes.js';
import { noteReplies } from './record-calls.js';
import { callOptionsOf } from './requests.js';
import type { ServerState } from './server-state.js';

function wantsText(request: Request): boolean {
  const { format } = request.query;
  return format ? format === 'text' : request.accepts(['json', 'text']) === 'text';
}

function refuse(request: Request, response: Response, status: number, reason: string, hint: string): void {
  response.status(status);
  if (wantsText(request)) response.type('text').send(`Error: ${reason} ${hint}`);
  else response.json(roleEnvelope(reason, [hint], { status: 'empty' }));
}

export function refuseUnknownTool(request: Request<{ name: string }>, response: Response): void {
  const reason = `No tool is named "${request.params.name.slice(0, 80)}".`;
  refuse(request, response, 404, reason, 'GET /tools/list names them all.');
}

export function callRoute(state: ServerState): RequestHandler<{ name: string }> {
  return async (request, response) => {
    const tool = findTool(request.params.name);
    if (!tool) return refuseUnknownTool(request, response);
    const queries = queriesOf(tool, request.body);
    if (!queries) {
      const hint = `A body that works: ${JSON.stringify({ queries: [tool.example] })}`;
      return refuse(request, response, 400, `"queries" must be a list of 1 to ${MAX_QUERIES} objects.`, hint);
    }
    const form = wantsText(request) ? 'text' : 'data';
    const replies = await dispatchAll(tool, queries, { ...callOptionsOf(request, response, state), form });
    noteReplies(response, replies);
    const failure = failureOf(replies);
    if (failure) setRetryAfter(response, replies[0]!);
    response.status(failure ? statusOfErrorKind[failure] : 200);
    if (form === 'text') response.type('text').send(joinTexts(replies));
    else response.json(envelopeOf(tool, replies));
  };
}
