import express, { type Response, Router } from 'express';
import { bundledFile } from '../platform/package-info.js';
import { bearerOf } from './access.js';
import { sendFailure } from './envelopes.js';
import type { ServerState } from './server-state.js';
import { signIns } from './sign-ins.js';

/** Nothing inline, nothing from elsewhere, and no way to turn a string into markup. */
const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((directive) => `${directive} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ');

const SPENT_TICKET = 'This sign-in address has expired or was used. Run "code-research open" for a new one.';

function setHeaders(response: Response): void {
  response.set({ 'Content-Security-Policy': POLICY, 'Referrer-Policy': 'no-referrer' });
}

/** The page's files and its sign-in. They hold nothing of the user's, so they come before the check for a token. */
export function pageRoutes({ services }: ServerState): Router {
  const root = bundledFile('web');
  return Router()
    .get('/', (_request, response) => {
      setHeaders(response);
      response.sendFile('index.html', { root });
    })
    .use('/assets', express.static(root, { index: false, redirect: false, setHeaders }))
    .post('/sign-in', express.json({ type: () => true, limit: '1kb' }), (request, response) => {
      const ticket: unknown = request.body?.ticket;
      const session = typeof ticket === 'string' && services.get(signIns).redeem(ticket, bearerOf(request));
      if (session) response.json({ session });
      else sendFailure(response, 403, 'FORBIDDEN', SPENT_TICKET);
    });
}
