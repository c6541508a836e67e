// "How does A lead to B": the strongest chain of edges from a place that fits A to one that fits B.
import { roleOfPath } from '../../files/roles.js';
import { type Edge, type EdgeKind, FLOW_KINDS, type SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { routeName } from '../../graph/keys/route-table.js';
import { follow, type Step as Walking, trailOf, walk } from '../../graph/walk.js';
import { uniqueBy } from '../../platform/collections.js';
import { isFiller } from '../../search/weights.js';
import { isCallable } from '../../syntax/facts.js';
import { stemsOf } from '../../syntax/terms/words.js';
import type { Step } from './answer.js';
import type { Inquiry } from './inquiry.js';
import { likeliest } from './likeliest.js';
import { definitionsOf } from './lookup.js';
import type { Entry, Plan } from './plan.js';
import { queryOf } from './question.js';
import { routesNamed } from './routes.js';

const MAX_PLACES = 12;
const MAX_HOPS = 16;
const MAX_VISITS = 500;
/** The share of its strength that a chain keeps across a hop. */
const KEEPS = { certain: 0.9, possible: 0.6, unlikely: 0.3, offTopic: 0.7, elsewhere: 0.3 };
const NEAR = { maxDepth: 4, maxVisits: 60, maxFiles: 300 };
const HANDING_ON: EdgeKind[] = ['task', 'event', 'http', 'rpc'];
const BRANCH = /\b(?:case|when|if|elif|elsif)\b|=>|->/;
/** In characters, with the hops. */
const ROOM = 1400;
const STEP_OVERHEAD = 16;

/** One end of a flow, as the question words it. */
interface End {
  /** The places that it may mean, each from 0 to 1. */
  places: Map<SymbolRef, number>;
  /** Whether it is a name or a route of the code, so that nothing else will do. */
  isExact: boolean;
  /** The share of its words that a name has. */
  shareIn(name: string): number;
}

async function endOf(text: string, graph: Graph, inquiry: Inquiry): Promise<End> {
  const query = queryOf(text);
  const stems = query.words.filter(({ worth }) => !isFiller(worth)).map(({ stem }) => stem);
  const shareIn = (name: string): number => {
    const own = stemsOf(name);
    return stems.filter((stem) => own.includes(stem)).length / (stems.length || 1);
  };
  const routes = await routesNamed(text.replaceAll('`', ''), inquiry);
  if (routes.length > 0) return { places: new Map(routes.map((route) => [route.handler(), 1])), isExact: true, shareIn };

  const spelled = query.names.find(({ spelling }) => spelling === 'code');
  const named = spelled ? definitionsOf([spelled.qualifier, spelled.name].filter(Boolean).join('.'), inquiry) : [];
  const ranked = named.length > 0 ? named.map((piece) => ({ piece, chance: 1 })) : likeliest([await inquiry.search(query)], inquiry);
  const best = ranked.filter(({ piece }) => piece.symbol).slice(0, MAX_PLACES);
  const most = Math.max(...best.map(({ chance }) => chance));
  const places = new Map(
    best.map(({ piece, chance }) => [graph.symbols.at(piece.file.path, piece.symbolIndex), Math.sqrt(chance / most)]),
  );
  return { places, isExact: named.length > 0, shareIn };
}

/** What a thing in plain words leads to mostly begins at a route that is named for it. */
async function startsOf({ places, isExact, shareIn }: End, graph: Graph, inquiry: Inquiry): Promise<Map<SymbolRef, number>> {
  if (isExact) return places;
  const routes = (await graph.keys.routes.all(inquiry.pace))
    .map((route) => ({ route, share: route.isTest ? 0 : shareIn(route.pattern) }))
    .filter(({ share }) => share >= 0.5)
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_PLACES);
  const functions = [...places].filter(([symbol]) => isCallable(graph.symbols.factsOf(symbol)?.kind ?? 'class'));
  const keeps = routes.length > 0 ? KEEPS.offTopic ** 2 : 1;
  return new Map([
    ...functions.map(([symbol, fit]): [SymbolRef, number] => [symbol, fit * keeps]),
    ...routes.map(({ route, share }): [SymbolRef, number] => [route.handler(), share]),
  ]);
}

/** A symbol, or the one branch of it that a key selects. */
interface Stop {
  symbol: SymbolRef;
  branch?: { startLine: number; endLine: number };
}

type Reached = Walking<Stop, Edge>;

const stopsOf = (step: Reached): Reached[] => (step.previous ? [...stopsOf(step.previous), step] : [step]);

/** The lines of the `case` or the `if` that has the edge's key, going by indentation. */
function branchOf({ kind, key, to }: Edge, graph: Graph, inquiry: Inquiry): Stop['branch'] {
  const places = key && kind !== 'http' ? graph.keys.inFile(to.path) : [];
  const place = places.find(
    ({ fact, name }) => fact.kind === kind && fact.side === 'provides' && name === key && fact.line > to.line && fact.line <= to.endLine,
  );
  if (!place) return undefined;
  const lines = inquiry.linesOf(inquiry.snapshot.file(to.path)!);
  const startLine = place.fact.line;
  const isInside = (line: number): boolean => (lines[line - 1] ?? '').search(/\S|$/) > lines[startLine - 1]!.search(/\S/);
  let endLine = startLine;
  // Labels that share a body come first.
  while (endLine < to.endLine && !isInside(endLine + 1)) endLine++;
  while (endLine < to.endLine && (isInside(endLine + 1) || !lines[endLine]?.trim())) endLine++;
  return BRANCH.test(lines[startLine - 1]!) && endLine < to.endLine ? { startLine, endLine } : undefined;
}

/** The symbols from which a named end is a few hops away. The walk towards it takes these first. */
async function nearTo({ places, isExact }: End, graph: Graph, { context: { signal } }: Inquiry): Promise<Set<SymbolRef>> {
  const options = { direction: 'in', kinds: FLOW_KINDS, ...NEAR, signal } as const;
  const { visits, unread } = await walk(graph, isExact ? [...places.keys()] : [], options);
  return new Set([...visits, ...unread].map(({ symbol }) => symbol));
}

async function strongestChain(from: End, to: End, graph: Graph, inquiry: Inquiry): Promise<Reached | undefined> {
  const [starts, near] = [await startsOf(from, graph, inquiry), await nearTo(to, graph, inquiry)];
  const nameOf = (symbol: SymbolRef): string => graph.symbols.nameOf(symbol) ?? '';
  const placeOf = (symbol: SymbolRef): number => to.places.get(symbol) ?? to.places.get(symbol.parent) ?? 0;
  // A function in a file that is about something else only touches on the thing.
  const namedFor = (symbol: SymbolRef): number => to.shareIn(nameOf(symbol)) ** 2 * (to.shareIn(symbol.path) > 0 ? 1 : KEEPS.elsewhere);
  const fitOf = (symbol: SymbolRef): number => (to.isExact ? placeOf(symbol) : Math.max(to.places.get(symbol) ?? 0, namedFor(symbol)));
  const first = [...starts.keys()].filter((symbol) => to.isExact || fitOf(symbol) < 1).map((symbol) => ({ symbol }));
  let isReached = false;
  const { visits, unread } = await follow<Stop, Edge>(first, {
    async edgesOf({ symbol: { symbol, branch }, depth }, pace) {
      isReached ||= to.isExact && depth > 0 && fitOf(symbol) > 0;
      const edges = isReached ? [] : await graph.edgesOf(symbol, 'out', FLOW_KINDS, pace);
      return edges.filter(({ site }) => !branch || (branch.startLine <= site.line && site.line <= branch.endLine));
    },
    onward: (edge) =>
      (fitOf(edge.to) > 0 && to.isExact ? [edge.to] : (edge.runs ?? [edge.to])).map((symbol) => ({ symbol, branch: branchOf(edge, graph, inquiry) })),
    keyOf: ({ symbol, branch }) => (branch ? `${symbol.path}:${branch.endLine}` : symbol),
    weigh(edge, { depth, symbol }) {
      if (roleOfPath(edge.to.path) === 'test') return 0;
      const words = `${edge.key ?? ''} ${nameOf(edge.to)}`;
      const isOnTopic = near.has(edge.to) || from.shareIn(words) + to.shareIn(words) > 0;
      return KEEPS[edge.certainty] * (isOnTopic ? 1 : KEEPS.offTopic) * (depth === 0 ? starts.get(symbol.symbol)! : 1);
    },
    maxDepth: MAX_HOPS,
    maxVisits: MAX_VISITS,
    signal: inquiry.context.signal,
  });
  const scoreOf = ({ symbol, strength, depth }: Reached): number => (depth > 0 ? strength * fitOf(symbol.symbol) : 0);
  const reached = [...visits, ...unread].filter((step) => scoreOf(step) > 0).sort((a, b) => scoreOf(b) - scoreOf(a));
  const [best] = reached;
  if (!best || to.isExact) return best;

  // The first place that is named for the end may only hand on: to a queue, or to a function that is so named itself.
  const handovers = (step: Reached): number => {
    const stops = stopsOf(step);
    const further = stops.slice(best.depth + 1);
    if (stops[best.depth] !== best || further.some(({ symbol }) => fitOf(symbol.symbol) === 0)) return 0;
    const queued = further.filter(({ by }) => HANDING_ON.includes(by!.kind)).length;
    return queued + to.shareIn(step.symbol.symbol.name) / 2;
  };
  return [best, ...reached].sort((a, b) => handovers(b) - handovers(a))[0];
}

function viaOf({ kind, key, why }: Edge, name: string): string | undefined {
  if (key) return name.startsWith(key) ? kind : `${kind} ${key}`;
  return why === 'dispatch' ? 'override' : undefined;
}

async function stepsOf(end: Reached, graph: Graph, inquiry: Inquiry): Promise<Step[]> {
  const trail = trailOf(end);
  const stops = stopsOf(end);
  const [route] = await graph.keys.routes.of(stops[0]!.symbol.symbol, inquiry.pace);
  return stops.map(({ symbol: { symbol }, previous }, at) => {
    const [into, onward]: (Edge | undefined)[] = [trail[at - 1], trail[at]];
    const file = onward?.site.path === symbol.path ? inquiry.snapshot.file(symbol.path) : undefined;
    const others = into?.key ? previous!.edges.filter(({ key, to }) => key === into.key && to !== into.to) : [];
    const name = graph.symbols.nameOf(symbol) ?? 'top level';
    const ownerOf = (each: SymbolRef): string => graph.symbols.nameOf(each)?.split('.')[0] ?? each.path;
    const also = [...new Set(others.map(({ to }) => ownerOf(to)))].filter((owner) => owner !== ownerOf(symbol));
    const isRoute = graph.symbols.factsOf(symbol)?.kind === 'route';
    return {
      name: at === 0 && route && isRoute ? routeName(route) : name,
      path: symbol.path,
      line: symbol.line,
      route: at === 0 && route && !isRoute ? routeName(route) : undefined,
      via: into && viaOf(into, name),
      also: also.length > 0 ? also : undefined,
      isPossible: into?.why && into.why !== 'dispatch' ? true : undefined,
      call: file && { line: onward!.site.line, text: inquiry.linesOf(file)[onward!.site.line - 1]?.trim() ?? '' },
    };
  });
}

/** Undefined if no chain joins the two. */
export async function flowPlan(inquiry: Inquiry): Promise<Plan | undefined> {
  const graph = await inquiry.graph();
  const [from, to] = inquiry.question.ends!;
  const ends = [await endOf(from, graph, inquiry), await endOf(to, graph, inquiry)] as const;
  const last = await strongestChain(...ends, graph, inquiry);
  if (!last) return undefined;
  const flow = await stepsOf(last, graph, inquiry);
  const size = flow.reduce((sum, { name, path, via = '' }) => sum + (name + path + via).length + STEP_OVERHEAD, 0);
  // The hop into the end is where the code decides to go there.
  const deciding = [flow.at(-2)!, flow.at(-1)!].flatMap((step): Entry[] => {
    const piece = inquiry.pieceOfSymbol(step);
    return piece ? [{ piece, claim: 1, marked: step.call && [step.call.line] }] : [];
  });
  return {
    evidence: ends.every(({ isExact }) => isExact) ? 'found' : 'likely',
    flow,
    entries: uniqueBy(deciding, ({ piece }) => piece.symbol),
    room: { source: ROOM - size, leads: 0 },
  };
}
