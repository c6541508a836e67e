// `history` of sampled functions, against git. `introducedBy` should be the oldest commit of `git log -L` on the
// function's lines, or else of `git log -S` on its name or declaration. Each case that is neither is printed, to be
// read. `--set functions=N` is the number for each corpus, and `--set seed=TEXT` picks other ones.
import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../../../src/tools/history/report.js';
import { type Product, startProduct } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

/** Long enough for the server to write its commit-graph. */
const SETTLING_MS = 4000;

type Sample = [path: string, name: string, qualifiedName: string, startLine: number, endLine: number];

interface Outcome {
  agrees?: '-L' | '-S';
  ms: number;
  gitMs: number;
  chars: number;
  gitChars: number;
}

function gitLog(folder: string, ...args: string[]): string {
  return spawnSync('git', ['-C', folder, 'log', ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout;
}

const oldestIn = (log: string): string | undefined => log.match(/(?<=^commit )[\da-f]{40}/gm)?.at(-1);

async function samplesOf(product: Product, count: number, seed: string): Promise<Sample[]> {
  const step = 1000 + (parseInt(hash('sha1', seed).slice(0, 6), 16) % 9000);
  const statement =
    'SELECT path, name, qualified_name, start_line, end_line FROM symbols ' +
    "WHERE kind IN ('function', 'method') AND role = 'source' AND NOT is_test AND lines >= 3 " +
    `ORDER BY (start_line * 31 + end_line * 17 + length(identifier) * 101) * ${step} % 10007, identifier LIMIT ${count}`;
  const { rows } = await product.data<{ rows: Sample[] }>('query_artifact_metadata', { statement });
  return rows;
}

async function outcomeOf(product: Product, folder: string, sample: Sample): Promise<Outcome> {
  const [path, name, symbol_name, start_line, end_line] = sample;
  const query = { file_path: path, symbol_name, start_line };
  let [text, byLines] = ['', ''];
  const ms = await timeMs(async () => (text = await product.text('history', query)));
  const gitMs = await timeMs(() => (byLines = gitLog(folder, `-L${start_line},${end_line}:${path}`)));
  const { introducedBy } = await product.data<Report>('history', query);
  const lines = readFileSync(join(folder, path), 'utf8').split('\n');
  const line = lines.slice(start_line - 1).find((each) => each.includes(name)) ?? name;
  const declaration = line.slice(0, line.lastIndexOf(name, line.indexOf(name) + 1) + name.length + 1).trim();
  const isOldestWith = (needle: string): boolean => oldestIn(gitLog(folder, '-s', `-S${needle}`)) === introducedBy;
  const agrees = oldestIn(byLines) === introducedBy ? '-L' : [declaration, name].some(isOldestWith) ? '-S' : undefined;
  if (!agrees) console.error(`To read: git log -L gives ${oldestIn(byLines)}, and history\n${text}\n`);
  return { agrees, ms, gitMs, chars: text.length, gitChars: byLines.length };
}

function rowsOf(corpus: string, outcomes: Outcome[]): Row[] {
  const count = (measure: string, holds: (outcome: Outcome) => boolean): Row => {
    return { measure, corpus, unit: '', ours: outcomes.filter(holds).length };
  };
  const beside = (
    measure: string,
    unit: string,
    share: number,
    ours: 'ms' | 'chars',
    git: 'gitMs' | 'gitChars',
  ): Row => {
    const at = (field: typeof ours | typeof git): number =>
      percentile(
        outcomes.map((each) => each[field]),
        share,
      );
    return { measure, corpus, unit, ours: at(ours), peer: { name: 'git log -L', value: at(git) } };
  };
  return [
    count('functions', () => true),
    count('introducedBy as git log -L', ({ agrees }) => agrees === '-L'),
    count('else as git log -S', ({ agrees }) => agrees === '-S'),
    count('slower than git log -L', ({ ms, gitMs }) => ms > gitMs),
    beside('history, median', 'ms', 0.5, 'ms', 'gitMs'),
    beside('history, slowest', 'ms', 1, 'ms', 'gitMs'),
    beside('reply, median', 'characters', 0.5, 'chars', 'gitChars'),
    beside('reply, longest', 'characters', 1, 'chars', 'gitChars'),
  ];
}

export default async function* history({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  for (const [corpus, folder] of corpora) {
    if (!existsSync(join(folder, '.git'))) continue;
    const product = await startProduct(folder);
    try {
      const [first, ...samples] = await samplesOf(
        product,
        Number(settings.get('functions') ?? 34) + 1,
        settings.get('seed') ?? '',
      );
      const ms = await timeMs(() => product.text('history', { file_path: first![0], symbol_name: first![2] }));
      yield { measure: 'history, first call', corpus, unit: 'ms', ours: ms };
      await sleep(SETTLING_MS);
      const outcomes: Outcome[] = [];
      for (const sample of samples) outcomes.push(await outcomeOf(product, folder, sample));
      yield* rowsOf(corpus, outcomes);
    } finally {
      await product.stop();
    }
  }
}
