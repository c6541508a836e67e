import { z } from 'zod';
import { connectToGitHub } from '../../github/client.js';
import { fullName, optionalRepository } from '../../github/names.js';
import { type PullRequest, readPullRequest, searchPullRequests } from '../../github/pull-requests.js';
import { ToolError } from '../../platform/errors.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { formatSpec } from '../../sources/remote/spec.js';
import { flag } from '../fields.js';
import { nextQuery } from '../next-query.js';
import { counted, joined } from '../../platform/wording.js';
import { diffFields, githubTool, pagingFields, start, text, threadFields } from './fields.js';
import { namedThread, singleHit } from './lookup.js';
import { renderThreads, searchHints } from './search-view.js';
import { commentHints, diffHints, renderChangedFile, renderThread } from './thread-view.js';

const NAME = 'githubSearchPullRequests';

const lines = (description: string): z.ZodOptional<z.ZodArray<z.ZodInt>> =>
  z.array(z.int()).optional().describe(description);

const input = z.object({
  url: text('The address of one pull request; overrides the filters.'),
  prNumber: z.int().min(1).optional().describe('With owner and repo, one pull request; overrides the filters.'),
  ...threadFields,
  head: text('Source branch.'),
  base: text('Target branch.'),
  'review-requested': text('Login of a requested reviewer.'),
  'reviewed-by': text('Login of a reviewer.'),
  'merged-at': text('Date or range.'),
  merged: flag('Only merged, or only unmerged.'),
  draft: flag('Only drafts, or no drafts.'),
  ...pagingFields(5, 10),
  type: z
    .enum(['metadata', 'fullContent', 'partialContent'])
    .default('metadata')
    .describe('Changed files without patches, with them, or only those of partialContentMetadata.'),
  partialContentMetadata: z
    .array(
      z.object({
        file: z.string().describe('Path.'),
        additions: lines('Lines of the new file.'),
        deletions: lines('Lines of the old file.'),
      }),
    )
    .optional()
    .describe('The files, and optionally lines, whose patches to show.'),
  ...diffFields,
  withCommits: flag('Add its commits.'),
  startCommit: start('First commit to show; a hint gives the next page.'),
});
type Query = z.output<typeof input>;

const isLookup = ({ url, prNumber }: Query): boolean => Boolean(url || prNumber);

function renderPullRequest(pull: PullRequest): string {
  const { sourceBranch, targetBranch, changedFilesCount = 0, commitsCount = 0, commits = [], fileChanges = [] } = pull;
  const size = `${counted(commitsCount, 'commit')}, ${counted(changedFilesCount, 'file')}, +${pull.additions} -${pull.deletions}`;
  return joined(
    '\n',
    renderThread(
      pull,
      pull.draft ? `${pull.state}, draft` : pull.state,
      sourceBranch && `${sourceBranch} -> ${targetBranch}; ${size}`,
    ),
    ...commits.map(({ sha, author, message }) => `commit ${sha.slice(0, 12)} ${author}: ${message.split('\n')[0]}`),
    pull.nextCommit && '... more commits',
    ...fileChanges.map(renderChangedFile),
    pull.nextFiles && '... more changes',
  );
}

function lookupHints(pull: PullRequest, { type, partialContentMetadata }: Query): Hint[] {
  const named = { repo: fullName(pull), prNumber: pull.number };
  const hints = [
    ...diffHints(pull, NAME, { ...named, type, partialContentMetadata }),
    ...commentHints(pull, NAME, named),
  ];
  if (pull.nextCommit) {
    hints.push({
      text: 'More commits',
      tool: NAME,
      query: { ...named, withCommits: true, startCommit: pull.nextCommit },
    });
  }
  if (type === 'metadata' && !partialContentMetadata && pull.fileChanges) {
    hints.push({ text: 'The patches', tool: NAME, query: { ...named, type: 'fullContent' } });
  } else if (pull.fileChanges?.some(({ patchMissing }) => patchMissing === 'too large for GitHub')) {
    const source = formatSpec({ kind: 'github', name: named.repo, version: pull.headSha });
    hints.push(`A file with no patch can be read as the pull request leaves it, under the path "${source}".`);
  }
  return hints;
}

export const githubSearchPullRequests = defineTool({
  ...githubTool,
  name: NAME,
  description:
    'Search pull requests, or read one by its URL: description, discussion, commits, and the diff by file and page.',
  input,
  aliases: { number: 'prNumber', pull_number: 'prNumber' },
  example: { owner: 'expressjs', repo: 'express', query: 'etag', merged: true },
  defaultTokens: 6000,
  async run(query, context) {
    if (query.type === 'partialContent' && !query.partialContentMetadata?.length) {
      throw new ToolError('invalid', 'partialContent needs partialContentMetadata, like [{"file":"lib/a.js"}].');
    }
    const named = namedThread('pull', query, query.prNumber, context.services.environment);
    const github = await connectToGitHub(context);
    const found = named
      ? {
          ...singleHit,
          pull_requests: [await readPullRequest(github, named.repository, named.number, query, context.maxChars)],
        }
      : await searchPullRequests(github, query, context.maxChars);
    return {
      ...(named?.repository ?? optionalRepository(query)),
      total_count: found.pagination.totalMatches,
      ...found,
    };
  },
  isEmpty: (data) => data.pull_requests.length === 0,
  render(data, query) {
    const rows = data.pull_requests.map(renderPullRequest);
    return isLookup(query) ? rows.join('') : renderThreads('pull request', rows, data);
  },
  hints(data, query) {
    const [first] = data.pull_requests;
    if (first && isLookup(query)) return lookupHints(first, query);
    const hints = searchHints(data, NAME, nextQuery(input, query));
    if (!first) return hints;
    const whole = { repo: fullName(first), prNumber: first.number, type: 'fullContent', withComments: true };
    return [...hints, { text: 'Read one in full', tool: NAME, query: whole }];
  },
});
