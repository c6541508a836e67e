import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { Services } from '../platform/services.js';
import { roots } from '../sources/roots.js';
import { freePort, listenForTest, openCli } from '../testing/cli.js';
import { describeWithNodes, openWithCluster } from '../testing/cluster.js';
import { isolatedVariables, openProject } from '../testing/project.js';
import { fitsPattern } from './names.js';
import { clusterSettings } from './settings.js';
import { statusOf } from './status.js';

const LOCAL = { 'a.ts': 'export function retryDelay() {}\n' };
const SEARCHES = [
  ['grep_search', { query: 'retryDelay' }],
  ['semantic_search', { question: 'retryDelay' }],
  ['explore', { question: 'retryDelay' }],
] as const;

/** Alone it is an error, and beside a local source a line of the answer. */
async function expectFailureSaid({ call, text }: ReturnType<typeof openWithCluster>, cause: RegExp) {
  for (const source of ['cluster:*', 'cluster:notes']) {
    for (const [tool, query] of SEARCHES) {
      expect(await call(tool, { ...query, data_sources: [source] })).toMatchObject({
        status: 'error',
        message: expect.stringMatching(cause),
      });
      const mixed = await text(tool, { ...query, data_sources: ['app', source] });
      for (const part of [`Failed, so not searched: ${source}`, 'a.ts']) expect(mixed).toContain(part);
    }
    expect((await call('smart_callers', { symbol_name: 'retryDelay', path: source })).message).toMatch(cause);
  }
  expect(await text('grep_search', { query: 'retryDelay' })).toMatch(/^1 matching line/);
}

test('a cluster that is down is said to be, and local sources answer', async () => {
  const project = openWithCluster([`http://127.0.0.1:${await freePort()}`], LOCAL);
  await expectFailureSaid(project, /The cluster at 127.0.0.1:\d+ cannot be reached/);
  expect(await project.text('get_data_sources')).toMatch(/^app\n.*not listed.*cannot be reached/m);
});

test('so is one that never answers', async () => {
  const silent = createServer(() => {});
  onTestFinished(() => silent.closeAllConnections());
  const config = { cluster: { timeoutSeconds: 0.05 } };
  await expectFailureSaid(
    openWithCluster([`http://127.0.0.1:${await listenForTest(silent)}`], LOCAL, { config }),
    /sent nothing for 0.05 s/,
  );
});

test('a project that is laid out like a fetched repository keeps its files', async () => {
  const { root, services, text } = openProject({ 'remote-source/a.ts': LOCAL['a.ts'], 'facts.jsonl': '{}\n' });
  const path = join(root, 'remote-source');
  services.get(roots).serve(path);
  expect(await text('smart_search', { query: 'retryDelay', path })).toContain('a.ts:1');
  expect(existsSync(join(root, 'facts.jsonl'))).toBe(true);
});

test('an agent is told of a cluster only if there is one', async () => {
  const { run } = await openCli();
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`;
  const variables = { CODE_RESEARCH_CLUSTER_URL: `http://127.0.0.1:${await freePort()}` };
  expect((await run(['mcp'], { input, variables })).stdout).toContain('cluster:*');
  expect((await run(['mcp'], { input })).stdout).toMatch(/^(?!.*cluster).*instructions/);
});

test('credentials go only where they were meant to, and never without TLS', () => {
  const settingsOf = (variables: NodeJS.ProcessEnv, cluster = {}) =>
    clusterSettings(new Services(readEnvironment(isolatedVariables({ variables, config: { cluster } }))));
  const saved = { url: 'https://one.example.test', token: 'plainwordtoken' };
  expect(settingsOf({}, saved).authorization).toBe('Bearer plainwordtoken');
  expect(settingsOf({ CODE_RESEARCH_CLUSTER_URL: 'https://two.example.test' }, saved).authorization).toBeUndefined();
  expect(settingsOf({ CODE_RESEARCH_CLUSTER_URL: 'https://me:k9x@two.example.test/os/' }).nodes).toEqual([
    'https://two.example.test/os',
  ]);
  expect(() => settingsOf({}, { ...saved, url: 'http://one.example.test' })).toThrow('without TLS');
  expect(() => settingsOf({ CODE_RESEARCH_CLUSTER_URL: 'localhost:9200' })).toThrow('https://host:9200');
});

test.each([
  ['cluster:*', true],
  ['cluster:Acme/*', true],
  ['cluster:*bill*g', true],
  ['cluster:acme/billing*g', false],
  ['cluster:bill*', false],
])('acme/billing fits %s: %s', (pattern, fits) => {
  expect(fitsPattern('acme/billing', pattern)).toBe(fits);
});

describeWithNodes('two nodes', 2, (nodes) => {
  test('when one is killed, a replica keeps every answer whole, and a lost shard is an error', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 60 }, (_, at) => [`${at}.ts`, `export function retryDelay(of = ${at}) {}\n`]),
    );
    const [kept, lost] = [openWithCluster(nodes().urls), openWithCluster(nodes().urls, LOCAL)];
    await kept.add('notes', files);
    await lost.add('notes', files);
    const settings = {
      auto_expand_replicas: false,
      number_of_replicas: 0,
      'routing.allocation.require._name': 'node-1',
    };
    await lost.cluster().send({ method: 'PUT', path: `/${lost.cluster().index('files')}/_settings`, body: settings });
    const querystring = {
      wait_for_status: 'green',
      wait_for_no_relocating_shards: true,
      wait_for_events: 'languid',
      timeout: '100s',
    };
    await kept.cluster().send({ method: 'GET', path: '/_cluster/health', querystring, isWrite: true });

    const ask = async () => [
      await kept.holders('retryDelay'),
      (await kept.call('semantic_search', { question: 'retry delay', data_sources: ['cluster:*'], max_results: 60 }))
        .data,
    ];
    const whole = await ask();
    expect(whole[0]).toHaveLength(60);
    let killed: Promise<void> | undefined;
    const readers = Array.from({ length: 4 }, async (_, reader) => {
      for (let round = 0; round < 8; round++) {
        const answer = ask();
        if (reader === 0 && round === 2) killed = nodes().kill(1);
        expect(await answer).toEqual(whole);
      }
    });
    await Promise.all(readers);
    await killed;
    expect(await statusOf(kept.cluster())).toMatchObject({ nodes: 1, files: 60 });

    await expectFailureSaid(lost, /cannot read all its shards/);
    expect(await statusOf(lost.cluster())).toMatchObject({ health: 'red' });
  });
});
