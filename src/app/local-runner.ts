import type { Caller } from '../platform/call-context.js';
import { type ErrorKind, messageOf } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { dispatchAll, envelopeOf, joinTexts, MAX_QUERIES, outcomeOf, queriesOf } from '../registry/dispatch-all.js';
import { isRecord } from '../registry/read-query.js';
import { type Outcome, trail } from '../registry/trail.js';
import { findTool } from '../tools/catalog.js';
import { repairableError } from '../tools/tool-api/repairable-error.js';
import type { CallControls, ToolCall, ToolResult, ToolRunner } from '../tools/tool-runner.js';
import { joinProjects, projectsToAsk } from './open-projects.js';

interface Answer {
  outcome: Outcome;
  text: string;
  /** The cause of the first query's failure. */
  message?: string;
}

/** Runs tools in this process, and records each call with the text that its caller gets. */
export function localRunner(services: Services, isOwner: boolean): ToolRunner {
  return async (call, controls) => {
    const caller = {
      isOwner,
      ...(isOwner && { folder: call.folder, otherFolders: call.otherFolders, gitIndex: call.gitIndex }),
      label: call.label ?? 'CLI',
    };
    const end = services.get(trail).begin({ caller, tool: call.tool, query: call.body });
    const answer = await answerCall(call, caller, services, controls).catch((error: unknown) => {
      end({ status: 'error', errorKind: 'internal' }, `Error: ${messageOf(error)}`);
      throw error;
    });
    const result = resultOf(call, answer);
    end(answer.outcome, result.text);
    return result;
  };
}

async function answerCall(
  call: ToolCall,
  caller: Caller,
  services: Services,
  controls?: CallControls,
): Promise<Answer> {
  const name = call.tool.slice(0, 80);
  if (call.isUnlisted)
    return refusal(
      call,
      'not_found',
      `"${name}" is not among this server's tools. Use a listed one, or choose another toolset.`,
    );
  const tool = findTool(call.tool);
  if (!tool) return refusal(call, 'not_found', `No tool is named "${name}". "code-research tools" lists them.`);
  const isBatch = isRecord(call.body) && 'queries' in call.body;
  const queries = isBatch ? queriesOf(tool, call.body) : [call.body];
  if (!queries) return refusal(call, 'invalid', `"queries" must be a list of 1 to ${MAX_QUERIES} objects.`);
  const projects = isBatch || call.json ? [] : projectsToAsk(tool, call.body, caller, services);
  const asked = projects.length > 0 ? projects.map((path) => ({ ...(call.body as object), path })) : queries;
  const replies = await dispatchAll(tool, asked, { ...controls, services, caller, form: call.json ? 'data' : 'text' });
  const text = projects.length > 0 ? joinProjects(projects, replies) : joinTexts(replies);
  return {
    outcome: outcomeOf(replies),
    text: call.json ? JSON.stringify(envelopeOf(tool, replies)) : text,
    message: replies[0]?.message,
  };
}

function refusal({ tool, json }: ToolCall, errorKind: ErrorKind, error: string): Answer {
  return {
    outcome: { status: 'error', errorKind },
    message: error,
    text: json ? JSON.stringify({ tool, success: false, data: { error } }) : `Error: ${error}`,
  };
}

function resultOf(call: ToolCall, { outcome: { errorKind }, text, message = text }: Answer): ToolResult {
  const tool = call.isToolApi && !call.isUnlisted ? findTool(call.tool) : undefined;
  const error = tool && repairableError(tool, errorKind, message);
  return error ? { text: error.rendered, errorKind, repair: error.obj } : { text, errorKind };
}
