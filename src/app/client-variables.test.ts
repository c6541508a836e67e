import { expect, test } from 'vitest';
import { openCli } from '../testing/cli.js';
import { searchBody, serveGitHub } from '../testing/github.js';

test("a client's token is neither lost nor lent because another client started the server", async () => {
  const { requests, variables } = await serveGitHub({ '/search/repositories': searchBody([]) });
  const { run, app } = await openCli({}, { variables: { GITHUB_API_URL: variables.GITHUB_API_URL, PATH: '' } });
  const search = (word: string, GH_TOKEN?: string) =>
    run(['call', 'githubSearchRepositories', `keywordsToSearch=${word}`], { variables: { GH_TOKEN } });
  await search('first', 'anns');
  await search('second');
  await search('first', 'bobs');
  expect(await app.status()).toBeDefined();
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer anns', undefined, 'Bearer bobs']);
});

test('a server that the user opened to all serves every caller with its own token', async () => {
  const { requests, variables } = await serveGitHub({ '/search/repositories': searchBody([]) });
  const { run, port } = await openCli({}, { variables: { GITHUB_API_URL: variables.GITHUB_API_URL, PATH: '' } });
  await run(['call', 'smart_index_status'], { variables: { GH_TOKEN: 'starters' } });
  await run(['up'], { variables: { GH_TOKEN: 'shared' } });
  const body = JSON.stringify({ keywordsToSearch: ['first'] });
  await fetch(`http://127.0.0.1:${port}/tools/call/githubSearchRepositories`, { method: 'POST', body });
  await run(['call', 'githubSearchRepositories', 'keywordsToSearch=second']);
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer shared', 'Bearer shared']);
});
