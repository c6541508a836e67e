// Walks outwards from changed definitions through their callers, the strongest ties first.
import type { Edge, Spot, SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { fileBudget, follow, type Step, trailOf } from '../../graph/walk.js';
import { roleOfPath } from '../../files/roles.js';
import { remembered } from '../../platform/collections.js';
import { Kind } from '../../syntax/uses/facts.js';
import { callersOf } from './callers.js';

const MAX_DEPTH = 4;
/** A weaker tie is not followed. */
const MIN_STRENGTH = 0.02;
const MAX_VISITS = 80;
/** In how many files uses may be resolved: in all, and for one symbol whose tie is at full strength. */
const MAX_FILES = { all: 600, each: 800 };
/** What a tie keeps of its strength across a call, a guessed call, and the step from a member to its type. */
const KEPT = { call: 0.5, guess: 0.25, holder: 0.2 };

export interface Reached {
  /** The definition's, or the symbol's if none exists. */
  name: string;
  definition?: SymbolRef;
  /** The changed symbol that the walk began at. */
  origin: string;
  /** 0 for the symbol itself. */
  depth: number;
  strength: number;
  /** Whether calls alone lead here, none of them guessed. */
  isCertain: boolean;
  /** Whether the way here leads through a type that merely holds the change. */
  isLoose: boolean;
  callers: Edge[];
}

interface Dependents {
  reached: Reached[];
  /** Definitions outside tests that call it through at least one other. */
  distant: SymbolRef[];
  /** False if the walk stopped at a limit. */
  isComplete: boolean;
}

type Seed = Pick<Reached, 'name' | 'definition' | 'callers'>;

export const isRoute = ({ symbols }: Graph, symbol: SymbolRef): boolean => symbols.factsOf(symbol)?.kind === 'route';

/** The nearest symbol around an edge's start that other code can name, or request. */
function ownerOf(graph: Graph, { kind, from }: Edge): SymbolRef | undefined {
  let owner = from;
  for (let outer = from; kind !== 'holds' && outer.kind !== Kind.File; outer = outer.parent) {
    if (isRoute(graph, outer)) return outer;
    if (outer.kind === Kind.Function && /^[^@]/.test(outer.name)) owner = outer;
  }
  return owner.name ? owner : undefined;
}

const isUse = ({ kind }: Edge): boolean => kind !== 'holds';
const isCertain = (step: Step<Seed>): boolean => trailOf(step).every((edge) => !edge.why && isUse(edge));
const originOf = ({ previous, symbol }: Step<Seed>): string => (previous ? originOf(previous) : symbol.name);

export async function dependentsOf(
  graph: Graph,
  seeds: Seed[],
  isInTest: (site: Spot) => boolean,
  signal: AbortSignal,
): Promise<Dependents> {
  const affords = fileBudget(graph, MAX_FILES.all);
  const strengths = new Map<SymbolRef | undefined, number>();
  const shares = new Map<Step<Seed>, number>();
  const depths = new Map<SymbolRef | undefined, number>(seeds.map(({ definition }) => [definition, 0]));
  const { visits, unread } = await follow<Seed, Edge>(seeds, {
    async edgesOf({ symbol, depth }, pace) {
      const { definition } = symbol;
      if (depth > 0) symbol.callers = await callersOf(graph, definition!, [], pace);
      const holder = definition ? await graph.edgesOf(definition, 'in', ['holds'], pace) : [];
      return [...symbol.callers.filter(({ site }) => !isInTest(site)), ...holder];
    },
    onward: (edge) =>
      [ownerOf(graph, edge) ?? []].flat().map((each) => ({ name: each.qualifiedName, definition: each, callers: [] })),
    weigh(edge, from) {
      const { kind, why } = edge;
      // Each of many callers is less likely to be the one that tests go through.
      const share = remembered(shares, from, () => 1 / Math.log2(2 + from.edges.filter(isUse).length / 2));
      const kept = kind === 'holds' ? KEPT.holder : share * (why ? KEPT.guess : KEPT.call);
      const owner = ownerOf(graph, edge);
      strengths.set(owner, Math.max(from.strength * kept, strengths.get(owner) ?? 0));
      return kept;
    },
    keyOf: (seed) => seed.definition ?? seed,
    // The weaker the tie, the less is spent on it.
    affords({ definition }) {
      const strength = strengths.get(definition)!;
      const { name } = definition!;
      const isCheap = (): boolean => !name || graph.project.indexedMentioning(name).length <= strength * MAX_FILES.each;
      return strength >= MIN_STRENGTH && isCheap() && affords(definition!);
    },
    maxVisits: MAX_VISITS,
    maxDepth: MAX_DEPTH + 1,
    signal,
  });
  for (const { edges, depth } of visits.filter(isCertain)) {
    for (const owner of edges.filter((edge) => isUse(edge) && !edge.why).map((edge) => ownerOf(graph, edge)))
      depths.set(owner, Math.min(depth + 1, depths.get(owner) ?? Infinity));
  }
  return {
    reached: visits.map((visit) => ({
      ...visit.symbol,
      origin: originOf(visit),
      depth: visit.depth,
      strength: visit.strength,
      isCertain: isCertain(visit),
      isLoose: !trailOf(visit).every(isUse),
    })),
    distant: [...depths].flatMap(([each, depth]) =>
      each && depth > 1 && roleOfPath(each.path) !== 'test' && !isRoute(graph, each) ? each : [],
    ),
    isComplete: !unread.some(isCertain),
  };
}
