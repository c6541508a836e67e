import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ToolError } from '../platform/errors.js';
import type { GitHub } from './client.js';
import { loginOf } from './comments.js';
import { type Repository, repositoryOf } from './names.js';
import { shorten } from './portions.js';
import { searchUnderCurrentName } from './renamed.js';
import { type Paging, type SearchPage, searchPageOf, searchParameters, SearchQuery, sortOf } from './search-query.js';

/** The part of a description that a list of hits shows. */
export const PREVIEW_CHARS = 300;

const PEOPLE = ['author', 'assignee', 'commenter', 'involves', 'mentions', 'review-requested', 'reviewed-by'] as const;
const VALUES = [...PEOPLE, 'state', 'head', 'base', 'milestone'] as const;
const RANGES = ['created', 'updated', 'closed', 'comments', 'reactions', 'interactions'] as const;
const ABSENCES = ['label', 'milestone', 'project', 'assignee'] as const;

/** GitHub searches issues and pull requests alike. */
export interface IssueSearch
  extends
    Partial<Repository>,
    Paging,
    Partial<Record<(typeof VALUES)[number] | (typeof RANGES)[number] | 'merged-at' | 'query', string>>,
    Partial<Record<`no-${(typeof ABSENCES)[number]}` | 'merged' | 'draft', boolean>> {
  match?: string[];
  label?: string[];
  sort?: 'created' | 'updated' | 'comments' | 'reactions' | 'best-match';
  order: 'asc' | 'desc';
}

export interface Thread extends Repository {
  number: number;
  title: string;
  body?: string;
  url: string;
  state: string;
  author: string;
  assignees: string[];
  labels: string[];
  createdAt: string;
  updatedAt: string;
  closedAt?: string;
  commentsCount: number;
}

interface RawThread {
  number: number;
  title: string;
  body?: string | null;
  html_url: string;
  state: string;
  user: { login: string } | null;
  assignees?: { login: string }[] | null;
  labels: (string | { name?: string })[];
  created_at: string;
  updated_at: string;
  closed_at: string | null;
  comments: number;
}

type Hit = RestEndpointMethodTypes['search']['issuesAndPullRequests']['response']['data']['items'][number];

export function threadOf(raw: RawThread, repository: Repository, bodyRoom: number): Thread {
  return {
    ...repository,
    number: raw.number,
    title: raw.title,
    body: (bodyRoom > 0 && shorten(raw.body, bodyRoom)) || undefined,
    url: raw.html_url,
    state: raw.state,
    author: loginOf(raw.user),
    assignees: raw.assignees?.map(loginOf) ?? [],
    labels: raw.labels.flatMap((label) => (typeof label === 'string' ? label : (label.name ?? []))),
    createdAt: raw.created_at,
    updatedAt: raw.updated_at,
    closedAt: raw.closed_at ?? undefined,
    commentsCount: raw.comments,
  };
}

/** Where an issue is now, which after a transfer or a rename is not where it was asked for. */
export function repositoryHolding({ repository_url: url }: { repository_url: string }): Repository {
  return repositoryOf({ repo: url.split('/').slice(-2).join('/') });
}

function filtersOf(search: IssueSearch): SearchQuery {
  const pick = (names: readonly (keyof IssueSearch)[]): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, search[name] as string]));
  const { merged, draft } = search;
  return new SearchQuery()
    .text(search.query)
    .within(search.query ? search.match : [])
    .values({ ...pick(VALUES), label: search.label })
    .ranges({ ...pick(RANGES), merged: search['merged-at'] })
    .flags({ 'is:merged': merged, 'is:unmerged': merged === false, [`draft:${draft}`]: draft !== undefined })
    .flags(Object.fromEntries(ABSENCES.map((name) => [`no:${name}`, search[`no-${name}`]])));
}

export async function searchThreads(
  github: GitHub,
  kind: 'issue' | 'pull-request',
  search: IssueSearch,
): Promise<SearchPage & { hits: { hit: Hit; repository: Repository }[] }> {
  const isListing = filtersOf(search).size === 0;
  if (filtersOf(search).scope(search).size === 0)
    throw new ToolError('invalid', 'Give a url, a repository, a query or a filter.');
  if (isListing) github.context.warn('With no filter, only open ones are listed; state "closed" lists the rest.');
  const sort = sortOf(search.sort ?? (search.query ? undefined : 'created'));
  const { data } = await searchUnderCurrentName(github, search, (scope) => {
    const query = filtersOf(search)
      .scope(scope)
      .flags({ [`is:${kind}`]: true, 'state:open': isListing });
    return github.octokit.search.issuesAndPullRequests({
      ...searchParameters(query, search),
      sort,
      order: search.order,
    });
  });
  const hits = data.items.map((hit) => ({ hit, repository: repositoryHolding(hit) }));
  return { hits, ...searchPageOf(data, search) };
}
