import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { tarball } from '../testing/archives.js';
import { openGitHub, problem, sample, searchBody, serveGitHub, TOKEN } from '../testing/github.js';
import { type Answer, localServer } from '../testing/local-server.js';
import { temporaryFolder } from '../testing/project.js';
import { serveProject } from '../testing/server.js';
import { findGitHubToken, webHostOf } from './settings.js';

const SEARCH = '/search/repositories';
const ISSUE = '/repos/{owner}/{repo}/issues/{issue_number}';
const found = searchBody([sample('repo-search-result-item', { full_name: 'acme/pump' })]);
const issue = { body: sample('issue', { number: 7, title: 'Leaks' }) };
const search = ['githubSearchRepositories', { keywordsToSearch: ['pump'] }] as const;
const readIssue = ['githubSearchIssues', { repo: 'acme/pump', issueNumber: 7 }] as const;
const anonymous = { variables: { GITHUB_TOKEN: '', PATH: '' } };

/** Gives the answers in turn, then the last for ever. */
const inTurn =
  (...answers: Answer[]) =>
  () =>
    answers.length > 1 ? answers.shift()! : answers[0]!;

const spent = (seconds: number) => ({
  date: new Date(1e12).toUTCString(),
  'x-ratelimit-remaining': '0',
  'x-ratelimit-reset': String(1e9 + seconds),
});

describe('caching', () => {
  test('an unchanged reply is revalidated by its ETag, and a changed one replaces it', async () => {
    const changed = searchBody([], 0);
    const { call, requests } = await openGitHub({
      [SEARCH]: inTurn({ ...found, headers: { etag: '"a"' } }, { status: 304 }, changed),
    });
    const [first, second, third] = [await call(...search), await call(...search), await call(...search)];
    expect(requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"a"', '"a"']);
    expect(first.data.repositories).toHaveLength(1);
    expect(second.data).toEqual(first.data);
    expect(third.status).toBe('empty');
  });

  test('a reply is reused for as long as GitHub says that it may be', async () => {
    const { call, requests } = await openGitHub({
      [ISSUE]: { ...issue, headers: { 'cache-control': 'private, max-age=60' } },
    });
    await call(...readIssue);
    expect((await call(...readIssue)).data.issues[0].title).toBe('Leaks');
    expect(requests).toHaveLength(1);
  });

  test('identical calls in flight make one request', async () => {
    const { call, requests } = await openGitHub({ [SEARCH]: found });
    const replies = await Promise.all([call(...search), call(...search), call(...search)]);
    expect(replies.map(({ status }) => status)).toEqual(['hasResults', 'hasResults', 'hasResults']);
    expect(requests).toHaveLength(1);
  });
});

describe.each([403, 429])('a rate limit sent as %i', (status) => {
  test.each([
    ['retry-after', { 'retry-after': '600' }, '10 min'],
    ['the reset time, by the clock of GitHub', spent(1800), '30 min'],
    ['retry-after, ahead of the reset time', { ...spent(1800), 'retry-after': '600' }, '10 min'],
    ['no header', {}, '(59|60) s'],
  ])('with %s says when to come back and stops that resource alone', async (_, headers, wait) => {
    const { call, requests } = await openGitHub({
      [SEARCH]: problem(status, 'You have exceeded a secondary rate limit.', headers),
      [ISSUE]: issue,
    });
    for (const reply of [await call(...search), await call(...search)]) {
      expect(reply.errorKind).toBe('rate_limited');
      expect(reply.data.error).toMatch(new RegExp(`^GitHub search has reached its rate limit. Try again in ${wait}.$`));
    }
    expect(requests).toHaveLength(1);
    expect((await call(...readIssue)).status).toBe('hasResults');
  });

  test.each([{ 'retry-after': '1' }, spent(1)])('a short wait is sat out: %j', async (headers) => {
    const { call, requests } = await openGitHub({ [SEARCH]: inTurn(problem(status, 'Slow down', headers), found) });
    expect((await call(...search)).status).toBe('hasResults');
    expect(requests).toHaveLength(2);
  });

  test('is sat out three times at most', async () => {
    const { call, requests } = await openGitHub({ [SEARCH]: problem(status, 'Slow down', { 'retry-after': '0' }) });
    expect((await call(...search)).errorKind).toBe('rate_limited');
    expect(requests).toHaveLength(4);
  });
});

test('the last request of an allowance stops the next from being sent, and names the cure', async () => {
  const { call, requests } = await openGitHub({ [SEARCH]: { ...found, headers: spent(900) } }, anonymous);
  expect((await call(...search)).status).toBe('hasResults');
  expect((await call(...search)).data.error).toMatch(/Try again in 15 min. A token raises the limit/);
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

describe('failures', () => {
  test('a 5xx is retried', async () => {
    const { call } = await openGitHub({ [SEARCH]: inTurn(problem(502, 'Bad Gateway'), problem(500, 'Oops'), found) });
    expect((await call(...search)).status).toBe('hasResults');
  });

  test.each([
    [problem(503, 'Down'), 'upstream', /is failing \(HTTP 503\). Try again/, 3],
    [problem(403, 'Resource protected by SAML'), 'forbidden', /refused access: Resource protected by SAML/, 1],
    [problem(401, 'Bad credentials'), 'forbidden', /rejected the token from GITHUB_TOKEN/, 1],
    [
      {
        status: 422,
        body: sample('validation-error', { message: 'Validation Failed', errors: [{ message: 'Too long.' }] }),
      },
      'invalid',
      /Validation Failed: Too long\.$/,
      1,
    ],
    [{ headers: { 'content-type': 'text/html' }, body: '<h1>Sign in</h1>' }, 'upstream', /Check GITHUB_API_URL/, 1],
  ])('%j', async (answer, errorKind, message, attempts) => {
    const { call, requests } = await openGitHub({ [SEARCH]: answer });
    expect(await call(...search)).toMatchObject({ errorKind, data: { error: expect.stringMatching(message) } });
    expect(requests).toHaveLength(attempts);
  });

  test('a reply that hangs, before or after its headers, is a time-out', async () => {
    const stalled = await localServer((_, response) => void response.writeHead(200).write('{"total'));
    const { call } = await openGitHub(
      { [SEARCH]: () => undefined, [ISSUE]: { status: 301, headers: { location: stalled.url } } },
      { variables: { REQUEST_TIMEOUT: '5000' }, config: { upstreams: { github: { attempts: 1 } } } },
    );
    for (const reply of await Promise.all([call(...search), call(...readIssue)])) {
      expect(reply).toMatchObject({
        errorKind: 'timeout',
        data: { error: expect.stringMatching(/sent nothing for 5 s/) },
      });
    }
  });

  test('a breaker opens, half-opens and closes, as /health shows', async () => {
    let answer = problem(503, 'Down');
    const github = await serveGitHub({ [SEARCH]: () => answer, [ISSUE]: issue });
    const config = { upstreams: { github: { delayMs: 1, openMs: 1500 } } };
    const { call, send } = await serveProject({ 'a.txt': 'a' }, { variables: github.variables, config });
    const circuit = async () => (await send('/health')).json.circuits.github;
    await call(...readIssue);

    expect((await call(...search)).status).toBe(502);
    expect(await circuit()).toEqual({ state: 'closed', failures: 1, isHealthy: true });
    expect((await call(...search)).status).toBe(502);
    const sent = github.requests.length;
    const [refused, open] = await Promise.all([call(...search), circuit()]);
    expect(open).toEqual({ state: 'open', failures: 2, isHealthy: false });
    expect(refused).toMatchObject({
      status: 503,
      text: expect.stringMatching(/circuit breaker is open. Try again in \d s/),
    });
    expect(github.requests).toHaveLength(sent);
    expect((await call(...readIssue)).status).toBe(200);
    expect((await call('localGetFileContent', { path: 'a.txt' })).status).toBe(200);

    await vi.waitFor(async () => expect((await circuit()).state).toBe('half-open'), 30_000);
    answer = found;
    expect((await call(...search)).status).toBe(200);
    expect(await circuit()).toEqual({ state: 'closed', failures: 0, isHealthy: true });
  });
});

describe('the token', () => {
  test('follows a renamed repository on the same host', async () => {
    const { call, requests } = await openGitHub({
      [ISSUE]: ({ params }) =>
        params.repo === 'pump' ? problem(301, 'Moved', { location: '/api/v3/repos/acme/new/issues/7' }) : issue,
    });
    expect((await call(...readIssue)).data.issues[0].title).toBe('Leaks');
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${TOKEN}`, `Bearer ${TOKEN}`]);
  });

  test('reaches no other host, by a redirect or by a link to a next page', async () => {
    const other = await localServer(({ path }) =>
      path === '/archive' ? { body: tarball({ 'top/a.txt': 'hello' }) } : found,
    );
    const { call } = await openGitHub({
      [SEARCH]: problem(301, 'Moved', { location: `${other.url}/search` }),
      '/repos/{owner}/{repo}/commits/{ref}': { body: 'a'.repeat(40) },
      '/repos/{owner}/{repo}/tarball/{ref}': { status: 302, headers: { location: `${other.url}/archive` } },
      [ISSUE]: { body: { ...issue.body, comments: 200 } },
      [`${ISSUE}/comments`]: { body: [], headers: { link: `<${other.url}/next>; rel="next"` } },
    });
    expect((await call(...search)).status).toBe('hasResults');
    expect((await call('localGetFileContent', { path: 'github:acme/pump::a.txt' })).data.content).toBe('hello');
    expect((await call(readIssue[0], { ...readIssue[1], withComments: true })).data.error).toMatch(/another host/);
    expect(other.requests.map(({ path }) => path)).toEqual(['/search', '/archive']);
    expect(JSON.stringify(other.requests)).not.toContain(TOKEN);
  });

  test.each([TOKEN, `${TOKEN}\nmore`])('is in no error, status or log: %j', async (token) => {
    const { variables } = await serveGitHub({ [SEARCH]: problem(401, `Bad credentials: ${TOKEN}`) });
    const options = {
      variables: { ...variables, GITHUB_TOKEN: token },
      config: { upstreams: { github: { attempts: 1 } } },
    };
    const { call, send, state } = await serveProject({}, options);
    const replies = [await call(...search), await send('/health')];
    expect(replies[0]!.json.success).toBe(false);
    const logFile = join(state.services.environment.logFolder, 'server.log');
    await vi.waitFor(() => expect(readFileSync(logFile, 'utf8')).toContain(search[0]), 30_000);
    expect(JSON.stringify(replies) + readFileSync(logFile, 'utf8')).not.toContain(TOKEN);
  });

  test.skipIf(process.platform === 'win32')('comes from the first variable that is set, then from gh', async () => {
    const folder = temporaryFolder({ gh: '#!/bin/sh\necho "$*"' });
    chmodSync(join(folder, 'gh'), 0o755);
    const find = (variables: object) => findGitHubToken(readEnvironment({ PATH: folder, HOME: folder, ...variables }));
    expect(await find({ GITHUB_TOKEN: 'c', GH_TOKEN: 'b', OCTOCODE_TOKEN: 'a' })).toEqual({
      value: 'a',
      origin: 'OCTOCODE_TOKEN',
    });
    expect((await find({ GITHUB_TOKEN: 'c', GH_TOKEN: 'b', OCTOCODE_TOKEN: ' ' }))?.value).toBe('b');
    expect((await find({ GITHUB_API_URL: 'https://git.test/api/v3/' }))?.value).toBe('auth token --hostname git.test');
    expect(await find({ PATH: join(folder, 'none') })).toBeUndefined();
  });

  test.each([
    [undefined, 'github.com'],
    ['https://api.acme.ghe.com', 'acme.ghe.com'],
    ['https://api.acme.test/api/v3', 'api.acme.test'],
  ])('of the API at %s is that of %s', (GITHUB_API_URL, host) => {
    expect(webHostOf(readEnvironment({ GITHUB_API_URL }))).toBe(host);
  });
});
