// What one definition touches directly: its overrides, and the uses of it and of them.
import { type Doubt, MAX_TRACED_NAMESAKES } from '../../graph/edges.js';
import type { Graph } from '../../graph/graph.js';
import { type Definition, inSourceOrder, type Site } from '../../graph/model/source-file.js';
import { groupBy, uniqueBy } from '../../platform/collections.js';
import { roleOfPath } from '../../files/roles.js';
import { Kind, Use } from '../../syntax/uses/facts.js';

export interface Caller {
  site: Site;
  /** Set for a guess. */
  why?: Doubt;
  /** The override that it calls, or the base member that a dispatched call names. */
  via?: Definition;
}

export interface Override {
  definition: Definition;
  /** 1 for one that overrides the symbol itself. */
  depth: number;
}

/** A member's overrides or a type's subtypes, each followed by its own. */
export function overrideTree({ hierarchy }: Graph, root: Definition): Override[] {
  const isType = root.kind === Kind.Type;
  const all = new Set((isType ? hierarchy.implementations(root) : hierarchy.overrides(root)).toSorted(inSourceOrder));
  const children = groupBy(all, (each) => {
    const bases = isType ? hierarchy.supertypes(each) : hierarchy.overridden(each);
    return bases.find((base) => all.has(base)) ?? root;
  });
  const below = (parent: Definition, depth: number): Override[] =>
    (children.get(parent) ?? []).flatMap((definition) => [{ definition, depth }, ...below(definition, depth + 1)]);
  return below(root, 1);
}

function usesOf(graph: Graph, definition: Definition): Caller[] {
  const { calls, possible, widelyDispatched } = graph.edges.callers(definition);
  // A type or a constant is depended on without being called.
  const others = definition.kind === Kind.Function ? [] : graph.usages.references(definition);
  return [
    ...[...calls, ...others.filter(({ use }) => use !== Use.Import)].map((site) => ({ site })),
    ...possible,
    ...widelyDispatched.map((each) => ({ ...each, why: 'dispatch' as const })),
  ];
}

/** Certain ones first, and tests last among each. A line counts once. */
export function callersOf(graph: Graph, root: Definition, overrides: Override[]): Caller[] {
  const family = root.kind === Kind.Type ? [] : overrides.map(({ definition }) => definition);
  const all = [
    ...usesOf(graph, root),
    ...family
      .slice(0, MAX_TRACED_NAMESAKES)
      .flatMap((via) => usesOf(graph, via).map((caller) => (caller.why ? caller : { ...caller, via }))),
    ...[...graph.edges.callsByName(family.slice(MAX_TRACED_NAMESAKES))].flatMap(([via, sites]) =>
      sites.map((site) => ({ site, via })),
    ),
  ];
  return inReadingOrder(all);
}

export function inReadingOrder(callers: Caller[]): Caller[] {
  const isTest = new Map(
    [...new Set(callers.map(({ site }) => site.path))].map((path) => [path, roleOfPath(path) === 'test']),
  );
  const rank = ({ site, why }: Caller): number => 2 * Number(why !== undefined) + Number(isTest.get(site.path));
  const sorted = callers.toSorted((a, b) => rank(a) - rank(b) || inSourceOrder(a.site, b.site));
  return uniqueBy(sorted, ({ site }) => `${site.line} ${site.path}`);
}
