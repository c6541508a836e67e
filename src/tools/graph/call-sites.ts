// Call sites as the tools report them.
import type { Doubt, Edge, EdgeKind, Spot, SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import type { Lines } from '../../syntax/lines.js';
import type { Root } from '../../files/location.js';
import { lineWindow } from '../../files/numbered-source.js';
import type { CallQuery } from './call-query.js';
import type { Traced } from './trace.js';

const TEXT_WIDTH = 140;

export interface Place {
  identifier: string;
  name: string;
  path: string;
  line: number;
}

export interface CallSite {
  path: string;
  line: number;
  /** In UTF-16 units, from 0. */
  column: number;
  text: string;
  /** The other end of the edge: the caller or the callee. Empty for a call at the top of a file. */
  symbol: string;
}

/** `key` is the route, event or other name that makes an edge of any kind but `call`. */
export interface EdgeSite extends CallSite {
  kind: EdgeKind;
  key?: string;
}

export interface Target<Call extends CallSite, Possible extends CallSite> extends Place {
  /** 1 for what was asked about. */
  depth: number;
  calls: Call[];
  possible: (Possible & { why: Doubt })[];
  /** Before `max_results` was applied. */
  totalCalls: number;
  totalPossible: number;
  /** Calls that `path` or `file_pattern` left out. */
  filteredOut: number;
}

/** With the graph, the identifier tells overloads apart. */
export function placeOf(definition: SymbolRef, root: Root, graph: Graph): Place {
  const { qualifiedName, path, line } = definition;
  const name = graph.symbols.nameOf(definition);
  return {
    identifier: graph.index.identifierAt(root, path, name),
    name: qualifiedName || (name ?? 'top level'),
    path,
    line: line || 1,
  };
}

/** Reads the lines of sites, each file once. */
export function siteReader({ project }: Graph): (site: Spot, symbol: string) => CallSite {
  const sources = new Map<string, { text: string; lines: Lines }>();
  return ({ path, line, column }, symbol) => {
    if (!sources.has(path)) {
      const text = project.text(path) ?? '';
      sources.set(path, { text, lines: project.linesOf(path, text) });
    }
    const { text, lines } = sources.get(path)!;
    const whole = text.slice(lines.startOf(line), lines.startOf(line + 1)).trimEnd();
    const code = whole.trimStart();
    const around = column - (whole.length - code.length);
    return { path, line, column, text: lineWindow(code, { around, width: TEXT_WIDTH, path }), symbol };
  };
}

export const labelOf = ({ kind, key }: Edge): Pick<EdgeSite, 'kind' | 'key'> => ({ kind, key });

export function totalsOf(
  { symbol, depth, calls, possible, filteredOut }: Traced<unknown>,
  { root, graph }: CallQuery,
): Omit<Target<CallSite, CallSite>, 'calls' | 'possible'> {
  const totals = { totalCalls: calls.length, totalPossible: possible.length, filteredOut };
  return { ...placeOf(symbol, root, graph), depth: depth + 1, ...totals };
}

export function filterNote({ filteredOut }: Target<CallSite, CallSite>): string {
  return filteredOut > 0 ? `${filteredOut} more outside the path or file_pattern` : '';
}

export function hiddenCount(targets: Target<CallSite, CallSite>[]): number {
  return targets.reduce(
    (sum, each) => sum + each.totalCalls + each.totalPossible - each.calls.length - each.possible.length,
    0,
  );
}
