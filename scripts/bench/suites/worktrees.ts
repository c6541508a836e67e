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
  const [first, second, home] = ['first', 'second', 'home'].map((name) => join(scratch, name)) as [
    string,
    string,
    string,
  ];
  execFileSync('git', ['clone', '--quiet', '--shared', source, first]);
  const git = (...args: string[]): unknown => execFileSync('git', args, { cwd: first });
  git('worktree', 'add', '--quiet', '--detach', second, `HEAD~${COMMITS_AWAY}`);
  const start = (folder: string): ReturnType<typeof startProduct> => startProduct(folder, { home });
  const times: number[] = [];
  for (const [name, folder] of Object.entries({ first, second })) {
    const product = await start(folder);
    times.push(
      await timeMs(() => product.text('smart_search', { query: 'retry a failed request' })).finally(product.stop),
    );
    yield { measure: `First search in the ${name} worktree`, unit: 'ms', ours: times.at(-1)! };
    yield { measure: `Cache after the ${name} worktree`, unit: 'MiB', ours: megabytesIn(home) };
  }
  yield { measure: 'The second is sooner by', unit: 'times', ours: times[0]! / times[1]! };

  const product = await start(first);
  try {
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
