// Searches across a workspace, over HTTP, on Linux. Each corpus is a folder of checkouts, in one of which a file is
// made and removed. `--set sizes=100,1000` takes that many checkouts, evenly spread; `--set home=folder` keeps indexes.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkout, checkoutsIn } from '../../../src/sources/checkouts.js';
import type { Product } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';
import { type Found, startWorkspace, warmUp, WORKSPACE } from '../workspace.js';

const QUESTIONS = [
  'how is a failed request retried with exponential backoff',
  'parse a semantic version range',
  'where are ANSI colour codes stripped from a string',
  'verify the signature of a JSON web token',
  'evict the least recently used cache entry',
  'decode a base64 encoded buffer',
  'walk a directory tree and match glob patterns',
  'escape special characters in HTML',
  'read the cookie header of an incoming request',
  'compute the edit distance between two strings',
  'spawn a child process and collect its output',
  'merge two source maps',
];
const RARE_TEXTS = [
  'ECONNRESET',
  'timingSafeEqual',
  'Content-Disposition',
  'surrogate pair',
  'WeakRef',
  'noSuchTextHere',
];
const COMMON_TEXTS = ['return', 'import', 'error', 'string', '=>'];
const PATTERNS = ['class \\w+Error extends', '(?i)retry.?after', 'fn from_\\w+\\(', 'set(Timeout|Interval)\\('];
const EDITS = 7;

type Measure = [measure: string, unit: string, ours: number];

async function* timesOf(name: string, items: string[], ask: (item: string) => unknown): AsyncIterable<Measure> {
  const times: number[] = [];
  for (const item of items) times.push(await timeMs(() => ask(item)));
  yield [`${name}, median`, 'ms', percentile(times, 0.5)];
  yield [`${name}, slowest`, 'ms', Math.max(...times)];
}

async function* afterEdits(product: Product, { path }: Checkout): AsyncIterable<Measure> {
  const file = join(path, 'bench-edit.py');
  try {
    for (const tool of ['semantic_search', 'grep_search']) {
      const names = Array.from({ length: EDITS }, (_, edit) => `zebra_${tool}_${edit}`);
      yield* timesOf(`${tool} just after an edit`, names, async (query) => {
        writeFileSync(file, `def ${query}():\n    pass\n`);
        const { results } = await product.data<Found>(tool, { query, ...WORKSPACE });
        if (results[0]?.path !== 'bench-edit.py') throw new Error(`${tool} missed an edit.`);
      });
    }
  } finally {
    rmSync(file, { force: true });
  }
}

function resourcesOf(pid: number): Measure[] {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field: string): number => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
  const handles = readdirSync(`/proc/${pid}/fdinfo`);
  // One may be closed before it is read, which cat passes over.
  const details = spawnSync('cat', handles, {
    cwd: `/proc/${pid}/fdinfo`,
    encoding: 'utf8',
    maxBuffer: Infinity,
  }).stdout;
  return [
    ['memory at the end', 'MB', megabytes('VmRSS')],
    ['peak memory', 'MB', megabytes('VmHWM')],
    ['open files', '', handles.length],
    ['watches', '', details.match(/^inotify /gm)?.length ?? 0],
  ];
}

async function* measure(product: Product, checkouts: Checkout[]): AsyncIterable<Measure> {
  const ask = (tool: string, query: object): Promise<string> => product.text(tool, { ...query, ...WORKSPACE });
  const started = performance.now();
  yield ['files indexed', '', await warmUp(product)];
  yield ['from start to all ready', 's', (performance.now() - started) / 1000];
  await ask('grep_search', { query: 'open a file' });
  await ask('explore', { question: 'open a file' });
  yield* timesOf('semantic_search, a new question', QUESTIONS, (question) => ask('semantic_search', { question }));
  yield* timesOf('grep_search, rare text', RARE_TEXTS, (query) => ask('grep_search', { query }));
  yield* timesOf('grep_search, a regex', PATTERNS, (query) => ask('grep_search', { query, regex: true }));
  yield* timesOf('grep_search, text in most files', COMMON_TEXTS, (query) => ask('grep_search', { query }));
  yield* timesOf('grep_search under src', RARE_TEXTS, (query) => ask('grep_search', { query, paths: ['src'] }));
  yield* timesOf('explore', QUESTIONS, (question) => ask('explore', { question }));
  await product.text('get_data_sources', { query: 'open a file' });
  yield* timesOf('get_data_sources', QUESTIONS, (query) => product.text('get_data_sources', { query }));
  yield* afterEdits(product, checkouts[0]!);
  yield* resourcesOf(product.pid);
}

export default async function* workspace({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  for (const [name, folder] of corpora) {
    const all = checkoutsIn(folder);
    for (const size of settings.get('sizes')?.split(',').map(Number) ?? [all.length]) {
      const step = Math.max(1, all.length / size);
      const sources = Array.from({ length: Math.min(size, all.length) }, (_, at) => all[Math.floor(at * step)]!);
      const product = await startWorkspace(sources, settings.get('home'));
      const corpus = `${name}, ${sources.length} repositories`;
      try {
        for await (const [row, unit, ours] of measure(product, sources)) yield { measure: row, corpus, unit, ours };
      } finally {
        await product.stop();
      }
    }
  }
}
