import { execFileSync } from 'node:child_process';
import { type Launch, run } from '../launch.js';
import { openMcpSession } from '../mcp-session.js';
import { peerLaunch, withoutNetwork } from '../peers.js';
import { startProduct } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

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

async function msToFirstCliCall(folder: string): Promise<number> {
  const product = await startProduct(folder);
  const stop = product.launch('stop');
  await run(stop);
  const ms = await timeMs(() => run(product.launch('read', 'LICENSE')));
  await run(stop);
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

    const [starting = NaN] = await medians(LAUNCHES, [() => msToFirstCliCall(folder)]);
    yield { measure: 'CLI call that starts the server', unit: 'ms', ours: starting };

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
