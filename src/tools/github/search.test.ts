import { describe, expect, test } from 'vitest';
import { issueSearchBody, listPage, openGitHub, sample, searchBody } from '../../testing/github.js';
import { hintedCall } from '../../testing/hints.js';

const codeHit = (path: string, fragment = 'start()') =>
  sample('code-search-result-item', {
    path,
    repository: { full_name: 'acme/pump' },
    text_matches: [{ property: 'content', fragment }],
  });

describe('githubSearchCode', () => {
  test('sends every filter, a lone owner too, and keeps qualifiers in terms as text', async () => {
    const { call, requests } = await openGitHub({ '/search/code': searchBody([codeHit('a.ts')]) });
    const filters = {
      owner: 'acme',
      extension: '.ts',
      filename: 'my file',
      path: 'src/a',
      language: 'C++',
      match: 'path',
    };
    const { data } = await call('githubSearchCode', { keywordsToSearch: ['start', 'repo:evil/x', 'OR'], ...filters });
    expect(requests[0]!.query).toEqual({
      q: 'start "repo:evil/x" "OR" in:path user:acme extension:ts filename:"my file" path:src/a language:"C++"',
      per_page: '10',
      page: '1',
    });
    expect(data.files).toEqual([{ path: 'a.ts', repo: 'acme/pump' }]);
  });

  test('gives the true total, leaves out credential files, and pages to the end of what GitHub gives', async () => {
    const { call, text, requests } = await openGitHub({
      '/search/code': searchBody([codeHit('a.ts'), codeHit('.env', 'K=v9')], 4321),
    });
    const query = { keywordsToSearch: ['start'], owner: 'acme', repo: 'pump', limit: 100 };
    const { data, hints } = await call('githubSearchCode', query);
    expect(requests[0]!.headers.accept).toContain('text-match');
    expect(data).toEqual({
      files: [{ path: 'a.ts', repo: 'acme/pump', text_matches: ['start()'] }],
      repositoryContext: { owner: 'acme', repo: 'pump' },
      pagination: { currentPage: 1, totalPages: 10, hasMore: true, perPage: 100, totalMatches: 4321 },
    });
    expect(await text(...hintedCall(hints, 'Next page')!)).toMatch(
      /^4321 files, page 2 of 10\nacme\/pump a.ts\n {2}start\(\)\nhint: Skipped 1/,
    );
    expect(requests[1]!.query).toEqual({ q: 'start repo:acme/pump', per_page: '100', page: '2' });
    expect(await text('githubSearchCode', { ...query, page: 10 })).toContain('only the first 1,000');
    expect((await call('githubSearchCode', { ...query, page: 11 })).errorKind).toBe('invalid');
  });

  test.each([
    [searchBody([]), /^No files match/],
    [searchBody([], 0, true), /^Unknown: GitHub timed out.*\nhint: Incomplete/],
    [searchBody([codeHit('a.ts')], 1, true), /^At least 1 file\n[^]*hint: Incomplete/],
  ])('none, and a search that timed out, read differently', async (answer, expected) => {
    const { text } = await openGitHub({ '/search/code': answer });
    expect(await text('githubSearchCode', { keywordsToSearch: ['start'] })).toMatch(expected);
  });

  test('without a token, says what to do and asks nothing', async () => {
    const { text, requests } = await openGitHub({}, { variables: { GITHUB_TOKEN: '', PATH: '' } });
    const reply = await text('githubSearchCode', { keywordsToSearch: ['start'], repo: 'acme/pump' });
    expect(reply).toMatch(/needs a token.*gh auth login.*"github:acme\/pump"/);
    expect(requests).toEqual([]);
  });
});

test('githubSearchRepositories sends every filter as it was given', async () => {
  const fields = {
    full_name: 'acme/pump',
    stargazers_count: 12,
    description: 'Pumps.',
    language: 'Go',
    archived: true,
  };
  const { text, requests } = await openGitHub({
    '/search/repositories': searchBody([sample('repo-search-result-item', fields)]),
  });
  const reply = await text('githubSearchRepositories', {
    keywordsToSearch: ['water pump'],
    topicsToSearch: ['iot', 'go'],
    owner: 'acme',
    stars: '<50',
    size: '1..9',
    created: '>2020-01-01',
    updated: '2024-01-01..*',
    match: ['name', 'readme'],
    sort: 'stars',
  });
  expect(requests[0]!.query).toMatchObject({
    q: '"water pump" topic:iot topic:go user:acme stars:<50 size:1..9 created:>2020-01-01 pushed:2024-01-01..* in:name,readme',
    sort: 'stars',
  });
  expect(reply).toBe('1 repository\nacme/pump (12 stars, Go, pushed 2024-05-01, archived) Pumps.');
});

describe('githubSearchIssues', () => {
  const fields = {
    number: 7,
    title: 'Leaks',
    state: 'closed',
    user: { login: 'ann' },
    comments: 150,
    body: '<!-- Say why -->\r\nIt drips.',
  };
  const comments = Array.from({ length: 150 }, (_, id) =>
    sample('issue-comment', { id, body: `Remark ${id}`, user: null }),
  );
  const routes = {
    '/search/issues': issueSearchBody([
      sample('issue-search-result-item', {
        ...fields,
        state_reason: 'not_planned',
        repository_url: 'x/repos/acme/pump',
      }),
    ]),
    '/repos/{owner}/{repo}/issues/{issue_number}': { body: sample('issue', fields) },
    '/repos/{owner}/{repo}/issues/{issue_number}/comments': (seen: any) => listPage(comments, seen),
  };

  test('a hit leads to the whole discussion, page by page', async () => {
    const { call, text, requests } = await openGitHub(routes);
    const query = { repo: 'acme/pump', query: 'is:pr "drip tray"', label: 'bug' };
    expect(await text('githubSearchIssues', query)).toContain(
      '1 issue\n\nacme/pump#7 [closed, not_planned] Leaks\nby ann, 2024-05-01 to 2024-05-01; 150 comments\n  It drips.\n',
    );
    expect(requests[0]!.query.q).toBe('"is:pr" "drip tray" label:bug repo:acme/pump is:issue');
    const ids: number[] = [];
    let next = hintedCall((await call('githubSearchIssues', query)).hints, 'Read one');
    while (next) {
      const { data, hints } = await call(next[0], { ...next[1], max_tokens: 1500 });
      ids.push(...data.issues[0].comments.map(({ id }: any) => id));
      next = hintedCall(hints, 'Next page');
    }
    expect(ids).toEqual(comments.map(({ id }) => id));
  });

  test('a search of everything is refused', async () => {
    expect((await (await openGitHub(routes)).call('githubSearchIssues', {})).errorKind).toBe('invalid');
  });
});

describe('githubSearchCommits', () => {
  const fields = {
    sha: 'b'.repeat(40),
    author: { login: 'ann' },
    commit: { message: 'Fix the drip\n\nIt was the seal.', committer: { date: '2024-02-03T00:00:00Z' } },
  };
  const file = (filename: string) => ({ filename, status: 'modified', additions: 1, patch: '@@ -1,0 +1 @@\n+seal' });
  const routes = {
    '/search/commits': searchBody([
      sample('commit-search-result-item', { ...fields, repository: { full_name: 'acme/pump' } }),
    ]),
    '/repos/{owner}/{repo}/commits': (seen: any) => listPage(Array(23).fill(sample('commit', fields)), seen),
    '/repos/{owner}/{repo}/commits/{ref}': (seen: any) => {
      const { body: files, headers } = listPage(
        Array.from({ length: 101 }, (_, number) => file(`${number}.ts`)),
        seen,
      );
      return { headers, body: sample('commit', { ...fields, files }) };
    },
  };

  test('a hit in a message leads to the diff', async () => {
    const { call, text, requests } = await openGitHub(routes);
    const { hints } = await call('githubSearchCommits', {
      query: 'drip',
      owner: 'acme',
      author: 'a@b.test',
      since: '2024-01-01',
    });
    expect(requests[0]!.query.q).toBe('drip user:acme author-email:a@b.test committer-date:2024-01-01..*');
    expect(await text(...hintedCall(hints, 'Read one')!)).toContain(
      'bbbbbbbbbbbb 2024-02-03 ann: Fix the drip\n  It was the seal.\n101 files\nmodified 0.ts +1 -0\n@@ -1,0 +1 @@\n+seal\n',
    );
  });

  test("a file's history has a true total", async () => {
    const { call, requests } = await openGitHub(routes);
    const query = { repo: 'acme/pump', path: 'src/a.ts', branch: 'dev', until: '2024-03-01' };
    const { data } = await call('githubSearchCommits', query);
    expect(requests[0]!.query).toMatchObject({ path: 'src/a.ts', sha: 'dev', until: '2024-03-01T23:59:59Z' });
    expect(data.pagination).toMatchObject({ totalMatches: 23, totalPages: 3, hasMore: true });
    expect((await call('githubSearchCommits', { ...query, page: 3 })).data.total_count).toBe(23);
    expect((await call('githubSearchCommits', { ...query, query: 'drip' })).errorKind).toBe('invalid');
  });
});
