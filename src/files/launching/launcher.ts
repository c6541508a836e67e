import { type ChildProcess, fork } from 'node:child_process';
import { bundledFile } from '../../platform/package-info.js';
import { defineService } from '../../platform/services.js';
import { type Exit, type OnOutput, type Program, runProgram } from './run-program.js';

/** Linux copies a process's page tables to start a program: some 2 ms for each 100 MB, on the request thread. */
const MAX_BYTES_TO_LAUNCH_DIRECTLY = process.platform === 'linux' ? 160 * 2 ** 20 : Infinity;

/** Without a program, it cancels the run of that id. */
export interface Order {
  id: number;
  program?: Program;
}

export type Report = { id: number } & ({ output: string } | { exit: Exit } | { failure: string });

function killGroupOf({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // None of them is left.
  }
}

/** Runs programs: itself while this process is small, and through a small helper process once it holds an index. */
export class Launcher {
  readonly #listeners = new Map<number, (report: Report) => void>();
  #helper?: ChildProcess;
  #lastId = 0;

  constructor(private readonly maxBytes: number = MAX_BYTES_TO_LAUNCH_DIRECTLY) {}

  run(program: Program, onOutput: OnOutput, signal: AbortSignal): Promise<Exit> {
    if (process.memoryUsage.rss() <= this.maxBytes) return runProgram(program, onOutput, signal);
    const id = ++this.#lastId;
    const helper = (this.#helper ??= this.#startHelper());
    // A helper that has gone is reported by its own events.
    const send = (order: Order): void => void helper.send(order, () => undefined);
    const cancel = (): void => send({ id });
    return new Promise<Exit>((resolve, reject) => {
      this.#listeners.set(id, (report) => {
        if ('output' in report) onOutput(report.output);
        else if ('exit' in report) resolve(report.exit);
        else reject(new Error(report.failure));
      });
      send({ id, program });
      if (signal.aborted) cancel();
      signal.addEventListener('abort', cancel);
    }).finally(() => {
      signal.removeEventListener('abort', cancel);
      this.#listeners.delete(id);
    });
  }

  close(): void {
    if (this.#helper?.connected) this.#helper.disconnect();
  }

  #startHelper(): ChildProcess {
    const helper = fork(bundledFile('launcher.worker.js'), {
      execArgv: [],
      env: {},
      // A process group of its own, in which what it started can be found after its death.
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const endRuns = (): void => {
      if (this.#helper !== helper) return;
      this.#helper = undefined;
      if (this.#listeners.size > 0) killGroupOf(helper);
      for (const [id, listener] of this.#listeners) listener({ id, exit: { exitCode: null, stderr: '' } });
    };
    return helper
      .on('message', (report: Report) => this.#listeners.get(report.id)?.(report))
      .on('disconnect', endRuns)
      .on('error', endRuns);
  }
}

export const launcher = defineService({ create: () => new Launcher(), close: (instance) => instance.close() });
