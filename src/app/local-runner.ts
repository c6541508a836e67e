import { envelopeOf } from '../http/call-route.js';
import type { ErrorKind } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { dispatchAll, joinTexts, MAX_QUERIES, queriesOf } from '../registry/dispatch-all.js';
import { isRecord } from '../registry/read-query.js';
import { findTool } from '../tools/catalog.js';
import type { ToolCall, ToolResult, ToolRunner } from '../tools/tool-runner.js';

/** Runs tools in this process. */
export function localRunner(services: Services, isOwner: boolean): ToolRunner {
  return async (call, controls) => {
    const tool = findTool(call.tool);
    if (!tool) return refusal(call, 'not_found', `No tool is named "${call.tool}". "code-research tools" lists them.`);
    const isBatch = isRecord(call.body) && 'queries' in call.body;
    const queries = isBatch ? queriesOf(tool, call.body) : [call.body];
    if (!queries) return refusal(call, 'invalid', `"queries" must be a list of 1 to ${MAX_QUERIES} objects.`);
    const replies = await dispatchAll(tool, queries, {
      ...controls,
      services,
      caller: { isOwner, folder: isOwner ? call.folder : undefined, label: call.label ?? 'CLI' },
      form: call.json ? 'data' : 'text',
    });
    const success = replies.some(({ status }) => status !== 'error');
    return {
      text: call.json ? JSON.stringify(envelopeOf(tool, success, replies)) : joinTexts(replies),
      errorKind: success ? undefined : replies[0]?.errorKind,
    };
  };
}

function refusal({ tool, json }: ToolCall, errorKind: ErrorKind, error: string): ToolResult {
  return { errorKind, text: json ? JSON.stringify({ tool, success: false, data: { error } }) : `Error: ${error}` };
}
