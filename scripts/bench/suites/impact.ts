// The ranking of tests, on real history. For each recent fix that changed source and existing tests together, only
// its source is put into a clone of its parent, and `impact` is asked about that uncommitted change. The tests that
// the commit changed should rank high. `--set commits=N` is the number for each corpus.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { roleOfPath } from '../../../src/files/roles.js';
import type { Report } from '../../../src/tools/impact/report.js';
import { startProduct } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|java|cs|rb|kt|php|c|cc|cpp|h)$/;
const SUPPORT = /fixture|testdata|support|conftest|helper\.|utils?\.\w+$|__init__/;
/** A larger commit is a sweep, with no one subject. */
const MAX_FILES = 6;
const SEARCHED_COMMITS = '1500';

interface Case {
  commit: string;
  sources: string[];
  tests: string[];
}

interface Outcome {
  /** Of the first changed test, from 1; Infinity if none is listed. */
  rank: number;
  ms: number;
}

function git(folder: string, ...args: string[]): string {
  return execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, stdio: 'pipe' });
}

function casesOf(folder: string): Case[] {
  const log = git(
    folder,
    'log',
    '--no-merges',
    '--no-renames',
    '--regexp-ignore-case',
    '--grep=fix',
    '--name-status',
    '--format=%x00%H',
    '-n',
    SEARCHED_COMMITS,
  );
  return log.split('\0').flatMap((entry) => {
    const [commit = '', ...lines] = entry.split('\n');
    const files = lines.filter((line) => CODE.test(line)).map((line) => ({ status: line[0], path: line.slice(2) }));
    const sources = files.filter(({ path }) => roleOfPath(path) === 'source').map(({ path }) => path);
    const tests = files.flatMap(({ status, path }) =>
      status === 'M' && roleOfPath(path) === 'test' && !SUPPORT.test(path) ? path : [],
    );
    const isFocused = [sources, tests].every(({ length }) => length > 0 && length <= MAX_FILES);
    return isFocused ? [{ commit, sources, tests }] : [];
  });
}

async function outcomesOf(folder: string, count: number): Promise<Outcome[]> {
  const clone = mkdtempSync(join(tmpdir(), 'bench-impact-'));
  git(folder, 'clone', '--shared', '--no-checkout', '.', clone);
  const product = await startProduct(clone);
  try {
    const outcomes: Outcome[] = [];
    for (const { commit, sources, tests } of casesOf(folder).slice(0, count)) {
      git(clone, 'checkout', '--force', '--detach', `${commit}^`);
      git(clone, 'restore', '--source', commit, '--staged', '--worktree', '--', ...sources);
      await product.data('smart_index', {});
      let ranked: Report['tests'] = [];
      const ms = await timeMs(async () => (ranked = (await product.data<Report>('impact', { diff: 'working' })).tests));
      outcomes.push({ rank: ranked.findIndex(({ path }) => tests.includes(path)) + 1 || Infinity, ms });
    }
    return outcomes;
  } finally {
    await product.stop();
    rmSync(clone, { recursive: true, force: true });
  }
}

function rowsOf(corpus: string, outcomes: Outcome[]): Row[] {
  const within = (most: number): number => outcomes.filter(({ rank }) => rank <= most).length / outcomes.length;
  return [
    { measure: 'commits', corpus, unit: '', ours: outcomes.length },
    ...[1, 3].map((most) => ({
      measure: `a changed test in the first ${most}`,
      corpus,
      unit: '',
      ours: within(most),
    })),
    {
      measure: 'impact of a change, median',
      corpus,
      unit: 'ms',
      ours: percentile(
        outcomes.map(({ ms }) => ms),
        0.5,
      ),
    },
  ];
}

export default async function* impact({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  const all: Outcome[][] = [];
  for (const [corpus, folder] of corpora) {
    if (!existsSync(join(folder, '.git'))) continue;
    all.push(await outcomesOf(folder, Number(settings.get('commits') ?? 30)));
    yield* rowsOf(corpus, all.at(-1)!);
  }
  if (all.length > 1) yield* rowsOf('all', all.flat());
}
