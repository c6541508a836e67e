// The ways of making an operation's call: ours through each interface, and each peer's.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';
import type { CorpusCopy } from '../corpus-copy.js';
import { type Launch, openMcpSession } from '../mcp-session.js';
import { peerLaunch } from '../peers.js';
import { type Product, startProduct } from '../product.js';
import type { BenchInput } from '../suite.js';
import type { Call, Operation } from './operations.js';
import type { Subject } from './subjects.js';

const CODEGRAPH_TOOLS = 'explore,search,callers,callees,impact,node,files,status';
const NO_MATCH = 1;

export interface Channel {
  /** Undefined for an operation that it lacks. A failed call rejects, so that it is never timed as an answer. */
  senderOf(operation: Operation): ((subject: Subject) => Promise<unknown>) | undefined;
  close?(): Promise<void>;
}

export type OpenChannel = (copy: CorpusCopy, input: BenchInput) => Promise<Channel | undefined>;

const run = ({ command, args, cwd, env }: Launch): Promise<unknown> =>
  promisify(execFile)(command, args, { cwd, env, maxBuffer: Infinity });

/** A new server, with its index loaded. */
export async function startIndexed({ folder, home }: CorpusCopy): Promise<Product> {
  const product = await startProduct(folder, { home });
  await product.data('smart_index', { wait_seconds: 3600 });
  return product;
}

function ours(send: (call: Call) => Promise<unknown>, close: () => Promise<void>): Channel {
  return { senderOf: (operation) => (subject) => send(operation.ours(subject)), close };
}

export const ourChannels = {
  async MCP(copy) {
    const product = await startIndexed(copy);
    const session = await product.mcp();
    return ours(
      (call) => session.call(...call),
      () => session.close().then(() => product.stop()),
    );
  },
  async HTTP(copy) {
    const product = await startIndexed(copy);
    return ours((call) => product.text(...call), product.stop);
  },
  async CLI(copy) {
    const product = await startIndexed(copy);
    return ours(([tool, query]) => run(product.launch('call', tool, JSON.stringify(query))), product.stop);
  },
} satisfies Record<string, OpenChannel>;

async function hasCodegraphIndex({ folder }: CorpusCopy, input: BenchInput): Promise<boolean> {
  const init = peerLaunch(input, 'codegraph', ['init', '--yes', folder], folder);
  if (!init || input.settings.get('codegraph') === 'off') return false;
  if (!existsSync(join(folder, '.codegraph'))) await run(init);
  return true;
}

export const peerChannels = {
  async codegraph(copy, input) {
    if (!(await hasCodegraphIndex(copy, input))) return undefined;
    const serve = peerLaunch(input, 'codegraph', ['serve', '--mcp'], copy.folder)!;
    const session = await openMcpSession({ ...serve, env: { ...serve.env, CODEGRAPH_MCP_TOOLS: CODEGRAPH_TOOLS } });
    await session.call('codegraph_status', {});
    return {
      senderOf: ({ codegraph }) => codegraph && ((subject) => session.call(...codegraph(subject))),
      close: session.close,
    };
  },
  async 'octocode-mcp'({ folder }, input) {
    const launch = peerLaunch(input, 'octocode-mcp', [], folder);
    if (!launch) return undefined;
    const session = await openMcpSession(launch);
    const send = async (call: Call): Promise<void> => {
      const reply = await session.call(...call);
      if (/^\s*(- )?status: "?error/m.test(reply)) throw new Error(reply.slice(0, 300));
    };
    return { senderOf: ({ octocode }) => octocode && ((subject) => send(octocode(subject))), close: session.close };
  },
  async 'codegraph CLI'(copy, input) {
    if (!(await hasCodegraphIndex(copy, input))) return undefined;
    const launch = peerLaunch(input, 'codegraph', [], copy.folder)!;
    return {
      senderOf: ({ codegraphCli }) =>
        codegraphCli && ((subject) => run({ ...launch, args: [...launch.args, ...codegraphCli(subject)] })),
    };
  },
  async ripgrep({ folder }) {
    const search = (words: string[]): Promise<unknown> =>
      run({
        command: rgPath,
        args: ['--no-config', '--no-require-git', '-Sn', ...words, '.'],
        cwd: folder,
        env: {},
      }).catch((error: { code?: unknown }) => (error.code === NO_MATCH ? undefined : Promise.reject(error)));
    return { senderOf: ({ ripgrep }) => ripgrep && ((subject) => search(ripgrep(subject))) };
  },
} satisfies Record<string, OpenChannel>;
