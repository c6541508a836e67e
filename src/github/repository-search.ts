import { ToolError } from '../platform/errors.js';
import type { GitHub } from './client.js';
import { type Repository, repositoryOf } from './names.js';
import { type Paging, type SearchPage, searchPageOf, searchParameters, SearchQuery, sortOf } from './search-query.js';

export interface RepositorySearch extends Paging {
  keywordsToSearch?: string[];
  topicsToSearch?: string[];
  owner?: string;
  language?: string;
  stars?: string;
  size?: string;
  created?: string;
  updated?: string;
  match?: string[];
  sort?: 'forks' | 'stars' | 'updated' | 'best-match';
}

export interface RepositoryHit extends Repository {
  defaultBranch: string;
  stars: number;
  description: string;
  url: string;
  createdAt: string;
  updatedAt: string;
  pushedAt: string;
  visibility: string;
  topics: string[];
  forksCount: number;
  openIssuesCount: number;
  language?: string;
  archived: boolean;
}

export async function searchRepositories(
  { octokit }: GitHub,
  search: RepositorySearch,
): Promise<SearchPage & { repositories: RepositoryHit[] }> {
  const { keywordsToSearch, topicsToSearch, owner, language, stars, size, created, updated } = search;
  const query = new SearchQuery()
    .terms(keywordsToSearch)
    .values({ topic: topicsToSearch, user: owner, language })
    .ranges({ stars, size, created, pushed: updated });
  if (query.size === 0) throw new ToolError('invalid', 'Give keywordsToSearch, topicsToSearch or owner.');
  const parameters = searchParameters(query.within(search.match), search);
  const { data } = await octokit.search.repos({ ...parameters, sort: sortOf(search.sort) });
  const repositories = data.items.map((item) => ({
    ...repositoryOf({ repo: item.full_name }),
    defaultBranch: item.default_branch,
    stars: item.stargazers_count,
    description: item.description ?? '',
    url: item.html_url,
    createdAt: item.created_at,
    updatedAt: item.updated_at,
    pushedAt: item.pushed_at,
    visibility: item.visibility ?? (item.private ? 'private' : 'public'),
    topics: item.topics ?? [],
    forksCount: item.forks_count,
    openIssuesCount: item.open_issues_count,
    language: item.language ?? undefined,
    archived: item.archived,
  }));
  return { repositories, ...searchPageOf(data, search) };
}
