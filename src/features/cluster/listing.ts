// The cluster's repositories, for a caller who is choosing a source.
import type { Repository } from '../../cluster/heads.js';
import { CLUSTER_PREFIX, clusterSource } from '../../cluster/names.js';
import { allRepositories } from '../../cluster/find-repositories.js';
import type { CallContext } from '../../platform/call-context.js';
import { uniqueBy } from '../../platform/collections.js';

const RANKED_FILES = 50;
/** A repository whose best file has less than this share of the best score is left out. */
const FLOOR = 0.55;

export interface Listed {
  repository: Repository;
  /** With a query: its file that matches best. */
  bestPath?: string;
}

/** With a query, only those that bear on it, best first. */
export async function listCluster(
  query: string | undefined,
  context: CallContext,
): Promise<{ total: number; listed: Listed[] }> {
  const all = await allRepositories(context);
  if (!query || all.length === 0) return { total: all.length, listed: all.map((repository) => ({ repository })) };
  const { searchJoined } = await import('../../search/search-sources.js');
  const found = await searchJoined(
    { sources: [], patterns: [`${CLUSTER_PREFIX}*`] },
    query,
    { limit: RANKED_FILES },
    context,
  );
  const bySource = new Map(all.map((each) => [clusterSource(each.name, each.current.sha), each]));
  const best = found.files
    .filter(({ score }) => score >= found.files[0]!.score * FLOOR)
    .map(({ file }) => ({ repository: bySource.get(found.locationOf(file).root.name)!, bestPath: file.path }));
  return { total: all.length, listed: uniqueBy(best, ({ repository }) => repository) };
}
