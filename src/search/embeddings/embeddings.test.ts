import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { userConfig } from '../../platform/user-config.js';
import { embeddingEndpoint, modelHub, staticModelFiles } from '../../testing/embedding-models.js';
import { type Files, openProject, temporaryFolder, writeFiles } from '../../testing/project.js';

const FILES = {
  'garage.ts': 'export function startCar() { return "engine"; }\n',
  'kennel.ts': 'export function wash() { return 1; }\nexport function feedDog() { return "bark"; }\n',
};

function open(embedding: unknown, { files = FILES as Files, variables = {} } = {}) {
  const project = openProject(files, {
    config: { embedding, upstreams: { package: { delayMs: 0 }, model: { delayMs: 0 } } },
    variables: { CODE_RESEARCH_EMBEDDINGS: '', HOME: temporaryFolder(), ...variables },
  });
  const search = (query: string) => project.call('smart_search', { query });
  const state = async () => (await project.call('smart_index_status')).data.embeddings;
  async function settled() {
    await project.call('smart_index');
    await expect.poll(state, { timeout: 50_000 }).not.toBe('building');
  }
  const best = async (query: string) => {
    await settled();
    const { data } = await search(query);
    return `${data.mode} ${data.results[0]?.name}`;
  };
  return { ...project, search, state, settled, best };
}

describe('a static model in a folder', () => {
  test.each(['F32', 'F16'] as const)('finds the symbol that shares no word with the query (%s)', async (dtype) => {
    const project = open({ model: temporaryFolder(staticModelFiles(8, dtype)) });
    expect(await project.best('puppy')).toBe('hybrid feedDog');
    expect(await project.best('automobile')).toBe('hybrid startCar');
    expect(await project.state()).toBe('ready');
  });

  test('follows new and deleted files', async () => {
    const project = open({ model: temporaryFolder(staticModelFiles(8)) });
    await project.settled();
    project.write({ 'bank.ts': 'export function sendInvoice() { return 1; }\n' });
    rmSync(join(project.root, 'kennel.ts'));
    expect(await project.best('cash')).toBe('hybrid sendInvoice');
    expect(await project.best('puppy')).toBe('hybrid undefined');
  });

  test('a change from 256 to 384 dimensions rebuilds the vectors, running or stopped', async () => {
    const folder = temporaryFolder(staticModelFiles(256));
    const project = open({ model: folder });
    expect(await project.best('puppy')).toBe('hybrid feedDog');
    await project.restart();
    writeFiles(folder, staticModelFiles(384));
    expect(await project.best('puppy')).toBe('hybrid feedDog');
    project.services.get(userConfig).save('embedding', { model: temporaryFolder(staticModelFiles(256)) });
    expect(await project.best('puppy')).toBe('hybrid feedDog');
  });

  test('a folder that holds no model is named, and search goes on by words', async () => {
    const project = open({ model: temporaryFolder() });
    expect(await project.best('feed dog')).toBe('fts-fallback feedDog');
    expect((await project.search('feed dog')).hints[0]).toMatch(/embeddings failed.*must hold tokenizer.json/);
  });
});

describe('an endpoint', () => {
  test('gets the model, the key, the query prompt and batches of the given size', async () => {
    const { baseUrl, requests } = await embeddingEndpoint();
    const settings = { baseUrl, model: 'm', dim: 256, queryPrompt: 'q: ', maxBatchSize: 1, apiKeyVariable: 'KEY' };
    const project = open(settings, { variables: { KEY: 'k' } });
    expect(await project.best('puppy')).toBe('hybrid feedDog');
    expect(requests.at(-1)).toEqual({ model: 'm', input: ['q: puppy'], authorization: 'Bearer k' });
    expect(requests.map(({ input }) => input.length)).toEqual([1, 1, 1, 1, 1]);
  });

  test('is never waited for while the vectors are built', async () => {
    const endpoint = await embeddingEndpoint();
    endpoint.gate = new Promise(() => undefined);
    const project = open({ baseUrl: endpoint.baseUrl, model: 'm' });
    const { data, hints } = await project.search('feed dog');
    expect([data.mode, data.results[0].name, await project.state()]).toEqual(['fts', 'feedDog', 'building']);
    expect(hints[0]).toMatch(/by words alone.*0% done/);
  });

  test('is sent only the edited file after a restart', async () => {
    const { baseUrl, requests } = await embeddingEndpoint();
    const project = open({ baseUrl, model: 'm' });
    await project.settled();
    await project.restart();
    requests.length = 0;
    project.write({ 'garage.ts': 'export function payCash() {}\n' });
    await project.settled();
    expect(requests.flatMap(({ input }) => input)).toEqual(['dimension', expect.stringContaining('pay cash')]);
  });

  test('that changes dimension under one name has its vectors rebuilt, never compared', async () => {
    const endpoint = await embeddingEndpoint();
    const project = open({ baseUrl: endpoint.baseUrl, model: 'm' });
    await project.settled();
    endpoint.dimension = 384;
    expect((await project.search('puppy')).data).toMatchObject({ mode: 'fts-fallback', results: [] });
    expect(await project.best('puppy')).toBe('hybrid feedDog');
  });

  test('that fails leaves the ranking by words, and says so', async () => {
    const endpoint = await embeddingEndpoint();
    const project = open({ baseUrl: endpoint.baseUrl, model: 'm' });
    await project.settled();
    endpoint.status = 503;
    expect(await project.text('smart_search', { query: 'feed dog' })).toMatch(
      /\(fts-fallback\)[^]*feedDog[^]*answered 503/,
    );
    endpoint.requests.length = 0;
    expect([(await project.search('feed dog')).data.mode, endpoint.requests]).toEqual(['fts-fallback', []]);
  });

  test('sees no secret', async () => {
    const { baseUrl, requests } = await embeddingEndpoint();
    const secret = `ghp_${'k3Zq9x'.repeat(6)}`;
    const files = {
      'a.ts': `export function login() { return "${secret}"; }\n`,
      '.env': 'PASSWORD=swordfish\n'.repeat(9),
    };
    await open({ baseUrl, model: 'm' }, { files }).settled();
    expect(JSON.stringify(requests)).toContain('login');
    expect(JSON.stringify(requests)).not.toMatch(/zq|swordfish/i);
  });

  test("is taken from smart-explore's user-level file, and never from the repository", async () => {
    const { baseUrl, requests } = await embeddingEndpoint();
    const config = JSON.stringify({ embedding: { baseUrl, model: 'm', dim: 256 } });
    const files = { ...FILES, '.smart-explore.json': config, '.code-research.json': config };
    expect(await open(undefined, { files }).best('feed dog')).toBe('fts feedDog');
    expect(requests).toEqual([]);
    const HOME = temporaryFolder({ '.config/opencode/smart-explore-config.json': config });
    expect(await open(undefined, { variables: { HOME } }).best('puppy')).toBe('hybrid feedDog');
    expect(await open(false, { variables: { HOME } }).best('puppy')).toBe('fts undefined');
  });

  test('is not called when the switch is off', async () => {
    const { baseUrl, requests } = await embeddingEndpoint();
    const project = open({ baseUrl, model: 'm' }, { variables: { CODE_RESEARCH_EMBEDDINGS: 'off' } });
    expect([await project.best('feed dog'), await project.state(), requests]).toEqual(['fts feedDog', 'off', []]);
  });
});

describe('a model from the hub', () => {
  test('is downloaded once, at the commit that the hub names, and announced', async () => {
    const { url, downloads } = await modelHub('acme/tiny', 'c0ffee', staticModelFiles(8));
    const project = open({ model: 'acme/tiny' }, { variables: { HF_ENDPOINT: url } });
    expect((await project.search('puppy')).hints[0]).toMatch(/acme\/tiny.*downloaded/);
    expect(await project.best('puppy')).toBe('hybrid feedDog');
    await project.restart();
    expect(await project.best('puppy')).toBe('hybrid feedDog');
    expect(downloads).toEqual(['c0ffee/tokenizer.json', 'c0ffee/model.safetensors']);
  });

  test('that is missing leaves the ranking by words', async () => {
    const { url } = await modelHub('acme/tiny', 'c0ffee', {});
    const project = open({ model: 'acme/other' }, { variables: { HF_ENDPOINT: url } });
    expect(await project.best('feed dog')).toBe('fts-fallback feedDog');
    expect((await project.call('smart_index_status')).hints[0]).toMatch(/no public model acme\/other.*HF_TOKEN/);
  });

  test('that is private is fetched with HF_TOKEN', async () => {
    const { url } = await modelHub('acme/tiny', 'c0ffee', staticModelFiles(8), 'hubword');
    const project = open({ model: 'acme/tiny' }, { variables: { HF_ENDPOINT: url, HF_TOKEN: 'hubword' } });
    expect(await project.best('puppy')).toBe('hybrid feedDog');
  });

  test('all-MiniLM-L6-v2 finds code by its meaning', async ({ skip }) => {
    try {
      createRequire(join(temporaryFolder(), 'package.json')).resolve('onnxruntime-node');
    } catch {
      skip('onnxruntime-node is not on NODE_PATH');
    }
    const project = open({ model: 'Xenova/all-MiniLM-L6-v2' });
    await project.settled();
    const [failure = ''] = (await project.call('smart_index_status')).hints;
    skip(/did not answer|hub answered/.test(failure), failure);
    expect(await project.best('give the puppy its dinner')).toBe('hybrid feedDog');
    await project.restart();
    expect(await project.best('turn on the vehicle')).toBe('hybrid startCar');
  });
});
