// Where GitHub does something other than the usual, as its docs and its users' reports describe.
import { describe, expect, test } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { tarball } from '../testing/archives.js';
import { issueSearchBody, listPage, openGitHub, problem, type Routes, sample, searchBody } from '../testing/github.js';
import { localServer } from '../testing/local-server.js';
import { findGitHubToken } from './settings.js';

const REPO = '/repos/{owner}/{repo}';
const SHA = 'a'.repeat(40);

describe('the files that an archive leaves out', () => {
  const blob = (path: string) => ({ path, type: 'blob', mode: '100644', sha: path.replace(/\W/g, ''), size: 9 });
  const routes = (hidden: string[]): Routes => ({
    [`${REPO}/commits/{ref}`]: { body: SHA, headers: { 'content-type': 'application/vnd.github.sha' } },
    [`${REPO}/git/trees/{tree_sha}`]: { body: { sha: SHA, truncated: false, tree: ['lib.py', ...hidden].map(blob) } },
    [`${REPO}/git/blobs/{file_sha}`]: {
      body: sample('blob', { content: btoa('from lib import seal\ndef test_it(): seal()\n') }),
    },
  });
  async function open(hidden: string[], variables = {}) {
    const { url } = await localServer(() => ({ body: tarball({ 'top/lib.py': 'def seal(): pass\n' }) }));
    const archive = { [`${REPO}/tarball/{ref}`]: { status: 302, headers: { location: url } } };
    return openGitHub({ ...routes(hidden), ...archive }, { variables });
  }

  test('are fetched, so that their calls count', async () => {
    const { text } = await open(['Tests/test_lib.py']);
    const reply = await text('smart_callers', { symbol_name: 'seal', path: 'github:acme/pump' });
    expect(reply).toContain('Tests/test_lib.py');
    expect(reply).not.toMatch(/lacks|missing/);
  });

  test('are named in every reply where the quota cannot spare them', async () => {
    const hidden = Array.from({ length: 20 }, (_, number) => `Tests/test_${number}.py`);
    const { text, restart } = await open(hidden, { GITHUB_TOKEN: '', PATH: '' });
    const notice = 'lacks 5 files that GitHub leaves out of its archives (in Tests/)';
    const path = 'github:acme/pump';
    expect(await text('grep_search', { query: 'absent', path })).toContain(notice);
    await restart();
    expect(await text('grep_search', { query: 'absent', path })).toContain(notice);
    expect(await text('read_file', { path: `${path}::Tests/test_19.py` })).toContain(notice);
  });
});

test('a transferred issue comes with its own comments', async () => {
  const moved = { number: 77, repository_url: 'x/repos/acme/new', comments: 1 };
  const { text } = await openGitHub({
    [`${REPO}/issues/{issue_number}`]: { body: { ...sample('issue', moved), pull_request: undefined } },
    [`${REPO}/issues/{issue_number}/comments`]: ({ params }) => ({
      body: [sample('issue-comment', { body: `On ${params.repo}#${params.issue_number}` })],
    }),
  });
  const reply = await text('githubSearchIssues', { repo: 'acme/old', issueNumber: 5, withComments: true });
  expect(reply).toMatch(/^acme\/new#77[^]*On new#77[^]*acme\/old#5 is now acme\/new#77/);
});

test.each([
  ['githubSearchIssues', '/search/issues', { query: 'drip' }, issueSearchBody([])],
  ['githubSearchCode', '/search/code', { keywordsToSearch: ['drip'] }, searchBody([])],
])('%s follows a rename', async (tool, route, query, found) => {
  const { call } = await openGitHub({
    [REPO]: { body: sample('full-repository', { full_name: 'acme/new' }) },
    [route]: (seen) => (seen.query.q!.includes('repo:acme/new') ? found : problem(422, 'Validation Failed')),
  });
  const { status, hints } = await call(tool, { repo: 'acme/old', ...query });
  expect([status, hints[0]]).toEqual(['empty', 'acme/old is now acme/new.']);
});

describe('a pull request', () => {
  const PULL = `${REPO}/pulls/{pull_number}`;
  const pull = { [PULL]: { body: sample('pull-request', { number: 1, title: 'Seal it', commits: 300 }) } };

  test.each([422, 500])('keeps its description when its diff gets %i, and GitHub stays in reach', async (status) => {
    const { text } = await openGitHub({ ...pull, [`${PULL}/files`]: problem(status, 'Too slow') });
    for (const prNumber of [1, 2, 3]) {
      const reply = await text('githubSearchPullRequests', { repo: 'acme/pump', prNumber });
      expect(reply).toMatch(/Seal it[^]*could not be read/);
    }
  });

  test('says that its commits stop at 250', async () => {
    const { text } = await openGitHub({ ...pull, [`${PULL}/files`]: { body: [] }, [`${PULL}/commits`]: { body: [] } });
    const reply = await text('githubSearchPullRequests', { repo: 'acme/pump', prNumber: 1, withCommits: true });
    expect(reply).toContain('only the first 250 of the 300 commits');
  });
});

describe('a history', () => {
  const commits = Array.from({ length: 23 }, (_, age) => sample('commit', { commit: { message: `${23 - age}` } }));

  test.each([1, 4, 10, 23, 50])('is paged from its oldest commit, %i at a time, with no search', async (limit) => {
    const { call } = await openGitHub({ [`${REPO}/commits`]: (seen) => listPage(commits, seen) });
    const messages: number[] = [];
    for (let page = 1, hasMore = true; hasMore; page++) {
      const { data } = await call('githubSearchCommits', { repo: 'acme/pump', order: 'asc', limit, page });
      messages.push(...data.commits.map(({ message }: any) => Number(message)));
      ({ hasMore } = data.pagination);
    }
    expect(messages).toEqual(commits.map((_commit, at) => at + 1));
  });

  test('has a next page where GitHub names no last one', async () => {
    const { call } = await openGitHub({
      [`${REPO}/commits`]: (seen) => {
        const { body, headers } = listPage(commits, seen);
        return { body, headers: { link: headers!.link!.split(',')[0]! } };
      },
    });
    const { data, hints } = await call('githubSearchCommits', { repo: 'acme/pump' });
    expect([data.commits.length, data.pagination.hasMore]).toEqual([10, true]);
    expect(hints[0]).toContain('no total');
  });
});

test('code search offers no page that GitHub would refuse', async () => {
  const { call } = await openGitHub({ '/search/code': searchBody([], 5000) });
  const { data } = await call('githubSearchCode', { keywordsToSearch: ['drip'], limit: 30, page: 33 });
  expect(data.pagination).toMatchObject({ totalPages: 33, hasMore: false });
});

test.each([
  ['https://git.example.test/api/v3', 'GH_ENTERPRISE_TOKEN'],
  ['https://api.acme.ghe.com', 'GH_TOKEN'],
  ['', 'GH_TOKEN'],
])('the API at "%s" gets the token in %s', async (GITHUB_API_URL, origin) => {
  const environment = readEnvironment({ GITHUB_API_URL, GH_TOKEN: 'public', GH_ENTERPRISE_TOKEN: 'own' });
  expect(await findGitHubToken(environment)).toMatchObject({ origin });
});
