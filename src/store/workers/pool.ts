import type { Piscina } from 'piscina';
import { messageOf, ToolError } from '../../platform/errors.js';
import { bundledFile } from '../../platform/package-info.js';
import { defineService } from '../../platform/services.js';
import { type IndexSettings, indexSettings } from '../settings.js';
import {
  type BatchResult,
  type BatchTask,
  CRASHED,
  type DescribedFile,
  type FilesTask,
  type FileTask,
  type Folder,
  type GivenFile,
  type ParsedFile,
  REFUSAL,
  type Tasks,
} from './tasks.js';

export const WORKER_FILE = 'index.worker.js';
const IDLE_THREAD_MS = 10_000;
// Under a stated limit V8 lets less garbage pile up. A larger nursery lets most syntax trees die in it.
const HEAP_LIMITS = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 96 };
const WATCHDOG_CHECKS = 10;
const NO_FILE = -1;

function sharedNumber(value: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)).fill(value);
}

/** The threads that read, parse and write. A file that crashes or hangs one is skipped, and the rest go on. */
export class WorkerPool {
  #pool?: Promise<Piscina>;
  readonly #startFailures = new WeakMap<Piscina, unknown>();
  #isClosed = false;

  constructor(
    private readonly settings: IndexSettings,
    private readonly filename: string = bundledFile(WORKER_FILE),
  ) {}

  /** How many batches of one index to run at once. */
  get width(): number {
    return this.settings.workers;
  }

  /** Starts a thread ahead of its first task, which reports any failure. */
  warmUp(): void {
    this.#open().catch(() => undefined);
  }

  async run<Name extends 'prepare' | 'collect' | 'seal' | 'importParcel'>(
    name: Name,
    task: Parameters<Tasks[Name]>[0],
  ): Promise<ReturnType<Tasks[Name]>> {
    const pool = await this.#open();
    return pool.run(task, { name }).catch((error: unknown) => Promise.reject(this.#startFailures.get(pool) ?? error));
  }

  /** After an abort the worker stores the files that it has done, and then this rejects. */
  async indexBatch(task: Omit<BatchTask, 'cursor' | 'stop'>, signal: AbortSignal): Promise<BatchResult> {
    signal.throwIfAborted();
    const stoppable = { ...task, stop: sharedNumber(0) };
    const stop = (): number => Atomics.store(stoppable.stop, 0, 1);
    signal.addEventListener('abort', stop);
    try {
      return await this.#runOverFiles('indexBatch', stoppable);
    } finally {
      signal.removeEventListener('abort', stop);
      signal.throwIfAborted();
    }
  }

  parseFile(folder: Folder, path: string): Promise<ParsedFile> {
    return this.#runOverFiles('parseFile', { folder, files: [{ path }] });
  }

  describeFiles(folder: Folder, files: GivenFile[]): Promise<DescribedFile[]> {
    return this.#runOverFiles('describeFiles', { folder, files });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#pool)?.destroy();
  }

  async #open(): Promise<Piscina> {
    if (this.#isClosed) throw new ToolError('unavailable', 'The server is stopping.');
    this.#pool ??= import('piscina').then(({ Piscina }) => {
      const pool = new Piscina({
        filename: this.filename,
        minThreads: 1,
        // One to spare, so that an outline does not queue behind a build.
        maxThreads: this.width + 1,
        idleTimeout: IDLE_THREAD_MS,
        resourceLimits: HEAP_LIMITS,
        atomics: 'disabled',
        recordTiming: false,
      });
      // An idle thread is replaced. One that cannot start is not, and the queued tasks would wait for ever.
      return pool.on('error', (error) => {
        if (pool.threads.length > 0 || this.#startFailures.has(pool)) return;
        this.#startFailures.set(pool, error);
        this.#pool = undefined;
        void pool.destroy();
      });
    });
    return this.#pool;
  }

  /** A thread can die through no fault of the file in hand, so it takes a second failure at one place to count. */
  async #runOverFiles<Result>(name: keyof Tasks, task: Omit<FilesTask<FileTask>, 'cursor'>): Promise<Result> {
    for (const failedAt = new Set<number>(); ;) {
      const pool = await this.#open();
      const cursor = sharedNumber(NO_FILE);
      const hang = new AbortController();
      const watchdog = this.#watch(cursor, () => hang.abort());
      try {
        return await pool.run({ ...task, cursor }, { name, signal: hang.signal });
      } catch (error) {
        if (this.#startFailures.has(pool)) throw this.#startFailures.get(pool);
        if ((error as Error).cause === REFUSAL)
          throw new ToolError('unavailable', messageOf(error), { cause: REFUSAL });
        const position = Atomics.load(cursor, 0);
        const culprit = task.files[position];
        if (hang.signal.aborted || failedAt.has(position)) {
          if (!culprit || culprit.fault) throw error;
          culprit.fault = hang.signal.aborted ? `took over ${this.settings.fileSeconds} s` : CRASHED;
        }
        failedAt.add(position);
      } finally {
        clearInterval(watchdog);
      }
    }
  }

  /** Counts checks and not the clock, which also runs while a laptop sleeps. */
  #watch(cursor: Int32Array, onHang: () => void): NodeJS.Timeout {
    let last = NO_FILE;
    let checksOnFile = 0;
    return setInterval(
      () => {
        const position = Atomics.load(cursor, 0);
        checksOnFile = position === last && position !== NO_FILE ? checksOnFile + 1 : 0;
        last = position;
        if (checksOnFile >= WATCHDOG_CHECKS) onHang();
      },
      (this.settings.fileSeconds * 1000) / WATCHDOG_CHECKS,
    );
  }
}

export const workerPool = defineService({
  create: (services) => new WorkerPool(indexSettings(services)),
  close: (instance) => instance.close(),
});
