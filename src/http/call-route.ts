import type { Request, RequestHandler, Response } from 'express';
import { statusOfErrorKind } from '../platform/errors.js';
import type { Tool } from '../registry/define-tool.js';
import type { Reply } from '../registry/dispatch.js';
import { dispatchAll, joinTexts, queriesOf } from '../registry/dispatch-all.js';
import { findTool } from '../tools/catalog.js';
import { roleEnvelope } from './envelopes.js';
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
      return refuse(request, response, 400, '"queries" must be a list of 1 to 3 objects.', hint);
    }
    const form = wantsText(request) ? 'text' : 'data';
    const replies = await dispatchAll(tool, queries, { ...callOptionsOf(request, response, state), form });
    const success = replies.some(({ status }) => status !== 'error');
    response.status(success ? 200 : statusOfErrorKind[replies[0]?.errorKind ?? 'internal']);
    if (form === 'text') response.type('text').send(joinTexts(replies));
    else response.json(envelopeOf(tool, success, replies));
  };
}

export function envelopeOf(tool: Tool, success: boolean, replies: Reply[]): object {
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
