/** Edges of the graph as the artifacts at their other ends. */
import type { Doubt } from '../../../graph/edges.js';
import type { SymbolRef } from '../../../graph/edge.js';
import type { Graph } from '../../../graph/graph.js';
import { identifierAt, shownPath, withoutMount } from '../../../graph/model/mounts.js';
import { remembered } from '../../../platform/collections.js';
import type { Edge, End } from '../../../features/relationships.js';
import { signatureOf } from '../../../syntax/describe.js';
import { summaryOfFile, summaryOfSymbol } from '../../../syntax/summary.js';
import type { Root } from '../../../files/location.js';

const MAX_CALL_SITES = 5;

/** A rough order among guesses, not a measured rate. */
const CONFIDENCE: Record<Doubt, number> = {
  dispatch: 0.7,
  'passed as a value': 0.6,
  ambiguous: 0.5,
  'unresolved import': 0.4,
  'unknown receiver': 0.4,
  'same literal': 0.4,
};

export interface RelatedItem {
  identifier: string;
  /** In the item's own repository. */
  filePath: string;
  startLine: number;
  shortSummary: string;
  /** `confidence` and `why` mark a site that only may be such a call. */
  callSites?: { position: string; confidence?: number; why?: Doubt }[];
  callSiteCount?: number;
}

interface Related {
  end: End;
  symbol: SymbolRef;
  edges: Edge[];
}

/** One item for each artifact, in the order of its first edge. Only the first `limit` are described. */
export function relatedItems(
  graph: Graph,
  home: Root,
  edges: Edge[],
  limit: number,
): { items: RelatedItem[]; total: number } {
  const symbols = new Map<End, SymbolRef>();
  const related = new Map<string, Related>();
  for (const edge of edges) {
    const { end } = edge;
    const symbol = remembered(symbols, end, () =>
      'qualifiedName' in end ? graph.symbols.named(end) : graph.symbols.around(end.file.path, end.line),
    );
    remembered(related, identifierAt(home, end.file.path, graph.symbols.nameOf(symbol)), () => ({
      end,
      symbol,
      edges: [],
    })).edges.push(edge);
  }
  const items = [...related].slice(0, limit).map(([identifier, each]) => ({ identifier, ...describe(graph, each) }));
  return { items, total: related.size };
}

function describe(graph: Graph, { end, symbol, edges }: Related): Omit<RelatedItem, 'identifier'> {
  const { path } = end.file;
  const sites = new Map<string, Doubt | undefined>();
  for (const { site, doubt } of edges) {
    const position = site && `${shownPath(site.path)}:${site.line}`;
    if (position && !sites.has(position)) sites.set(position, doubt);
  }
  const callSites = [...sites]
    .slice(0, MAX_CALL_SITES)
    .map(([position, why]) => ({ position, ...(why && { confidence: CONFIDENCE[why], why }) }));
  return {
    filePath: withoutMount(path),
    startLine: symbol.line || 1,
    shortSummary: summaryOf(graph, path, symbol),
    ...(sites.size > 0 && { callSites, callSiteCount: sites.size }),
  };
}

function summaryOf(graph: Graph, path: string, symbol: SymbolRef): string {
  const { line } = symbol;
  const [name, facts] = [graph.symbols.nameOf(symbol), graph.symbols.factsOf(symbol)];
  if (facts) return summaryOfSymbol(facts);
  const text = graph.project.text(path) ?? '';
  if (name === undefined) return summaryOfFile(path, text, graph.symbols.outline(path)) ?? '';
  const lines = graph.project.linesOf(path, text);
  return summaryOfSymbol({ name, signature: signatureOf(text.slice(lines.startOf(line), lines.startOf(line + 1))) });
}
