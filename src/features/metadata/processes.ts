import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import pLimit from 'p-limit';
import { ToolError } from '../../platform/errors.js';
import { bundledFile } from '../../platform/package-info.js';
import { limits } from './schema.js';
import type { Outcome, Task } from './tasks.js';

const MAX_PROCESSES = 4;
/** Each holds 60 MB. Those that a burst of calls started go soon, or the next burst would keep them for ever. */
const IDLE_MS = { last: 60_000, spare: 3000 };
const NARROW = 'Filter before joining, join on (repository, path), end any recursion, or name fewer data_sources.';

/** The processes that run SQL, each one task at a time. One that must be stopped is killed. */
export class SqlProcesses {
  readonly #limit = pLimit(MAX_PROCESSES);
  readonly #running = new Set<ChildProcess>();
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();
  #isClosed = false;

  constructor(private readonly variables: NodeJS.ProcessEnv) {}

  run(task: Task, signal?: AbortSignal): Promise<Outcome> {
    return this.#limit(async () => {
      signal?.throwIfAborted();
      const child = this.#takeIdle() ?? (await this.#start());
      const reply = replyOf(child, task, signal);
      // A process that has died fails the reply by its exit.
      child.send(task, () => undefined);
      const outcome = await reply;
      this.#rest(child);
      return outcome;
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(
      [...this.#running].map((child) => {
        child.ref();
        return child.kill('SIGKILL') && once(child, 'exit');
      }),
    );
  }

  async #start(): Promise<ChildProcess> {
    if (this.#isClosed) throw new ToolError('unavailable', 'The server is stopping.');
    const options = {
      env: { ...this.variables, NODE_OPTIONS: '' },
      execArgv: [],
      stdio: 'ignore' as const,
      windowsHide: true,
    };
    const child = fork(bundledFile('sql.worker.js'), options);
    const forget = (): void => {
      clearTimeout(this.#idle.get(child));
      this.#idle.delete(child);
      this.#running.delete(child);
    };
    this.#running.add(child.on('exit', forget).on('error', forget));
    await replyOf(child);
    return child;
  }

  #takeIdle(): ChildProcess | undefined {
    const child = [...this.#idle.keys()].findLast(({ killed }) => !killed);
    if (!child) return undefined;
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
    child.ref();
    return child;
  }

  #rest(child: ChildProcess): void {
    child.unref();
    child.channel?.unref();
    this.#endAfter(child, IDLE_MS.spare);
  }

  #endAfter(child: ChildProcess, ms: number): void {
    const end = (): void => {
      const isLast = [...this.#running].every((other) => other === child || other.killed);
      if (isLast && ms < IDLE_MS.last) this.#endAfter(child, IDLE_MS.last);
      else child.kill('SIGKILL');
    };
    this.#idle.set(child, setTimeout(end, ms).unref());
  }
}

/** The next message of a process. It fails only once the process is gone. */
function replyOf(child: ChildProcess, task?: Task, signal?: AbortSignal): Promise<Outcome> {
  const isSelect = task?.kind === 'select';
  let failure: unknown = isSelect
    ? new ToolError(
        'too_large',
        `Stopped: the statement's process ended, as it does past ${limits.megabytes} MB of memory. ${NARROW}`,
      )
    : new ToolError('unavailable', 'The SQL process did not start, or ended early. Call again.');
  const stop = (reason: unknown): void => {
    failure = reason;
    child.kill('SIGKILL');
  };
  const cancel = (): void => stop(signal?.reason);
  const late = (ms: number): void =>
    stop(new ToolError('too_large', `Stopped: the statement ran for ${ms / 1000} s. ${NARROW}`));
  const timer = isSelect ? setTimeout(late, task.milliseconds, task.milliseconds) : undefined;
  signal?.addEventListener('abort', cancel);
  return new Promise((resolve, reject) => {
    const settle = (outcome?: Outcome): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      child.off('message', settle).off('exit', fail).off('error', fail);
      if (outcome) resolve(outcome);
      else reject(failure);
    };
    const fail = (): void => settle();
    child.on('message', settle).on('exit', fail).on('error', fail);
  });
}
