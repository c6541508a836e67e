// The strongest chain of edges from one end of a flow to the other.
import { roleOfPath } from '../../files/roles.js';
import { type Edge, type EdgeKind, FLOW_KINDS, type SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import type { KeyPlace } from '../../graph/keys/keys.js';
import { follow, type Step, type Visit, type Walked, walk } from '../../graph/walk.js';
import { type End, START, type Start, startsOf } from './flow-ends.js';
import type { Inquiry } from './inquiry.js';

const FORWARD = { maxDepth: 16, maxVisits: 500 };
const BACKWARD = { maxDepth: 4, maxVisits: 60, maxFiles: 300 };
const BACKWARD_PLACES = 2;
/** The share of its strength that a chain keeps across a hop. */
const KEEPS = { certain: 0.9, possible: 0.6, unlikely: 0.1, offTopic: 0.5 };
/** A function in a file that is about something else only touches on an end. */
const ELSEWHERE = 0.3;
/** Between ends in plain words, a weaker chain is a coincidence. */
const LEAST_STRENGTH = 0.02;
const HANDING_ON: EdgeKind[] = ['task', 'event', 'http', 'rpc'];
const BRANCH = /\b(?:case|when|if|elif|elsif)\b|=>|->/;

/** A symbol, or the one branch of it that a key selects. */
interface Stop extends Partial<Start> {
  symbol: SymbolRef;
  branch?: { startLine: number; endLine: number };
}

export type Reached = Step<Stop, Edge>;

export const stopsOf = (step: Reached): Reached[] => (step.previous ? [...stopsOf(step.previous), step] : [step]);

/** The lines of the `case` or the `if` that has a key, going by indentation. */
function branchAt({ fact: { line: startLine } }: KeyPlace, symbol: SymbolRef, inquiry: Inquiry): Stop['branch'] {
  const file = startLine > symbol.line ? inquiry.snapshot.file(symbol.path) : undefined;
  const lines = file ? inquiry.linesOf(file) : [];
  if (!BRANCH.test(lines[startLine - 1] ?? '')) return undefined;
  const isInside = (line: number): boolean =>
    (lines[line - 1] ?? '').search(/\S|$/) > lines[startLine - 1]!.search(/\S/);
  let endLine = startLine;
  // Labels that share a body come first.
  while (endLine < symbol.endLine && !isInside(endLine + 1)) endLine++;
  while (endLine < symbol.endLine && (isInside(endLine + 1) || !lines[endLine]?.trim())) endLine++;
  return endLine < symbol.endLine ? { startLine, endLine } : undefined;
}

function branchInto({ kind, key, to }: Edge, graph: Graph, inquiry: Inquiry): Stop['branch'] {
  const isProvider = ({ fact, name }: KeyPlace): boolean =>
    fact.kind === kind && fact.side === 'provides' && name === key && graph.keys.holds(to, fact.line);
  const place = key && kind !== 'http' ? graph.keys.inFile(to.path).find(isProvider) : undefined;
  return place && branchAt(place, to, inquiry);
}

/** A call that may run any of many overrides says little about one. A key is no less real for being much used. */
function certaintyOf({ certainty, key, why, site }: Edge, { edges }: Visit<Stop, Edge>): number {
  if (why === 'dispatch') return KEEPS.certain / edges.filter((each) => each.why === why && each.site === site).length;
  return KEEPS[key && certainty === 'unlikely' ? 'possible' : certainty];
}

const isSure = (edge?: Edge): boolean => edge?.certainty === 'certain' || edge?.why === 'dispatch';

/** A way that leaves the chain and joins it again further on. Which of the two runs depends on a condition. */
function detourOf(chain: Reached[], visits: Visit<Stop, Edge>[]): Reached | undefined {
  for (const previous of visits) {
    const stops = stopsOf(previous);
    const own = stops.filter((stop) => !chain.includes(stop));
    if (own.length === 0 || own.length === stops.length || !own.every(({ by }) => isSure(by))) continue;
    for (const joined of chain.slice(stops.length - own.length)) {
      const { symbol } = joined.symbol;
      const by = previous.edges.find((edge) => isSure(edge) && (edge.to === symbol || edge.runs?.includes(symbol)));
      if (by && !own.some((stop) => stop.symbol.symbol === symbol)) return { ...joined, previous, by };
    }
  }
  return undefined;
}

export class Chains {
  constructor(
    private readonly from: End,
    private readonly to: End,
    private readonly graph: Graph,
    private readonly inquiry: Inquiry,
  ) {}

  /** The strongest chain, and the strongest other way between two of its stops. */
  async find(): Promise<{ last: Reached; detour?: Reached } | undefined> {
    const { visits, unread } = await this.#walk();
    const last = this.#strongest([...visits, ...unread]);
    return last && { last, detour: this.to.isExact ? detourOf(stopsOf(last), visits) : undefined };
  }

  #strongest(steps: Reached[]): Reached | undefined {
    const scoreOf = ({ symbol, strength, by }: Reached): number =>
      by
        ? strength * Math.max(this.#fitOf(symbol.symbol), this.to.isExact ? 0 : this.to.shareIn(by.key ?? '') ** 2)
        : 0;
    const least = this.to.isExact && this.from.isExact ? 0 : LEAST_STRENGTH;
    const reached = steps.filter((step) => scoreOf(step) > least).sort((a, b) => scoreOf(b) - scoreOf(a));
    const [best] = reached;
    if (!best || this.to.isExact) return best;
    return reached.sort((a, b) => this.#handovers(best, b) - this.#handovers(best, a))[0];
  }

  async #walk(): Promise<Walked<Stop, Edge>> {
    const { from, to, graph, inquiry } = this;
    const { signal } = inquiry.context;
    // The symbols from which a named end is a few hops away are taken first. For any end they may be starts.
    const back = await walk(graph, [...to.places.keys()].slice(0, to.isExact ? undefined : BACKWARD_PLACES), {
      direction: 'in',
      kinds: FLOW_KINDS,
      ...BACKWARD,
      weigh: (edge) => (edge.certainty === 'certain' ? 1 : to.isExact && isSure(edge) ? KEEPS.certain : 0),
      signal,
    });
    const before = [...back.visits, ...back.unread];
    const mayLead = new Set(before.flatMap(({ symbol, depth }) => (depth > 0 ? symbol : [])));
    const near = new Set(before.flatMap(({ symbol, strength }) => (strength === 1 ? symbol : [])));
    const nearStarts = [...(from.isExact ? [] : near)]
      .map((symbol): Start => ({
        symbol,
        fit: START.other * from.shareIn(`${graph.symbols.nameOf(symbol)} ${symbol.path}`) ** 2,
      }))
      .filter(({ symbol, fit }) => fit > 0 && roleOfPath(symbol.path) !== 'test');
    const starts = [...nearStarts, ...(await startsOf(from, graph, inquiry))]
      .filter(({ symbol, key }) => key || to.isExact || this.#fitOf(symbol) < 1)
      .map((start): Stop => ({ ...start, branch: start.key && branchAt(start.key, start.symbol, inquiry) }));
    let isReached = false;
    return follow<Stop, Edge>(starts, {
      edgesOf: async ({ symbol: { symbol, branch }, depth }, pace) => {
        isReached ||= to.isExact && depth > 0 && this.#fitOf(symbol) > 0;
        // Past the end, only what is known to lead to it is read, for another way there.
        const edges = isReached && !mayLead.has(symbol) ? [] : await graph.edgesOf(symbol, 'out', FLOW_KINDS, pace);
        return edges.filter(({ site }) => !branch || (branch.startLine <= site.line && site.line <= branch.endLine));
      },
      onward: (edge) => {
        const symbols = to.isExact && this.#fitOf(edge.to) > 0 ? [edge.to] : (edge.runs ?? [edge.to]);
        return symbols.map((symbol) => ({ symbol, branch: branchInto(edge, graph, inquiry) }));
      },
      // A start may also lie on the way from a better one.
      keyOf: ({ symbol, branch, fit }) =>
        branch || fit ? `${symbol.path}:${branch?.endLine ?? symbol.line}:${!fit}` : symbol,
      weigh: (edge, visit) => {
        if (roleOfPath(edge.to.path) === 'test') return 0;
        const words = `${edge.key ?? ''} ${graph.symbols.nameOf(edge.to)}`;
        // Keys are how the parts of an application hand work on, whatever they are called.
        const isOnTopic =
          !!edge.key || (to.isExact && near.has(edge.to)) || from.shareIn(words) + to.shareIn(words) > 0;
        return certaintyOf(edge, visit) * (isOnTopic ? 1 : KEEPS.offTopic) * (visit.symbol.fit ?? 1);
      },
      ...FORWARD,
      signal,
    });
  }

  /** From 0 to 1: how well a symbol does as the end. */
  #fitOf(symbol: SymbolRef): number {
    const { places, isExact, shareIn } = this.to;
    if (isExact) return places.get(symbol) ?? places.get(symbol.parent) ?? 0;
    if (this.graph.symbols.factsOf(symbol)?.kind === 'constructor') return 0;
    const named = shareIn(this.graph.symbols.nameOf(symbol) ?? '') ** 2;
    return Math.max(places.get(symbol) ?? 0, named * (shareIn(symbol.path) > 0 ? 1 : ELSEWHERE));
  }

  /** The first place that is named for the end may only hand on: to a queue, or to a function that is so named itself. */
  #handovers(first: Reached, step: Reached): number {
    const stops = stopsOf(step);
    const further = stops.slice(first.depth + 1);
    const isAstray = ({ symbol, by }: Reached): boolean =>
      this.#fitOf(symbol.symbol) === 0 || by!.certainty !== 'certain';
    if (stops[first.depth] !== first || further.some(isAstray)) return 0;
    const queued = further.filter(({ by }) => HANDING_ON.includes(by!.kind)).length;
    return queued || this.to.shareIn(step.symbol.symbol.name) / 2;
  }
}
