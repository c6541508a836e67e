import {
  type ChangedFile,
  changedFileOf,
  type DiffPage,
  type DiffPosition,
  MAX_LISTED_FILES,
  pageOfDiff,
} from './changed-files.js';
import { connectToGitHub, type GitHub } from './client.js';
import { fullName, parseItemUrl, type Repository } from './names.js';
import { narrowPatch } from './patch-lines.js';
import type { GitHubContext } from './transport.js';

const FILES_PER_REQUEST = 100;

export type PullRequestKey = Repository & { pull_number: number };

export interface FileOptions extends DiffPosition {
  type: 'metadata' | 'fullContent' | 'partialContent';
  partialContentMetadata?: { file: string; additions?: number[]; deletions?: number[] }[];
}

export interface PullRequestChange {
  title: string;
  body: string;
  /** `github:owner/repo@sha`: the code as the pull request leaves it, for `locate`. */
  headSource: string;
  files: ChangedFile[];
  /** More than `files.length` when the pull request passes the number of files that GitHub lists. */
  totalFiles: number;
}

async function allFiles({ octokit }: GitHub, key: PullRequestKey): Promise<ChangedFile[]> {
  return (await octokit.paginate(octokit.pulls.listFiles, { ...key, per_page: FILES_PER_REQUEST })).map(changedFileOf);
}

export async function pullRequestChange(url: string, context: GitHubContext): Promise<PullRequestChange> {
  const { repository, number } = parseItemUrl(url, 'pull', context.services.environment);
  const github = await connectToGitHub(context);
  const key = { ...repository, pull_number: number };
  const { data } = await github.octokit.pulls.get(key);
  // The base repository has the head commit even when that was made in a fork, and after the fork is deleted.
  const headSource = `github:${fullName(repository)}@${data.head.sha}`;
  return {
    title: data.title,
    body: data.body ?? '',
    headSource,
    files: await allFiles(github, key),
    totalFiles: data.changed_files,
  };
}

async function chosenFiles(github: GitHub, key: PullRequestKey, options: FileOptions): Promise<ChangedFile[]> {
  const files = await allFiles(github, key);
  return (options.partialContentMetadata ?? []).flatMap(({ file: path, additions, deletions }) => {
    const file = files.find((candidate) => candidate.path === path);
    if (!file) github.context.warn(`#${key.pull_number} does not change ${path}.`);
    if (!file?.patch || !(additions?.length || deletions?.length)) return file ?? [];
    const patch = narrowPatch(file.patch, additions, deletions);
    if (!patch) github.context.warn(`The patch of ${path} has none of those lines.`);
    return { ...file, patch };
  });
}

export async function pageOfFiles(
  github: GitHub,
  key: PullRequestKey,
  total: number,
  options: FileOptions,
  room: number,
): Promise<DiffPage> {
  const skipped = options.startFile - 1;
  if (total > MAX_LISTED_FILES)
    github.context.warn(`GitHub lists only ${MAX_LISTED_FILES} of the ${total} changed files.`);
  if (options.partialContentMetadata?.length) {
    const files = await chosenFiles(github, key, options);
    return pageOfDiff(files.slice(skipped), files.length, options, room);
  }
  const page = Math.floor(skipped / FILES_PER_REQUEST) + 1;
  const { data } = await github.octokit.pulls.listFiles({ ...key, per_page: FILES_PER_REQUEST, page });
  const files = data
    .slice(skipped % FILES_PER_REQUEST)
    .map(changedFileOf)
    .map((file) => (options.type === 'metadata' ? { ...file, patch: undefined, patchMissing: undefined } : file));
  return pageOfDiff(files, Math.min(total, MAX_LISTED_FILES), options, room);
}
