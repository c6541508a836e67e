import { createHash, timingSafeEqual } from 'node:crypto';
import type { Request, RequestHandler, Response } from 'express';
import { isLoopback } from '../platform/loopback.js';
import type { Caller } from '../platform/call-context.js';
import { recentProjects } from '../sources/recent-projects.js';
import { sendFailure } from './envelopes.js';
import type { ServerState } from './server-state.js';
import { signIns } from './sign-ins.js';

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

export function isSameSecret(sent: string, known: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(sent), digest(known));
}

function carries(request: Request, token: string | undefined): boolean {
  const sent = bearerOf(request);
  return sent !== undefined && token !== undefined && isSameSecret(sent, token);
}

function isFromOwner(request: Request, { ownerToken, services }: ServerState): boolean {
  return carries(request, ownerToken) || services.peek(signIns)?.isSession(bearerOf(request)) === true;
}

/** Only a project that the owner's CLI or MCP command has run in, so that no HTTP call can open a new folder. */
function projectOf(request: Request, { services }: ServerState): string | undefined {
  const named = request.get('x-code-research-project');
  if (!named) return undefined;
  const projects = services.get(recentProjects).all();
  return projects.find((path) => named === path || named === encodeURIComponent(path));
}

export function callerOf(request: Request, state: ServerState): Caller {
  const isOwner = isFromOwner(request, state);
  const folder = isOwner ? projectOf(request, state) : undefined;
  return { isOwner, folder, isUntracked: request.get('x-code-research-trail') === 'off' };
}

/** Keeps out web pages, which reach loopback through DNS rebinding or a cross-site request. */
export function refuseForeignPages(state: ServerState): RequestHandler {
  return (request, response, next) => {
    const { host = '', origin } = request.headers;
    if (!state.networkToken && !isLoopback(host)) {
      sendFailure(response, 403, 'FORBIDDEN', `The Host header must be local. Call http://localhost:${state.port}.`);
    } else if (origin !== undefined && !isOwnOrigin(origin, host, state.port)) {
      sendFailure(
        response,
        403,
        'FORBIDDEN',
        'Pages of other origins may not call this server. Send no Origin header.',
      );
    } else next();
  };
}

function isOwnOrigin(origin: string, host: string, port: number): boolean {
  return [host, `localhost:${port}`, `127.0.0.1:${port}`].some((own) => origin === `http://${own}`);
}

export function requireAccess(state: ServerState): RequestHandler {
  return (request, response, next) => {
    const isOpen = state.networkToken
      ? carries(request, state.networkToken)
      : state.isPublic || request.path === '/health';
    if (isOpen || isFromOwner(request, state)) next();
    else if (state.networkToken) refuse(response, 'Send "Authorization: Bearer <token>" with CODE_RESEARCH_TOKEN.');
    else
      refuse(response, 'This server was started for the CLI and MCP alone. Open it to HTTP with "code-research up".');
  };
}

function refuse(response: Response, message: string): void {
  sendFailure(response.set('WWW-Authenticate', 'Bearer'), 401, 'UNAUTHORIZED', message);
}
