import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import {
  createMessageConnection,
  ErrorCodes,
  type MessageConnection,
  RAL,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import type {
  ClientCapabilities,
  ConfigurationParams,
  InitializeParams,
  InitializeResult,
  ServerCapabilities,
} from 'vscode-languageserver-protocol';
import { messageOf, UpstreamFault } from '../platform/errors.js';
import { packageVersion } from '../platform/package-info.js';
import { Loading } from './loading.js';
import { NoAnswer } from './no-answer.js';
import type { ServerProcess } from './server-process.js';
import type { ServerKind, Setup } from './servers/server-kind.js';
import { uriOf } from './uris.js';

const SHUTDOWN_MS = 1000;
const CONTENT_MODIFIED = -32801;
const SERVER_CANCELLED = -32802;
const MAX_ASKS = 5;
const ASK_AGAIN_MS = 50;
const MAX_KEPT_ANSWERS = 200;

// The library reads, handles and writes one message in each turn of the event loop. While other calls make the turns
// long, a language server's messages would queue up for seconds.
RAL.install({
  ...RAL(),
  timer: {
    ...RAL().timer,
    setImmediate(callback, ...args) {
      let isWanted = true;
      queueMicrotask(() => isWanted && callback(...args));
      return { dispose: () => (isWanted = false) };
    },
  },
});

const clientCapabilities: ClientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  window: { workDoneProgress: true },
  workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: {
    definition: { linkSupport: true },
    implementation: { linkSupport: true },
    references: {},
    callHierarchy: {},
    hover: { contentFormat: ['markdown', 'plaintext'] },
    // A server that can be asked for diagnostics does not compute them unasked.
    diagnostic: { dynamicRegistration: true },
  },
  experimental: { serverStatusNotification: true },
};

/** The protocol, spoken to one server process. Once that has failed, every request throws its fault. */
export class Client {
  readonly loading = new Loading();
  capabilities: ServerCapabilities = {};
  readonly #connection: MessageConnection;
  readonly #life = new AbortController();
  /** Kept until the server is told anything or loads again, so that a next page is not searched for anew. */
  readonly #answers = new LRUCache<string, { result: unknown }>({ max: MAX_KEPT_ANSWERS });
  /** An answer that was under way when the server was told something is not to be given again. */
  #notifications = 0;

  constructor(
    private readonly kind: ServerKind,
    private readonly process: ServerProcess,
    private readonly hangSeconds: number,
  ) {
    const { stdout, stdin } = process.child;
    const reader = new StreamMessageReader(stdout);
    // Its timer for half-read messages would outlive a crashed server.
    reader.partialMessageTimeout = 0;
    reader.onError((error) => this.#fail(`sent what is not the protocol (${messageOf(error).split('\n')[0]})`));
    this.#connection = createMessageConnection(reader, new StreamMessageWriter(stdin));
    void process.ended.then((how) => this.#fail(how));
  }

  get isAlive(): boolean {
    return !this.#life.signal.aborted;
  }

  async initialize(folder: string, setup: Setup): Promise<void> {
    const workspaceFolders = [{ uri: uriOf(folder), name: basename(folder) }];
    this.#answerRequests(workspaceFolders, setup.settings ?? {});
    this.kind.followLoading?.(this.#connection, this.loading);
    this.#connection.listen();
    const params: InitializeParams = {
      processId: process.pid,
      clientInfo: { name: 'code-research', version: packageVersion },
      rootUri: uriOf(folder),
      workspaceFolders,
      capabilities: clientCapabilities,
      initializationOptions: setup.initializationOptions,
    };
    try {
      this.capabilities = (await this.#send<InitializeResult>('initialize', params)).capabilities;
    } catch (error) {
      this.#fail(`refused to start (${messageOf(error)})`);
      throw this.#life.signal.reason;
    }
    this.notify('initialized', {});
  }

  /** Asks once the server has loaded, and asks again if it took to loading meanwhile. */
  async request<Result>(method: string, params: object, signal: AbortSignal): Promise<Result | null> {
    for (let asks = 1; asks <= MAX_ASKS; asks++) {
      await this.#loaded(signal);
      const { round } = this.loading;
      const key = JSON.stringify([round, this.#notifications, method, params]);
      try {
        const answer = this.#answers.get(key) ?? { result: await this.#send(method, params) };
        if (!this.kind.mayAnswerEarly) this.#answers.set(key, answer);
        if (round === this.loading.round) return answer.result as Result | null;
      } catch (error) {
        if (!(error instanceof ResponseError)) throw error;
        if (error.code !== CONTENT_MODIFIED && error.code !== SERVER_CANCELLED) {
          throw new NoAnswer(`${this.kind.name} refused the request (${error.message.split('\n')[0]})`);
        }
        await sleep(ASK_AGAIN_MS * asks);
      }
    }
    throw new NoAnswer(`${this.kind.name} keeps reloading the project`);
  }

  notify(method: string, params: object): void {
    this.#answers.clear();
    this.#notifications++;
    try {
      this.#connection.sendNotification(method, params).catch(() => undefined);
    } catch {
      // The server has gone, which the next request reports.
    }
  }

  async stop(): Promise<void> {
    const leave = async (): Promise<void> => {
      await this.#connection.sendRequest('shutdown');
      await this.#connection.sendNotification('exit');
      await this.process.ended;
    };
    await Promise.race([leave().catch(() => undefined), sleep(SHUTDOWN_MS, undefined, { ref: false })]);
    this.#fail('was stopped');
    await this.process.ended;
  }

  async #loaded(signal: AbortSignal): Promise<void> {
    if (!this.loading.isDone) {
      await this.loading.done(AbortSignal.any([signal, this.#life.signal])).catch(() => undefined);
    }
    this.#life.signal.throwIfAborted();
    signal.throwIfAborted();
  }

  async #send<Result>(method: string, params: object): Promise<Result> {
    const { hangSeconds } = this;
    const timer = setTimeout(() => this.#fail(`gave no answer in ${hangSeconds} s`), hangSeconds * 1000);
    try {
      return await this.#connection.sendRequest<Result>(method, params);
    } catch (error) {
      const isLost = !(error instanceof ResponseError) || error.code === ErrorCodes.MessageWriteError;
      if (isLost) {
        this.process.kill();
        this.#fail(await this.process.ended);
      }
      this.#life.signal.throwIfAborted();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Any other request gets "method not found" from the connection. */
  #answerRequests(workspaceFolders: object[], settings: Record<string, unknown>): void {
    const connection = this.#connection;
    connection.onRequest('workspace/configuration', ({ items }: ConfigurationParams) =>
      items.map(({ section = '' }) => settings[section] ?? null),
    );
    connection.onRequest('workspace/workspaceFolders', () => workspaceFolders);
    connection.onRequest('workspace/applyEdit', () => ({ applied: false, failureReason: 'This client only reads.' }));
    for (const method of [
      'client/registerCapability',
      'client/unregisterCapability',
      'window/workDoneProgress/create',
      'window/showMessageRequest',
      'workspace/diagnostic/refresh',
    ]) {
      connection.onRequest(method, () => null);
    }
  }

  #fail(what: string): void {
    if (!this.isAlive) return;
    this.#life.abort(new UpstreamFault(`${this.kind.name} ${what}`));
    this.#connection.dispose();
    this.process.kill();
  }
}
