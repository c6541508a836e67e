import { spawn } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, relative } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { rgPath } from '@vscode/ripgrep';
import { isCredentialPath } from '../../../src/workspace/credential-files.js';
import { maskSecrets } from '../../../src/workspace/secrets.js';
import { readText, splitLines } from '../../../src/workspace/text.js';
import { type McpSession, openMcpSession } from '../mcp-session.js';
import { peerLaunch } from '../peers.js';
import { type Product, startProduct } from '../product.js';
import { type BenchInput, medianMs, type Row, timeMs } from '../suite.js';

/** No index can narrow the last, so it shows what wrapping ripgrep costs. */
const PATTERNS = ['deprecated', 'TODO|FIXME', '[0-9]{9}x'];
const SOURCE_FILE = /\.(c|go|py|ts|js|cs|rs|java)$/;
const LOG_LINE = '2027-01-02T08:00:00Z INFO request served from the cache in 12 ms, with nothing to report\n';

interface SearchData {
  files: { path: string; matchCount: number }[];
  totalMatches: number;
  pagination: { hasMore: boolean };
}

/** It must not block: a connection that the server closed meanwhile would be used again. */
async function ripgrep(cwd: string, ...args: string[]): Promise<string[]> {
  const flags = ['--no-config', '--no-require-git', '--smart-case', ...args, '.'];
  const { stdout } = spawn(rgPath, flags, { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  return splitLines(await textOf(stdout)).map((line) => line.slice('./'.length));
}

/** Files whose count of matching lines is not ripgrep's. */
async function differences(product: Product, folder: string, pattern: string): Promise<number> {
  const expected = new Set(
    (await ripgrep(folder, '--count', pattern)).filter((row) => !isCredentialPath(row.replace(/:\d+$/, ''))),
  );
  let extra = 0;
  for (let filePageNumber = 1, hasMore = true; hasMore; filePageNumber++) {
    const query = { pattern, count: true, filesPerPage: 400, filePageNumber };
    const { files, pagination } = await product.data<SearchData>('localSearchCode', query);
    extra += files.filter(({ path, matchCount }) => !expected.delete(`${relative(folder, path)}:${matchCount}`)).length;
    ({ hasMore } = pagination);
  }
  return extra + expected.size;
}

async function* besideRipgrep(product: Product, folder: string, runs: number): AsyncIterable<Row> {
  for (const pattern of PATTERNS) {
    const ours = await medianMs(() => product.data('localSearchCode', { pattern }), runs, 1);
    const value = await medianMs(() => ripgrep(folder, '--line-number', pattern), runs, 1);
    yield {
      measure: `Text search for \`${pattern.replace('|', '\\|')}\``,
      unit: 'ms',
      ours,
      peer: { name: 'ripgrep', value },
    };
  }
}

async function* besideOctocode(ours: McpSession, peer: McpSession, folder: string, runs: number): AsyncIterable<Row> {
  const file = (await ripgrep(folder, '--files', '--sort=path')).find(
    (path) => SOURCE_FILE.test(path) && readText(join(folder, path))!.length > 20_000,
  )!;
  const lines = { path: join(folder, file), startLine: 101, endLine: 180 };
  const names = [`*util*${extname(file)}`];
  const [pattern] = PATTERNS;
  const calls = [
    ['Read 80 lines', 'localGetFileContent', lines, 'localGetFileContent', lines],
    [
      'Find files',
      'localFindFiles',
      { path: folder, names },
      'localSearch',
      { operation: 'files', path: folder, names },
    ],
    [
      'Text search',
      'localSearchCode',
      { path: folder, pattern },
      'localSearch',
      { operation: 'text', path: folder, searchText: pattern },
    ],
  ] as const;
  for (const [measure, tool, query, peerTool, peerQuery] of calls) {
    const value = await medianMs(() => peer.call(peerTool, { queries: [peerQuery] }), runs);
    yield {
      measure: `${measure} over MCP`,
      unit: 'ms',
      ours: await medianMs(() => ours.call(tool, query), runs),
      peer: { name: 'octocode-mcp', value },
    };
  }
}

async function* masking(folder: string): AsyncIterable<Row> {
  const sum = { lines: 0, masked: 0, chars: 0, ms: 0 };
  for (const path of (await ripgrep(folder, '--files')).filter((path) => !isCredentialPath(path))) {
    const text = readText(join(folder, path)) ?? '';
    const started = performance.now();
    const masked = maskSecrets(text, path);
    sum.ms += performance.now() - started;
    sum.chars += text.length;
    const lines = splitLines(text);
    sum.lines += lines.length;
    if (masked !== text) sum.masked += splitLines(masked).filter((line, at) => line !== lines[at]).length;
  }
  yield { measure: 'Masking', unit: 'MB/s', ours: sum.chars / sum.ms / 1000 };
  yield { measure: `Lines masked, of ${sum.lines}`, unit: '', ours: sum.masked };
}

/** Linux only. */
function peakMegabytes({ pid }: Product): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

async function* hugeLog(): AsyncIterable<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'bench-log-'));
  const block = LOG_LINE.repeat(100_000);
  for (let size = 0; size < 1e9; size += block.length) appendFileSync(join(folder, 'app.log'), block);
  const product = await startProduct(folder);
  try {
    const read = { path: 'app.log', startLine: 11_000_000, endLine: 11_000_080 };
    yield {
      measure: 'Read the end of a 1 GB log',
      unit: 'ms',
      ours: await timeMs(() => product.data('localGetFileContent', read)),
    };
    yield {
      measure: 'Search it, with 11 million hits',
      unit: 'ms',
      ours: await timeMs(() => product.data('localSearchCode', { pattern: 'INFO' })),
    };
    yield { measure: "The server's peak memory", unit: 'MB', ours: peakMegabytes(product) };
  } finally {
    await product.stop();
    rmSync(folder, { recursive: true });
  }
}

async function* onCorpus(input: BenchInput, folder: string, wants: (part: string) => boolean): AsyncIterable<Row> {
  const runs = Number(input.settings.get('runs') ?? 9);
  if (wants('masking')) yield* masking(folder);
  const product = await startProduct(folder, { home: input.settings.get('home') });
  try {
    // A build in the background would take a core from both sides.
    if (wants('ripgrep') || wants('octocode')) await product.data('smart_index', { wait_seconds: 3600 });
    if (wants('ripgrep')) yield* besideRipgrep(product, folder, runs);
    for (const pattern of wants('equality') ? PATTERNS : []) {
      const measure = `Files that differ from ripgrep for \`${pattern.replace('|', '\\|')}\``;
      yield { measure, unit: '', ours: await differences(product, folder, pattern) };
    }
    const launch = wants('octocode') ? peerLaunch(input, 'octocode-mcp', [], folder) : undefined;
    if (!launch) return;
    const sessions = await Promise.all([product.mcp(), openMcpSession(launch)]);
    try {
      yield* besideOctocode(...sessions, folder, runs);
    } finally {
      await Promise.all(sessions.map((session) => session.close()));
    }
  } finally {
    await product.stop();
  }
}

/** The local tools. `--set parts=ripgrep,equality,octocode,masking,log` picks some; `--set runs=N` shortens them. */
export default async function* local(input: BenchInput): AsyncIterable<Row> {
  const wants = (part: string): boolean => input.settings.get('parts')?.split(',').includes(part) ?? true;
  for (const [corpus, folder] of input.corpora) {
    for await (const row of onCorpus(input, folder, wants)) yield { ...row, corpus };
  }
  if (wants('log')) yield* hugeLog();
}
