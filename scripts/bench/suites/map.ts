// The repository map and the SQL tools, once the index is built.
import { startProduct } from '../product.js';
import { type BenchInput, type Row, timeMs } from '../suite.js';

const STATEMENTS = {
  files: 'SELECT language, sum(lines) FROM files GROUP BY 1',
  symbols: 'SELECT identifier, complexity FROM symbols ORDER BY 2 DESC LIMIT 10',
  imports: 'SELECT target, count(*) FROM imports GROUP BY 1 ORDER BY 2 DESC LIMIT 10',
};
const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n';

export default async function* map({ corpora }: BenchInput): AsyncIterable<Row> {
  for (const [corpus, folder] of corpora) {
    const product = await startProduct(folder);
    const row = (measure: string, ours: number, unit = 'ms'): Row => ({ measure, corpus, unit, ours });
    const draw = (): Promise<string> => product.text('get_repository_ontology', {});
    const select = (statement: string): Promise<string> => product.text('query_artifact_metadata', { statement });
    try {
      await product.data('smart_index', {});
      yield row('Map, first', await timeMs(draw));
      yield row('Map, size', (await draw()).length / 4, 'tokens');
      for (const [table, statement] of Object.entries(STATEMENTS)) {
        yield row(`SQL over ${table}, first`, await timeMs(() => select(statement)));
      }
      const stopped = timeMs(() => select(ENDLESS).catch(() => undefined));
      yield row('Map during an endless statement', await timeMs(draw));
      yield row('An endless statement is stopped', await stopped);
    } finally {
      await product.stop();
    }
  }
}
