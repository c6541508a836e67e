import { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { Activity } from '../platform/activity.js';
import { folderFinder } from './caller-folder.js';
import { createMcpServer, type McpOptions } from './mcp-server.js';

const CLOSING_GRACE_MS = 5000;

/** Resolves when stdin has closed or a signal has come, and no call is left running. */
export async function serveStdio(options: McpOptions): Promise<void> {
  const activity = new Activity();
  const run: McpOptions['run'] = (call, controls) => activity.during(options.run(call, controls));
  const server = createMcpServer({ ...options, run, findFolder: folderFinder(process.cwd()) });
  const signalled = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  const drained = new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve)).then(async () => {
    // A script may pipe in its calls and close stdin at once. One turn lets them begin, another sends their answers.
    await setImmediate();
    await activity.finish(CLOSING_GRACE_MS);
    await setImmediate();
  });
  await server.connect(new StdioServerTransport(process.stdin, claimStdout()));
  await Promise.race([signalled, drained]);
  // This cancels the calls that remain.
  await server.close();
  process.stdin.destroy();
}

/** Keeps stdout for the protocol. Whatever else writes to it, a dependency or a worker, lands on stderr. */
function claimStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _encoding, done) => void write(chunk, () => done()) });
}
