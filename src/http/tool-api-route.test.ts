import { expect, test } from 'vitest';
import { admission, MAX_RUNNING_CALLS } from '../registry/admission.js';
import { serveProject } from '../testing/server.js';

const files = { 'src/tax.py': 'RATE = 1\n' };

test.each([{}, { output_format: 'agentic' }, { output_format: 'json' }])(
  'both halves are filled for %j',
  async (format) => {
    const { send } = await serveProject(files);
    const { status, json } = await send('/api/tools/read_file', {
      body: { path: 'src/tax.py', ...format },
      headers: { authorization: 'Bearer any-key' },
    });
    expect(status).toBe(200);
    expect(json.obj).toMatchObject({ path: 'src/tax.py', content: 'RATE = 1' });
    expect(json.obj.hint).toBeUndefined();
    expect(json.rendered).toContain('1| RATE = 1');
  },
);

test.each([
  [{}, 'path: required', 'A call that works: read_file {"path":'],
  [{ path: '../x' }, 'outside', 'The owner can allow it'],
  [{ path: 'src/nope.py' }, 'does not exist', 'Check the spelling'],
  [{ path: '.env' }, 'may hold credentials', 'Send other arguments'],
  [{ path: 'src/tax.py', output_format: 'yaml' }, 'output_format', 'Set output_format'],
])('%j is a repairable error', async (body, cause, advice) => {
  const { status, json } = await (await serveProject(files)).send('/api/tools/read_file', { body });
  expect(status).toBe(200);
  expect(json.obj.error).toEqual({
    code: 'invalid_tool_arguments',
    message: expect.stringContaining(cause),
    retry: expect.stringMatching(/^yes/),
    try: expect.stringContaining(advice),
  });
  expect(json.rendered).toMatch(/^<tool_error>\n<code>invalid_tool_arguments<\/code>/);
});

test.each([
  ['nope', {}, {}, 404],
  ['read_file', '{"path":', {}, 400],
  ['read_file', [], {}, 400],
  ['read_file', {}, { isPublic: false }, 401],
])('%s with %j is a problem', async (name, body, options, expected) => {
  const { send } = await serveProject(files, options);
  const { status, headers, text } = await send(`/api/tools/${name}`, { body });
  expect(status).toBe(expected);
  expect(headers['content-type']).toMatch(/^application\/problem\+json/);
  expect(JSON.parse(text)).toMatchObject({
    status: expected,
    instance: `/api/tools/${name}`,
    requestId: headers['x-request-id'],
    retryable: false,
  });
});

test.each(['/api/tools/read_file', '/tools/call/read_file'])(
  '%s refuses an overload with a time to retry',
  async (route) => {
    const { send, state } = await serveProject(files);
    for (let call = 0; call < MAX_RUNNING_CALLS; call++)
      void state.services.get(admission).admit(() => new Promise(() => {}));
    expect(await send(route, { body: { path: 'src/tax.py' } })).toMatchObject({
      status: 429,
      headers: { 'retry-after': '1' },
    });
  },
);
