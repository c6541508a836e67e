// A small process that runs programs for the server. It ends with the server, and ends what it is running.
import type { Order, Report } from './launcher.js';
import { runProgram } from './run-program.js';

const running = new Map<number, AbortController>();

// The callback takes the error of a server that has already left.
const report = (message: Report): void => void process.send?.(message, () => undefined);

process.on('message', ({ id, program }: Order) => {
  if (!program) return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  runProgram(program, (output) => report({ id, output }), controller.signal)
    .then(
      (exit) => report({ id, exit }),
      (error: Error) => report({ id, failure: error.message }),
    )
    .finally(() => running.delete(id));
});

process.on('disconnect', () => running.forEach((controller) => controller.abort()));
