// Where a text search looks: in its sources, and in what the cluster says can match.
import { isClusterPattern, isClusterTarget } from '../../../cluster/names.js';
import type { TextQuery } from '../../../files/text-search/query.js';
import type { Place } from '../../../files/text-search/search-many.js';
import { checkText } from '../../../files/text-search/search.js';
import type { TextCandidates } from '../../../features/cluster/text-candidates.js';
import type { CallContext } from '../../../platform/call-context.js';
import { ToolError } from '../../../platform/errors.js';
import { type Asked, askCluster, selectSearched } from '../../../sources/searched.js';
import { placesOf } from '../../places.js';
import { type Filters, scopeOf } from './filters.js';

export interface GrepPlaces {
  /** Those of the sources. */
  places: Place[];
  hasManySources: boolean;
  patterns: string[];
  cluster: Asked<TextCandidates>;
}

export async function placesToGrep(
  { data_sources: names = [], paths: given = [], ...filters }: Filters & { data_sources?: string[] },
  query: TextQuery,
  context: CallContext,
): Promise<GrepPlaces> {
  const searched = await selectSearched([...names, ...given.filter(isClusterPattern)], context);
  const { sources, patterns } = searched;
  const paths = given.filter((path) => !isClusterPattern(path));
  if (patterns.length === 0)
    return {
      places: await placesOf(sources, paths, context),
      hasManySources: sources.length > 1,
      patterns,
      cluster: { count: 0, failed: [] },
    };

  checkText(query);
  const own = paths.filter((path) => !isClusterTarget(path));
  const isLocalToo = sources.length > 0 && (paths.length === 0 || own.length > 0);
  const [places, cluster] = await Promise.all([
    // The cluster may have a path that no source has.
    (isLocalToo ? placesOf(sources, own, { ...context, noteOtherRoot: undefined }) : Promise.resolve([])).catch(
      (error: unknown) => (error instanceof ToolError && error.kind === 'not_found' ? [] : Promise.reject(error)),
    ),
    askCluster(
      searched,
      async (selection) => {
        const { textCandidates } = await import('../../../features/cluster/text-candidates.js');
        return textCandidates(query, scopeOf({ ...filters, paths }, searched), selection, context);
      },
      context,
    ),
  ]);
  return { places, hasManySources: true, patterns, cluster };
}
