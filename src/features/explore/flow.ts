// "How does A lead to B": one line a hop, and then the source of the hop that decides.
import type { Edge, SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { routeName } from '../../graph/keys/route.js';
import { trailOf } from '../../graph/walk.js';
import { uniqueBy } from '../../platform/collections.js';
import { isCallable } from '../../syntax/facts.js';
import type { Step } from './answer.js';
import { Chains, type Reached, stopsOf } from './chains.js';
import { endOf } from './flow-ends.js';
import type { Inquiry } from './inquiry.js';
import { likeliest } from './likeliest.js';
import type { Entry } from './entry.js';
import type { Plan } from './plan.js';
import { spelledOut } from './spelled.js';

/** In characters, with the hops. */
const ROOM = 1350;
const STEP_OVERHEAD = 16;
/** For a question that asks more than the way. */
const FULL_ROOM = { source: 5500, leads: 200, mentions: 600, related: 1400 };
/** So many of the places that the whole question ranks first are shown beside the hops. */
const BESIDE = 1;

function viaOf({ kind, key, why }: Edge, name: string): string | undefined {
  if (key) return name.startsWith(key) ? kind : `${kind} ${key}`;
  return why === 'dispatch' ? 'override' : undefined;
}

async function stepsOf(end: Reached, graph: Graph, inquiry: Inquiry): Promise<Step[]> {
  const trail = trailOf(end);
  const stops = stopsOf(end);
  const [route] = await graph.keys.routes.of(stops[0]!.symbol.symbol, inquiry.pace);
  return stops.map(({ symbol: { symbol, key }, previous }, at) => {
    const [into, onward]: (Edge | undefined)[] = [trail[at - 1], trail[at]];
    const file = onward?.site.path === symbol.path ? inquiry.snapshot.file(symbol.path) : undefined;
    const others = into?.key ? previous!.edges.filter(({ key, to }) => key === into.key && to !== into.to) : [];
    const name =
      graph.symbols.nameOf(symbol) ??
      graph.symbols.nameOf(graph.symbols.around(symbol.path, onward?.site.line ?? 0)) ??
      'top level';
    const ownerOf = (each: SymbolRef): string => graph.symbols.nameOf(each)?.split('.')[0] ?? each.path;
    const also = [...new Set(others.map(({ to }) => ownerOf(to)))].filter((owner) => owner !== ownerOf(symbol));
    const isRoute = graph.symbols.factsOf(symbol)?.kind === 'route';
    return {
      name: at === 0 && route && isRoute ? routeName(route) : name,
      path: symbol.path,
      line: symbol.line,
      route: at === 0 && route && !isRoute ? routeName(route) : undefined,
      via: into ? viaOf(into, name) : key && `on ${key.name}`,
      also: also.length > 0 ? also : undefined,
      isPossible: into?.why && into.why !== 'dispatch' ? true : undefined,
      call: file && { line: onward!.site.line, text: inquiry.linesOf(file)[onward!.site.line - 1]?.trim() ?? '' },
    };
  });
}

/** What else the question names or ranks first, beside the hops. */
function withTheRest(plan: Plan, inquiry: Inquiry): Plan {
  const ranked = likeliest([inquiry.found], inquiry);
  const { entries, mentions, undefinedNames } = spelledOut(ranked, false, inquiry);
  const best = ranked.slice(0, BESIDE).filter(({ piece }) => piece.symbol && isCallable(piece.symbol.kind));
  const isHop = (name: string): boolean => plan.entries.some(({ piece }) => piece.name.split('.').includes(name));
  const others = [...entries, ...best.map(({ piece }): Entry => ({ piece, claim: 0.3 }))];
  return {
    ...plan,
    entries: [...plan.entries, ...others.filter(({ piece }) => !isHop(piece.symbol?.name ?? ''))],
    mentions: mentions.filter(({ name }) => !isHop(name)),
    undefinedNames,
    room: FULL_ROOM,
  };
}

/** Undefined if no chain joins the two. */
export async function flowPlan(inquiry: Inquiry): Promise<Plan | undefined> {
  const graph = await inquiry.graph();
  const [from, to] = inquiry.question.ends!;
  const ends = [await endOf(from, graph, inquiry), await endOf(to, graph, inquiry)] as const;
  const chain = await new Chains(...ends, graph, inquiry).find();
  if (!chain) return undefined;
  const flow = await stepsOf(chain.last, graph, inquiry);
  const other = chain.detour ? await stepsOf(chain.detour, graph, inquiry) : [];
  const isShared = ({ path, line }: Step, at: number): boolean => flow[at]?.path === path && flow[at].line === line;
  const detour = other.slice(other.findIndex((step, at) => !isShared(step, at)) - 1);
  const size = [...flow, ...detour].reduce(
    (sum, { name, path, via = '', also = [] }) =>
      sum + [name, path, via, ...also.slice(0, 3)].join().length + STEP_OVERHEAD,
    0,
  );
  // The hop into the end is where the code decides to go there.
  const { asksMore } = inquiry.question;
  const deciding = (asksMore ? [...flow, ...detour.slice(1, -1)] : flow.slice(-2)).flatMap((step): Entry[] => {
    const piece = inquiry.pieceOfSymbol({ path: step.path, line: step.call?.line ?? step.line });
    return piece ? [{ piece, claim: 1, marked: step.call && [step.call.line] }] : [];
  });
  const plan: Plan = {
    evidence: ends.every(({ isExact }) => isExact) ? 'found' : 'likely',
    flow,
    detour: detour.length > 0 ? detour : undefined,
    entries: uniqueBy(deciding, ({ piece }) => piece.symbol),
    room: { source: ROOM - size, leads: 0 },
  };
  return asksMore ? withTheRest(plan, inquiry) : plan;
}
