import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { defineTool } from '../registry/define-tool.js';
import { serveProject } from '../testing/server.js';
import { allTools } from '../tools/catalog.js';

/** A client with the SDK's limit of a minute, and a tool that answers when it is told to. The clock moves by hand. */
async function open() {
  const runs: { signal: AbortSignal; finish(): void }[] = [];
  let onRun = () => {};
  allTools.push(
    defineTool({
      name: 'slow',
      description: 'Waits.',
      input: z.object({ topic: z.string() }),
      example: { topic: 'a' },
      timeoutMs: 3_600_000,
      run: ({ topic }, { signal }) =>
        new Promise<{ topic: string }>((resolve) => (runs.push({ signal, finish: () => resolve({ topic }) }), onRun())),
      isEmpty: () => false,
      render: ({ topic }) => `All about ${topic}.`,
    }),
  );
  onTestFinished(() => void allTools.pop());
  const { state } = await serveProject({});
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${state.port}/mcp?toolset=slow`)));
  onTestFinished(() => client.close());
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'Date'],
    shouldClearNativeTimers: true,
    shouldAdvanceTime: true,
  });
  onTestFinished(() => void vi.useRealTimers());
  const ask = (topic: string): Promise<any> => client.callTool({ name: 'slow', arguments: { topic } });
  async function askInVain(topic: string) {
    const answer = ask(topic);
    await new Promise<void>((resolve) => (onRun = resolve));
    vi.advanceTimersByTime(50_000);
    return answer;
  }
  return { runs, ask, askInVain };
}

test('a call that would outlast its client is "Not ready" in time, and its one run answers when it is sent again', async () => {
  const { runs, ask, askInVain } = await open();
  const first = await askInVain('carts');
  expect([first.isError, first.content[0].text]).toEqual([
    undefined,
    expect.stringMatching(/^Not ready: slow .* same call/),
  ]);
  await askInVain('taxes');
  runs[0].finish();
  expect((await ask('carts')).content[0].text).toMatch(
    /^All about carts\.\n+This answers the call as it was first sent/,
  );
  expect(runs.map(({ signal }) => signal.aborted)).toEqual([false, false]);

  // An answer is given once, and is no cache.
  await askInVain('carts');
  expect(runs).toHaveLength(3);
});

test('work that nobody comes back for is stopped', async () => {
  const { runs, askInVain } = await open();
  await askInVain('carts');
  vi.advanceTimersByTime(5 * 60_000);
  expect(runs[0].signal.aborted).toBe(true);
});
