// Follows calls level by level for `smart_callers` and `smart_callees`, as far as there is room to show them.
import type { Direction, Edge, EdgeKind, SymbolRef } from '../../graph/edge.js';
import { type Visit, walk } from '../../graph/walk.js';
import { fairShares } from '../fair-shares.js';
import type { CallQuery } from './call-query.js';

/** Later levels keep the rest of the room, or a wide first level would leave nothing to follow. */
const LEVEL_SHARE = 0.6;
/** Certain calls come first, but leave this much to the possible ones. */
const POSSIBLE_SHARE = 0.25;

interface Lists<Possible> {
  calls: Edge[];
  possible: Possible[];
}

/** One symbol's edges that the filters let through. */
export interface Sorted<Possible> extends Visit, Lists<Possible> {
  /** The calls that they did not. */
  filteredOut: number;
}

export interface Traced<Possible> extends Sorted<Possible> {
  shown: Lists<Possible>;
}

interface Tracing<Possible> {
  direction: Direction;
  kinds: readonly EdgeKind[];
  /** Gives the symbols of one level that are worth showing, in order. */
  arrange(level: Visit[]): Sorted<Possible>[];
  /** Gives one page of the direct calls, from this one on. */
  offset?: number;
}

/** Symbol by symbol, the certain calls and then the possible ones. */
function pageOf<Possible>(level: Sorted<Possible>[], offset: number, limit: number): Traced<Possible>[] {
  let start = offset;
  const take = <Item>(items: Item[]): Item[] => {
    const from = start;
    start -= items.length;
    return items.slice(Math.max(0, from), Math.max(0, from + limit));
  };
  return level.map((each) => ({ ...each, shown: { calls: take(each.calls), possible: take(each.possible) } }));
}

export async function trace<Possible>(
  { graph, limit, depth: maxDepth, signal }: CallQuery,
  starts: SymbolRef[],
  { direction, kinds, arrange, offset }: Tracing<Possible>,
): Promise<Traced<Possible>[]> {
  const traced: Traced<Possible>[] = [];
  const followed = new Set<Edge>();
  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
  let left = limit;
  function onRound(visits: Visit[]): void {
    const level = arrange(visits);
    if (offset !== undefined) return void traced.push(...pageOf(level, offset, limit));
    const room = visits[0]!.depth + 1 < maxDepth ? Math.ceil(left * LEVEL_SHARE) : left;
    const possible = level.map((each) => each.possible.length);
    const reserved = Math.min(sum(possible), Math.floor(room * POSSIBLE_SHARE));
    const callShares = fairShares(
      level.map(({ calls }) => calls.length),
      room - reserved,
    );
    const possibleShares = fairShares(possible, room - sum(callShares));
    left -= sum(callShares) + sum(possibleShares);
    level.forEach((each, at) => {
      const calls = each.calls.slice(0, callShares[at]);
      for (const edge of calls) if (direction === 'out' || edge.from.name) followed.add(edge);
      traced.push({ ...each, shown: { calls, possible: each.possible.slice(0, possibleShares[at]) } });
    });
  }
  const limits = { maxDepth, maxVisits: Infinity, maxFiles: Infinity, signal };
  await walk(graph, starts, { direction, kinds, ...limits, onRound, weigh: (edge) => Number(followed.has(edge)) });
  return traced;
}
