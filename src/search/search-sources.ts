// One ranking over one repository or many. Import it with `await import()`.
import { type LeftOut, snapshotAcross } from '../snapshot/held-trees.js';
import { clusterSource } from '../cluster/names.js';
import { Snapshot } from '../model/snapshot.js';
import { askCluster, onlyPlaceOf, type Searched } from '../sources/searched.js';
import type { FileRef } from '../model/tree.js';
import { snapshotOf } from '../snapshot/indexes.js';
import type { CallContext } from '../platform/call-context.js';
import type { Location } from '../files/location.js';
import { withNamedRepositories } from './named-repositories.js';
import { analyseQuery, type Query } from './query.js';
import { type Search, search, type SearchOptions } from './search.js';

export interface SourcesSearch extends Search, LeftOut {
  /** How many repositories were ready. */
  searchedCount: number;
  /** Which of them holds a file. */
  locationOf(file: FileRef): Location;
}

/** Ranks the places as one corpus, by words alone. It leaves out, and names, those that are not ready in time. */
export async function searchJoined(
  searched: Searched,
  asked: string | Query,
  options: SearchOptions & { waitSeconds?: number },
  context: CallContext,
): Promise<SourcesSearch> {
  const { snapshot: local, notReady, failed } = await snapshotAcross(searched.sources, context, options.waitSeconds);
  const plain = typeof asked === 'string' ? analyseQuery(asked) : asked;
  const names = local.members.map(({ location }) => location!.root.name);
  let query = withNamedRepositories(plain, names);
  const { answer, ...cluster } = await askCluster(
    searched,
    async (selection) => {
      const inCluster = selection.repositories.map(({ name, current }) => clusterSource(name, current.sha));
      query = withNamedRepositories(plain, [...names, ...inCluster]);
      const { clusterCandidates } = await import('./cluster-candidates.js');
      return clusterCandidates(query, options.limit, options.scope ?? {}, selection);
    },
    context,
  );
  const snapshot = answer ? new Snapshot([...local.members, ...answer.members], answer.unseen) : local;
  return {
    ...(await search(snapshot, query, options, context)),
    notReady,
    failed: [...failed, ...cluster.failed],
    searchedCount: names.length + cluster.count,
    locationOf: (file) => snapshot.locationOf(file)!,
  };
}

/** A single place is searched in its own index, which may have embeddings. */
export async function searchSources(
  searched: Searched,
  text: string,
  options: SearchOptions,
  context: CallContext,
): Promise<SourcesSearch> {
  const location = onlyPlaceOf(searched);
  if (!location) return searchJoined(searched, text, options, context);
  const scope = { ...options.scope, under: location.relativePath };
  const found = await search(await snapshotOf(location, context), text, { ...options, scope }, context);
  return { ...found, notReady: [], failed: [], searchedCount: 1, locationOf: () => location };
}
