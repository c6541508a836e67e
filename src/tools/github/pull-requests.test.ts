import { describe, expect, test } from 'vitest';
import { parseItemUrl } from '../../github/names.js';
import { parsePatch } from '../../github/patch-lines.js';
import { pullRequestChange } from '../../github/pull-request-files.js';
import { readEnvironment } from '../../platform/environment.js';
import { listPage, openGitHub, problem, type Routes, sample, issueSearchBody } from '../../testing/github.js';
import { hintedCall } from '../../testing/hints.js';
import { contextOf } from '../../testing/indexed-project.js';

const TOOL = 'githubSearchPullRequests';
const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';
const SHA = 'c'.repeat(40);
const url = 'https://github.com/acme/pump/pull/9/files#top';
const thread = { number: 9, title: 'Seal it', body: 'Stops the drip.', user: { login: 'ann' }, state: 'closed' };
const hit = sample('issue-search-result-item', {
  ...thread,
  repository_url: 'x/repos/acme/pump',
  pull_request: { merged_at: '2024-05-02T00:00:00Z' },
});
const at = (day: number) => `2024-05-0${day}T00:00:00Z`;

const changed = (filename: string, fields: object = {}) =>
  sample('diff-entry', { filename, status: 'modified', additions: 1, deletions: 1, ...fields });
const added = (count: number) =>
  `@@ -0,0 +1,${count} @@\n${Array.from({ length: count }, (_, line) => `+line ${line + 1}`).join('\n')}`;

function routes(files: object[]): Routes {
  const fields = {
    head: { ref: 'seal', sha: SHA },
    base: { ref: 'main' },
    commits: 1,
    changed_files: files.length,
    additions: 4,
  };
  return {
    '/search/issues': issueSearchBody([hit], 42),
    [PULL]: { body: sample('pull-request', { ...thread, ...fields }) },
    [`${PULL}/files`]: (seen) => listPage(files, seen),
    [`${PULL}/commits`]: {
      body: [sample('commit', { sha: SHA, author: { login: 'ann' }, commit: { message: 'Seal\n\nWhy.' } })],
    },
    [`${PULL}/comments`]: {
      body: [
        sample('review-comment', { user: { login: 'bo' }, body: 'Typo', path: 'a.ts', line: 2, created_at: at(2) }),
      ],
    },
    [`${PULL}/reviews`]: {
      body: [
        sample('pull-request-review', { user: { login: 'bo' }, body: '', state: 'APPROVED', submitted_at: at(4) }),
      ],
    },
    '/repos/{owner}/{repo}/issues/{issue_number}/comments': {
      body: [sample('issue-comment', { user: null, body: 'Thanks', created_at: at(3) })],
    },
  };
}

const mixed = [
  changed('a.ts', { patch: '@@ -2 +2 @@\n-drip\n+dry' }),
  changed('huge.json'),
  changed('logo.png', { additions: 0, deletions: 0 }),
  changed('new.ts', { additions: 0, deletions: 0, status: 'renamed', previous_filename: 'old.ts' }),
  changed('.env', { patch: '@@ -1 +1 @@\n-A=1\n+A=k9x' }),
];

describe('searching', () => {
  test('sends every filter', async () => {
    const { call, requests } = await openGitHub(routes(mixed));
    const people = {
      author: 'dependabot[bot]',
      assignee: 'b',
      commenter: 'c',
      involves: 'd',
      mentions: 'e',
      'review-requested': 'f',
      'reviewed-by': 'g',
    };
    const dates = {
      created: '>2024-01-01',
      updated: '<2025-01-01',
      closed: '2024-02-02',
      'merged-at': '2024-01-01..2024-03-01',
    };
    const flags = {
      merged: false,
      draft: false,
      'no-label': true,
      'no-milestone': true,
      'no-project': true,
      'no-assignee': true,
    };
    const counts = { comments: 0, reactions: '>=2', interactions: '1..9' };
    const rest = {
      query: 'seal',
      match: ['title', 'body'],
      state: 'closed',
      label: ['bug', 'good first'],
      head: 'fix/a',
      base: 'main',
    };
    const { data } = await call(TOOL, {
      owner: 'acme',
      ...people,
      ...dates,
      ...flags,
      ...counts,
      ...rest,
      sort: 'updated',
      order: 'asc',
      page: 2,
    });
    expect(requests[0]!.query).toEqual({
      q:
        'seal in:title,body author:dependabot[bot] assignee:b commenter:c involves:d mentions:e review-requested:f reviewed-by:g ' +
        'state:closed head:fix/a base:main label:bug label:"good first" created:>2024-01-01 updated:<2025-01-01 closed:2024-02-02 ' +
        'comments:0 reactions:>=2 interactions:1..9 merged:2024-01-01..2024-03-01 is:unmerged draft:false ' +
        'no:label no:milestone no:project no:assignee user:acme is:pull-request',
      sort: 'updated',
      order: 'asc',
      per_page: '5',
      page: '2',
    });
    expect(data).toMatchObject({
      total_count: 42,
      pagination: { currentPage: 2, totalPages: 9, perPage: 5, totalMatches: 42 },
    });
    expect(data.pull_requests[0]).toMatchObject({
      number: 9,
      state: 'merged',
      sourceBranch: 'seal',
      changedFilesCount: 5,
    });
    expect(data.pull_requests[0].fileChanges[0]).toEqual({
      path: 'a.ts',
      status: 'modified',
      additions: 1,
      deletions: 1,
    });
  });

  test('an unfiltered listing is of open ones, and survives a limit on the details', async () => {
    const { text, requests } = await openGitHub({ ...routes([]), [PULL]: problem(403, 'API rate limit exceeded') });
    const reply = await text(TOOL, { owner: 'acme', repo: 'pump' });
    expect(requests[0]!.query.q).toBe('repo:acme/pump is:pull-request state:open');
    expect(reply).toMatch(/acme\/pump#9 \[merged\] Seal it[^]*only open ones[^]*could not be read.*rate limit/);
  });
});

describe('one pull request', () => {
  test('is named by its URL, and says why a patch is missing', async () => {
    const { text } = await openGitHub(routes(mixed));
    expect(await text(TOOL, { url, type: 'fullContent', withComments: true, withCommits: true }))
      .toMatchInlineSnapshot(`
      "acme/pump#9 [merged] Seal it
      by ann, 2024-05-01 to 2024-05-01; seal -> main; 1 commit, 5 files, +4 -0; 3 comments
        Stops the drip.
      bo 2024-05-02 on a.ts:2:
        Typo
      ghost 2024-05-03:
        Thanks
      bo 2024-05-04 (review: approved):
      commit cccccccccccc ann: Seal
      modified a.ts +1 -1
      @@ -2 +2 @@
      -drip
      +dry
      modified huge.json +1 -1 (no patch: too large for GitHub)
      modified logo.png +0 -0 (no patch: binary or empty)
      renamed old.ts -> new.ts +0 -0
      modified .env +1 -1 (no patch: may hold credentials)
      hint: A file with no patch can be read as the pull request leaves it, under the path "github:acme/pump@cccccccccccc"."
    `);
  });

  test('a URL on another host is not taken for one on this', () => {
    const enterprise = readEnvironment({ GITHUB_API_URL: 'https://git.test/api/v3' });
    expect(() => parseItemUrl(url, 'pull', enterprise)).toThrow('is on github.com, and this server speaks to git.test');
    expect(parseItemUrl('git.test/acme/pump/pull/9.diff', 'pull', enterprise).number).toBe(9);
  });

  test('a large diff comes whole, by file and page', async () => {
    const files = Array.from({ length: 130 }, (_, number) =>
      changed(`${number}.ts`, { patch: added(number === 3 ? 9000 : 5) }),
    );
    const { call, text } = await openGitHub(routes(files));
    const lines: Record<string, string[]> = {};
    let next: [string, object] | undefined = [TOOL, { url, type: 'fullContent' }];
    while (next) {
      expect(await text(...next)).not.toContain('Cut short at');
      const { data, hints } = await call(...next);
      for (const { path, patch } of data.pull_requests[0].fileChanges) {
        (lines[path] ??= []).push(...parsePatch(patch).map((line) => `${line.newLine}${line.text}`));
      }
      next = hintedCall(hints, 'Next page');
    }
    const whole = ({ filename, patch }: any) => [
      filename,
      patch
        .split('\n')
        .slice(1)
        .map((line: string, at: number) => `${at + 1}${line}`),
    ];
    expect(lines).toEqual(Object.fromEntries(files.map(whole)));
  });

  test('partial content is the named files and lines', async () => {
    const { call } = await openGitHub(routes([...mixed, changed('b.ts', { patch: added(50) })]));
    const partialContentMetadata = [
      { file: 'b.ts', additions: [1, 50] },
      { file: 'a.ts', deletions: [2] },
      { file: 'z.ts' },
    ];
    const { data, hints } = await call(TOOL, {
      repo: 'acme/pump',
      prNumber: 9,
      type: 'partialContent',
      partialContentMetadata,
    });
    expect(data.pull_requests[0].fileChanges.map(({ patch }: any) => patch)).toEqual([
      '@@ -0,0 +1,4 @@\n+line 1\n+line 2\n+line 3\n+line 4\n@@ -0,0 +47,4 @@\n+line 47\n+line 48\n+line 49\n+line 50',
      '@@ -2,1 +2,1 @@\n-drip\n+dry',
    ]);
    expect(hints).toEqual(['#9 does not change z.ts.']);
  });

  test('a secret in a patch is masked as in its file', async () => {
    const { text } = await openGitHub(
      routes([changed('ci.yml', { patch: '@@ -1 +1 @@\n-password: k9x\n+password: k8y' })]),
    );
    expect(await text(TOOL, { url, type: 'fullContent' })).toMatch(/\n-password: \[REDACTED.*\n\+password: \[REDACTED/);
  });

  test('its change is every file, and the source of its head', async () => {
    const { services } = await openGitHub(routes([...mixed, ...Array(200).fill(mixed[0])]));

    const { headSource, files, totalFiles } = await pullRequestChange(url, contextOf(services));
    expect([headSource, files.length, totalFiles]).toEqual([`github:acme/pump@${SHA}`, 205, 205]);
    expect(files.slice(0, 2)).toMatchObject([{ patch: mixed[0].patch }, { patchMissing: 'too large for GitHub' }]);
  });
});
