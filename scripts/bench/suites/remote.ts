// The tools that ask GitHub or a registry, against a stand-in on loopback that answers at once: what we add to the
// network's time. It needs no corpus.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { sample } from '../../../src/testing/github-description.js';
import { startProduct } from '../product.js';
import type { Row } from '../suite.js';
import { ourChannels } from '../tools/channels.js';
import { STAGES, timeStages } from '../tools/stages.js';

const NAMES = Array.from({ length: 9 }, (_, at) => `pump${at}`);

const many = (item: (at: number) => object): object[] => Array.from({ length: 10 }, (_, at) => item(at));
const found = (items: object[]): object => ({ total_count: items.length, incomplete_results: false, items });
const source = Buffer.from('const rate = 1;\n'.repeat(200));
const repository = { full_name: 'acme/pump' };
const manifest = { name: 'pump', version: '1.0.0', dist: {} };

const PAGES: [RegExp, object][] = [
  [/^\/search\/code/, found(many((at) => sample('code-search-result-item', { path: `src/${at}.ts`, repository })))],
  [
    /^\/search\/issues/,
    found(many((number) => sample('issue-search-result-item', { number, repository_url: '/repos/acme/pump' }))),
  ],
  [/^\/search\/commits/, found(many(() => sample('commit-search-result-item', { repository })))],
  [/^\/search\/repositories/, found(many(() => sample('repo-search-result-item', repository)))],
  [/\/contents\//, sample('content-file', { path: 'a.ts', size: source.length, content: source.toString('base64') })],
  [/\/git\/trees\//, sample('git-tree', { tree: many((at) => ({ path: `${at}.ts`, type: 'blob' })) })],
  [/\/pulls\/\d+$/, sample('pull-request')],
  [/\/(files|comments|commits|reviews)\b/, []],
  [/^\/repos\//, sample('full-repository', { default_branch: 'main' })],
  [/^\/npm\//, { ...manifest, 'dist-tags': { latest: manifest.version }, versions: { [manifest.version]: manifest } }],
];

const QUERIES: Record<string, (name: string) => Record<string, unknown>> = {
  githubSearchCode: (name) => ({ keywordsToSearch: [name] }),
  githubSearchRepositories: (name) => ({ keywordsToSearch: [name] }),
  githubSearchIssues: (query) => ({ query }),
  githubSearchPullRequests: (query) => ({ query }),
  githubSearchCommits: (query) => ({ query }),
  githubGetFileContent: (repo) => ({ owner: 'acme', repo, path: 'a.ts' }),
  githubViewRepoStructure: (repo) => ({ owner: 'acme', repo }),
  packageSearch: (name) => ({ name, ecosystem: 'npm' }),
};

export default async function* remote(): AsyncIterable<Row> {
  const server = createServer(({ url = '' }, response) => {
    const page = PAGES.find(([pattern]) => pattern.test(url))?.[1];
    response.writeHead(page ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(page ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const registry = { NPM_CONFIG_REGISTRY: `${url}/npm`, npm_config_registry: `${url}/npm` };
  const variables = { GITHUB_API_URL: url, GITHUB_TOKEN: 'stand-in', ...registry };
  for (const [name, open] of Object.entries(ourChannels)) {
    const channel = await open(await startProduct(process.cwd(), { variables }));
    const jobs = Object.entries(QUERIES).map(([label, queryOf]) => ({
      label,
      calls: NAMES.map((subject) => () => channel.send([label, queryOf(subject)])),
    }));
    for (const [measure, times] of await timeStages(jobs, name).finally(channel.close)) {
      yield* STAGES.map((stage) => ({ measure, corpus: `${name}, ${stage}`, unit: 'ms', ours: times[stage] }));
    }
  }
  server.close();
}
