import type { ErrorKind } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { dispatchAll, envelopeOf, failureOf, joinTexts, MAX_QUERIES, queriesOf } from '../registry/dispatch-all.js';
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
      caller: { isOwner, ...(isOwner && { folder: call.folder, gitIndex: call.gitIndex }), label: call.label ?? 'CLI' },
      form: call.json ? 'data' : 'text',
    });
    return {
      text: call.json ? JSON.stringify(envelopeOf(tool, replies)) : joinTexts(replies),
      errorKind: failureOf(replies),
    };
  };
}

function refusal({ tool, json }: ToolCall, errorKind: ErrorKind, error: string): ToolResult {
  return { errorKind, text: json ? JSON.stringify({ tool, success: false, data: { error } }) : `Error: ${error}` };
}
