// Warm smart_search over HTTP, on each corpus.
import { startProduct } from '../product.js';
import { type BenchInput, medianMs, percentile, type Row, timeMs } from '../suite.js';

const SUBJECTS = [
  'connection',
  'buffer',
  'request',
  'cache entry',
  'timer',
  'configuration',
  'file path',
  'error message',
];
const FORMS = [
  (subject: string) => `how is a ${subject} created and released`,
  (subject: string) => `${subject} validation`,
  (subject: string) => `where do we parse the ${subject} and check its size`,
];

export default async function* searchSpeed({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  for (const [corpus, folder] of corpora) {
    const product = await startProduct(folder, { home: settings.get('home') });
    try {
      const ask = (query: string): Promise<string> => product.text('smart_search', { query });
      await product.data('smart_index', { wait_seconds: 3600 });
      await medianMs(() => ask('read the next item from a list'), 100);
      const queries = SUBJECTS.flatMap((subject) => FORMS.map((form) => form(subject)));
      const timesOfAll = async (): Promise<number[]> => {
        const times: number[] = [];
        for (const query of queries) times.push(await timeMs(() => ask(query)));
        return times;
      };
      yield { measure: 'smart_search, a new query', corpus, unit: 'ms', ours: percentile(await timesOfAll(), 0.5) };
      const repeated = [...(await timesOfAll()), ...(await timesOfAll()), ...(await timesOfAll())];
      yield { measure: 'smart_search, warm', corpus, unit: 'ms', ours: percentile(repeated, 0.5) };
    } finally {
      await product.stop();
    }
  }
}
