import { once } from 'node:events';
import { uniqueBy } from '../platform/collections.js';
import { Passes } from '../platform/passes.js';
import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import { defineService, type Services } from '../platform/services.js';
import { upstreams } from '../platform/upstreams.js';
import { LanguageServer } from './language-server.js';
import { NoAnswer } from './no-answer.js';
import type { Project } from './project.js';
import { readSettings, type Settings } from './settings.js';

type Work<T> = (server: LanguageServer, signal: AbortSignal) => Promise<T>;

interface Query {
  project: Project;
  settings: Settings;
  signal: AbortSignal;
  /** Never fails: the outcome goes to whoever asked. */
  run(server: Promise<LanguageServer>): Promise<void>;
}

export interface RunningLanguageServer {
  name: string;
  folder: string;
  state: 'loading' | 'busy' | 'idle' | 'exited';
  /** What the server says is wrong with the project. */
  problem?: string;
}

/**
 * One project's place in the pool. Its queries run side by side, each after the server has been told of the disk. What
 * would pull the ground from under them, a new server or the closing of files, waits until none is running.
 */
class Slot {
  server?: LanguageServer;
  users = 0;
  idleTimer?: NodeJS.Timeout;
  readonly #closing = new AbortController();
  readonly #waiting: Query[] = [];
  readonly #running = new Set<Promise<void>>();
  readonly #admissions = new Passes(() => this.#admitWaiting());

  constructor(
    private readonly services: Services,
    private readonly folder: string,
  ) {}

  describe(): RunningLanguageServer | undefined {
    if (!this.server) return undefined;
    const { isAlive, loading } = this.server.client;
    const state = !isAlive ? 'exited' : !loading.isDone ? 'loading' : this.users > 0 ? 'busy' : 'idle';
    return { name: this.server.kind.name, folder: this.folder, state, problem: loading.problem };
  }

  run<T>(project: Project, settings: Settings, signal: AbortSignal, work: Work<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = async (server: Promise<LanguageServer>): Promise<T> => {
        const current = await server;
        signal.throwIfAborted();
        return work(current, signal);
      };
      this.#waiting.push({ project, settings, signal, run: (server) => run(server).then(resolve, reject) });
      void this.#admissions.next();
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.idleTimer);
    this.#closing.abort(new ToolError('unavailable', 'The language server was stopped. Call again.'));
    await this.server?.client.stop();
    await this.#admissions.finished();
    await Promise.all(this.#running);
  }

  async #admitWaiting(): Promise<void> {
    const queries = this.#waiting.splice(0);
    const wanted = queries.filter(({ signal }) => !signal.aborted);
    let server: Promise<LanguageServer> | undefined;
    for (const { project, settings } of uniqueBy(wanted, ({ project }) => project.listing)) {
      server = this.#currentServer(project, settings);
      await server.catch(() => undefined);
    }
    for (const { run, signal } of queries) {
      const running: Promise<void> = run(server ?? Promise.reject(signal.reason)).finally(() =>
        this.#running.delete(running),
      );
      this.#running.add(running);
    }
  }

  async #currentServer(project: Project, { hangSeconds }: Settings): Promise<LanguageServer> {
    const { signal } = this.#closing;
    if (this.server?.documents.hasSurplus) {
      await Promise.all(this.#running);
      this.server.documents.closeSurplus();
    }
    if (this.server?.catchUp(project)) return this.server;
    await Promise.all(this.#running);
    await this.server?.client.stop();
    signal.throwIfAborted();
    const server = (this.server = await LanguageServer.launch(project, this.services, hangSeconds));
    if (signal.aborted) await server.client.stop();
    await server.client.initialize(project.folder, server.setup);
    return server;
  }
}

/** The running servers: one for each project and language. */
class Pool {
  /** The least recently used first. */
  readonly #slots = new Map<string, Slot>();
  readonly #leaving = new Set<Promise<void>>();

  constructor(private readonly services: Services) {}

  /** Runs `work` on a server that knows the disk as it is now. A server that is slow to load goes on loading. */
  async use<T>(project: Project, { signal: callSignal }: CallContext, work: Work<T>): Promise<T> {
    const settings = readSettings(this.services);
    const { name } = project.server.kind;
    const key = JSON.stringify([project.folder, project.server.command, project.server.args]);
    const slot = this.#take(key, project.folder, settings);
    const patience = new AbortController();
    const giveUp = (): void => patience.abort(new NoAnswer(`${name} is still loading the project; ask again shortly`));
    const timer = setTimeout(giveUp, patienceMs(slot, settings));
    const signal = AbortSignal.any([callSignal, patience.signal]);
    const upstream = { family: 'lsp', name: `${name} for ${project.folder}` } as const;
    const answer = this.services
      .get(upstreams)
      .call(upstream, () => slot.run(project, settings, signal, work), signal)
      .finally(() => this.#release(key, slot, settings));
    // Node never collects a joined signal that has a listener, and the listener would keep the answer.
    const settled = new AbortController();
    const aborted = once(signal, 'abort', { signal: settled.signal }).then(() => Promise.reject(signal.reason));
    try {
      return await Promise.race([answer, aborted]);
    } finally {
      settled.abort();
      clearTimeout(timer);
    }
  }

  running(): RunningLanguageServer[] {
    return [...this.#slots.values()].flatMap((slot) => slot.describe() ?? []);
  }

  async close(): Promise<void> {
    for (const key of this.#slots.keys()) this.#remove(key);
    await Promise.all(this.#leaving);
  }

  #take(key: string, folder: string, { maxServers }: Settings): Slot {
    const slot = this.#slots.get(key) ?? new Slot(this.services, folder);
    this.#slots.delete(key);
    for (const [otherKey, other] of this.#slots) {
      if (this.#slots.size >= maxServers && other.users === 0) this.#remove(otherKey);
    }
    if (this.#slots.size >= maxServers && !slot.server) {
      throw new NoAnswer(`all ${maxServers} language servers are busy; ask again shortly`);
    }
    this.#slots.set(key, slot);
    slot.users++;
    clearTimeout(slot.idleTimer);
    return slot;
  }

  #release(key: string, slot: Slot, { idleSeconds }: Settings): void {
    if (--slot.users > 0 || this.#slots.get(key) !== slot) return;
    slot.idleTimer = setTimeout(() => this.#remove(key), idleSeconds * 1000).unref();
  }

  #remove(key: string): void {
    const left: Promise<void> = this.#slots
      .get(key)!
      .close()
      .finally(() => this.#leaving.delete(left));
    this.#slots.delete(key);
    this.#leaving.add(left);
  }
}

const LEAST_PATIENCE_MS = 500;

/** The wait is counted from when loading began, so that a long load does not hold up every call in turn. */
function patienceMs({ server }: Slot, { waitSeconds }: Settings): number {
  const loading = server?.client.isAlive ? server.client.loading : undefined;
  const waited = loading && !loading.isDone ? Date.now() - loading.since : 0;
  return Math.max(Math.min(LEAST_PATIENCE_MS, waitSeconds * 1000), waitSeconds * 1000 - waited);
}

export const pool = defineService({
  create: (services) => new Pool(services),
  close: (instance) => instance.close(),
});
