import { z } from 'zod';
import { connectToGitHub } from '../../github/client.js';
import { type Commit, findCommits, readCommit } from '../../github/commits.js';
import { fullName, repositoryOf } from '../../github/names.js';
import { defineTool } from '../../registry/define-tool.js';
import { nextQuery } from '../next-query.js';
import { counted, day, joined } from '../../platform/wording.js';
import { diffFields, githubTool, orderField, pagingFields, repositoryFields, text } from './fields.js';
import { singleHit } from './lookup.js';
import { indent, renderSearch, searchHints } from './search-view.js';
import { diffHints, renderChangedFile } from './thread-view.js';

const NAME = 'githubSearchCommits';

const date = (description: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .regex(/^\d{4}-\d\d-\d\d$/, 'expected a date like 2024-01-31')
    .optional()
    .describe(description);

const input = z.object({
  ...repositoryFields,
  query: text('Words or "exact phrases" in the message; default branches only.'),
  sha: text('With owner and repo, one commit and its diff; overrides the filters.'),
  path: text('Only commits that touch this file or folder. Not with query.'),
  branch: text('The branch or tag whose history to list. Not with query.'),
  author: text('Login or e-mail address.'),
  committer: text('Login or e-mail address.'),
  since: date('First day, as 2024-01-31.'),
  until: date('Last day.'),
  sort: z
    .enum(['author-date', 'committer-date', 'best-match'])
    .optional()
    .describe('By default best-match with a query, else committer-date.'),
  order: orderField,
  ...pagingFields(10, 50),
  ...diffFields,
});

const shortSha = ({ sha }: Commit): string => sha.slice(0, 12);

function renderCommit(commit: Commit, namesRepository: boolean): string {
  const { date, author, message, changedFilesCount, fileChanges = [] } = commit;
  const [subject, ...body] = message.split('\n');
  return joined(
    '\n',
    `${namesRepository ? `${fullName(commit)}@` : ''}${shortSha(commit)} ${day(date)} ${author}: ${subject}`,
    changedFilesCount !== undefined && joined('\n', indent(body.join('\n').trim()), counted(changedFilesCount, 'file')),
    ...fileChanges.map(renderChangedFile),
  );
}

export const githubSearchCommits = defineTool({
  ...githubTool,
  name: NAME,
  description:
    "Search commit messages, list a file's history, or read one commit's diff: when and why did this change?",
  input,
  example: { owner: 'expressjs', repo: 'express', path: 'lib/response.js' },
  defaultTokens: 6000,
  async run(query, context) {
    const github = await connectToGitHub(context);
    const found = query.sha
      ? { ...singleHit, commits: [await readCommit(github, repositoryOf(query), query.sha, query, context.maxChars)] }
      : await findCommits(github, query);
    return { total_count: found.pagination.totalMatches, ...found };
  },
  isEmpty: ({ commits }) => commits.length === 0,
  render(data, { sha, repo }) {
    const rows = data.commits.map((commit) => renderCommit(commit, !repo));
    return sha ? rows.join('') : renderSearch('commit', rows, data);
  },
  hints(data, query) {
    const [first] = data.commits;
    const hints = searchHints(data, NAME, nextQuery(input, query));
    if (!first) return hints;
    const named = { repo: fullName(first), sha: shortSha(first) };
    return query.sha
      ? diffHints(first, NAME, named)
      : [...hints, { text: 'Read one with its diff', tool: NAME, query: named }];
  },
});
