/** The floor under a cold index: the same files through the same grammars on as many threads, and nothing else. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { DEFAULT_WORKERS } from '../../../src/store/settings.js';
import { ripgrep } from '../corpus-copy.js';

export interface ParsingJob {
  folder: string;
  paths: string[];
  /** The position of the next path that no thread has taken. */
  next: Int32Array;
}

/** A thread does not inherit the loader of TypeScript. */
const START = `import(${JSON.stringify(import.meta.resolve('tsx/esm/api'))}).then(({ tsImport }) =>
  tsImport('./parsing-thread.ts', ${JSON.stringify(import.meta.url)}))`;

/** The time that a thread spends in tree-sitter, on average. Starting, reading and decoding are left out. */
export async function bareParsingSeconds(folder: string): Promise<number> {
  const paths = ripgrep(folder, '--files', '--hidden', '--glob=!.git');
  const workerData: ParsingJob = { folder, paths, next: new Int32Array(new SharedArrayBuffer(4)) };
  const threads = Array.from({ length: DEFAULT_WORKERS }, () => new Worker(START, { eval: true, workerData }));
  const results = await Promise.all(threads.map((thread) => once(thread, 'message')));
  await Promise.all(threads.map((thread) => thread.terminate()));
  return results.reduce((sum, [ms]) => sum + ms, 0) / threads.length / 1000;
}
