// NDCG@10 on a practice set, with cross-validation over repositories and an ablation.
//   --corpora <checkouts> --set queries=<file.jsonl> [--set model=<embedding model>] [--set home=<cache to keep>]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { topHits } from '../../../src/search/hits.js';
import { type RankedFile, scoreOf } from '../../../src/search/rank-files.js';
import { search } from '../../../src/search/search.js';
import { type Signal, SIGNAL_WEIGHTS, type Signals } from '../../../src/search/weights.js';
import { type Engine, openEngines } from '../search/engine.js';
import { type Example, fitWeights } from '../search/fit.js';
import {
  finds,
  mean,
  ndcg,
  type Place,
  type PracticeRepository,
  readPracticeSet,
  targetsOf,
} from '../search/practice-set.js';
import type { BenchInput, Row } from '../suite.js';

const FOLDS = 5;

interface Case extends Example {
  category: string;
  /** The score if the candidates were weighed so. */
  ndcg(weights: Signals, priorOf?: (file: RankedFile) => number): number;
}

async function casesOf({ root, queries }: PracticeRepository, { index, context }: Engine): Promise<Case[]> {
  const cases: Case[] = [];
  for (const query of queries) {
    const { files } = await search(index, query.query, { limit: 10 }, context);
    const targets = targetsOf(query);
    const placeOf = (path: string, startLine = 1, endLine = Infinity): Place => ({
      path: posix.join(root, path),
      startLine,
      endLine,
    });
    cases.push({
      category: query.category,
      files,
      isAnswer: files.map(({ file }) => targets.some((target) => finds(placeOf(file.path), target))),
      ndcg(weights, priorOf = ({ prior }) => prior) {
        const reranked = files.map((file) => ({ ...file, score: scoreOf({ ...file, prior: priorOf(file) }, weights) }));
        const hits = topHits(
          index,
          reranked.sort((a, b) => b.score - a.score),
          10,
        );
        return ndcg(
          hits.map(({ file, startLine, endLine }) => placeOf(file.path, startLine, endLine)),
          targets,
        );
      },
    });
  }
  return cases;
}

/** The mean over repositories of the mean over their queries. */
function average(repositories: Case[][], score: (each: Case, repository: number) => number): number {
  return mean(
    repositories.filter(({ length }) => length > 0).map((cases, at) => mean(cases.map((each) => score(each, at)))),
  );
}

function* summarise(all: Case[][], published: number): Iterable<Row> {
  const row = (measure: string, ours: number): Row => ({ measure: `NDCG@10, ${measure}`, unit: '', ours });
  const peer = { name: 'semble, as published', value: published };
  yield {
    ...row(
      'shipped weights',
      average(all, (each) => each.ndcg(SIGNAL_WEIGHTS)),
    ),
    peer,
  };

  const fitted = Array.from({ length: FOLDS }, (_, fold) =>
    fitWeights(all.filter((_, at) => at % FOLDS !== fold).flat()),
  );
  yield {
    ...row(
      'cross-validated',
      average(all, (each, at) => each.ndcg(fitted[at % FOLDS]!)),
    ),
    peer,
  };

  for (const category of new Set(all.flat().map((each) => each.category))) {
    const some = all.map((cases) => cases.filter((each) => each.category === category));
    yield row(
      `${category} queries`,
      average(some, (each) => each.ndcg(SIGNAL_WEIGHTS)),
    );
  }
  const signals = Object.keys(SIGNAL_WEIGHTS) as Signal[];
  const keeping = (isKept: (signal: Signal) => boolean): Signals =>
    Object.fromEntries(signals.map((signal) => [signal, isKept(signal) ? SIGNAL_WEIGHTS[signal] : 0])) as Signals;
  yield row(
    'BM25 alone',
    average(all, (each) =>
      each.ndcg(
        keeping((signal) => signal === 'content'),
        () => 1,
      ),
    ),
  );
  yield row(
    'without priors',
    average(all, (each) => each.ndcg(SIGNAL_WEIGHTS, () => 1)),
  );
  for (const left of signals) {
    const weights = keeping((signal) => signal !== left);
    yield row(
      `without ${left}`,
      average(all, (each) => each.ndcg(weights)),
    );
  }
}

export default async function* searchQuality({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  const file = settings.get('queries');
  if (!file) throw new Error('Name the practice set: --set queries=<file.jsonl>');
  const repositories = readPracticeSet(file).filter(({ name }) => corpora.has(name));
  const home = settings.get('home') ?? mkdtempSync(join(tmpdir(), 'bench-home-'));
  const engines = openEngines(home, settings.get('model'));
  try {
    const all: Case[][] = [];
    for (const repository of repositories) {
      const { name, root, semble_ndcg10: value } = repository;
      const cases = await casesOf(repository, await engines.open(join(corpora.get(name)!, root)));
      all.push(cases);
      const ours = mean(cases.map((each) => each.ndcg(SIGNAL_WEIGHTS)));
      yield { measure: 'NDCG@10', corpus: name, unit: '', ours, peer: { name: 'semble, as published', value } };
    }
    yield* summarise(all, mean(repositories.map((repository) => repository.semble_ndcg10)));
  } finally {
    await engines.close();
    if (!settings.has('home')) rmSync(home, { recursive: true, force: true });
  }
}
