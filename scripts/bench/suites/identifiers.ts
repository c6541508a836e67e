// Whether identifiers lead back to what they name. It samples each corpus's symbols, follows their relationships, and
// sends all that it was given to the other tools. `--set symbols=n` sets the sample; each failure goes to stderr.
import { startProduct } from '../product.js';
import type { BenchInput, Row } from '../suite.js';

interface Place {
  identifier: string;
  line: number;
}

interface Artifact {
  found: boolean;
  kind: string;
  startLine: number;
  endLine: number;
  resolvedIdentifier?: string;
  relationships?: object;
}

type Call = <Data>(tool: string, query: object) => Promise<Data>;

async function sampleOf(call: Call, size: number): Promise<Place[]> {
  const order = '(start_line * 7919 + length(identifier) * 104729) % 1009';
  const statement = `SELECT identifier, start_line FROM symbols ORDER BY ${order} LIMIT ${size}`;
  const { rows } = await call<{ rows: [string, number][] }>('query_artifact_metadata', { statement });
  const places = rows.map(([identifier, line]) => ({ identifier, line }));
  for (const { identifier } of [...places]) {
    const { relationships } = await call<{ relationships: { items: { identifier: string; startLine: number }[] }[] }>(
      'get_artifact_relationships',
      { identifier, profile: 'all_relevant', max_count_per_type: 2 },
    );
    places.push(...relationships.flatMap(({ items }) => items.map((each) => ({ ...each, line: each.startLine }))));
  }
  return [...new Map(places.map((place) => [place.identifier, place])).values()];
}

async function faultOf(call: Call, { identifier, line }: Place): Promise<string | undefined> {
  const [artifact] = (await call<{ artifacts: [Artifact] }>('fetch_artifacts', { identifiers: [identifier] }))
    .artifacts;
  if (!artifact.found) return 'not found';
  if (artifact.resolvedIdentifier) return `led to ${artifact.resolvedIdentifier}`;
  if (line < artifact.startLine || line > artifact.endLine) return `lacks line ${line}`;
  if (!['function', 'method', 'constructor'].includes(artifact.kind)) return undefined;
  const { targets } = await call<{ targets: unknown[] }>('smart_callees', { symbol_name: identifier });
  return targets.length > 0 ? undefined : 'unknown to the call graph';
}

export default async function* identifiers({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  for (const [corpus, folder] of corpora) {
    const product = await startProduct(folder);
    try {
      const call: Call = (tool, query) => product.data(tool, query);
      await call('smart_index', {});
      const places = await sampleOf(call, Number(settings.get('symbols') ?? 100));
      let working = 0;
      for (const place of places) {
        const fault = await faultOf(call, place);
        if (fault) console.error(`${place.identifier}: ${fault}`);
        else working++;
      }
      yield { measure: 'identifiers tried', corpus, unit: 'count', ours: places.length };
      yield { measure: 'identifiers that work', corpus, unit: 'count', ours: working };
    } finally {
      await product.stop();
    }
  }
}
