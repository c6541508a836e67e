// NDCG@10 of a practice set's queries when their repositories lie in one workspace with many others.
//   --corpora <checkouts> --set queries=<file.jsonl> [--set among=<folder of other checkouts>] [--set home=<cache to keep>]
// With CODE_RESEARCH_CLUSTER_URL and a CODE_RESEARCH_CLUSTER_PREFIX of its own, it pushes them and asks the cluster too.
import { join, posix } from 'node:path';
import { checkoutsIn } from '../../../src/sources/checkouts.js';
import { mean, ndcg, type Place, readPracticeSet, targetsOf } from '../search/practice-set.js';
import type { Product } from '../product.js';
import type { BenchInput, Row } from '../suite.js';
import { startWorkspace, warmUp, WORKSPACE } from '../workspace.js';

interface Result extends Place {
  dataSource: { name: string };
}

/** Each query's two longest words, as text and in a regular expression, over the workspace and over the cluster. */
async function sameTextSearches(product: Product, queries: string[]): Promise<Row> {
  type Totals = { totalFiles: number; totalMatches: number; cut?: string };
  const outcomes: boolean[] = [];
  for (const [at, text] of queries.entries()) {
    const [word, other] = (text.match(/\w{4,}/g) ?? []).sort((a, b) => b.length - a.length);
    if (!word) continue;
    const query = at % 2 && other ? { query: `(?i)${word}.*${other}|${other}_?${word}`, regex: true } : { query: word };
    const [local, cluster] = await Promise.all(
      [WORKSPACE, { data_sources: ['cluster:*'] }].map((sources) =>
        product.data<Totals>('grep_search', { ...query, ...sources, max_results: 1 }),
      ),
    );
    if (!cluster!.cut)
      outcomes.push(local!.totalFiles === cluster!.totalFiles && local!.totalMatches === cluster!.totalMatches);
  }
  return {
    measure: `text searches of ${outcomes.length} with the same totals in the cluster`,
    unit: '',
    ours: outcomes.filter(Boolean).length,
  };
}

export default async function* workspaceQuality({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  const queriesFile = settings.get('queries');
  if (!queriesFile) return;
  const practice = readPracticeSet(queriesFile).filter(({ name }) => corpora.has(name));
  const own = practice.map(({ name, root }) => ({ name, path: join(corpora.get(name)!, root) }));
  const others = settings.has('among') ? checkoutsIn(settings.get('among')!) : [];
  const sources = [...own, ...others.filter(({ name }) => !corpora.has(name))];
  const product = await startWorkspace(sources, settings.get('home'));
  const ways: [string, (query: string, name: string) => object][] = [
    ['in its repository alone', (question, name) => ({ question, data_sources: [name] })],
    ['across the workspace', (question) => ({ question, ...WORKSPACE })],
    ['across it, naming the repository', (question, name) => ({ question: `${question} in ${name}`, ...WORKSPACE })],
  ];
  const inCluster: typeof ways = [
    ['in its repository of the cluster', (question, name) => ({ question, data_sources: [`cluster:${name}`] })],
    ['across the cluster', (question) => ({ question, data_sources: ['cluster:*'] })],
    [
      'across the cluster, naming it',
      (question, name) => ({ question: `${question} in ${name}`, data_sources: ['cluster:*'] }),
    ],
  ];
  try {
    if (process.env.CODE_RESEARCH_CLUSTER_URL) {
      for (const { name, path } of sources) product.cli('cluster', 'push', path, '--name', name);
      ways.push(...inCluster);
      yield await sameTextSearches(
        product,
        practice.flatMap(({ queries }) => queries.map(({ query }) => query)),
      );
    }
    await warmUp(product);
    for (const [way, callOf] of ways) {
      const means: number[] = [];
      for (const { name, root, queries } of practice) {
        const scores: number[] = [];
        for (const query of queries) {
          const { results } = await product.data<{ results: Result[] }>('semantic_search', callOf(query.query, name));
          const places = results.map((result) => ({
            ...result,
            path: result.dataSource.name.replace(/^cluster:|@\w+$/g, '') === name ? posix.join(root, result.path) : '',
          }));
          scores.push(ndcg(places, targetsOf(query)));
        }
        means.push(mean(scores));
      }
      yield {
        measure: `NDCG@10, ${way}`,
        corpus: `${own.length} of ${sources.length} repositories`,
        unit: '',
        ours: mean(means),
      };
    }
  } finally {
    await product.stop();
  }
}
