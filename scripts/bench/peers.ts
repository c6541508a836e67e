import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type { Launch } from './mcp-session.js';
import type { BenchInput } from './suite.js';

export type PeerName = 'codegraph' | 'octocode-mcp';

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
