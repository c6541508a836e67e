/** A cold index beside codegraph's, then what a restart and a rare text search cost. Linux only: it reads /proc. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CorpusCopy, onCopies, ripgrep, sourceFiles } from '../corpus-copy.js';
import { bareParsingSeconds } from '../indexing/bare-parsing.js';
import { peerLaunch } from '../peers.js';
import { type Product, startProduct } from '../product.js';
import { type BenchInput, medianMs, percentile, type Row, timeMs } from '../suite.js';

const SAMPLE_MS = 100;
const RARE_IDENTIFIERS = 7;

interface Cost {
  seconds: number;
  memory: number;
  disk: number;
}

/** A field of a process's status; 0 if the process has gone. */
function statusOf(pid: number, field: 'VmRSS' | 'VmHWM' | 'PPid'): number {
  try {
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/** In MB, of a process and its descendants. */
function treeMemory(top: number): number {
  const tree = [top];
  const later = fs
    .readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > top);
  for (const pid of later.sort((a, b) => a - b)) if (tree.includes(statusOf(pid, 'PPid'))) tree.push(pid);
  return tree.reduce((sum, pid) => sum + statusOf(pid, 'VmRSS'), 0) / 1024;
}

const diskOf = (folder: string): number => parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' })) / 1024;

async function codegraphCost(input: BenchInput, copy: string): Promise<Cost | undefined> {
  const launch = peerLaunch(input, 'codegraph', ['init', '--yes', copy], copy);
  if (!launch) return undefined;
  const peer = spawn(launch.command, launch.args, { cwd: launch.cwd, env: launch.env, stdio: 'ignore' });
  let memory = 0;
  const sampler = setInterval(() => (memory = Math.max(memory, treeMemory(peer.pid!))), SAMPLE_MS);
  const seconds = (await timeMs(() => once(peer, 'exit'))) / 1000;
  clearInterval(sampler);
  if (peer.exitCode !== 0) return undefined;
  const disk = diskOf(join(copy, '.codegraph'));
  fs.rmSync(join(copy, '.codegraph'), { recursive: true });
  return { seconds, memory, disk };
}

/** From launch, as the peer is timed. With a file, it is meanwhile asked for that and for its health. */
async function coldCost(
  folder: string,
  home: string,
  file?: string,
): Promise<Cost & Record<'health' | 'read', number[]>> {
  fs.rmSync(home, { recursive: true, force: true });
  const startedAt = performance.now();
  const product = await startProduct(folder, { home });
  const readFile = (): Promise<unknown> =>
    product.data('localGetFileContent', { path: file, startLine: 1, endLine: 80 });
  if (file) await readFile();
  const [health, read]: [number[], number[]] = [[], []];
  let seconds = 0;
  const indexing = product
    .data('smart_index', { wait_seconds: 3600 })
    .finally(() => (seconds = (performance.now() - startedAt) / 1000));
  while (file && seconds === 0) {
    health.push(await timeMs(() => product.get('/health')));
    read.push(await timeMs(readFile));
    await Promise.race([indexing, sleep(SAMPLE_MS)]);
  }
  await indexing;
  const memory = statusOf(product.pid, 'VmHWM') / 1024;
  await product.stop();
  return { seconds, memory, disk: diskOf(join(home, 'cache')), health, read };
}

/** Long names from files spread over the tree, each found in at most five files. */
function rareIdentifiers(folder: string, files: string[]): string[] {
  const names: string[] = [];
  for (let step = 1; step < 50 && names.length < RARE_IDENTIFIERS; step++) {
    const file = files[Math.floor(((step * 0.618) % 1) * files.length)]!;
    const name = fs
      .readFileSync(join(folder, file), 'utf8')
      .match(/\b[a-zA-Z]\w{13,30}(?=\()/g)
      ?.at(-1);
    if (name && ripgrep(folder, '-l', name, '.').length <= 5) names.push(name);
  }
  return names;
}

async function* rareSearch(product: Product, path: string, files: string[]): AsyncIterable<Row> {
  const [ours, plain]: [number[], number[]] = [[], []];
  for (const pattern of rareIdentifiers(path, files)) {
    ours.push(await medianMs(() => product.data('localSearchCode', { pattern, path })));
    plain.push(await medianMs(() => ripgrep(path, '-n', pattern, '.'), 3, 0));
  }
  const peer = { name: 'ripgrep', value: percentile(plain, 0.5) };
  yield { measure: 'Text search for a rare identifier', unit: 'ms', ours: percentile(ours, 0.5), peer };
}

async function* coldBuild(input: BenchInput, { folder, home }: CorpusCopy, files: string[]): AsyncIterable<Row> {
  const polled = await coldCost(folder, home, files[files.length >> 1]!);
  const theirs = await codegraphCost(input, folder);
  // The peer serves no calls while it indexes, so it is compared with a build that serves none.
  const ours = theirs ? await coldCost(folder, home) : polled;
  const peer = (key: keyof Cost): Row['peer'] => theirs && { name: 'codegraph', value: theirs[key] };
  yield { measure: 'Cold index', unit: 's', ours: ours.seconds, peer: peer('seconds') };
  if (input.settings.get('floor') !== 'off') {
    const floor = { name: 'bare parsing', value: await bareParsingSeconds(folder) };
    yield { measure: 'Cold index beside its floor', unit: 's', ours: ours.seconds, peer: floor };
  }
  yield { measure: 'Peak memory', unit: 'MB', ours: ours.memory, peer: peer('memory') };
  yield { measure: 'Index on disk', unit: 'MB', ours: ours.disk, peer: peer('disk') };
  yield { measure: '/health while indexing, p99', unit: 'ms', ours: percentile(polled.health, 0.99) };
  yield { measure: 'File read while indexing, p99', unit: 'ms', ours: percentile(polled.read, 0.99) };
}

/** `--set cold=off` starts from the store that `--set keep=folder` kept. `--set floor=off` leaves out bare parsing. */
async function* measure(input: BenchInput, copy: CorpusCopy): AsyncIterable<Row> {
  const { folder, home } = copy;
  const files = sourceFiles(folder);
  if (input.settings.get('cold') !== 'off') yield* coldBuild(input, copy, files);
  const product = await startProduct(folder, { home });
  const { parsed, seconds } = await product.data<{ parsed: number; seconds: number }>('smart_index', {});
  yield { measure: 'Index ready after a restart', unit: 's', ours: seconds };
  yield { measure: 'Files parsed after a restart', unit: '', ours: parsed };
  yield* rareSearch(product, folder, files);
  await product.stop();
}

export default function indexing(input: BenchInput): AsyncIterable<Row> {
  return onCopies(input, (copy) => measure(input, copy));
}
