// What one definition touches directly: its family, and the uses of it and of them.
import { MAX_TRACED_NAMESAKES } from '../../graph/calls.js';
import { type Edge, isListed, KEY_KINDS, type SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { inSourceOrder } from '../../graph/model/source-file.js';
import { walk } from '../../graph/walk.js';
import { groupBy, uniqueBy } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { Flag, Kind } from '../../syntax/uses/facts.js';

export interface Override {
  definition: SymbolRef;
  /** 1 for one that overrides the symbol itself. */
  depth: number;
}

/** A member's overrides or a type's subtypes, each followed by its own. */
export async function overrideTree(graph: Graph, root: SymbolRef, pace: Pace): Promise<Override[]> {
  const { hierarchy } = graph;
  const edges = await graph.edgesOf(root, 'in', ['extends', 'overrides'], pace);
  const all = new Set(edges.map(({ from }) => from).sort(inSourceOrder));
  const children = groupBy(all, (each) => {
    const bases = root.kind === Kind.Type ? hierarchy.supertypes(each) : hierarchy.overridden(each);
    return bases.find((base) => all.has(base)) ?? root;
  });
  const below = (parent: SymbolRef, depth: number): Override[] =>
    (children.get(parent) ?? []).flatMap((definition) => [{ definition, depth }, ...below(definition, depth + 1)]);
  return below(root, 1);
}

/**
 * The members that must keep the same name and parameters as this one, its own overrides aside: what it overrides,
 * what else overrides that, and so on. The nearest come first.
 */
export async function kinOf(graph: Graph, member: SymbolRef, signal: AbortSignal): Promise<SymbolRef[]> {
  if (!member.isMember || member.kind === Kind.Type || member.has(Flag.Constructor)) return [];
  const { visits } = await walk(graph, [member], {
    direction: 'out',
    kinds: ['overrides'],
    maxDepth: Infinity,
    maxVisits: Infinity,
    signal,
    async edgesOf({ symbol, by }, pace) {
      const bases = await graph.edgesOf(symbol, 'out', ['overrides'], pace);
      // The overrides of an override came with it.
      return by?.from === symbol ? bases : [...bases, ...(await graph.edgesOf(symbol, 'in', ['overrides'], pace))];
    },
    onward: ({ from, to }) => [from, to],
  });
  const own = new Set([member, ...visits[0]!.edges.map(({ from }) => from)]);
  return visits.map(({ symbol }) => symbol).filter((each) => !own.has(each));
}

/** A type or a constant is depended on without being called. */
function usesOf(graph: Graph, symbol: SymbolRef, pace: Pace): Promise<Edge[]> {
  const others = symbol.kind === Kind.Function ? [] : (['reference'] as const);
  return graph.edgesOf(symbol, 'in', ['call', ...others, ...KEY_KINDS], pace);
}

/** The uses of a symbol and of members of its family. `via` names the member that such a use reaches. */
export async function callersOf(graph: Graph, root: SymbolRef, family: SymbolRef[], pace: Pace): Promise<Edge[]> {
  const members = root.kind === Kind.Type ? [] : family;
  const found = [await usesOf(graph, root, pace)];
  for (const member of members.slice(0, MAX_TRACED_NAMESAKES)) found.push(await usesOf(graph, member, pace));
  found.push(await graph.calls.byName(members.slice(MAX_TRACED_NAMESAKES), pace));
  const edges = found.flat().filter(isListed);
  return inReadingOrder(
    graph,
    edges.map((edge) => (edge.why || edge.to === root ? edge : { ...edge, via: edge.to })),
  );
}

/** Certain ones first, and tests last among each. A line counts once. */
export function inReadingOrder({ guesses }: Graph, edges: Edge[]): Edge[] {
  const rank = ({ from, why }: Edge): number => 2 * Number(why !== undefined) + Number(guesses.isTestFile(from.file));
  const sorted = edges.toSorted((a, b) => rank(a) - rank(b) || inSourceOrder(a.site, b.site));
  return uniqueBy(sorted, ({ site }) => `${site.line} ${site.path}`);
}
