// Where a removed name is still written outside code. No call graph sees those.
import type { Root } from '../../files/location.js';
import type { Graph } from '../../graph/graph.js';
import type { CallContext } from '../../platform/call-context.js';
import { splitWords } from '../../syntax/terms/words.js';
import { isLinked, type Subject } from './impact.js';
import { filesSpelling, occurrencesIn } from './occurrences.js';

const MAX_NAMES = 10;

/** By name. */
export type Leftovers = Map<string, { path: string; line: number }[]>;

/** A name of one word is too common in prose, and one that something else has may mean that. */
export async function leftoversOf(
  subjects: Subject[],
  graph: Graph,
  root: Root,
  context: CallContext,
): Promise<Leftovers> {
  const isGone = ({ name, change }: Subject): boolean =>
    change === 'removed' && splitWords(name).length > 1 && graph.definitions(name).length === 0;
  const leftovers: Leftovers = new Map();
  for (const { name } of subjects.filter((each) => isGone(each) && isLinked(graph, each)).slice(0, MAX_NAMES)) {
    const { lines } = await occurrencesIn(graph, await filesSpelling(graph, root, name, context), name, [], context);
    const places = lines.filter(({ kind }) => kind === 'string' || kind === 'comment' || kind === 'text');
    if (places.length > 0)
      leftovers.set(
        name,
        places.map(({ path, line }) => ({ path, line })),
      );
  }
  return leftovers;
}
