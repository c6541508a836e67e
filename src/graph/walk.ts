// The one walk over edges: strongest ties first, each symbol once, within limits, and in slices between which other
// calls are served.
import { Pace } from '../platform/pace.js';
import { type Direction, type Edge, type EdgeKind, otherEnd, type SymbolRef } from './edge.js';
import type { Graph } from './graph.js';

const MAX_VISITS = 300;
const MAX_FILES = 4000;

/** A way to a symbol. */
export interface Step<Node = SymbolRef, Link = Edge> {
  symbol: Node;
  /** 0 for a start. */
  depth: number;
  /** From 1 for a start: the product of the weights on the way here. */
  strength: number;
  /** The visit before it, and the edge from there. A start has neither. */
  previous?: Visit<Node, Link>;
  by?: Link;
}

export interface Visit<Node = SymbolRef, Link = Edge> extends Step<Node, Link> {
  edges: Link[];
}

export interface Walked<Node = SymbolRef, Link = Edge> {
  /** The starts, then the strongest first. With equal weights that is level by level. */
  visits: Visit<Node, Link>[];
  /** What was reached but not read, because of `maxDepth`, `maxVisits` or the budget. */
  unread: Step<Node, Link>[];
}

/** What to walk. It is apart from the graph so that a language server's calls are walked the same way. */
export interface Route<Node, Link> {
  edgesOf(step: Step<Node, Link>, pace: Pace): Promise<Link[]> | Link[];
  /** The symbols that an edge leads to. */
  onward(edge: Link): Node[];
  /** The share of its strength that a tie keeps across an edge. At 0 the edge is not followed. */
  weigh(edge: Link, from: Visit<Node, Link>): number;
  /** Sees the visits of equal strength and depth together, before their edges are weighed. */
  onRound?(visits: Visit<Node, Link>[]): void;
  /** False for a symbol that would cost too much to read. Starts are always read. */
  affords?(symbol: Node): boolean;
  keyOf?(symbol: Node): unknown;
  /** How many edges deep: at 1, only the starts are read. */
  maxDepth: number;
  /** Starts aside. */
  maxVisits?: number;
  signal?: AbortSignal;
}

export async function follow<Node, Link>(starts: Node[], route: Route<Node, Link>): Promise<Walked<Node, Link>> {
  const { keyOf = (symbol): unknown => symbol, maxDepth, maxVisits = MAX_VISITS } = route;
  const pace = new Pace(route.signal);
  const waiting = new Map<unknown, Step<Node, Link>>(
    starts.map((symbol) => [keyOf(symbol), { symbol, depth: 0, strength: 1 }]),
  );
  const limit = waiting.size + maxVisits;
  const done = new Set<unknown>();
  const walked: Walked<Node, Link> = { visits: [], unread: [] };
  while (waiting.size > 0 && walked.visits.length < limit) {
    const all = [...waiting.values()];
    const best = all.reduce((a, b) => ((b.strength - a.strength || a.depth - b.depth) > 0 ? b : a));
    const round: Visit<Node, Link>[] = [];
    for (const step of all.filter(({ strength, depth }) => strength === best.strength && depth === best.depth)) {
      waiting.delete(keyOf(step.symbol));
      done.add(keyOf(step.symbol));
      const hasRoom = step.depth < maxDepth && walked.visits.length + round.length < limit;
      if (step.depth === 0 || (hasRoom && (route.affords?.(step.symbol) ?? true)))
        round.push({ ...step, edges: await route.edgesOf(step, pace) });
      else walked.unread.push(step);
      if (pace.isDue) await pace.rest();
    }
    if (round.length > 0) route.onRound?.(round);
    for (const previous of round) {
      walked.visits.push(previous);
      for (const by of previous.edges) {
        const strength = previous.strength * route.weigh(by, previous);
        for (const symbol of strength > 0 ? route.onward(by) : []) {
          const key = keyOf(symbol);
          if (!done.has(key) && strength > (waiting.get(key)?.strength ?? 0))
            waiting.set(key, { symbol, depth: previous.depth + 1, strength, previous, by });
        }
      }
      if (pace.isDue) await pace.rest();
    }
  }
  return { ...walked, unread: [...walked.unread, ...waiting.values()] };
}

export interface WalkOptions extends Partial<Route<SymbolRef, Edge>> {
  direction: Direction;
  kinds: readonly EdgeKind[];
  maxDepth: number;
  /** Inwards, how many files may have their uses resolved, summed over the names followed. */
  maxFiles?: number;
}

/** Affords symbols until their names are in so many files. */
export function fileBudget({ project }: Graph, room = MAX_FILES): (symbol: SymbolRef) => boolean {
  return ({ name }) => {
    const files = name ? project.indexedMentioning(name).length : 0;
    if (files > room) return false;
    room -= files;
    return true;
  };
}

/** Unless `weigh` says otherwise, it follows the certain edges, level by level. */
export function walk(graph: Graph, starts: SymbolRef[], options: WalkOptions): Promise<Walked> {
  const { direction, kinds } = options;
  return follow<SymbolRef, Edge>(starts, {
    edgesOf: ({ symbol }, pace) => graph.edgesOf(symbol, direction, kinds, pace),
    onward: (edge) => (direction === 'out' && edge.runs) || [otherEnd(edge, direction)],
    weigh: ({ certainty }) => Number(certainty === 'certain'),
    affords: direction === 'in' ? fileBudget(graph, options.maxFiles) : undefined,
    ...options,
  });
}

/** The edges from a start to a step, in the order in which they were followed. */
export function trailOf<Node, Link>({ previous, by }: Step<Node, Link>): Link[] {
  return previous && by ? [...trailOf(previous), by] : [];
}
