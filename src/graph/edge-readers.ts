// The edges that the code states outright, calls aside: other uses of names, imports and the type hierarchy.
import { Kind, Use } from '../syntax/uses/facts.js';
import { type Edge, edgeAt, type EdgeKind, type EdgeReader, type Spot, type SymbolRef } from './edge.js';
import type { Graph } from './graph.js';

const declared = (kind: EdgeKind, from: SymbolRef, to: SymbolRef, site: Spot = from): Edge => ({
  kind,
  from,
  to,
  site,
  certainty: 'certain',
});

export const importEdges = ({ imports }: Graph): EdgeReader => ({
  kinds: ['import'],
  async read({ kind, file }, direction, _, pace) {
    if (kind !== Kind.File) return [];
    if (direction === 'in') await imports.prepare(file, pace);
    const edges: Edge[] = [];
    for (const from of direction === 'in' ? imports.importers(file) : [file]) {
      const all = imports.imports(from).files;
      const some = direction === 'in' ? [all.find((each) => each.file === file) ?? { file, line: 1 }] : all;
      for (const { file: to, line } of some)
        edges.push(declared('import', from.top, to.top, { path: from.path, line, column: 0 }));
      if (pace.isDue) await pace.rest();
    }
    return edges;
  },
});

export const useEdges = ({ usages }: Graph): EdgeReader => ({
  kinds: ['reference', 'import'],
  async read(symbol, direction, wanted, pace) {
    const isIncoming = direction === 'in';
    if (isIncoming ? !symbol.name : !wanted.includes('reference')) return [];
    if (isIncoming) await usages.prepareFor(symbol, pace);
    const edges: Edge[] = [];
    for (const site of isIncoming ? usages.references(symbol) : symbol.sites()) {
      const { isCall, targets } = usages.resolve(site);
      if (isCall || (!isIncoming && site.use === Use.Import)) continue;
      for (const target of isIncoming ? [symbol] : targets)
        edges.push(edgeAt(site.use === Use.Import ? 'import' : 'reference', site, target));
      if (pace.isDue) await pace.rest();
    }
    return edges;
  },
});

export const hierarchyEdges = ({ hierarchy }: Graph): EdgeReader => ({
  kinds: ['extends', 'overrides'],
  async read(symbol, direction, wanted, pace) {
    const isType = symbol.kind === Kind.Type;
    const kind = isType ? 'extends' : 'overrides';
    if (!wanted.includes(kind)) return [];
    if (direction === 'out')
      return (isType ? hierarchy.ancestors(symbol) : hierarchy.overridden(symbol)).map((to) =>
        declared(kind, symbol, to),
      );
    await hierarchy.prepare(symbol, pace);
    const below = isType ? hierarchy.implementations(symbol) : hierarchy.overrides(symbol);
    return below.map((from) => declared(kind, from, symbol));
  },
});

export const memberEdges = ({ hierarchy }: Graph): EdgeReader => ({
  kinds: ['holds'],
  read(symbol, direction) {
    const holder = direction === 'in' && symbol.isMember ? hierarchy.holderOf(symbol) : undefined;
    const members = direction === 'out' && symbol.kind === Kind.Type ? symbol.allChildren() : [];
    if (holder?.name) return [declared('holds', holder, symbol)];
    return members.flatMap((member) => (member.name ? declared('holds', symbol, member) : []));
  },
});
