import { expect, test } from 'vitest';
import { serveProject } from '../testing/server.js';

const routes = [
  '/health',
  '/tools/list',
  '/prompts/list',
  '/openapi.json',
  '/tools/call/localFindFiles',
  '/mcp',
  '/nope',
];
const bearer = (token: string) => ({ headers: { authorization: `Bearer ${token}` } });

test.each([
  { host: 'evil.test:1987' },
  { host: 'localhost.evil.test' },
  { origin: 'http://evil.test' },
  { origin: 'http://localhost:1' },
  { origin: 'null' },
])('%j is refused on every route', async (headers: any) => {
  const { send } = await serveProject({});
  for (const route of routes) {
    for (const method of ['GET', 'POST', 'OPTIONS']) expect((await send(route, { method, headers })).status).toBe(403);
  }
});

test("the server's own origin is let in, with no CORS header", async () => {
  const { send, state } = await serveProject({});
  const reply = await send('/tools/list', { headers: { origin: `http://localhost:${state.port}` } });
  expect(reply.status).toBe(200);
  expect(reply.headers['access-control-allow-origin']).toBeUndefined();
});

test('a server that a client started answers only the owner, and /health', async () => {
  const { send, state } = await serveProject({}, { isPublic: false });
  expect((await send('/health')).status).toBe(200);
  expect(await send('/tools/list')).toMatchObject({ status: 401, text: expect.stringContaining('code-research up') });
  expect((await send('/tools/list', bearer('guess'))).status).toBe(401);
  expect((await send('/tools/list', bearer(state.ownerToken))).status).toBe(200);
});

test('an address past loopback takes a token, to start and to call', async () => {
  await expect(serveProject({}, { host: '0.0.0.0' })).rejects.toThrow('CODE_RESEARCH_TOKEN');
  const token = 'a-long-enough-secret';
  const { send } = await serveProject({}, { host: '0.0.0.0', variables: { CODE_RESEARCH_TOKEN: token } });
  expect((await send('/health')).status).toBe(401);
  expect((await send('/tools/list', bearer(token))).status).toBe(200);
});
