// The symbols that a name stands for.
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import { qualifiedName } from '../../syntax/facts.js';
import { findByName } from '../../syntax/lookup.js';
import { roleOfPath } from '../../files/roles.js';
import type { Subject } from './impact.js';

/** The likeliest meant first. An override of another is left to that one's tree. */
export function subjectsOf(graph: Graph, definitions: Definition[]): Subject[] {
  const all = new Set(definitions);
  const isRoot = (each: Definition): boolean => {
    const holder = all.size > 1 ? graph.hierarchy.holderOf(each) : undefined;
    const inherited = holder ? graph.hierarchy.ancestors(holder).flatMap((base) => base.children(each.name)) : [];
    return !inherited.some((base) => all.has(base) && graph.hierarchy.isOverride(each, base));
  };
  const rank = ({ path, isPlainData }: Definition): number =>
    2 * Number(roleOfPath(path) !== 'source') + Number(isPlainData);
  return definitions
    .filter(isRoot)
    .sort((a, b) => rank(a) - rank(b))
    .map((definition) => {
      const { path, line } = definition;
      // A handler that is written in place goes by its route.
      const name = definition.name || (graph.symbols.nameOf(definition) ?? '');
      const qualifiedName = definition.name ? definition.qualifiedName : name;
      const signature = graph.symbols.factsOf(definition)?.signature ?? '';
      return { name, qualifiedName, path, line, signature, exists: true, definition };
    });
}

/** For files whose language has no call graph. */
export function subjectsByOutline(graph: Graph, symbol: string, paths: string[]): Subject[] {
  return paths.flatMap((path) => {
    const symbols = graph.symbols.outline(path);
    return findByName(symbols, symbol).best.map((at) => {
      const { name, nameLine: line, signature } = symbols[at]!;
      return { name, qualifiedName: qualifiedName(symbols, at), path, line, signature, exists: true };
    });
  });
}
