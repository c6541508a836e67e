/**
 * Counts wrong answers after edits, a branch switch and kills, on a copy of each corpus.
 * `--set rounds=1000`, `--set switches=1`, `--set kills=20`; 0 leaves a check out.
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type CorpusCopy, onCopies, sourceFiles } from '../corpus-copy.js';
import { type Product, startProduct } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

const QUERIES = ['parse error', 'read config file', 'open', 'close', 'get', 'init', 'validate input', 'write', 'test'];

interface Search {
  results: { path: string; name: string }[];
}

function seededRandom(): (below: number) => number {
  let state = 4;
  return (below) => Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * below);
}

/** Always of one length, so that a rewrite keeps the file's size. */
const nameFor = (round: number): string =>
  `zq${[...String(round).padStart(6, '0')].map((digit) => 'bcdfghjkmn'[Number(digit)]).join('')}q`;

/** Where the index and text search each find a function. */
async function placesOf(product: Product, path: string, name: string): Promise<string[][]> {
  const [search, grep] = await Promise.all([
    product.data<Search>('smart_search', { query: name }),
    product.data<{ files?: { path: string }[] }>('localSearchCode', { pattern: name, path }),
  ]);
  const found = [search.results.filter((result) => result.name === name), grep.files ?? []];
  return found.map((hits) => hits.map((hit) => hit.path.replace(`${path}/`, '')));
}

async function* editRounds({ folder, home }: CorpusCopy, rounds: number): AsyncIterable<Row> {
  const random = seededRandom();
  const product = await startProduct(folder, { home });
  await product.data('smart_index', { wait_seconds: 3600 });
  const hasNoOwnRules = (path: string): boolean =>
    path === '.' || (!fs.existsSync(join(folder, path, '.gitignore')) && hasNoOwnRules(dirname(path)));
  const folders = [...new Set(sourceFiles(folder).map(dirname))].filter(hasNoOwnRules);
  const written = new Map<string, string>();
  const times: number[] = [];
  let stale = 0;
  for (let round = 0; round < rounds; round++) {
    const action = written.size < 5 ? 'create' : ['create', 'rewrite', 'rename', 'delete'][random(4)];
    const [oldName = '', oldPath = ''] = action === 'create' ? [] : [...written][random(written.size)]!;
    const name = action === 'create' || action === 'rewrite' ? nameFor(round) : oldName;
    const newPath = join(folders[random(folders.length)]!, random(3) ? '' : `new${round}`, `edit${round}.py`);
    const path = action === 'rewrite' ? oldPath : newPath;
    written.delete(oldName);
    if (action === 'delete') fs.rmSync(join(folder, oldPath));
    else {
      fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
      if (action === 'rename') fs.renameSync(join(folder, oldPath), join(folder, path));
      else fs.writeFileSync(join(folder, path), `def ${name}():\n    pass\n`);
      written.set(name, path);
    }
    for (const asked of action === 'rewrite' ? [name, oldName] : [name]) {
      const expected = written.has(asked) ? [written.get(asked)] : [];
      const check = async (): Promise<void> => {
        if (!isDeepStrictEqual(await placesOf(product, folder, asked), [expected, expected])) stale++;
      };
      const time = await timeMs(check);
      if (asked === name) times.push(time);
    }
  }
  await product.stop();
  yield { measure: `Stale answers in ${rounds} edits`, unit: '', ours: stale };
  yield { measure: 'Ranked and text search after an edit, median', unit: 'ms', ours: percentile(times, 0.5) };
}

async function answersOf(product: Product): Promise<unknown[]> {
  const { files, symbols, skipped } = await product.data<Record<string, unknown>>('smart_index', {});
  const answers: unknown[] = [files, symbols, skipped];
  for (const query of QUERIES) {
    answers.push(await product.text('smart_search', { query, include_scores: true }));
    if (!query.includes(' ')) answers.push(await product.text('smart_callers', { symbol_name: query }));
  }
  return answers;
}

async function freshAnswers(folder: string): Promise<unknown[]> {
  const product = await startProduct(folder);
  return answersOf(product).finally(() => product.stop());
}

const countDiffering = (answers: unknown[], expected: unknown[]): number =>
  answers.filter((answer, position) => !isDeepStrictEqual(answer, expected[position])).length;

async function* branchSwitches({ folder }: CorpusCopy, switches: number): AsyncIterable<Row> {
  const git = (command: string): unknown =>
    execFileSync('git', `-c user.name=b -c user.email=b@example.com ${command}`.split(' '), {
      cwd: folder,
      stdio: 'ignore',
    });
  ['init -b one', 'add -A', 'commit -m one', 'switch -c two'].forEach(git);
  for (const [count, path] of sourceFiles(folder)
    .map((name) => join(folder, name))
    .entries()) {
    if (count % 11 === 0) fs.rmSync(path);
    else if (count % 7 === 0) fs.renameSync(path, path.replace(/\.\w+$/, '_moved$&'));
    else if (count % 5 === 0) fs.writeFileSync(path, `\n\n${fs.readFileSync(path, 'utf8').replaceAll('get', 'open')}`);
  }
  ['add -A', 'commit -m two'].forEach(git);
  const product = await startProduct(folder);
  await answersOf(product);
  let differing = 0;
  for (let count = 0; count < switches; count++) {
    git(`switch ${count % 2 ? 'two' : 'one'}`);
    differing += countDiffering(await answersOf(product), await freshAnswers(folder));
  }
  await product.stop();
  yield { measure: `Answers unlike a fresh index's after ${switches} branch switches`, unit: '', ours: differing };
}

async function* kills({ folder, home }: CorpusCopy, count: number): AsyncIterable<Row> {
  const random = seededRandom();
  let product = await startProduct(folder, { home });
  const buildMs = await timeMs(() => product.data('smart_index', { force: true }));
  const expected = await answersOf(product);
  let differing = 0;
  for (let kill = 0; kill < count; kill++) {
    product.data('smart_index', { force: true }).catch(() => undefined);
    // A second build is quicker than the first, whose threads were cold.
    await sleep(random(buildMs * 0.7));
    await product.stop('SIGKILL');
    product = await startProduct(folder, { home });
    differing += countDiffering(await answersOf(product), expected);
  }
  await product.stop();
  yield { measure: `Wrong answers after ${count} kills while indexing`, unit: '', ours: differing };
}

export default function freshness(input: BenchInput): AsyncIterable<Row> {
  const checks = [
    ['rounds', 1000, editRounds],
    ['switches', 2, branchSwitches],
    ['kills', 20, kills],
  ] as const;
  return onCopies(input, async function* (copy) {
    for (const [name, standard, check] of checks) {
      const count = Number(input.settings.get(name) ?? standard);
      if (count > 0) yield* check(copy, count);
    }
  });
}
