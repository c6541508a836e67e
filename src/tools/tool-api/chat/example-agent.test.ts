import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { calls, chatEndpoint, says, type Turn } from '../../../testing/chat-endpoint.js';
import { serveProject } from '../../../testing/server.js';

async function runExample(...turns: Turn[]) {
  const { state } = await serveProject({ 'cart.ts': 'export function cartTotal() {\n  return 42;\n}\n' });
  const { baseUrl, bodies } = await chatEndpoint(...turns);
  const env = { MODEL_URL: baseUrl, MODEL: 'tiny', CODE_RESEARCH_URL: `http://127.0.0.1:${state.port}` };
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/research-agent.mjs', 'The total?'], {
    env,
  });
  return { stdout, bodies };
}

const lastReply = ({ messages }: any): string => messages.at(-1).content;

test("the guide's agent mends a call, searches, fetches what it found, and answers", async () => {
  const { stdout, bodies } = await runExample(
    calls('semantic_search', {}),
    calls('semantic_search', { question: 'Where is the cart total?' }),
    (body) => calls('fetch_artifacts', { identifiers: [/\S+::cartTotal/.exec(lastReply(body))?.[0]] }),
    says('It is 42 (cart.ts:2).'),
  );
  expect(stdout).toBe('It is 42 (cart.ts:2).\n');
  expect(bodies[0].tools[0].function.parameters.required).toEqual(['question']);
  expect(lastReply(bodies[1])).toMatch(/^<tool_error>/);
  expect(lastReply(bodies[3])).toContain('return 42');
  expect(readFileSync('docs/HTTP.md', 'utf8')).toContain(bodies[0].messages[0].content);
});

test("the guide's agent gives up on a model that never answers", async () => {
  await expect(runExample(calls('grep_search', { query: 'total' }))).rejects.toThrow('no answer in 8 steps');
});
