// The edges that the code itself states: calls, other uses of names, imports and the type hierarchy.
import type { Pace } from '../platform/pace.js';
import { Kind, Use } from '../syntax/uses/facts.js';
import type { Certainty, Doubt, Edge, EdgeKind, EdgeReader, SymbolRef } from './edge.js';
import type { Graph } from './graph.js';
import type { Site } from './model/source-file.js';

const written = (kind: EdgeKind, site: Site, to: SymbolRef, certainty: Certainty = 'certain', why?: Doubt): Edge => ({
  kind,
  from: site.owner,
  to,
  site,
  certainty,
  why,
});

const declared = (kind: EdgeKind, from: SymbolRef, to: SymbolRef): Edge => ({
  kind,
  from,
  to,
  site: from,
  certainty: 'certain',
});

/** The sites in a symbol, those of its closures and members included; for a file's top level, those in no symbol. */
export function sitesIn(symbol: SymbolRef): Site[] {
  const { file, kind, line, endLine } = symbol;
  if (kind === Kind.File) return file.sites().filter(({ owner }) => owner === symbol);
  // A value's own line holds its initialiser, which some languages record in the scope around it.
  const isInside = ({ container }: Site): boolean =>
    kind === Kind.Value || kind === Kind.Block || container.isWithin(symbol);
  return file.sitesBetween(line, endLine).filter(isInside);
}

export const callEdges = (graph: Graph): EdgeReader => ({
  kinds: ['call'],
  async read(symbol, direction, _, pace) {
    const { edges, usages } = graph;
    if (direction === 'out') {
      const { calls, possible } = edges.calleesAt(sitesIn(symbol));
      return [
        ...calls.map(({ site, target }) => ({ ...written('call', site, target), runs: edges.runBy(site, target) })),
        ...[...edges.dispatches(calls), ...possible].flatMap(({ site, why, targets }) =>
          targets.map((target) => written('call', site, target, 'possible', why)),
        ),
      ];
    }
    if (!symbol.name) return [];
    await usages.prepareFor(symbol, pace);
    const { calls, possible, widelyDispatched, passedClass, unlikely } = edges.callers(symbol);
    return [
      ...calls.map((site) => written('call', site, symbol)),
      ...possible.map(({ site, why, via }) => ({ ...written('call', site, symbol, 'possible', why), via })),
      ...widelyDispatched.map(({ site, via }) => ({ ...written('call', site, symbol, 'unlikely', 'dispatch'), via })),
      ...passedClass.map((site) => written('call', site, symbol, 'unlikely', 'passed as a value')),
      ...unlikely.map((site) => written('call', site, symbol, 'unlikely', 'unknown receiver')),
    ];
  },
});

function importEdges({ imports }: Graph, { file }: SymbolRef, isIncoming: boolean): Edge[] {
  const edge = (from: SymbolRef, to: SymbolRef, line: number): Edge => ({
    ...declared('import', from, to),
    site: { path: from.path, line, column: 0 },
  });
  if (!isIncoming) return imports.imports(file).files.map((each) => edge(file.top, each.file.top, each.line));
  return imports.importers(file).map((importer) => {
    const line = imports.imports(importer).files.find((each) => each.file === file)?.line;
    return edge(importer.top, file.top, line ?? 1);
  });
}

export const useEdges = (graph: Graph): EdgeReader => ({
  kinds: ['reference', 'import'],
  async read(symbol, direction, wanted, pace) {
    const { usages } = graph;
    const isIncoming = direction === 'in';
    const found = symbol.kind === Kind.File && wanted.includes('import') ? importEdges(graph, symbol, isIncoming) : [];
    if (isIncoming ? !symbol.name : !wanted.includes('reference')) return found;
    if (isIncoming) await usages.prepareFor(symbol, pace);
    for (const site of isIncoming ? usages.references(symbol) : sitesIn(symbol)) {
      const { isCall, targets } = usages.resolve(site);
      if (isCall || (!isIncoming && site.use === Use.Import)) continue;
      for (const target of isIncoming ? [symbol] : targets)
        found.push(written(site.use === Use.Import ? 'import' : 'reference', site, target));
      if (pace.isDue) await pace.rest();
    }
    return found;
  },
});

async function below(graph: Graph, symbol: SymbolRef, pace: Pace): Promise<Edge[]> {
  const { hierarchy, usages } = graph;
  await usages.prepareFor(symbol, pace);
  if (symbol.kind !== Kind.Type) return hierarchy.overrides(symbol).map((each) => declared('overrides', each, symbol));
  return hierarchy.directImplementations(symbol).map((each) => declared('extends', each, symbol));
}

export const hierarchyEdges = (graph: Graph): EdgeReader => ({
  kinds: ['extends', 'overrides', 'holds'],
  async read(symbol, direction, wanted, pace) {
    const { hierarchy } = graph;
    if (direction === 'in') {
      const holder = symbol.isMember ? hierarchy.holderOf(symbol) : undefined;
      const isAsked = wanted.includes(symbol.kind === Kind.Type ? 'extends' : 'overrides');
      return [
        ...(holder ? [declared('holds', holder, symbol)] : []),
        ...(isAsked ? await below(graph, symbol, pace) : []),
      ];
    }
    if (symbol.kind !== Kind.Type)
      return hierarchy.overridden(symbol).map((each) => declared('overrides', symbol, each));
    return [
      ...hierarchy.supertypes(symbol).map((each) => declared('extends', symbol, each)),
      ...symbol.allChildren().flatMap((each) => (each.name ? declared('holds', symbol, each) : [])),
    ];
  },
});
