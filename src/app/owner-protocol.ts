// How the CLI and the MCP command talk to the shared server. The client opens a tunnel with CONNECT, checks the
// server's proof that it knows the owner's token, and only then sends the token, down that same connection. After
// that each side writes one JSON object a line.
import { createHmac } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import type { Progress } from '../platform/call-context.js';
import type { ErrorKind } from '../platform/errors.js';
import { bundledFile, packageVersion } from '../platform/package-info.js';
import { MAX_REQUEST_BYTES } from '../platform/request-size.js';
import type { ServerStatus } from '../cli/application.js';
import type { ToolCall, ToolResult } from '../tools/tool-runner.js';

export const CHALLENGE_HEADER = 'x-code-research-challenge';
const MAX_MESSAGE_CHARS = 2 * MAX_REQUEST_BYTES;

export interface Build {
  version: string;
  builtAt: number;
}

export interface Greeting extends Build {
  isPublic: boolean;
}

export interface Methods {
  /** `variables` are the client's own, for its tokens, proxy and registries. */
  hello: { params: { token: string; variables?: NodeJS.ProcessEnv }; result: Greeting };
  call: { params: ToolCall; result: ToolResult };
  up: { params: { folders: string[]; currentFolder: string }; result: ServerStatus };
  /** An address that signs the page in. The folder's project can then be picked there. */
  signIn: { params: { folder: string }; result: string };
  status: { params: null; result: ServerStatus };
  stop: { params: null; result: null };
}

export type ClientMessage = { id: number } & (
  { [Name in keyof Methods]: { method: Name; params: Methods[Name]['params'] } }[keyof Methods] | { method: 'cancel' }
);

export interface ServerMessage {
  id: number;
  progress?: Progress;
  result?: unknown;
  error?: { kind: ErrorKind; message: string };
}

/**
 * The server's answer to CONNECT. Its proof covers the server's end of the connection, so a stranger cannot fetch
 * one from our server and pass it on.
 */
export function acceptanceOf(token: string, challenge: string, address = '', port = 0): string {
  const proof = createHmac('sha256', token).update(`${address.replace(/^::ffff:/, '')} ${port} ${challenge}`);
  return `HTTP/1.1 200 OK\r\nx-code-research-proof: ${proof.digest('hex')}\r\n\r\n`;
}

export function thisBuild(): Build {
  return { version: packageVersion, builtAt: statSync(bundledFile('code-research.js')).mtimeMs };
}

export function isOlder(build: Build, other: Build): boolean {
  if (build.version === other.version) return build.builtAt < other.builtAt;
  return build.version.localeCompare(other.version, 'en', { numeric: true }) < 0;
}

export function sendMessage(socket: Socket, message: ClientMessage | ServerMessage): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Ends the connection at a line that is too long or is no message. */
export function readMessages<Message>(socket: Socket, receive: (message: Message) => void): void {
  let partial = '';
  const decoder = new StringDecoder();
  socket.setNoDelay().on('data', (chunk: Buffer) => {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    try {
      for (const line of lines) if (!socket.destroyed) receive(JSON.parse(line) as Message);
      if (partial.length > MAX_MESSAGE_CHARS) socket.destroy();
    } catch {
      socket.destroy();
    }
  });
}
