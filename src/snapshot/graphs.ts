import { snapshotOf } from './indexes.js';
import { Snapshot } from '../model/snapshot.js';
import type { CallContext } from '../platform/call-context.js';
import { defineService } from '../platform/services.js';
import { siblingsOf } from '../sources/workspaces.js';
import { loadRules } from '../languages/all.js';
import { lazily } from '../platform/lazily.js';
import { Pace } from '../platform/pace.js';
import type { Location, Root } from '../files/location.js';
import type { Graph } from '../graph/graph.js';

/** Past this many decoded integers, about 200 MB with what is worked out from them, the graph starts afresh. */
const MAX_SIZE = 30_000_000;

export interface Reach {
  /** Which repositories of its workspace the graph takes in. */
  follows?: 'imports' | 'imports and users';
  /** One that comes first where there are too many. */
  also?: Root;
  /** The repositories to choose from, in place of its workspace's. */
  siblings?: Root[];
  /** How long to wait for an index. */
  seconds?: number;
}

const loadEngine = lazily(() => Promise.all([import('../graph/graph.js'), loadRules()]));

const graphs = defineService({ create: () => new WeakMap<Snapshot, Map<Reach['follows'], Graph>>() });

/**
 * The graph of the index that covers a location, caught up with the disk. Its methods are synchronous, so give the
 * `name` whose uses will be asked for: a common one is then resolved in slices, between which other calls are served.
 */
export async function graphOf(
  location: Location,
  context: CallContext,
  name?: string,
  reach: Reach = {},
): Promise<Graph> {
  const { follows, seconds } = reach;
  const [own, [{ Graph }, allRules]] = await Promise.all([snapshotOf(location, context, { seconds }), loadEngine()]);
  const { root } = location;
  const siblings = follows && !own.listing.top ? (reach.siblings ?? siblingsOf(root, context)) : [];
  const members =
    siblings.length > 0
      ? await (
          await import('./workspace/join.js')
        ).joinWithSiblings(location, own.home, siblings, { ...reach, name }, context)
      : undefined;
  const all = context.services.get(graphs);
  const open = all.get(own) ?? all.set(own, new Map()).get(own)!;
  const slot = members && follows;
  const last = open.get(slot)?.index;
  const index = !members ? own : last?.consistsOf(members) ? last : new Snapshot(members);
  const current = (): Graph => {
    const known = open.get(slot);
    if (known?.index !== index || known.generation !== index.generation || known.project.links !== index.listing.links)
      open.set(slot, new Graph(index, allRules, known));
    return open.get(slot)!;
  };
  if (current().project.size > MAX_SIZE) open.delete(slot);
  const pace = new Pace(context.signal);
  for (const indexed of name ? current().project.indexedMentioning(name) : [])
    await current().usages.prepare([indexed], name!, pace);
  return current();
}
