// NDCG@10 of the shipped weights on a practice set. `scripts/ranker/fit.ts` gives the cross-validated figure.
//   --corpora <checkouts> --set queries=<file.jsonl> [--set model=<embedding model>] [--set home=<cache to keep>]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { search } from '../../../src/search/search.js';
import { type Engine, openEngines } from '../search/engine.js';
import { mean, ndcg, type PracticeRepository, readPracticeSet, targetsOf } from '../search/practice-set.js';
import type { BenchInput, Row } from '../suite.js';

async function scoreOf({ root, queries }: PracticeRepository, { index, context }: Engine): Promise<number> {
  const scores: number[] = [];
  for (const query of queries) {
    const { hits } = await search(index, query.query, { limit: 10 }, context);
    const places = hits.map(({ file, startLine, endLine }) => ({
      path: posix.join(root, file.path),
      startLine,
      endLine,
    }));
    scores.push(ndcg(places, targetsOf(query)));
  }
  return mean(scores);
}

export default async function* searchQuality({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  const file = settings.get('queries');
  if (!file) throw new Error('Name the practice set: --set queries=<file.jsonl>');
  const repositories = readPracticeSet(file).filter(({ name }) => corpora.has(name));
  const home = settings.get('home') ?? mkdtempSync(join(tmpdir(), 'bench-home-'));
  const engines = openEngines(home, settings.get('model'));
  const row = (corpus: string, ours: number, value: number): Row => ({
    measure: 'NDCG@10',
    corpus,
    unit: '',
    ours,
    peer: { name: 'semble, as published', value },
  });
  try {
    const scores: number[] = [];
    for (const repository of repositories) {
      const { name, root, semble_ndcg10: published } = repository;
      scores.push(await scoreOf(repository, await engines.open(join(corpora.get(name)!, root))));
      yield row(name, scores.at(-1)!, published);
    }
    yield row('mean', mean(scores), mean(repositories.map((repository) => repository.semble_ndcg10)));
  } finally {
    await engines.close();
    if (!settings.has('home')) rmSync(home, { recursive: true, force: true });
  }
}
