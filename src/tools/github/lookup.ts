import { parseItemUrl, type Repository, repositoryOf } from '../../github/names.js';
import { paginationOf } from '../../github/search-query.js';
import type { Environment } from '../../platform/environment.js';

/** The pagination of a reply that looks up one item. */
export const singleHit = { pagination: paginationOf(1, { limit: 1, page: 1 }) };

/** The one issue or pull request that a query names, by its address or by repository and number. */
export function namedThread(
  kind: 'pull' | 'issues',
  { url, ...fields }: Partial<Repository> & { url?: string },
  number: number | undefined,
  environment: Environment,
): { repository: Repository; number: number } | undefined {
  if (url) return parseItemUrl(url, kind, environment);
  return number ? { repository: repositoryOf(fields), number } : undefined;
}
