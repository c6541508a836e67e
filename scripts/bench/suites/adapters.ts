import { execFileSync } from 'node:child_process';
import { type Launch, openMcpSession } from '../mcp-session.js';
import { peerLaunch, withoutNetwork } from '../peers.js';
import { startProduct } from '../product.js';
import { type BenchInput, medianMs, percentile, type Row, timeMs } from '../suite.js';

const LAUNCHES = 7;

/** Takes turns, so that a drift in the machine's speed falls on all alike. */
async function medians(runs: number, measures: (() => Promise<number>)[]): Promise<number[]> {
  const times = measures.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [position, measure] of measures.entries()) times[position]?.push(await measure());
  }
  return times.map((taken) => percentile(taken, 0.5));
}

async function msToListTools(launch: Launch): Promise<number> {
  const started = performance.now();
  const session = await openMcpSession(launch);
  await session.client.listTools();
  const ms = performance.now() - started;
  await session.close();
  return ms;
}

async function msToHealth(folder: string): Promise<number> {
  const started = performance.now();
  const product = await startProduct(folder);
  const ms = performance.now() - started;
  await product.stop();
  return ms;
}

/** What the interfaces cost, apart from any tool's own work. It needs no corpus. */
export default async function* adapters(input: BenchInput): AsyncIterable<Row> {
  const folder = process.cwd();
  const product = await startProduct(folder);
  try {
    const [ours = NaN, bareNode = NaN] = await medians(21, [
      () => timeMs(() => product.cli('read', 'LICENSE')),
      () => timeMs(() => execFileSync(process.execPath, ['-e', '0'])),
    ]);
    yield { measure: 'CLI call to a running server', unit: 'ms', ours, peer: { name: 'node -e 0', value: bareNode } };

    const query = { path: 'LICENSE' };
    const session = await product.mcp();
    const overMcp = await medianMs(() => session.call('localGetFileContent', query), 200, 50).finally(session.close);
    yield { measure: 'Small read over MCP stdio', unit: 'ms', ours: overMcp };
    const overHttp = await medianMs(() => product.text('localGetFileContent', query), 200, 50);
    yield { measure: 'Small read over HTTP', unit: 'ms', ours: overHttp };

    const peer = peerLaunch(input, 'octocode-mcp', [], folder);
    const launches = peer ? [withoutNetwork(product.launch('mcp')), peer] : [product.launch('mcp')];
    const listings = launches.map((launch) => () => msToListTools(launch));
    const [health = NaN, listing = NaN, value] = await medians(LAUNCHES, [() => msToHealth(folder), ...listings]);
    const beside = value === undefined ? undefined : { name: 'octocode-mcp lists its tools', value };
    yield { measure: 'MCP tools listed after launch', unit: 'ms', ours: listing, peer: beside };
    yield { measure: '/health answers after launch', unit: 'ms', ours: health, peer: beside };
  } finally {
    await product.stop();
  }
}
