// Whether a workspace's graph equals a monorepo's. Each corpus is a folder of packages, read first as one repository
// and then as a workspace of them. `--set symbols=n` sets the sample; each difference goes to stderr.
import type { BenchInput, Row } from '../suite.js';
import { type Product, startProduct } from '../product.js';

interface Item {
  identifier: string;
  callSites: { why?: string }[];
}

/** `repo::pkg/a.py::f` as the workspace names it: `pkg::a.py::f`. */
const inWorkspace = (identifier: string): string => identifier.replace(/^.*?::([^/]+)\//, '$1::');
const sourceOf = (identifier: string): string => identifier.split('::')[0]!;

async function sureCalls(product: Product, identifier: string, group: 0 | 1): Promise<string[]> {
  const query = { identifier, max_count_per_type: 1000 };
  const { relationships = [] } = await product.data<{ relationships?: { items: Item[] }[] }>(
    'get_artifact_relationships',
    query,
  );
  const items = relationships[group]?.items ?? [];
  return items.filter(({ callSites }) => !callSites[0]?.why).map((item) => item.identifier);
}

/** For each function of a sample, what it calls in other packages. */
async function crossingsOf(product: Product, size: number): Promise<Map<string, string[]>> {
  const statement = `SELECT DISTINCT identifier FROM symbols WHERE kind IN ('function', 'method') AND end_line - start_line > 8
    ORDER BY (start_line * 7919 + length(identifier) * 104729) % 1009 LIMIT ${size}`;
  const { rows } = await product.data<{ rows: [string][] }>('query_artifact_metadata', { statement });
  const crossings = new Map<string, string[]>();
  for (const [identifier] of rows) {
    const callees = (await sureCalls(product, identifier, 0)).map(inWorkspace);
    crossings.set(
      inWorkspace(identifier),
      callees.filter((each) => sourceOf(each) !== sourceOf(inWorkspace(identifier))),
    );
  }
  return crossings;
}

export default async function* borders({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  for (const [corpus, folder] of corpora) {
    const product = await startProduct(folder);
    try {
      await product.data('smart_index', {});
      const crossings = await crossingsOf(product, Number(settings.get('symbols') ?? 150));
      product.cli('sources', 'add-workspace', folder, '--name', 'split');
      const { data_sources } = await product.data<{ data_sources: { name: string; type: string }[] }>(
        'get_data_sources',
        { ready_only: false },
      );
      const names = new Set([...crossings].flat(2).map(sourceOf));
      const members = data_sources.map(({ name }) => name).filter((name) => names.has(name));
      for (const path of members) await product.data('smart_index', { path });
      const counts = { 'calls across packages': 0, 'found in the workspace': 0, 'found only there': 0 };
      for (const [caller, wanted] of crossings) {
        if (!members.includes(sourceOf(caller))) continue;
        const found = (await sureCalls(product, caller, 0)).filter((each) => sourceOf(each) !== sourceOf(caller));
        const [missed, extra] = [
          wanted.filter((each) => !found.includes(each)),
          found.filter((each) => !wanted.includes(each)),
        ];
        if (missed.length + extra.length > 0)
          console.error(`${caller} lacks [${missed.join()}] and adds [${extra.join()}]`);
        counts['calls across packages'] += wanted.length;
        counts['found in the workspace'] += wanted.length - missed.length;
        counts['found only there'] += extra.length;
      }
      for (const [measure, ours] of Object.entries(counts)) yield { measure, corpus, unit: 'count', ours };
    } finally {
      await product.stop();
    }
  }
}
