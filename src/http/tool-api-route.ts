import type { RequestHandler, Response } from 'express';
import { statusOfErrorKind } from '../platform/errors.js';
import type { Tool } from '../registry/define-tool.js';
import { dispatch, type Reply } from '../registry/dispatch.js';
import { isRecord } from '../registry/read-query.js';
import { findTool, toolsets } from '../tools/catalog.js';
import { repairableError } from '../tools/tool-api/repairable-error.js';
import { sendProblem, setRetryAfter, STILL_INDEXING } from './envelopes.js';
import { noteReplies } from './record-calls.js';
import { callOptionsOf } from './requests.js';
import type { ServerState } from './server-state.js';

/** The form that each `output_format` reads, and so the one that is held to the budget. */
export const OUTPUT_FORMATS = { agentic: 'text', json: 'data' } as const;

export function toolApiRoute(state: ServerState): RequestHandler<{ name: string }> {
  return async (request, response) => {
    const tool = findTool(request.params.name);
    if (!tool) {
      const names = toolsets['tool-api'].map(({ name }) => name).join(', ');
      return sendProblem(response, 404, `No tool is named "${request.params.name.slice(0, 80)}". Tools: ${names}.`);
    }
    const body: unknown = request.body ?? {};
    if (!isRecord(body)) return sendProblem(response, 400, "The body must be one JSON object of the tool's arguments.");
    const { output_format: format, ...query } = body;
    const form = Object.entries(OUTPUT_FORMATS).find(([name]) => name === (format || 'agentic'))?.[1];
    if (!form) {
      return void response.json(repairableError(tool, 'invalid', 'Set output_format to "agentic" or "json".'));
    }
    const options = { ...callOptionsOf(request, response, state), form, alwaysRender: true };
    sendReply(response, tool, await dispatch(tool, query, options));
  };
}

function sendReply(response: Response, tool: Tool, reply: Reply): void {
  const { errorKind, data, text, hints, message = '' } = reply;
  noteReplies(response, [reply]);
  if (!errorKind) {
    return void response.json({
      obj: { ...data, ...(hints.length > 0 && { hint: hints.join('\n') }) },
      rendered: text,
    });
  }
  const repairable = repairableError(tool, errorKind, message);
  if (repairable) return void response.json(repairable);
  const status = errorKind === 'not_ready' ? STILL_INDEXING : statusOfErrorKind[errorKind];
  setRetryAfter(response, reply);
  sendProblem(response, status, message);
}
