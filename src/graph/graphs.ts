import { indexOf } from '../index/indexes.js';
import type { ProjectIndex } from '../index/project-index.js';
import type { CallContext } from '../platform/call-context.js';
import { defineService } from '../platform/services.js';
import { Pace } from '../workspace/listing/pace.js';
import type { Location } from '../workspace/location.js';
import type { Graph } from './graph.js';

/** Past this many decoded integers, about 200 MB with what is worked out from them, the graph starts afresh. */
const MAX_SIZE = 20_000_000;

const graphs = defineService({ create: () => new WeakMap<ProjectIndex, Graph>() });

/**
 * The graph of the index that covers a location, caught up with the disk. Its methods are synchronous, so give the
 * `name` whose uses will be asked for: a common one is then resolved in slices, between which other calls are served.
 */
export async function graphOf(location: Location, context: CallContext, name?: string): Promise<Graph> {
  const { Graph } = await import('./graph.js');
  const index = await indexOf(location, context);
  const open = context.services.get(graphs);
  const current = (): Graph => {
    const known = open.get(index);
    if (known?.generation !== index.generation) open.set(index, new Graph(index, known));
    return open.get(index)!;
  };
  if (current().project.size > MAX_SIZE) open.delete(index);
  const pace = new Pace(context.signal);
  for (const indexed of name ? current().project.indexedMentioning(name) : []) {
    current().usages.prepare(indexed, name!);
    if (pace.isDue) await pace.rest();
  }
  return current();
}
