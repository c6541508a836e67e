// What a second worktree and a return to a branch cost. Each corpus must be a git clone; it is not written to.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startProduct } from '../product.js';
import { type BenchInput, type Row, timeMs } from '../suite.js';

const COMMITS_AWAY = 5;

function megabytesIn(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.sqlite'));
  return files.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0) / 2 ** 20;
}

async function* measure(source: string, scratch: string): AsyncIterable<Row> {
  const [first, home] = [join(scratch, 'first'), join(scratch, 'home')];
  execFileSync('git', ['clone', '--quiet', '--shared', source, first]);
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: first });
  const [second, third] = [join(first, '.worktrees/second'), join(first, '.worktrees/third')];
  git('worktree', 'add', '--quiet', '--detach', second, `HEAD~${COMMITS_AWAY}`);
  git('worktree', 'add', '--quiet', '--detach', third, `HEAD~${2 * COMMITS_AWAY}`);

  let product = await startProduct(first, { home });
  async function* search(tree: string, path: string): AsyncIterable<Row> {
    const ours = await timeMs(() => product.text('smart_search', { query: 'retry a failed request', path }));
    yield { measure: `First search in ${tree}`, unit: 'ms', ours };
  }
  try {
    yield* search('the first worktree', first);
    yield* search('a second', second);
    await product.stop();
    yield { measure: 'Cache for both', unit: 'MiB', ours: megabytesIn(home) };
    product = await startProduct(first, { home });
    yield* search('a third, by a server that has just started', third);
    for (const [measure, target] of [
      ['Files parsed on leaving a branch', `HEAD~${10 * COMMITS_AWAY}`],
      ['Files parsed on going back', '-'],
    ] as const) {
      git('checkout', '--quiet', target);
      yield { measure, unit: 'count', ours: (await product.data<{ parsed: number }>('smart_index', {})).parsed };
    }
  } finally {
    await product.stop();
  }
}

export default async function* worktrees({ corpora }: BenchInput): AsyncIterable<Row> {
  for (const [corpus, source] of corpora) {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'bench-worktrees-')));
    try {
      for await (const row of measure(source, scratch)) yield { ...row, corpus };
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
}
