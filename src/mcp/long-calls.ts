// Many clients give up on a call after a minute, whatever progress it reports. A longer call is therefore answered
// with "Not ready" before that. Its work goes on, and the same call, sent again, takes it up.
import type { CallControls, ToolCall, ToolResult, ToolRunner } from '../tools/tool-runner.js';

const PATIENCE_MS = 50_000;
/** How long work goes on, or its answer is kept, with nobody asking. */
const KEPT_MS = 5 * 60_000;

interface Work {
  result: Promise<ToolResult>;
  stop: AbortController;
  startedAt: number;
  /** Of the request that now waits for it. */
  onProgress?: CallControls['onProgress'];
  expiry?: NodeJS.Timeout;
}

export class LongCalls {
  readonly #waiting = new Map<string, Work>();

  /** Callers who may not see the same things must differ in `who`. */
  around(run: ToolRunner, who = ''): ToolRunner {
    return async (call, { signal, onProgress } = {}) => {
      const keyOf = (): string => JSON.stringify([who, call]);
      const earlier = this.#waiting.size > 0 ? this.#take(keyOf()) : undefined;
      const work = earlier ?? start(run, call, onProgress);
      work.onProgress = onProgress;
      const result = await waitFor(work, signal);
      const seconds = Math.round((Date.now() - work.startedAt) / 1000);
      if (!result) {
        this.#keep(keyOf(), work);
        const text = `Not ready: ${call.tool} is still working after ${seconds} s. Send the same call again for its answer.`;
        return { text, errorKind: 'not_ready' };
      }
      if (!earlier || result.errorKind) return result;
      return { ...result, text: `${result.text}\n\nThis answers the call as it was first sent, ${seconds} s ago.` };
    };
  }

  close(): void {
    for (const key of this.#waiting.keys()) this.#take(key)!.stop.abort();
  }

  #keep(key: string, work: Work): void {
    this.#take(key)?.stop.abort();
    work.onProgress = undefined;
    work.expiry = setTimeout(() => this.#take(key)?.stop.abort(), KEPT_MS).unref();
    this.#waiting.set(key, work);
  }

  #take(key: string): Work | undefined {
    const work = this.#waiting.get(key);
    clearTimeout(work?.expiry);
    this.#waiting.delete(key);
    return work;
  }
}

function start(run: ToolRunner, call: ToolCall, onProgress: Work['onProgress']): Work {
  const work: Omit<Work, 'result'> = { stop: new AbortController(), startedAt: Date.now(), onProgress };
  const controls: CallControls = {
    signal: work.stop.signal,
    onProgress: onProgress && ((progress) => work.onProgress?.(progress)),
  };
  return Object.assign(work, { result: run(call, controls) });
}

/** Undefined if it takes too long. A cancellation stops the work only while a request waits for it. */
function waitFor({ result, stop }: Work, signal?: AbortSignal): Promise<ToolResult | undefined> {
  const cancel = (): void => stop.abort();
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  let timer: NodeJS.Timeout;
  const impatience = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, PATIENCE_MS, undefined)));
  return Promise.race([result, impatience]).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  });
}
