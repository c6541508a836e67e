import { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { folderFinder } from './caller-folder.js';
import { createMcpServer, type McpOptions } from './mcp-server.js';

/** Resolves when the client closes stdin, or a signal asks the process to end. */
export async function serveStdio(options: McpOptions): Promise<void> {
  const server = createMcpServer({ ...options, findFolder: folderFinder(process.cwd()) });
  const ended = new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.once('SIGINT', resolve).once('SIGTERM', resolve);
  });
  await server.connect(new StdioServerTransport(process.stdin, claimStdout()));
  await ended;
  process.stdin.destroy();
  // Lets a call that came with the last bytes begin, so that it is answered before the exit.
  await setImmediate();
}

/** Keeps stdout for the protocol. Whatever else writes to it, a dependency or a worker, lands on stderr. */
function claimStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _encoding, done) => void write(chunk, () => done()) });
}
