import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { ToolError } from '../platform/errors.js';
import type { CallControls } from '../tools/tool-runner.js';
import {
  CHALLENGE_HEADER,
  type Methods,
  acceptanceOf,
  readMessages,
  sendMessage,
  type ClientMessage,
  type ServerMessage,
} from './owner-protocol.js';

const LOST = {
  kind: 'unavailable',
  message: 'The server stopped before it answered. "code-research doctor" shows where its logs are.',
} as const;

export interface Address {
  host: string;
  port: number;
}

/** The client's side of the owner's protocol. */
export class ServerConnection {
  readonly #pending = new Map<number, (message: ServerMessage) => void>();
  #lastId = 0;

  private constructor(
    private readonly socket: Socket,
    readonly port: number,
  ) {
    readMessages<ServerMessage>(socket, (message) => this.#pending.get(message.id)?.(message));
    socket.once('close', () => this.#pending.forEach((receive, id) => receive({ id, error: LOST })));
  }

  /** Rejects unless what listens there proves to be this user's server. Nothing secret is sent before that. */
  static async open({ host, port }: Address, token: string, timeoutMs: number): Promise<ServerConnection> {
    const challenge = randomUUID();
    // Written by hand, because loading the HTTP client would take longer than the rest of a call.
    const socket = connect(port, host).on('error', () => undefined);
    socket.write(
      `CONNECT code-research.invalid:1 HTTP/1.1\r\nHost: localhost\r\n${CHALLENGE_HEADER}: ${challenge}\r\n\r\n`,
    );
    const timer = setTimeout(() => socket.destroy(), timeoutMs);
    // Our server's few bytes arrive in one piece.
    const [reply] = await Promise.race([once(socket, 'data'), once(socket, 'close')]).finally(() =>
      clearTimeout(timer),
    );
    if (String(reply) === acceptanceOf(token, challenge, socket.remoteAddress, socket.remotePort)) {
      return new ServerConnection(socket, port);
    }
    socket.destroy();
    throw new Error(`Port ${port} is held by another program.`);
  }

  request<Name extends keyof Methods>(
    method: Name,
    params: Methods[Name]['params'],
    { signal, onProgress }: CallControls = {},
  ): Promise<Methods[Name]['result']> {
    const id = ++this.#lastId;
    const cancel = (): void => sendMessage(this.socket, { id, method: 'cancel' });
    return new Promise((resolve, reject) => {
      const receive = ({ progress, error, result }: ServerMessage): void => {
        if (progress) return onProgress?.(progress);
        this.#pending.delete(id);
        signal?.removeEventListener('abort', cancel);
        if (error) reject(new ToolError(error.kind, error.message));
        else resolve(result as Methods[Name]['result']);
      };
      if (!this.socket.writable) return receive({ id, error: LOST });
      this.#pending.set(id, receive);
      sendMessage(this.socket, { id, method, params } as ClientMessage);
      if (signal?.aborted) cancel();
      signal?.addEventListener('abort', cancel);
    });
  }

  close(): void {
    this.socket.destroy();
  }
}
