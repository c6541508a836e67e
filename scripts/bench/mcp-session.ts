import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Launch } from './launch.js';

const CALL_TIMEOUT_MS = 600_000;

export interface McpSession {
  client: Client;
  /** The reply's text. A failed call throws, so that it is never timed as an answer. */
  call(tool: string, query: Record<string, unknown>): Promise<string>;
  close(): Promise<void>;
}

export async function openMcpSession(launch: Launch): Promise<McpSession> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ ...launch, stderr: 'ignore' }));
  return {
    client,
    async call(name, query) {
      const result = await client.callTool({ name, arguments: query }, undefined, { timeout: CALL_TIMEOUT_MS });
      const text = (result.content as { text?: string }[]).map((block) => block.text ?? '').join('\n');
      if (result.isError) throw new Error(`${name} failed: ${text.slice(0, 500)}`);
      return text;
    },
    close: () => client.close(),
  };
}
