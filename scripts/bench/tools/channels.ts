// The ways of making an operation's call: ours through each interface, and each peer's.
import { rgPath } from '@vscode/ripgrep';
import type { CorpusCopy } from '../corpus-copy.js';
import { run } from '../launch.js';
import { openMcpSession } from '../mcp-session.js';
import { indexWithCodegraph, openCodegraph, peerLaunch } from '../peers.js';
import { type Product, startProduct } from '../product.js';
import type { BenchInput } from '../suite.js';
import type { Call, Operation } from './operations.js';
import type { Subject } from './subjects.js';

const NO_MATCH = 1;

export interface Channel {
  /** Undefined for an operation that it lacks. A failed call rejects, so that it is never timed as an answer. */
  senderOf(operation: Operation): ((subject: Subject) => Promise<unknown>) | undefined;
  close?(): Promise<void>;
}

interface OurChannel extends Required<Channel> {
  send(call: Call): Promise<unknown>;
}

type OpenChannel = (copy: CorpusCopy, input: BenchInput) => Promise<Channel | undefined>;

/** A new server, with its index loaded. */
export async function startIndexed({ folder, home }: CorpusCopy): Promise<Product> {
  const product = await startProduct(folder, { home });
  await product.data('smart_index', { wait_seconds: 3600 });
  return product;
}

function ours(send: (call: Call) => Promise<unknown>, close: () => Promise<void>): OurChannel {
  return { send, senderOf: (operation) => (subject) => send(operation.ours(subject)), close };
}

/** Each stops the server when it closes. */
export const ourChannels = {
  async MCP(product) {
    const session = await product.mcp();
    return ours(
      (call) => session.call(...call),
      () => session.close().then(() => product.stop()),
    );
  },
  HTTP: async (product) => ours((call) => product.text(...call), product.stop),
  CLI: async (product) =>
    ours(([tool, query]) => run(product.launch('call', tool, JSON.stringify(query))), product.stop),
} satisfies Record<string, (product: Product) => Promise<OurChannel>>;

export const peerChannels = {
  async codegraph(copy, input) {
    const session = await openCodegraph(input, copy.folder);
    if (!session) return undefined;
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
    if (!(await indexWithCodegraph(input, copy.folder))) return undefined;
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
