import { ToolError } from '../platform/errors.js';
import { changedFileOf, type DiffPage, type DiffPosition, MAX_LISTED_FILES, pageOfDiff } from './changed-files.js';
import type { GitHub } from './client.js';
import { cleanPath, type Repository, repositoryOf } from './names.js';
import { shorten, sizeOf } from './portions.js';
import { searchUnderCurrentName } from './renamed.js';
import {
  paginationOf,
  type Paging,
  type SearchPage,
  searchPageOf,
  searchParameters,
  SearchQuery,
  sortOf,
} from './search-query.js';

const PREVIEW_CHARS = 200;

export interface CommitSearch extends Partial<Repository>, Paging {
  query?: string;
  path?: string;
  branch?: string;
  author?: string;
  committer?: string;
  since?: string;
  until?: string;
  sort?: 'author-date' | 'committer-date' | 'best-match';
  order: 'asc' | 'desc';
  /** How much of each message to keep. */
  messageChars?: number;
}

export interface Commit extends Repository, Partial<DiffPage> {
  sha: string;
  message: string;
  author: string;
  date?: string;
  url: string;
  changedFilesCount?: number;
}

interface RawCommit {
  sha: string;
  html_url: string;
  author: { login?: string } | null;
  commit: { message: string; author: { name?: string } | null; committer: { date?: string } | null };
}

type Commits = SearchPage & { commits: Commit[] };

const hasNext = ({ link = '' }: { link?: string }): boolean => link.includes('rel="next"');

export function commitOf(
  { sha, html_url: url, author, commit }: RawCommit,
  repository: Repository,
  room = PREVIEW_CHARS,
): Commit {
  const name = author?.login ?? commit.author?.name ?? 'unknown';
  return {
    ...repository,
    sha,
    message: shorten(commit.message, room),
    author: name,
    date: commit.committer?.date,
    url,
  };
}

export async function readCommit(
  { octokit, context }: GitHub,
  repository: Repository,
  sha: string,
  position: DiffPosition,
  room: number,
): Promise<Commit> {
  const parameters = { ...repository, ref: cleanPath(sha), per_page: 100 };
  let reply = await octokit.repos.getCommit(parameters);
  const commit = commitOf(reply.data, repository, room / 4);
  const files = [...(reply.data.files ?? [])];
  for (let page = 2; hasNext(reply.headers) && files.length < MAX_LISTED_FILES; page++) {
    reply = await octokit.repos.getCommit({ ...parameters, page });
    files.push(...(reply.data.files ?? []));
  }
  if (files.length >= MAX_LISTED_FILES)
    context.warn(`GitHub lists only the first ${MAX_LISTED_FILES} files of a commit.`);
  const rest = files.slice(position.startFile - 1).map(changedFileOf);
  return {
    ...commit,
    changedFilesCount: files.length,
    ...pageOfDiff(rest, files.length, position, room - sizeOf(commit)),
  };
}

/** GitHub's search knows messages but no paths or branches; a repository's history knows the reverse. */
export function findCommits(github: GitHub, search: CommitSearch): Promise<Commits> {
  if (!search.query && search.repo) return listHistory(github, search);
  if (!search.path && !search.branch)
    return searchUnderCurrentName(github, search, (renamed) => searchMessages(github, renamed));
  const problem = 'path and branch need owner and repo, and GitHub cannot combine them with query';
  throw new ToolError('invalid', `${problem}. Drop one or the other.`);
}

async function searchMessages({ octokit }: GitHub, search: CommitSearch): Promise<Commits> {
  const { author, committer, since, until, order } = search;
  const person = (role: string, name?: string): Record<string, string | undefined> => ({
    [name?.includes('@') ? `${role}-email` : role]: name,
  });
  const query = new SearchQuery()
    .text(search.query)
    .scope(search)
    .values({ ...person('author', author), ...person('committer', committer) })
    .ranges({ 'committer-date': since || until ? `${since ?? '*'}..${until ?? '*'}` : undefined });
  if (query.size === 0) throw new ToolError('invalid', 'Give a query, or owner and repo.');
  const sort = sortOf(search.sort ?? (search.query && order === 'desc' ? undefined : 'committer-date'));
  const { data } = await octokit.search.commits({ ...searchParameters(query, search), sort, order });
  const commits = data.items.map((item) =>
    commitOf(item, repositoryOf({ repo: item.repository.full_name }), search.messageChars),
  );
  return { commits, ...searchPageOf(data, search) };
}

async function listHistory({ octokit, context }: GitHub, search: CommitSearch): Promise<Commits> {
  const { path, branch, author, committer, since, until, limit, page } = search;
  const repository = repositoryOf(search);
  const filters = {
    ...repository,
    path: path && cleanPath(path),
    sha: branch,
    author,
    committer,
    since: since && `${since}T00:00:00Z`,
    until: until && `${until}T23:59:59Z`,
  };
  const list = (per_page: number, number?: number): ReturnType<typeof octokit.repos.listCommits> =>
    octokit.repos.listCommits({ ...filters, per_page, page: number });
  const pageOf = (raw: RawCommit[], total: number): Commits => ({
    commits: raw.map((commit) => commitOf(commit, repository, search.messageChars)),
    pagination: paginationOf(total, search),
  });
  // No total is given, but with one commit a page the last page's number is the total. GitHub may not name that page.
  async function count(): Promise<number | undefined> {
    const { data, headers } = await list(1);
    const last = /[?&]page=(\d+)[^>]*>; rel="last"/.exec(headers.link ?? '')?.[1];
    return last ? Number(last) : hasNext(headers) ? undefined : data.length;
  }
  if (search.sort === 'author-date') context.warn('With no query, commits are in the order of the history.');

  if (search.order === 'asc') {
    const total = await count();
    if (total === undefined)
      throw new ToolError('too_large', 'GitHub cannot find the start of this history. Give "until".');
    // The history comes newest first, so the wanted commits lie across two of its pages.
    const end = Math.max(0, total - (page - 1) * limit);
    const start = Math.max(0, end - limit);
    const numbers = new Set(end > 0 ? [Math.floor(start / limit) + 1, Math.ceil(end / limit)] : []);
    const pages = await Promise.all([...numbers].map((number) => list(limit, number)));
    const offset = start % limit;
    return pageOf(
      pages
        .flatMap(({ data }) => data)
        .slice(offset, offset + end - start)
        .reverse(),
      total,
    );
  }
  const { data, headers } = await list(limit, page);
  const seen = (page - 1) * limit + data.length;
  if (!hasNext(headers) && (page === 1 || data.length > 0)) return pageOf(data, seen);
  const total = await count();
  if (total === undefined) context.warn('GitHub gives no total for this history, which may be far longer.');
  return pageOf(data, total ?? seen + Number(hasNext(headers)));
}
