// One ranking over one repository or many. Import it with `await import()`.
import { LRUCache } from 'lru-cache';
import { digestsOf, type Member, type Readiness } from '../snapshot/digests/digests.js';
import { JoinedIndex } from '../snapshot/digests/joined-index.js';
import type { IndexedFile } from '../store/indexed-file.js';
import { indexOf } from '../snapshot/indexes.js';
import type { CallContext } from '../platform/call-context.js';
import { defineService } from '../platform/services.js';
import type { Location } from '../files/location.js';
import { withNamedRepositories } from './named-repositories.js';
import { analyseQuery, type Query } from './query.js';
import { Ranker } from './ranker.js';
import { type Search, search, type SearchOptions, searchWith } from './search.js';

/** Each holds its repositories' digests, so it must not outlive their listings by much. */
const joinedIndexes = defineService({
  create: () =>
    new LRUCache<string, { index: JoinedIndex; ranker: Ranker }>({
      max: 3,
      ttl: 30 * 60_000,
      ttlAutopurge: true,
      updateAgeOnGet: true,
    }),
  close: (cache) => cache.clear(),
});

export interface SourcesSearch extends Search, Omit<Readiness, 'members'> {
  /** The places that were ready. */
  searched: Location[];
  /** Which of them holds a file. */
  locationOf(file: IndexedFile): Location;
}

/** One for each choice of places, whichever of them are ready. */
function joinedIndexOf(
  asked: Location[],
  members: Member[],
  { services }: CallContext,
): { index: JoinedIndex; ranker: Ranker } {
  const key = asked.map(({ absolutePath }) => absolutePath).join('\0');
  const known = services.get(joinedIndexes).get(key);
  if (known?.index.stands(members)) return known;
  const index = new JoinedIndex(members);
  const joined = { index, ranker: new Ranker(index, (action) => action(index.terms)) };
  services.get(joinedIndexes).set(key, joined);
  return joined;
}

/** Ranks the places as one corpus, by words alone. It leaves out, and names, those that are not ready in time. */
export async function searchJoined(
  locations: Location[],
  asked: string | Query,
  options: SearchOptions & { waitSeconds?: number },
  context: CallContext,
): Promise<SourcesSearch> {
  const { members, ...leftOut } = await digestsOf(locations, context, options.waitSeconds);
  const { index, ranker } = joinedIndexOf(locations, members, context);
  const names = members.map(({ location }) => location.root.name);
  const query = withNamedRepositories(typeof asked === 'string' ? analyseQuery(asked) : asked, names);
  return {
    ...searchWith(ranker, query, { ...options, mode: 'fts' }, context),
    ...leftOut,
    searched: members.map(({ location }) => location),
    locationOf: (file) => index.locationOf(file),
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
  const found = await search(await indexOf(location, context), text, { ...options, scope }, context);
  return { ...found, notReady: [], failed: [], searched: locations, locationOf: () => location };
}
