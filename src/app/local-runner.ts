import type { ErrorKind } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { dispatchAll, envelopeOf, failureOf, joinTexts, MAX_QUERIES, queriesOf } from '../registry/dispatch-all.js';
import { isRecord } from '../registry/read-query.js';
import { findTool } from '../tools/catalog.js';
import type { ToolCall, ToolResult, ToolRunner } from '../tools/tool-runner.js';
import { joinProjects, projectsToAsk } from './open-projects.js';

/** Runs tools in this process. */
export function localRunner(services: Services, isOwner: boolean): ToolRunner {
  return async (call, controls) => {
    const tool = findTool(call.tool);
    if (!tool) return refusal(call, 'not_found', `No tool is named "${call.tool}". "code-research tools" lists them.`);
    const isBatch = isRecord(call.body) && 'queries' in call.body;
    const queries = isBatch ? queriesOf(tool, call.body) : [call.body];
    if (!queries) return refusal(call, 'invalid', `"queries" must be a list of 1 to ${MAX_QUERIES} objects.`);
    const caller = {
      isOwner,
      ...(isOwner && { folder: call.folder, otherFolders: call.otherFolders, gitIndex: call.gitIndex }),
      label: call.label ?? 'CLI',
    };
    const projects = isBatch || call.json ? [] : projectsToAsk(tool, call.body, caller, services);
    const asked = projects.length > 0 ? projects.map((path) => ({ ...(call.body as object), path })) : queries;
    const replies = await dispatchAll(tool, asked, {
      ...controls,
      services,
      caller,
      form: call.json ? 'data' : 'text',
    });
    const text = projects.length > 0 ? joinProjects(projects, replies) : joinTexts(replies);
    return {
      text: call.json ? JSON.stringify(envelopeOf(tool, replies)) : text,
      errorKind: failureOf(replies),
      message: replies[0]?.message,
    };
  };
}

function refusal({ tool, json }: ToolCall, errorKind: ErrorKind, error: string): ToolResult {
  return {
    errorKind,
    message: error,
    text: json ? JSON.stringify({ tool, success: false, data: { error } }) : `Error: ${error}`,
  };
}
