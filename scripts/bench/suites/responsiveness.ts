// How long `/health` waits while a long call runs.
import { setTimeout as sleep } from 'node:timers/promises';
import { type CorpusCopy, onCopies } from '../corpus-copy.js';
import type { Product } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';
import { startIndexed } from '../tools/channels.js';
import { pickSubjects } from '../tools/subjects.js';

const SUBJECTS = 8;
const PAUSE_MS = 2;

async function waitsDuring(product: Product, calls: [string, object][]): Promise<number[]> {
  let isRunning = true;
  const running = (async () => {
    for (const call of calls) await product.text(...call);
  })().finally(() => (isRunning = false));
  const waits: number[] = [];
  while (isRunning) {
    waits.push(await timeMs(() => product.get('/health')));
    await sleep(PAUSE_MS);
  }
  await running;
  return waits;
}

async function* measure(copy: CorpusCopy): AsyncIterable<Row> {
  const product = await startIndexed(copy);
  try {
    const subjects = await pickSubjects(product, copy.folder, SUBJECTS);
    const queries = {
      explore: subjects.map(({ words }) => ({ question: `How does it ${words}?` })),
      impact: subjects.map(({ name, path }) => ({ symbol_name: name, file_path: path })),
      get_repository_ontology: [{}],
    };
    for (const [tool, each] of Object.entries(queries)) {
      const waits = await waitsDuring(
        product,
        each.map((query) => [tool, query]),
      );
      yield { measure: `/health during ${tool}, p99`, unit: 'ms', ours: percentile(waits, 0.99) };
      yield { measure: `/health during ${tool}, slowest`, unit: 'ms', ours: percentile(waits, 1) };
    }
  } finally {
    await product.stop();
  }
}

export default (input: BenchInput): AsyncIterable<Row> => onCopies(input, measure);
