import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { isCredentialPath } from '../../../src/files/credential-files.js';
import { maskSecrets } from '../../../src/files/secrets.js';
import { readText, splitLines } from '../../../src/files/text.js';
import { ripgrep } from '../corpus-copy.js';
import { type Product, startProduct } from '../product.js';
import { type BenchInput, type Row, timeMs } from '../suite.js';

const PATTERNS = ['deprecated', 'TODO|FIXME', '[0-9]{9}x'];
const LOG_LINE = '2027-01-02T08:00:00Z INFO request served from the cache in 12 ms, with nothing to report\n';

interface SearchData {
  files: { path: string; matchCount: number }[];
  totalMatches: number;
  pagination: { hasMore: boolean };
}

/** Files whose count of matching lines is not ripgrep's. */
async function differences(product: Product, folder: string, pattern: string): Promise<number> {
  const expected = new Set(
    ripgrep(folder, '--smart-case', '--count', pattern, '.')
      .map((row) => row.slice('./'.length))
      .filter((row) => !isCredentialPath(row.replace(/:\d+$/, ''))),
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

async function* masking(folder: string): AsyncIterable<Row> {
  const sum = { lines: 0, masked: 0, chars: 0, ms: 0 };
  for (const path of ripgrep(folder, '--files').filter((path) => !isCredentialPath(path))) {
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

async function* equality(folder: string): AsyncIterable<Row> {
  const product = await startProduct(folder);
  try {
    await product.data('smart_index', { wait_seconds: 3600 });
    for (const pattern of PATTERNS) {
      const measure = `Files that differ from ripgrep for \`${pattern.replace('|', '\\|')}\``;
      yield { measure, unit: '', ours: await differences(product, folder, pattern) };
    }
  } finally {
    await product.stop();
  }
}

/** Equality with ripgrep, masking and a huge file. `--set parts=equality,masking,log` picks some. */
export default async function* local(input: BenchInput): AsyncIterable<Row> {
  const wants = (part: string): boolean => input.settings.get('parts')?.split(',').includes(part) ?? true;
  for (const [corpus, folder] of input.corpora) {
    if (wants('masking')) for await (const row of masking(folder)) yield { ...row, corpus };
    if (wants('equality')) for await (const row of equality(folder)) yield { ...row, corpus };
  }
  if (wants('log')) yield* hugeLog();
}
