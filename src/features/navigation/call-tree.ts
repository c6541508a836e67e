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

interface Branch {
  callable: Callable;
  depth: number;
  trail: string[];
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
): Promise<CallTree> {
  const calls: TreeCall[] = [];
  const seen = new Set([keyOf(start)]);
  const branches: Branch[] = [{ callable: start, depth: 1, trail: [keyOf(start)] }];
  for (let at = 0; at < Math.min(branches.length, MAX_EXPANDED); at++) {
    const { callable: via, depth, trail } = branches[at]!;
    const found = merged(await via.calls(direction), isOwn);
    const rank = ({ guess, other }: Call): number => (guess ? 2 : 0) + (isOwn(other) ? 0 : 1);
    for (const call of found.sort((a, b) => rank(a) - rank(b) || comparePlaces(a.other, b.other))) {
      const key = keyOf(call.other);
      calls.push({ ...call, via, depth, isCycle: trail.includes(key) });
      if (depth === maxDepth || seen.has(key) || rank(call) > 0 || call.other.kind === 'module') continue;
      seen.add(key);
      branches.push({ callable: call.other, depth: depth + 1, trail: [...trail, key] });
    }
  }
  return { calls, unfollowed: Math.max(0, branches.length - MAX_EXPANDED) };
}

/** One entry for each function, with its sites in order. A library's overloads count as one. */
function merged(calls: Call[], isOwn: (callable: Callable) => boolean): Call[] {
  const byCallable = new Map<string, Call>();
  for (const call of calls) {
    const { guess, other } = call;
    const key = `${guess} ${isOwn(other) ? keyOf(other) : `${other.name} ${other.path}`}`;
    const known = byCallable.get(key);
    if (known) known.sites.push(...call.sites);
    else byCallable.set(key, { ...call, sites: [...call.sites] });
  }
  return [...byCallable.values()].map((call) => ({
    ...call,
    sites: distinct(call.sites.map((range) => ({ path: '', range }))).map(({ range }) => range),
  }));
}
