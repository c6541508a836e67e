/** Edges of the graph as the artifacts at their other ends. */
import { type Doubt, keyLabel, type SymbolRef } from '../../../graph/edge.js';
import type { Graph } from '../../../graph/graph.js';
import { groupBy, remembered, uniqueBy } from '../../../platform/collections.js';
import type { Related } from '../../../features/relationships.js';
import { signatureOf } from '../../../syntax/describe.js';
import { summaryOfFile, summaryOfSymbol } from '../../../syntax/summary.js';
import { Kind } from '../../../syntax/uses/facts.js';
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
  'similar URL': 0.5,
};

export interface RelatedItem {
  identifier: string;
  /** In the item's own repository. */
  filePath: string;
  startLine: number;
  shortSummary: string;
  /** `confidence` and `why` mark a site that only may be such a call. `key` is the event or route that makes one. */
  callSites?: { position: string; confidence?: number; why?: Doubt; key?: string }[];
  callSiteCount?: number;
}

/** One item for each artifact, in the order of its first edge. Only the first `limit` are described. */
export function relatedItems(
  graph: Graph,
  home: Root,
  edges: Related[],
  limit: number,
): { items: RelatedItem[]; total: number } {
  const names = new Map<SymbolRef, string>();
  const related = groupBy(edges, ({ end }) =>
    remembered(names, end, () => graph.index.identifierAt(home, end.path, graph.symbols.nameOf(end))),
  );
  const items = [...related].slice(0, limit).map(([identifier, each]) => ({ identifier, ...describe(graph, each) }));
  return { items, total: related.size };
}

function describe(graph: Graph, edges: Related[]): Omit<RelatedItem, 'identifier'> {
  const { end } = edges[0]!;
  // The hierarchy and a whole file's imports are facts about the artifact, and about no line in it.
  const written = edges.filter(({ site, from, to }) => site !== from && to.kind !== Kind.File);
  const sites = uniqueBy(written, ({ site }) => `${site.line} ${site.path}`);
  const callSites = sites.slice(0, MAX_CALL_SITES).map((edge) => ({
    position: `${edge.site.path}:${edge.site.line}`,
    ...(edge.why && { confidence: CONFIDENCE[edge.why], why: edge.why }),
    ...(edge.key && { key: keyLabel(edge) }),
  }));
  return {
    filePath: end.file.localPath,
    startLine: end.line || 1,
    shortSummary: summaryOf(graph, end.path, end),
    ...(sites.length > 0 && { callSites, callSiteCount: sites.length }),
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
