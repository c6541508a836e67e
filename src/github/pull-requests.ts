import { messageOf, ToolError } from '../platform/errors.js';
import type { DiffPage } from './changed-files.js';
import type { GitHub } from './client.js';
import { type CommentPage, pageOfComments, pullRequestComments } from './comments.js';
import { type Commit, commitOf } from './commits.js';
import { type IssueSearch, PREVIEW_CHARS, searchThreads, type Thread, threadOf } from './issue-search.js';
import type { Repository } from './names.js';
import { sizeOf, takeWithin } from './portions.js';
import { type FileOptions, pageOfFiles, type PullRequestKey } from './pull-request-files.js';
import type { SearchPage } from './search-query.js';

/** In a list of hits, a few paths are enough to tell what a pull request touches. */
const LISTED_FILES_CHARS = 800;
const MAX_LISTED_COMMITS = 250;

export interface PullRequestOptions extends FileOptions {
  withComments?: boolean;
  withCommits?: boolean;
  startComment: number;
  startCommit: number;
}

interface CommitPage {
  commits: Pick<Commit, 'sha' | 'message' | 'author' | 'date'>[];
  nextCommit?: number;
}

export interface PullRequest extends Thread, Partial<Omit<CommentPage, 'commentsCount'> & CommitPage & DiffPage> {
  draft: boolean;
  mergedAt?: string;
  sourceBranch?: string;
  targetBranch?: string;
  headSha?: string;
  commitsCount?: number;
  changedFilesCount?: number;
  additions?: number;
  deletions?: number;
}

async function pageOfCommits(
  { octokit }: GitHub,
  key: PullRequestKey,
  start: number,
  room: number,
): Promise<CommitPage> {
  const rest = (await octokit.paginate(octokit.pulls.listCommits, { ...key, per_page: 100 }))
    .slice(start - 1)
    .map((raw) => {
      const { sha, message, author, date } = commitOf(raw, key);
      return { sha, message, author, date };
    });
  const commits = takeWithin(rest, room);
  return { commits, nextCommit: commits.length < rest.length ? start + commits.length : undefined };
}

/** A later page of files, comments or commits repeats neither the description nor the other two. */
export async function readPullRequest(
  github: GitHub,
  repository: Repository,
  number: number,
  options: PullRequestOptions,
  room: number,
  isListed = false,
): Promise<PullRequest> {
  const { startComment, startCommit, startFile, patchLine } = options;
  const key = { ...repository, pull_number: number };
  const { data } = await github.octokit.pulls.get(key);
  const isFirstPage = Math.max(startComment, startCommit, startFile, patchLine) === 1;
  const bodyRoom = isListed ? PREVIEW_CHARS : room / 3;
  const pull: PullRequest = {
    ...threadOf(data, repository, isFirstPage && !options.partialContentMetadata ? bodyRoom : 0),
    state: data.merged_at ? 'merged' : data.state,
    draft: data.draft ?? false,
    mergedAt: data.merged_at ?? undefined,
    sourceBranch: data.head.ref,
    targetBranch: data.base.ref,
    headSha: data.head.sha,
    commentsCount: data.comments + data.review_comments,
    commitsCount: data.commits,
    changedFilesCount: data.changed_files,
    additions: data.additions,
    deletions: data.deletions,
  };
  const share = (ofFirstPage: number): number => (room - sizeOf(pull)) * (isFirstPage ? ofFirstPage : 1);
  if (isFirstPage ? options.withCommits : startCommit > 1) {
    if (data.commits > MAX_LISTED_COMMITS)
      github.context.warn(`GitHub lists only the first ${MAX_LISTED_COMMITS} of the ${data.commits} commits.`);
    Object.assign(pull, await pageOfCommits(github, key, startCommit, share(1 / 4)));
  }
  if (isFirstPage ? options.withComments : startComment > 1) {
    Object.assign(
      pull,
      pageOfComments(await pullRequestComments(github, repository, number), startComment, share(1 / 2)),
    );
  }
  if (startComment > 1 || startCommit > 1) return pull;
  const filesRoom = Math.min(share(1), isListed && options.type === 'metadata' ? LISTED_FILES_CHARS : Infinity);
  const files = await pageOfFiles(github, key, data.changed_files, options, filesRoom).catch((error: unknown) => {
    if (!(error instanceof ToolError) || !isFirstPage) throw error;
    github.context.warn(`The files of #${number} could not be read. ${error.message}`);
  });
  return { ...pull, ...files };
}

export async function searchPullRequests(
  github: GitHub,
  search: IssueSearch & PullRequestOptions,
  room: number,
): Promise<SearchPage & { pull_requests: PullRequest[] }> {
  const { hits, ...page } = await searchThreads(github, 'pull-request', search);
  const pulls = hits.map(({ hit, repository }) =>
    readPullRequest(github, repository, hit.number, search, room / hits.length, true).catch((error: unknown) => {
      if (!(error instanceof ToolError)) throw error;
      github.context.warn(`Branches and files could not be read for some hits. ${messageOf(error)}`);
      const mergedAt = hit.pull_request?.merged_at ?? undefined;
      const thread = threadOf(hit, repository, PREVIEW_CHARS);
      return { ...thread, state: mergedAt ? 'merged' : hit.state, draft: hit.draft ?? false, mergedAt };
    }),
  );
  return { pull_requests: await Promise.all(pulls), ...page };
}
