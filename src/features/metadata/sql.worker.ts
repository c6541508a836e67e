// A process of its own: the SQLite binding cannot interrupt a statement, and a thread in native code cannot be ended.
import { isMainThread, type MessagePort, parentPort, Worker } from 'node:worker_threads';
import { messageOf } from '../../platform/errors.js';
import { limits } from './schema.js';
import type { Outcome, Task } from './tasks.js';

const WATCH_MS = 10;
/** Past the server's own deadline, so it is reached only if the server has died. */
const ORPHAN_MS = 1000;

/** On a second thread, which still runs while the first is inside SQLite. */
function watch(port: MessagePort): void {
  let ticker: NodeJS.Timeout | undefined;
  port.on('message', (allowedMs: number) => {
    clearInterval(ticker);
    if (allowedMs === 0) return;
    const deadline = performance.now() + allowedMs + ORPHAN_MS;
    ticker = setInterval(() => {
      const isOver = process.memoryUsage.rss() > limits.megabytes * 2 ** 20 || performance.now() > deadline;
      if (isOver) process.kill(process.pid, 'SIGKILL');
    }, WATCH_MS);
  });
  port.postMessage('watching');
}

async function serve(): Promise<void> {
  const watcher = new Worker(new URL(import.meta.url));
  const isWatching = new Promise((resolve) => watcher.once('message', resolve));
  const [{ selectRows }, { writeRows }] = await Promise.all([
    import('./select-rows.js'),
    import('./write-rows.js'),
    isWatching,
  ]);
  const perform = (task: Task): Outcome => {
    watcher.postMessage(task.kind === 'select' ? task.milliseconds : 0);
    try {
      if (task.kind === 'select') return selectRows(task);
      writeRows(task);
      return {};
    } catch (error) {
      return { fault: messageOf(error) };
    } finally {
      watcher.postMessage(0);
    }
  };
  watcher.unref();
  process.on('message', (task: Task) => process.send!(perform(task)));
  process.send!({});
}

if (isMainThread) await serve();
else watch(parentPort!);
