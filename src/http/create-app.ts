import { randomUUID } from 'node:crypto';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import { messageOf, statusOfErrorKind, ToolError } from '../platform/errors.js';
import { log } from '../platform/log.js';
import { MAX_REQUEST_BYTES, REQUEST_TOO_LARGE } from '../platform/request-size.js';
import { maskSecrets } from '../files/secrets.js';
import { refuseForeignPages, requireAccess } from './access.js';
import { sendFailure } from './envelopes.js';
import { healthRoute } from './health-route.js';
import { openApiDocument, readRoutes } from './openapi.js';
import { pageRoutes } from './page-routes.js';
import { promptsRouter } from './prompts-router.js';
import { recordCalls } from './record-calls.js';
import type { ServerState } from './server-state.js';
import { statusRoutes } from './status-routes.js';
import { toolApiRoute } from './tool-api-route.js';
import { toolsRouter } from './tools-router.js';
import { trailRoutes } from './trail-routes.js';

const labelReply: RequestHandler = (request, response, next) => {
  response.set('x-request-id', request.get('x-request-id')?.slice(0, 200) || randomUUID());
  response.set('x-content-type-options', 'nosniff');
  next();
};

const unknownRoute: RequestHandler = ({ method, path }, response) => {
  sendFailure(response, 404, 'NOT_FOUND', `There is no route ${method} ${path.slice(0, 200)}.`, {
    availableRoutes: [
      ...Object.keys(readRoutes).map((route) => `GET ${route}`),
      'POST /tools/call/{name}',
      'POST /api/tools/{name}',
    ],
    hint: 'Start with GET /tools/list.',
  });
};

/** By the type of the body parser's error. */
const CODES: Record<string, string> = { 'entity.parse.failed': 'INVALID_JSON', 'entity.too.large': 'BODY_TOO_LARGE' };

function explain(error: { type?: string }): string {
  if (error.type === 'entity.too.large') return REQUEST_TOO_LARGE;
  const cause = maskSecrets(messageOf(error));
  return error.type === 'entity.parse.failed'
    ? `The body is not JSON (${cause}). Send the tool's fields as one JSON object.`
    : cause;
}

function reportErrors(state: ServerState): ErrorRequestHandler {
  return (error: Error & { status?: number; type?: string }, _request, response, next) => {
    if (response.headersSent) return next(error);
    const status = error instanceof ToolError ? statusOfErrorKind[error.kind] : (error.status ?? 500);
    const message = explain(error);
    state.services.get(log).write(status >= 500 ? 'error' : 'warn', message, { status });
    sendFailure(response, status, CODES[error.type ?? ''] ?? 'INTERNAL_ERROR', message);
  };
}

/** `extraRoutes` are mounted behind the same guards, before the body is read. */
export function createApp(state: ServerState, extraRoutes: RequestHandler[] = []): Express {
  return express()
    .disable('x-powered-by')
    .disable('etag')
    .use(labelReply, refuseForeignPages(state), pageRoutes(state), requireAccess(state), ...extraRoutes)
    .use(express.json({ type: () => true, limit: MAX_REQUEST_BYTES }), ...recordCalls(state))
    .use('/tools', toolsRouter(state))
    .post('/api/tools/:name', toolApiRoute(state))
    .use('/prompts', promptsRouter())
    .use('/trail', trailRoutes(state))
    .use('/status', statusRoutes(state))
    .get('/health', healthRoute(state))
    .get('/openapi.json', (_request, response) => void response.json(openApiDocument(state.port)))
    .use(unknownRoute, reportErrors(state));
}
