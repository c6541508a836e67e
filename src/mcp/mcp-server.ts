import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type GetPromptResult,
  isInputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Progress } from '../platform/call-context.js';
import { messageOf } from '../platform/errors.js';
import { packageVersion } from '../platform/package-info.js';
import { allPrompts, findPrompt, readPrompt, summaryOf } from '../prompts/prompts.js';
import type { Tool } from '../registry/define-tool.js';
import type { ToolResult, ToolRunner } from '../tools/tool-runner.js';
import { CODEX_STATE_KEY, type FolderFinder } from './caller-folder.js';
import { definitionOf, selectTools } from './toolsets.js';

const HEARTBEAT_MS = 15_000;

export interface McpOptions {
  name: string;
  toolset: string;
  run: ToolRunner;
  /** Only a client on stdio has a folder. */
  findFolder?: FolderFinder;
  /** Over HTTP no server remembers the name from the handshake. */
  clientName?: string;
  /** Only then is a cluster worth the agent's tokens. */
  hasCluster?: boolean;
}

export function createMcpServer({ name, toolset, run, findFolder, clientName, hasCluster }: McpOptions): Server {
  const tools = selectTools(toolset);
  const server = new Server(
    { name, version: packageVersion },
    {
      capabilities: { tools: {}, prompts: {}, ...(findFolder && { experimental: { [CODEX_STATE_KEY]: {} } }) },
      instructions: instructionsFor(tools, hasCluster),
    },
  );

  server.setRequestHandler('tools/list', () => ({ tools: tools.map(definitionOf) }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const folders = await findFolder?.(server, context);
    if (isInputRequiredResult(folders)) return folders;
    const { signal, envelope } = context.mcpReq;
    const client = (envelope as Record<string, { name?: string } | undefined> | undefined)?.[CLIENT_INFO_META_KEY];
    const label = `MCP ${(client ?? server.getClientVersion())?.name ?? clientName ?? ''}`.trim();
    const offer = { isUnlisted: !tools.some((tool) => tool.name === params.name), isToolApi: toolset === 'tool-api' };
    const call = { tool: params.name, body: params.arguments ?? {}, ...folders, ...offer, label };
    return reportingProgress(context, (onProgress) => run(call, { signal, onProgress })).then(
      resultOf,
      (error: unknown) => resultOf({ text: `Error: ${messageOf(error)}`, errorKind: 'internal' }),
    );
  });
  server.setRequestHandler('prompts/list', () => ({ prompts: allPrompts.map(summaryOf) }));
  server.setRequestHandler('prompts/get', ({ params }) => promptResult(params.name, params.arguments));
  return server;
}

function instructionsFor(tools: Tool[], hasCluster?: boolean): string {
  return [
    'Read-only code research. Prefer these tools to grep and whole-file reads: they answer in far fewer tokens.',
    tools.some(({ name }) => name === 'explore') ? 'Start with explore; one call often settles a question.' : '',
    'Answers reflect the disk as it is now, and shown source is exact, so do not read it again. Cite path:line.',
    hasCluster ? 'The path cluster:* is every repository of the organisation, and cluster:<name> is one.' : '',
    '"Not ready", "skipped" and "cut short" do not mean "none": follow the hint.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** One text block, since clients differ in which other parts they show. Those of the Tool API read a repair from either. */
function resultOf({ text, errorKind, repair }: ToolResult): CallToolResult {
  return {
    content: [{ type: 'text', text }],
    ...(errorKind && errorKind !== 'not_ready' && { isError: true }),
    ...(repair && { structuredContent: repair }),
  };
}

/** Many clients give up on a call that is silent for a minute, so a long one repeats its last report. */
async function reportingProgress(
  { mcpReq: { _meta, notify } }: ServerContext,
  work: (onProgress?: (progress: Progress) => void) => Promise<ToolResult>,
): Promise<ToolResult> {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return work();
  let progress = -1;
  let last: Progress = { message: 'Working', done: 0 };
  function report({ message, done, total }: Progress): void {
    // The protocol wants each figure above the last, even when a new stage counts from nought.
    progress = done > progress ? done : progress + 0.001;
    const params = { progressToken, progress, message, ...(total !== undefined && total >= progress && { total }) };
    notify({ method: 'notifications/progress', params }).catch(() => undefined);
  }
  const heartbeat = setInterval(() => report(last), HEARTBEAT_MS);
  return work((next) => report((last = next))).finally(() => clearInterval(heartbeat));
}

function promptResult(name: string, values: Record<string, string> = {}): GetPromptResult {
  const prompt = findPrompt(name);
  if (!prompt) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No prompt is named "${name.slice(0, 80)}".`);
  const given = prompt.arguments.filter(({ name }) => values[name]).map(({ name }) => `${name}: ${values[name]}`);
  const text = [readPrompt(prompt), ...given].join('\n\n');
  return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}
