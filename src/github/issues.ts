import { ToolError } from '../platform/errors.js';
import type { GitHub } from './client.js';
import { type CommentPage, issueComments, pageOfComments } from './comments.js';
import {
  type IssueSearch,
  PREVIEW_CHARS,
  repositoryHolding,
  searchThreads,
  type Thread,
  threadOf,
} from './issue-search.js';
import { fullName, type Repository } from './names.js';
import { sizeOf } from './portions.js';
import type { SearchPage } from './search-query.js';

export type Issue = Thread & Partial<CommentPage> & { stateReason?: string };

export interface IssueOptions {
  withComments?: boolean;
  startComment: number;
}

async function withDiscussion(github: GitHub, issue: Issue, options: IssueOptions, room: number): Promise<Issue> {
  if (!options.withComments || issue.commentsCount === 0) return issue;
  const { owner, repo, number } = issue;
  const comments = await issueComments(github, { owner, repo }, number);
  return { ...issue, ...pageOfComments(comments, options.startComment, room - sizeOf(issue)) };
}

export async function readIssue(
  github: GitHub,
  repository: Repository,
  number: number,
  options: IssueOptions,
  room: number,
): Promise<Issue> {
  const { data } = await github.octokit.issues.get({ ...repository, issue_number: number });
  if (data.pull_request) {
    throw new ToolError(
      'invalid',
      `#${number} is a pull request. Give githubSearchPullRequests the url ${data.html_url}`,
    );
  }
  const holder = data.repository_url.includes('/repos/') ? repositoryHolding(data) : repository;
  if (data.number !== number || fullName(holder).toLowerCase() !== fullName(repository).toLowerCase()) {
    github.context.warn(`${fullName(repository)}#${number} is now ${fullName(holder)}#${data.number}.`);
  }
  const bodyRoom = options.startComment > 1 ? 0 : room * (options.withComments && data.comments > 0 ? 0.4 : 0.8);
  const issue = { ...threadOf(data, holder, bodyRoom), stateReason: data.state_reason ?? undefined };
  return withDiscussion(github, issue, options, room);
}

export async function searchIssues(
  github: GitHub,
  search: IssueSearch & IssueOptions,
  room: number,
): Promise<SearchPage & { issues: Issue[] }> {
  const { hits, ...page } = await searchThreads(github, 'issue', search);
  const issues = hits.map(({ hit, repository }) => {
    const issue = { ...threadOf(hit, repository, PREVIEW_CHARS), stateReason: hit.state_reason ?? undefined };
    return withDiscussion(github, issue, search, room / hits.length);
  });
  return { issues: await Promise.all(issues), ...page };
}
