import { Piscina } from 'piscina';
import { bundledFile } from './package-info.js';

/** One thread that runs a bundled worker's tasks in turn. With `idleMs` it starts on demand and ends when idle. */
export function workerThread<Task, Result>(worker: string, idleMs?: number): Piscina<Task, Result> {
  const thread = new Piscina<Task, Result>({
    filename: bundledFile(worker),
    maxThreads: 1,
    ...(idleMs === undefined ? { minThreads: 1 } : { minThreads: 0, idleTimeout: idleMs }),
    atomics: 'disabled',
  });
  // A failure reaches the task that was running, if one was, and the thread is replaced.
  thread.on('error', () => undefined);
  return thread;
}
