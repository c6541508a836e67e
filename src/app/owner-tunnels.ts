import type { IncomingMessage, Server } from 'node:http';
import type { Socket } from 'node:net';
import { isSameSecret } from '../http/access.js';
import type { ServerState } from '../http/server-state.js';
import { signIns } from '../http/sign-ins.js';
import { messageOf, ToolError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { recentProjects } from '../sources/recent-projects.js';
import type { CallControls } from '../tools/tool-runner.js';
import type { Activity } from '../platform/activity.js';
import { localRunner } from './local-runner.js';
import {
  CHALLENGE_HEADER,
  type ClientMessage,
  acceptanceOf,
  readMessages,
  sendMessage,
  thisBuild,
} from './owner-protocol.js';
import { serveFolders, statusOf } from './server-status.js';

const HELLO_TIMEOUT_MS = 30_000;

type Request = Exclude<ClientMessage, { method: 'cancel' }>;

/** The server's side of the owner's protocol. */
export class OwnerTunnels {
  readonly #sockets = new Set<Socket>();
  readonly #build = thisBuild();

  constructor(
    private readonly server: Server,
    private readonly state: ServerState,
    private readonly activity: Activity,
  ) {
    server.on('connect', (request: IncomingMessage) => this.#accept(request));
  }

  close(): void {
    for (const socket of this.#sockets) socket.destroySoon();
  }

  #accept({ headers, socket }: IncomingMessage): void {
    this.#sockets.add(socket);
    socket.once('close', () => this.#sockets.delete(socket));
    for (const event of ['error', 'end', 'timeout']) socket.on(event, () => socket.destroy());
    const challenge = headers[CHALLENGE_HEADER];
    socket.setTimeout(HELLO_TIMEOUT_MS);
    if (typeof challenge !== 'string') return void socket.resume().end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write(acceptanceOf(this.state.ownerToken, challenge, socket.localAddress, socket.localPort));
    this.#converse(socket);
  }

  #converse(socket: Socket): void {
    const running = new Map<number, AbortController>();
    let isOwner = false;
    let services = this.state.services;
    socket.once('close', () => running.forEach((controller) => controller.abort()));
    readMessages<ClientMessage>(socket, (message) => {
      isOwner ||= message.method === 'hello' && isSameSecret(message.params.token, this.state.ownerToken);
      if (!isOwner) return void socket.destroy();
      const { id } = message;
      if (message.method === 'hello') {
        socket.setTimeout(0);
        services = this.#servicesFor(message.params.variables);
      }
      if (message.method === 'cancel') return running.get(id)?.abort();
      const controller = new AbortController();
      running.set(id, controller);
      this.#answer(message, socket, services, {
        signal: controller.signal,
        onProgress: (progress) => sendMessage(socket, { id, progress }),
      })
        .then(
          (result) => sendMessage(socket, { id, result }),
          (error: unknown) => {
            const kind = error instanceof ToolError ? error.kind : 'internal';
            sendMessage(socket, { id, error: { kind, message: messageOf(error) } });
          },
        )
        .finally(() => running.delete(id));
    });
  }

  /** A server that the user opened to all lends its variables to every caller. One that a client started lends none. */
  #servicesFor(variables: NodeJS.ProcessEnv = {}): Services {
    const { services, isPublic } = this.state;
    return services.forClient({ ...(isPublic && services.environment.variables), ...variables });
  }

  async #answer(request: Request, socket: Socket, services: Services, controls: CallControls): Promise<unknown> {
    const { state } = this;
    if (request.method === 'stop') return state.stop();
    if (!this.server.listening) throw new ToolError('unavailable', 'The server is stopping. Try again.');
    switch (request.method) {
      case 'hello':
        return { ...this.#build, isPublic: state.isPublic };
      case 'call':
        state.services.get(recentProjects).note(request.params.folder);
        return this.activity.during(localRunner(services, true)(request.params, controls));
      case 'up':
        serveFolders(state.services, request.params.folders, request.params.currentFolder);
        state.isPublic = true;
        state.services = services;
        return statusOf(state);
      case 'signIn':
        if (!state.isPublic) state.services = services;
        state.services.get(recentProjects).note(request.params.folder);
        return `${boundAddress(socket)}/#ticket=${state.services.get(signIns).issueTicket()}`;
      case 'status':
        return statusOf(state);
    }
  }
}

/** Never `localhost`, which a browser may take to be another program's port on the other loopback address. */
function boundAddress({ localAddress = '', localPort }: Socket): string {
  const address = localAddress.replace(/^::ffff:/, '');
  return `http://${address.includes(':') ? `[${address}]` : address}:${localPort}`;
}
