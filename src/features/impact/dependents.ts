// Walks outwards from changed definitions through their callers, the strongest ties first.
import type { Graph } from '../../graph/graph.js';
import type { Definition, Site } from '../../graph/model/source-file.js';
import { roleOfPath } from '../../files/roles.js';
import { Kind } from '../../syntax/uses/facts.js';
import { Pace } from '../../platform/pace.js';
import { type Caller, callersOf } from './callers.js';

const MAX_DEPTH = 4;
const MAX_FOLLOWED = 300;
/** How many files, summed over the names followed, may have their uses resolved. */
const MAX_SEARCHED_FILES = 4000;
/** What a tie keeps of its strength across a call, a guessed call, and the step from a member to its type. */
const KEPT = { call: 0.5, guess: 0.25, holder: 0.2 };

export interface Reached {
  /** The definition's, or the symbol's if none exists. */
  name: string;
  definition?: Definition;
  /** The changed symbol that the walk began at. */
  origin: string;
  /** 0 for the symbol itself. */
  depth: number;
  strength: number;
  /** Whether calls alone lead here, none of them guessed. */
  isCertain: boolean;
  /** Whether the way here leads through a type that merely holds the change. */
  isLoose: boolean;
  callers: Caller[];
}

interface Dependents {
  reached: Reached[];
  /** Definitions outside tests that call it through at least one other. */
  distant: Definition[];
  /** False if the walk stopped at a limit. */
  isComplete: boolean;
}

type Seed = Pick<Reached, 'name' | 'definition' | 'callers'>;
type Step = Omit<Reached, 'callers'> & { definition: Definition };

/** The nearest definition around a site that other code can name. */
function ownerOf({ enclosing }: Site): Definition | undefined {
  let owner = enclosing;
  for (let outer = owner?.parent; outer && outer.kind !== Kind.File; outer = outer.parent)
    if (outer.kind === Kind.Function && /^[^@]/.test(outer.name)) owner = outer;
  return owner;
}

function stepsFrom(graph: Graph, from: Reached, isInTest: (site: Site) => boolean): Step[] {
  const { origin, depth, strength, isCertain, isLoose, definition } = from;
  const onward = from.callers.filter(({ site }) => !isInTest(site));
  // Each of many callers is less likely to be the one that tests go through.
  const share = strength / Math.log2(2 + onward.length / 2);
  const steps = onward.flatMap(({ site, why }): Step[] => {
    const owner = ownerOf(site);
    if (!owner) return [];
    const tie = { strength: share * (why ? KEPT.guess : KEPT.call), isCertain: isCertain && !why, isLoose };
    return [{ name: owner.qualifiedName, definition: owner, origin, depth: depth + 1, ...tie }];
  });
  const holder = definition?.isMember ? graph.hierarchy.holderOf(definition) : undefined;
  if (!holder?.name) return steps;
  const tie = { strength: strength * KEPT.holder, isCertain: false, isLoose: true };
  return [...steps, { name: holder.qualifiedName, definition: holder, origin, depth: depth + 1, ...tie }];
}

export async function dependentsOf(
  graph: Graph,
  seeds: Seed[],
  isInTest: (site: Site) => boolean,
  signal: AbortSignal,
): Promise<Dependents> {
  const start = { depth: 0, strength: 1, isCertain: true, isLoose: false };
  const reached = seeds.map((seed): Reached => ({ ...seed, ...start, origin: seed.name }));
  const done = new Set(seeds.map(({ definition }) => definition));
  const waiting = new Map<Definition, Step>();
  const depths = new Map(seeds.map(({ definition }) => [definition, 0]));
  const offer = (from: Reached): void => {
    for (const step of stepsFrom(graph, from, isInTest)) {
      const { definition, strength, depth, isCertain } = step;
      if (isCertain) depths.set(definition, Math.min(depth, depths.get(definition) ?? depth));
      if (!done.has(definition) && strength > (waiting.get(definition)?.strength ?? 0)) waiting.set(definition, step);
    }
  };
  reached.forEach(offer);
  const pace = new Pace(signal);
  let [isComplete, room] = [true, MAX_SEARCHED_FILES];
  for (let followed = 0; waiting.size > 0 && followed < MAX_FOLLOWED; followed++) {
    const step = [...waiting.values()].reduce((best, each) => (each.strength > best.strength ? each : best));
    const { definition } = step;
    waiting.delete(definition);
    done.add(definition);
    const files = step.depth <= MAX_DEPTH ? graph.project.indexedMentioning(definition.name).length : Infinity;
    if (files > room) {
      isComplete &&= !step.isCertain;
      continue;
    }
    room -= files;
    reached.push({ ...step, callers: callersOf(graph, definition, []) });
    offer(reached.at(-1)!);
    if (pace.isDue) await pace.rest();
  }
  const distant = [...depths].flatMap(([each, depth]) =>
    each && depth > 1 && roleOfPath(each.path) !== 'test' ? [each] : [],
  );
  return { reached, distant, isComplete: isComplete && ![...waiting.values()].some(({ isCertain }) => isCertain) };
}
