// One ranking over one repository or many. Import it with `await import()`.
import { type LeftOut, snapshotAcross } from '../snapshot/held-trees.js';
import type { FileRef } from '../model/tree.js';
import { snapshotOf } from '../snapshot/indexes.js';
import type { CallContext } from '../platform/call-context.js';
import type { Location } from '../files/location.js';
import { withNamedRepositories } from './named-repositories.js';
import { analyseQuery, type Query } from './query.js';
import { type Search, search, type SearchOptions } from './search.js';

export interface SourcesSearch extends Search, LeftOut {
  /** The places that were ready. */
  searched: Location[];
  /** Which of them holds a file. */
  locationOf(file: FileRef): Location;
}

/** Ranks the places as one corpus, by words alone. It leaves out, and names, those that are not ready in time. */
export async function searchJoined(
  locations: Location[],
  asked: string | Query,
  options: SearchOptions & { waitSeconds?: number },
  context: CallContext,
): Promise<SourcesSearch> {
  const { snapshot, ...leftOut } = await snapshotAcross(locations, context, options.waitSeconds);
  const searched = snapshot.members.map(({ location }) => location!);
  const names = searched.map(({ root }) => root.name);
  const query = withNamedRepositories(typeof asked === 'string' ? analyseQuery(asked) : asked, names);
  return {
    ...(await search(snapshot, query, options, context)),
    ...leftOut,
    searched,
    locationOf: (file) => snapshot.locationOf(file)!,
  };
}

/** A single place is searched in its own index, which may have embeddings. */
export async function searchSources(
  locations: Location[],
  text: string,
  options: SearchOptions,
  context: CallContext,
): Promise<SourcesSearch> {
  if (locations.length !== 1) return searchJoined(locations, text, options, context);
  const location = locations[0]!;
  const scope = { ...options.scope, under: location.relativePath };
  const found = await search(await snapshotOf(location, context), text, { ...options, scope }, context);
  return { ...found, notReady: [], failed: [], searched: locations, locationOf: () => location };
}
