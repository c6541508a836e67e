import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { type Launch, run } from './launch.js';
import { type McpSession, openMcpSession } from './mcp-session.js';
import type { BenchInput } from './suite.js';

const CODEGRAPH_TOOLS = 'explore,search,callers,callees,impact,node,files,status';

type PeerName = 'codegraph' | 'octocode-mcp';

/** Wraps a command so that it has a network of its own, with loopback alone. Linux only. */
export function withoutNetwork({ command, args, cwd, env }: Launch): Launch {
  const script = 'ip link set lo up && exec "$@"';
  return {
    command: 'unshare',
    args: ['--map-root-user', '--net', 'sh', '-c', script, 'sh', command, ...args],
    cwd,
    env: { ...env, DO_NOT_TRACK: '1' },
  };
}

/** How to run an installed peer in `cwd`, with a scratch home and no network; undefined if it is not installed. */
export function peerLaunch(input: BenchInput, peer: PeerName, args: string[], cwd: string): Launch | undefined {
  const binFolder = input.peersFolder && join(input.peersFolder, 'node_modules', '.bin');
  if (!binFolder || !existsSync(join(binFolder, peer))) return undefined;
  return withoutNetwork({
    command: input.peerNode,
    args: [join(binFolder, peer), ...args],
    cwd,
    env: {
      PATH: [dirname(realpathSync(input.peerNode)), binFolder, process.env.PATH].join(delimiter),
      HOME: mkdtempSync(join(tmpdir(), 'bench-peer-')),
      // Its daemon would outlive the run.
      CODEGRAPH_NO_DAEMON: '1',
      ENABLE_LOCAL: 'true',
      ALLOWED_PATHS: cwd,
      WORKSPACE_ROOT: cwd,
    },
  });
}

/** It writes its index into the folder, so give it a copy. False if it is not installed, or `--set codegraph=off`. */
export async function indexWithCodegraph(input: BenchInput, folder: string): Promise<boolean> {
  const init = peerLaunch(input, 'codegraph', ['init', '--yes', folder], folder);
  if (!init || input.settings.get('codegraph') === 'off') return false;
  if (!existsSync(join(folder, '.codegraph'))) await run(init);
  return true;
}

export async function openCodegraph(input: BenchInput, folder: string): Promise<McpSession | undefined> {
  if (!(await indexWithCodegraph(input, folder))) return undefined;
  const serve = peerLaunch(input, 'codegraph', ['serve', '--mcp'], folder)!;
  return openMcpSession({ ...serve, env: { ...serve.env, CODEGRAPH_MCP_TOOLS: CODEGRAPH_TOOLS } });
}
