import { PassThrough, Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { Server } from '@modelcontextprotocol/server';
import { serveStdio as serveEitherRevision, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { Activity } from '../platform/activity.js';
import { folderFinder } from './caller-folder.js';
import { LongCalls } from './long-calls.js';
import { createMcpServer, type McpOptions } from './mcp-server.js';
import { selectTools } from './toolsets.js';

const CLOSING_GRACE_MS = 5000;

/** Resolves when stdin has closed or a signal has come, and no call is left running. */
export async function serveStdio(options: McpOptions): Promise<void> {
  const activity = new Activity();
  const longCalls = new LongCalls();
  const inTime = longCalls.around(options.run);
  const run: McpOptions['run'] = (call, controls) => activity.during(inTime(call, controls));
  // A wrong toolset is refused at once, and not at the client's first message.
  selectTools(options.toolset);
  const create = (): Server => createMcpServer({ ...options, run, findFolder: folderFinder(process.cwd()) });
  const signalled = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  const drained = new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve)).then(async () => {
    // A script may pipe in its calls and close stdin at once. One turn lets them begin, another sends their answers.
    await setImmediate();
    await activity.finish(CLOSING_GRACE_MS);
    await setImmediate();
  });
  // The SDK drops the calls under way when its input ends, so it is not told of that.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const server = serveEitherRevision(create, { transport: new StdioServerTransport(input, claimStdout()) });
  await Promise.race([signalled, drained]);
  // This cancels the calls that remain.
  await server.close();
  longCalls.close();
  process.stdin.destroy();
}

/** Keeps stdout for the protocol. Whatever else writes to it, a dependency or a worker, lands on stderr. */
function claimStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _encoding, done) => void write(chunk, () => done()) });
}
