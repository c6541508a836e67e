import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  GetPromptRequestSchema,
  type GetPromptResult,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
  type ProgressToken,
  type ServerNotification,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Progress } from '../platform/call-context.js';
import { messageOf } from '../platform/errors.js';
import { packageVersion } from '../platform/package-info.js';
import { allPrompts, findPrompt, readPrompt, summaryOf } from '../prompts/prompts.js';
import type { Tool } from '../registry/define-tool.js';
import { repairableError } from '../tools/tool-api/repairable-error.js';
import type { ToolResult, ToolRunner } from '../tools/tool-runner.js';
import { CODEX_STATE_KEY, type FolderFinder } from './caller-folder.js';
import { definitionOf, selectTools } from './toolsets.js';

export interface McpOptions {
  name: string;
  toolset: string;
  run: ToolRunner;
  /** Only a client on stdio has a folder. */
  findFolder?: FolderFinder;
  /** Over HTTP no server remembers the name from the handshake. */
  clientName?: string;
}

export function createMcpServer({ name, toolset, run, findFolder, clientName }: McpOptions): Server {
  const tools = selectTools(toolset);
  const server = new Server(
    { name, version: packageVersion },
    {
      capabilities: { tools: {}, prompts: {}, ...(findFolder && { experimental: { [CODEX_STATE_KEY]: {} } }) },
      instructions: instructionsFor(tools),
      // The default is built at once, which costs more than most calls. Only elicitation would use it.
      jsonSchemaValidator: { getValidator: (schema) => new AjvJsonSchemaValidator().getValidator(schema) },
    },
  );

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(definitionOf) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const { arguments: body = {}, _meta } = params;
    const tool = tools.find((listed) => listed.name === params.name);
    if (!tool) return resultOf(unlisted(params.name));
    const onProgress = progressSender(_meta?.progressToken, sendNotification);
    const folder = await findFolder?.(server, _meta);
    const label = `MCP ${server.getClientVersion()?.name ?? clientName ?? ''}`.trim();
    return run({ tool: tool.name, body, folder, label }, { signal, onProgress }).then(
      (result) => (toolset === 'tool-api' ? toolApiResultOf(tool, result) : resultOf(result)),
      (error: unknown) => resultOf({ text: `Error: ${messageOf(error)}`, errorKind: 'internal' }),
    );
  });
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: allPrompts.map(summaryOf) }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => promptResult(params.name, params.arguments));
  return server;
}

function instructionsFor(tools: Tool[]): string {
  return [
    'Read-only code research. Prefer these tools to grep and whole-file reads: they answer in far fewer tokens.',
    tools.some(({ name }) => name === 'explore') ? 'Start with explore; one call often settles a question.' : '',
    'Answers reflect the disk as it is now, and shown source is exact, so do not read it again. Cite path:line.',
    '"Not ready", "skipped" and "cut short" do not mean "none": follow the hint.',
  ]
    .filter(Boolean)
    .join(' ');
}

function unlisted(tool: string): ToolResult {
  const text = `Error: "${tool.slice(0, 80)}" is not among this server's tools. Use a listed one, or choose another toolset.`;
  return { text, errorKind: 'not_found' };
}

/** One text block and nothing beside it, since clients differ in which other parts they show. */
function resultOf({ text, errorKind }: ToolResult): CallToolResult {
  return { content: [{ type: 'text', text }], ...(errorKind && errorKind !== 'not_ready' && { isError: true }) };
}

/** Clients of the Tool API read a repairable error from either part. */
function toolApiResultOf(tool: Tool, result: ToolResult): CallToolResult {
  const error = repairableError(tool, result.errorKind, result.text);
  return error ? { ...resultOf({ ...result, text: error.rendered }), structuredContent: error.obj } : resultOf(result);
}

function progressSender(
  progressToken: ProgressToken | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): ((progress: Progress) => void) | undefined {
  if (progressToken === undefined) return undefined;
  let progress = -1;
  return ({ message, done, total }) => {
    // The protocol wants each figure above the last, even when a new stage counts from nought.
    progress = done > progress ? done : progress + 0.001;
    const params = { progressToken, progress, message, ...(total !== undefined && total >= progress && { total }) };
    send({ method: 'notifications/progress', params }).catch(() => undefined);
  };
}

function promptResult(name: string, values: Record<string, string> = {}): GetPromptResult {
  const prompt = findPrompt(name);
  if (!prompt) throw new McpError(ErrorCode.InvalidParams, `No prompt is named "${name.slice(0, 80)}".`);
  const given = prompt.arguments.filter(({ name }) => values[name]).map(({ name }) => `${name}: ${values[name]}`);
  const text = [readPrompt(prompt), ...given].join('\n\n');
  return { description: prompt.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
}
