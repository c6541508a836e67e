// "How does A lead to B": the strongest chain of edges from a place that fits A to one that fits B.
import { roleOfPath } from '../../files/roles.js';
import { type Edge, FLOW_KINDS, type SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { trailOf, walk } from '../../graph/walk.js';
import type { Step } from './answer.js';
import type { Inquiry } from './inquiry.js';
import { likeliest } from './likeliest.js';
import { definitionsOf } from './lookup.js';
import type { Entry, Plan } from './plan.js';
import { queryOf } from './question.js';

const MAX_ENDS = 12;
const MAX_HOPS = 14;
const MAX_VISITS = 600;
const KEEPS = { certain: 0.8, possible: 0.5, unlikely: 0 };
const ROOM = 1500;

async function endsOf(text: string, graph: Graph, inquiry: Inquiry): Promise<Map<SymbolRef, number>> {
  const query = queryOf(text);
  const named = query.isName
    ? definitionsOf(text.replaceAll('`', ''), inquiry).map((piece) => ({ piece, chance: 1 }))
    : [];
  const places = named.length > 0 ? named : likeliest([await inquiry.search(query)], inquiry);
  return new Map(
    places
      .filter(({ piece }) => piece.symbol)
      .slice(0, MAX_ENDS)
      .map(({ piece, chance }) => [graph.symbols.at(piece.file.path, piece.symbolIndex), chance]),
  );
}

function stepsOf(trail: Edge[], graph: Graph, inquiry: Inquiry): Step[] {
  const symbols = [...trail.map(({ from }) => from), trail.at(-1)!.to];
  return symbols.map((symbol, at) => {
    const [into, onward] = [trail[at - 1], trail[at]];
    const file = onward && inquiry.snapshot.file(onward.site.path);
    return {
      name: graph.symbols.nameOf(symbol) ?? symbol.path,
      path: symbol.path,
      line: symbol.line,
      via: into?.key ? `${into.kind} ${into.key}` : into?.via && `as ${into.via.qualifiedName}`,
      isPossible: into && into.certainty !== 'certain' ? true : undefined,
      call: file && { line: onward.site.line, text: inquiry.linesOf(file)[onward.site.line - 1]?.trim() ?? '' },
    };
  });
}

/** Undefined if no chain joins the two. */
export async function flowPlan(inquiry: Inquiry): Promise<Plan | undefined> {
  const graph = await inquiry.graph();
  const [from, to] = inquiry.question.ends!;
  const [starts, goals] = [await endsOf(from, graph, inquiry), await endsOf(to, graph, inquiry)];
  const { visits } = await walk(graph, [...starts.keys()], {
    direction: 'out',
    kinds: FLOW_KINDS,
    maxDepth: MAX_HOPS,
    maxVisits: MAX_VISITS,
    weigh: (edge) => (roleOfPath(edge.to.path) === 'test' ? 0 : KEEPS[edge.certainty]),
    signal: inquiry.context.signal,
  });
  const scoreOf = (visit: (typeof visits)[number]): number => visit.strength * (goals.get(visit.symbol) ?? 0);
  const [best] = visits
    .filter((visit) => visit.depth > 0 && scoreOf(visit) > 0)
    .sort((a, b) => scoreOf(b) - scoreOf(a));
  if (!best) return undefined;
  const piece = inquiry.pieceOfSymbol(best.symbol);
  const entries: Entry[] = piece ? [{ piece, claim: 1 }] : [];
  return {
    evidence: 'found',
    flow: stepsOf(trailOf(best), graph, inquiry),
    entries,
    room: { source: ROOM / 2, leads: 0 },
  };
}
