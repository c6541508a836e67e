// A small process that runs programs for the server. It ends with the server, and ends what it is running.
import type { Order, Report } from './launcher.js';
import { runProgram } from './run-program.js';

/** Ripgrep writes once for each file. A message for each would take a core from it. */
const BATCH = { ms: 20, chars: 1 << 16 };

const running = new Map<number, AbortController>();

// The callback takes the error of a server that has already left.
const report = (message: Report): void => void process.send?.(message, () => undefined);

process.on('message', ({ id, program }: Order) => {
  if (!program) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  let pending = '';
  const flush = (): void => {
    if (pending) report({ id, output: pending });
    pending = '';
  };
  const timer = setInterval(flush, BATCH.ms);
  const collect = (output: string): void => {
    pending += output;
    if (pending.length >= BATCH.chars) flush();
  };
  runProgram(program, collect, controller.signal)
    .finally(() => {
      clearInterval(timer);
      flush();
    })
    .then(
      (exit) => report({ id, exit }),
      (error: Error) => report({ id, failure: error.message }),
    )
    .finally(() => running.delete(id));
});

process.on('disconnect', () => running.forEach((controller) => controller.abort()));
