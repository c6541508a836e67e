import { createHash, timingSafeEqual } from 'node:crypto';
import type { Request, RequestHandler, Response } from 'express';
import type { Caller } from '../platform/call-context.js';
import { sendFailure } from './envelopes.js';
import type { ServerState } from './server-state.js';

const LOCAL_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

export function isLoopback(address: string): boolean {
  return address === '::1' || LOCAL_HOST.test(address);
}

function carries(request: Request, token: string | undefined): boolean {
  const sent = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return sent !== undefined && token !== undefined && timingSafeEqual(digest(sent), digest(token));
}

export function callerOf(request: Request, state: ServerState): Caller {
  return { isOwner: carries(request, state.ownerToken) };
}

/** Keeps out web pages, which reach loopback through DNS rebinding or a cross-site request. */
export function refuseForeignPages(state: ServerState): RequestHandler {
  return (request, response, next) => {
    const { host = '', origin } = request.headers;
    if (!state.networkToken && !LOCAL_HOST.test(host)) {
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
    if (isOpen || callerOf(request, state).isOwner) next();
    else if (state.networkToken) refuse(response, 'Send "Authorization: Bearer <token>" with CODE_RESEARCH_TOKEN.');
    else
      refuse(response, 'This server was started for the CLI and MCP alone. Open it to HTTP with "code-research up".');
  };
}

function refuse(response: Response, message: string): void {
  sendFailure(response.set('WWW-Authenticate', 'Bearer'), 401, 'UNAUTHORIZED', message);
}
