import { follow, type Step } from '../../graph/walk.js';
import { type Call, type Callable, comparePlaces, type Direction, distinct, keyOf } from '../../lsp/navigator.js';

const MAX_EXPANDED = 100;

export interface TreeCall extends Call {
  /** What is called, for an incoming call; what calls, for an outgoing one. */
  via: Callable;
  /** From 1. */
  depth: number;
  /** Whether it leads back to a function on the way here. */
  isCycle: boolean;
}

export interface CallTree {
  /** Level by level. */
  calls: TreeCall[];
  /** How many functions within the depth were not followed. */
  unfollowed: number;
}

/** Follows calls breadth first, each function once. `isOwn` keeps the walk out of libraries. */
export async function walkCalls(
  start: Callable,
  direction: Direction,
  maxDepth: number,
  isOwn: (callable: Callable) => boolean,
  signal: AbortSignal,
): Promise<CallTree> {
  const rank = ({ guess, other }: Call): number => (guess ? 2 : 0) + (isOwn(other) ? 0 : 1);
  const { visits, unread } = await follow<Callable, Call>([start], {
    edgesOf: async ({ symbol }) =>
      merged(await symbol.calls(direction), isOwn).sort((a, b) => rank(a) - rank(b) || comparePlaces(a.other, b.other)),
    onward: ({ other }) => [other],
    weigh: (call) => Number(rank(call) === 0 && call.other.kind !== 'module'),
    keyOf,
    maxDepth,
    maxVisits: MAX_EXPANDED - 1,
    signal,
  });
  const passes = (step: Step<Callable, Call> | undefined, key: string): boolean =>
    step !== undefined && (keyOf(step.symbol) === key || passes(step.previous, key));
  const calls = visits.flatMap((visit) =>
    visit.edges.map((call) => ({
      ...call,
      via: visit.symbol,
      depth: visit.depth + 1,
      isCycle: passes(visit, keyOf(call.other)),
    })),
  );
  return { calls, unfollowed: unread.filter(({ depth }) => depth < maxDepth).length };
}

/** One entry for each function, with its sites in order. A library's overloads count as one. */
function merged(calls: Call[], isOwn: (callable: Callable) => boolean): Call[] {
  const byCallable = new Map<string, Call>();
  for (const call of calls) {
    const { guess, other } = call;
    const key = `${guess} ${call.key} ${isOwn(other) ? keyOf(other) : `${other.name} ${other.path}`}`;
    const known = byCallable.get(key);
    if (known) known.sites.push(...call.sites);
    else byCallable.set(key, { ...call, sites: [...call.sites] });
  }
  return [...byCallable.values()].map((call) => ({
    ...call,
    sites: distinct(call.sites.map((range) => ({ path: '', range }))).map(({ range }) => range),
  }));
}
