// Callers over MCP, beside codegraph: the first answer from a built index, then warm ones.
// `--set symbols=get,New` names what to ask for; by default, a common name and a rare one of Django's and of Go's.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type CorpusCopy, onCopies } from '../corpus-copy.js';
import { type McpSession, openMcpSession } from '../mcp-session.js';
import { peerLaunch } from '../peers.js';
import { startProduct } from '../product.js';
import { type BenchInput, medianMs, type Row, timeMs } from '../suite.js';

async function openCodegraph(input: BenchInput, folder: string): Promise<McpSession | undefined> {
  const init = peerLaunch(input, 'codegraph', ['init', '--yes', folder], folder);
  const serve = peerLaunch(input, 'codegraph', ['serve', '--mcp'], folder);
  if (!init || !serve) return undefined;
  execFileSync(init.command, init.args, { cwd: init.cwd, env: init.env, stdio: 'ignore' });
  return openMcpSession({ ...serve, env: { ...serve.env, CODEGRAPH_MCP_TOOLS: 'callers' } });
}

async function* measure(input: BenchInput, { folder, home }: CorpusCopy): AsyncIterable<Row> {
  const symbols = (input.settings.get('symbols') ?? 'get_prep_value,ParseCertificate,get').split(',');
  const rows = new Map<string, Row>();
  const product = await startProduct(folder, { home });
  try {
    while ((await product.data<{ files?: number }>('smart_index', {}).catch(() => undefined))?.files === undefined);
    const session = await product.mcp();
    for (const symbol_name of symbols) {
      let reply = '';
      const ask = async (): Promise<string> => (reply = await session.call('smart_callers', { symbol_name }));
      const first = await timeMs(ask);
      if (reply.startsWith('No definition')) continue;
      yield { measure: `callers of ${symbol_name}, first`, unit: 'ms', ours: first };
      rows.set(symbol_name, {
        measure: `callers of ${symbol_name}, warm`,
        unit: 'ms',
        ours: await medianMs(ask, 41, 10),
      });
    }
    await session.close();
  } finally {
    await product.stop();
  }

  const peer = await openCodegraph(input, folder);
  for (const [symbol, row] of rows) {
    const value = peer && (await medianMs(() => peer.call('codegraph_callers', { symbol }), 41, 10));
    yield { ...row, peer: value ? { name: 'codegraph', value } : undefined };
  }
  await peer?.close();
  rmSync(join(folder, '.codegraph'), { recursive: true, force: true });
}

export default function callers(input: BenchInput): AsyncIterable<Row> {
  return onCopies(input, (copy) => measure(input, copy));
}
