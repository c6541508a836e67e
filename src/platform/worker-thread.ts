import { Piscina } from 'piscina';
import { bundledFile } from './package-info.js';

/** A thread, or a few, that run a bundled worker's tasks. With `idleMs` they start on demand and end when idle. */
export function workerThread<Task, Result>(worker: string, idleMs?: number, maxThreads = 1): Piscina<Task, Result> {
  const thread = new Piscina<Task, Result>({
    filename: bundledFile(worker),
    maxThreads,
    ...(idleMs === undefined ? { minThreads: 1 } : { minThreads: 0, idleTimeout: idleMs }),
    atomics: 'disabled',
    recordTiming: false,
  });
  // A failure reaches the task that was running, if one was, and the thread is replaced.
  thread.on('error', () => undefined);
  return thread;
}
