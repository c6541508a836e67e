// What a search across sources is about. The cluster's repositories that a pattern names are not fetched, but asked.
import type { Selection } from '../cluster/selection.js';
import { clusterSource, isClusterPattern } from '../cluster/names.js';
import type { Location } from '../files/location.js';
import type { CallContext } from '../platform/call-context.js';
import { messageOf, ToolError } from '../platform/errors.js';
import { selectSources } from './data-sources.js';

export interface Searched {
  sources: Location[];
  /** Such as `cluster:*`. */
  patterns: string[];
}

export interface Asked<Answer> {
  answer?: Answer;
  /** How many repositories it covers. */
  count: number;
  failed: { name: string; error: string }[];
}

export const onlyPlaceOf = ({ sources, patterns }: Searched): Location | undefined =>
  sources.length === 1 && patterns.length === 0 ? sources[0] : undefined;

export async function selectSearched(names: string[] = [], context: CallContext): Promise<Searched> {
  const all = names.map((name) => name.trim()).filter(Boolean);
  const [patterns, others] = [all.filter(isClusterPattern), all.filter((name) => !isClusterPattern(name))];
  return { patterns, sources: patterns.length > 0 && others.length === 0 ? [] : await selectSources(others, context) };
}

/** Asks the repositories of the patterns, less those that are among the sources. A failure leaves the sources to answer. */
export async function askCluster<Answer>(
  { sources, patterns }: Searched,
  ask: (selection: Selection) => Promise<Answer>,
  context: CallContext,
): Promise<Asked<Answer>> {
  if (patterns.length === 0) return { count: 0, failed: [] };
  try {
    const { selectRepositories } = await import('../cluster/find-repositories.js');
    const named = new Set(sources.map(({ root }) => root.name));
    const selection = (await selectRepositories(patterns, context)).without(({ name, current }) =>
      named.has(clusterSource(name, current.sha)),
    );
    return { answer: await ask(selection), count: selection.repositories.length, failed: [] };
  } catch (error) {
    context.signal.throwIfAborted();
    if (sources.length === 0 || !(error instanceof ToolError)) throw error;
    return { count: 0, failed: [{ name: patterns.join(', '), error: messageOf(error) }] };
  }
}
