// Call edges: what is resolved, and apart from it what is only possible.
import { remembered, tally, uniqueBy } from '../platform/collections.js';
import type { Pace } from '../platform/pace.js';
import { Flag, Kind, Op, Use } from '../syntax/uses/facts.js';
import { type Direction, type Doubt, type Edge, type EdgeReader, edgeAt, type SymbolRef } from './edge.js';
import type { Graph } from './graph.js';
import { doubtOf, FEW_NAMESAKES } from './guesses.js';
import { type Definition, inSourceOrder, type Site } from './model/source-file.js';
import { optionsOf } from './model/values.js';
import { distinct } from './resolve/choose.js';
import { type Resolution, subjectOf } from './resolve/sites.js';

/** Finding a definition's callers goes through every site of its name, so no more namesakes than this are asked. */
export const MAX_TRACED_NAMESAKES = 200;

const FEW_DISPATCHES = 2;

/** The calls in some code that lead to no definition of the project. */
export interface LooseCalls {
  unknown: { site: Site; why: Doubt }[];
  external: Site[];
}

export class Calls implements EdgeReader {
  readonly kinds = ['call'] as const;
  readonly #incoming = new Map<Definition, Edge[]>();

  constructor(private readonly graph: Graph) {}

  read(symbol: SymbolRef, direction: Direction, _: unknown, pace: Pace): Promise<Edge[]> {
    return direction === 'in' ? this.#into(symbol, pace) : this.#outOf(symbol, pace);
  }

  /** The resolved calls of any number of namesakes, in one pass. It misses those made under another name. */
  async byName(definitions: Definition[], pace: Pace): Promise<Edge[]> {
    const { hierarchy, usages } = this.graph;
    const wanted = new Set(definitions);
    const holders = definitions.flatMap((each) => (each.has(Flag.Constructor) && hierarchy.holderOf(each)) || []);
    const edges: Edge[] = [];
    for (const named of uniqueBy(
      [...definitions, ...holders],
      ({ name, file }) => `${file.rules.languages[0]} ${name}`,
    )) {
      await usages.prepareFor(named, pace);
      for (const site of usages.sitesNamed(named.name, named.file.rules)) {
        const { isCall, targets } = usages.resolve(site);
        for (const target of targets) if (isCall && wanted.has(target)) edges.push(edgeAt('call', site, target));
      }
    }
    return edges;
  }

  /** All of them, or as many of the most called as can be traced. */
  async worthTracing(definitions: Definition[], pace: Pace): Promise<Definition[]> {
    if (definitions.length <= MAX_TRACED_NAMESAKES) return definitions;
    const counts = tally((await this.byName(definitions, pace)).map(({ to }) => to));
    return definitions.toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0)).slice(0, MAX_TRACED_NAMESAKES);
  }

  looseIn(symbol: SymbolRef): LooseCalls {
    const { usages, guesses } = this.graph;
    const loose: LooseCalls = { unknown: [], external: [] };
    for (const site of symbol.sites().filter(({ use }) => use !== Use.Implied)) {
      const { isCall, status } = usages.resolve(site);
      if (isCall && status === 'external') loose.external.push(site);
      else if (isCall && status === 'unknown' && guesses.at(site).length === 0)
        loose.unknown.push({ site, why: doubtOf(site) });
    }
    return loose;
  }

  async #into(definition: Definition, pace: Pace): Promise<Edge[]> {
    if (!definition.name || this.#incoming.has(definition)) return this.#incoming.get(definition) ?? [];
    const { hierarchy } = this.graph;
    const isOverride = new Map<Definition, boolean>();
    const overrides = (base: Definition): boolean =>
      remembered(isOverride, base, () => hierarchy.isOverride(definition, base));
    const edges: Edge[] = [];
    for (const site of await this.#candidates(definition, pace)) {
      const edge = this.#edgeTo(definition, site, overrides);
      if (edge) edges.push(edge);
      if (pace.isDue) await pace.rest();
    }
    // A call of a base member that many types override says little about this one.
    const wide = new Set<SymbolRef | undefined>();
    for (const [via, count] of tally(edges.map(({ via }) => via))) {
      if (!via || count <= FEW_DISPATCHES) continue;
      await hierarchy.prepare(via, pace);
      if (hierarchy.overrides(via).length > FEW_NAMESAKES) wide.add(via);
    }
    // Where a class that has calls is passed as a value, that mostly tests or registers it.
    const isCalledClass = definition.kind === Kind.Type && edges.some(({ why }) => !why);
    for (const edge of edges)
      if (wide.has(edge.via) || (isCalledClass && edge.why === 'passed as a value')) edge.certainty = 'unlikely';
    this.#incoming.set(definition, edges);
    return edges;
  }

  #edgeTo(definition: Definition, site: Site, overrides: (base: Definition) => boolean): Edge | undefined {
    const { usages, guesses } = this.graph;
    const resolution = usages.resolve(site);
    const { targets, rivals, isCall, status } = resolution;
    const edge = (why?: Doubt): Edge => edgeAt('call', site, definition, why);
    if (targets.includes(definition))
      return isCall ? edge() : isPassed(site, definition) ? edge('passed as a value') : undefined;
    if (!isCall) {
      const mayMean = rivals.includes(definition) || (status === 'unknown' && guesses.mayName(site, definition));
      return mayMean && isMethodReference(site) && isPassed(site, definition) ? edge('passed as a value') : undefined;
    }
    if (rivals.includes(definition)) return edge('ambiguous');
    if (status === 'unknown' && guesses.couldCall(site, definition))
      return { ...edge(doubtOf(site)), certainty: guesses.isLikely(site, definition) ? 'possible' : 'unlikely' };
    if (status === 'unknown' || status === 'external')
      return guesses.mayForward(site, definition) ? edge('unknown receiver') : undefined;
    const via = definition.isMember && !definition.has(Flag.Constructor) ? targets.find(overrides) : undefined;
    return via && this.#mayDispatch(resolution, definition) ? { ...edge('dispatch'), via } : undefined;
  }

  /** A constructor is called under the names of its class and of the subclasses that inherit it. */
  async #candidates(definition: Definition, pace: Pace): Promise<Site[]> {
    const { hierarchy, usages } = this.graph;
    const holder = definition.has(Flag.Constructor) ? hierarchy.holderOf(definition) : undefined;
    await usages.prepareFor(definition, pace);
    if (!holder) return usages.candidates(definition);
    await hierarchy.prepare(holder, pace);
    const sites = new Set<Site>();
    for (const named of [definition, holder, ...hierarchy.descendants(holder)]) {
      for (const site of usages.candidates(named)) sites.add(site);
      if (pace.isDue) await pace.rest();
    }
    return [...sites].sort(inSourceOrder);
  }

  async #outOf(symbol: SymbolRef, pace: Pace): Promise<Edge[]> {
    const found: Edge[][] = [];
    for (const site of symbol.sites()) {
      found.push(await this.#edgesAt(site, pace));
      if (pace.isDue) await pace.rest();
    }
    return found.flat();
  }

  async #edgesAt(site: Site, pace: Pace): Promise<Edge[]> {
    const resolution = this.graph.usages.resolve(site);
    const { targets, rivals, isCall, status } = resolution;
    const possible = (why: Doubt, all: Definition[]): Edge[] => all.map((each) => edgeAt('call', site, each, why));
    if (!isCall)
      return possible(
        'passed as a value',
        targets.filter((each) => each.kind === Kind.Function && isPassed(site, each)),
      );
    if (status === 'ambiguous') return possible('ambiguous', rivals);
    if (status === 'unknown') return possible(doubtOf(site), this.graph.guesses.at(site));
    const constructors = targets[0]?.kind === Kind.Type ? targets.filter((each) => each.has(Flag.Constructor)) : [];
    const certain = targets.flatMap((target) => {
      const runs = target.kind === Kind.Type ? constructors : [target, ...this.#heldBy(site, target)];
      return constructors.includes(target) ? [] : { ...edgeAt('call', site, target), runs };
    });
    return [...certain, ...possible('dispatch', await this.#dispatchTargets(site, resolution, pace))];
  }

  /** The functions that a called field or variable has been given. */
  #heldBy(site: Site, target: Definition): Definition[] {
    if (!target.isPlainData) return [];
    const held = optionsOf(this.graph.evaluator.value(site.file, subjectOf(site)));
    return held
      .flatMap((value) => (value.kind === 'named' ? distinct(value.definitions) : []))
      .filter(({ kind, name, file }) => kind === Kind.Function && name && !file.isLibrary);
  }

  /** The overrides that a resolved call may run instead of its target. */
  async #dispatchTargets({ file }: Site, resolution: Resolution, pace: Pace): Promise<Definition[]> {
    const { hierarchy, guesses } = this.graph;
    const overrides = new Set<Definition>();
    for (const target of resolution.targets.filter((each) => !each.has(Flag.Constructor))) {
      await hierarchy.prepare(target, pace);
      for (const each of hierarchy.overrides(target)) overrides.add(each);
    }
    return [...overrides].filter(
      (each) =>
        !resolution.targets.includes(each) &&
        (guesses.isTestFile(file) || !guesses.isTestFile(each.file)) &&
        this.#mayDispatch(resolution, each),
    );
  }

  #mayDispatch({ receivers }: Resolution, override: Definition): boolean {
    const { hierarchy } = this.graph;
    const holder = hierarchy.holderOf(override);
    return receivers.some((type) => holder && (override.file.rules.dispatch ?? hierarchy.isSubtype(holder, type)));
  }
}

/** Type arguments, even none, mark a reference such as `Cart::total`. */
const isMethodReference = ({ file, expr }: Site): boolean => file.op(expr) === Op.Apply;

function isPassed({ use }: Site, { kind }: Definition): boolean {
  return use === Use.Value && (kind === Kind.Function || kind === Kind.Type);
}
