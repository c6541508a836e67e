import type { Environment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import { MAX_REQUEST_BYTES, REQUEST_TOO_LARGE } from '../platform/request-size.js';
import type { ToolRunner } from '../tools/tool-runner.js';
import type { Backend } from './in-process.js';
import { chosenPort } from './server-address.js';
import { ensureServer, findServer } from './shared-server.js';

/** Runs a command's tool calls on the shared server, or in this process where no server can be had. */
export class Client {
  #backend?: Promise<Backend>;
  #isClosed = false;

  constructor(
    private readonly environment: Environment,
    private readonly mayStartServer = true,
  ) {}

  readonly run: ToolRunner = async (call, controls) => {
    checkSize(call.body);
    // Every tool is read-only, so a call that its server left unanswered is safe to send once more.
    return this.#attempt(call, controls).catch((error: unknown) => {
      if (isUnavailable(error) && !this.#isClosed) return this.#attempt(call, controls);
      throw error;
    });
  };

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#backend?.catch(() => undefined))?.close();
  }

  readonly #attempt: ToolRunner = async (call, controls) => {
    const opening = (this.#backend ??= this.#open());
    const backend = await opening;
    try {
      return await backend.run(call, controls);
    } catch (error) {
      if (this.#backend === opening) this.#backend = undefined;
      throw error;
    }
  };

  async #open(): Promise<Backend> {
    const { environment } = this;
    // A mistyped port is the user's to hear of, not a reason to do without the server.
    chosenPort(environment);
    const reach = this.mayStartServer ? ensureServer : findServer;
    const isWanted = environment.variables.CODE_RESEARCH_SERVER !== 'off';
    const connection = isWanted ? (await reach(environment).catch(reportFailedStart))?.connection : undefined;
    if (!connection) return (await import('./in-process.js')).inProcessBackend(environment);
    return { run: (call, controls) => connection.request('call', call, controls), close: () => connection.close() };
  }
}

function checkSize(body: unknown = {}): void {
  let text: string;
  try {
    text = JSON.stringify(body);
  } catch {
    throw new ToolError(
      'too_large',
      'The arguments are nested too deeply. No field takes more than a list of objects.',
    );
  }
  if (Buffer.byteLength(text) > MAX_REQUEST_BYTES) throw new ToolError('too_large', REQUEST_TOO_LARGE);
}

/** A sandbox's refusal is routine and passes in silence. A server that will not start is worth a line. */
function reportFailedStart(error: unknown): undefined {
  if (isUnavailable(error)) console.error(`${error.message} Running without it.`);
}

function isUnavailable(error: unknown): error is ToolError {
  return error instanceof ToolError && error.kind === 'unavailable';
}
