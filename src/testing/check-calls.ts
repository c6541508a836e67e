import { expect } from 'vitest';
import type { Certainty, SymbolRef } from '../graph/edge.js';
import type { Graph } from '../graph/graph.js';
import { graphOf } from '../snapshot/graphs.js';
import { Pace } from '../platform/pace.js';
import { locate } from '../sources/locate.js';
import { contextOf } from './indexed-project.js';
import { openProject } from './project.js';

interface Marker {
  kind: string;
  labels: string[];
  path: string;
  line: number;
  column: number;
}

/** Splits text at `// file: path` lines, and takes out the markers, which may stand in any language. */
function readMarkedFiles(text: string) {
  const indent = /^ *(?=\/\/ file:)/m.exec(text)?.[0] ?? '';
  const [, ...pieces] = text.replaceAll(`\n${indent}`, '\n').split(/^\/\/ file: (.+)\n/m);
  const files: Record<string, string> = {};
  const markers: Marker[] = [];
  for (let at = 0; at < pieces.length; at += 2) {
    const path = pieces[at];
    const lines = pieces[at + 1].split('\n').map((source, row) => {
      let removed = 0;
      return source.replace(/\/\*(def|call|maybe|ref):([^*]+)\*\//g, (whole, kind, labels, offset) => {
        markers.push({ kind, labels: labels.split(','), path, line: row + 1, column: offset - removed });
        removed += whole.length;
        return '';
      });
    });
    files[path] = lines.join('\n');
  }
  return { files, markers };
}

/** The graph of an open project as it is now. */
export async function graphIn({ services }: ReturnType<typeof openProject>) {
  const context = contextOf(services);
  return graphOf(await locate(undefined, context), context);
}

/** The sites of a symbol's calls, by how sure they are. */
export async function callersIn(graph: Graph, symbol: SymbolRef) {
  const edges = await graph.edgesOf(symbol, 'in', ['call'], new Pace());
  const sites = (wanted: Certainty) => edges.filter(({ certainty }) => certainty === wanted).map(({ site }) => site);
  return { calls: sites('certain'), possible: sites('possible') };
}

/**
 * Indexes marked files and checks the graph from both ends. Each marker stands right before a name:
 * - `def:x` labels a definition. Its callers must be exactly the sites marked for it.
 * - `call:x` (or `call:x,y`) calls it and nothing else; `call:?` is unresolved and `call:external` a library's.
 * - `maybe:x` is among its possible callers, and `ref:x` refers to it without being a call.
 */
export async function checkCalls(text: string) {
  const { files, markers } = readMarkedFiles(text);
  const project = openProject(files);
  const graph = await graphIn(project);
  const at = ({ path, line, column }: { path: string; line: number; column: number }) => `${path}:${line}:${column}`;
  const marked = (kind: string, label: string) =>
    markers.filter((each) => each.kind === kind && each.labels.includes(label));
  const labels = new Map(markers.filter(({ kind }) => kind === 'def').map((each) => [at(each), each.labels[0]]));

  for (const marker of markers.filter(({ kind }) => kind === 'call')) {
    const [site] = graph
      .sitesAt(marker.path, marker.line, marker.column)
      .filter((each) => graph.usages.resolve(each).isCall);
    expect(site, `a call at ${at(marker)}`).toBeDefined();
    const { status, targets } = graph.usages.resolve(site);
    const named = targets.filter((each, position) => position === 0 || labels.has(at(each)));
    const found =
      status === 'resolved'
        ? named.map((each) => labels.get(at(each)) ?? at(each))
        : [status === 'external' ? status : '?'];
    expect([...new Set(found)].sort(), `the call at ${at(marker)}`).toEqual(marker.labels.toSorted());
  }
  for (const marker of markers.filter(({ kind }) => kind === 'def')) {
    const [label] = marker.labels;
    const definition = graph.project
      .file(marker.path)
      ?.definitions()
      .find((each) => each.name && at(each) === at(marker));
    expect(definition, `a definition at ${at(marker)}`).toBeDefined();
    const { calls, possible } = await callersIn(graph, definition!);
    expect(calls.map(at).sort(), `calls of ${label}`).toEqual(marked('call', label).map(at).sort());
    expect(possible.map(at).sort(), `possible calls of ${label}`).toEqual(marked('maybe', label).map(at).sort());
    expect(graph.usages.references(definition!).map(at), `references to ${label}`).toEqual(
      expect.arrayContaining(marked('ref', label).map(at)),
    );
  }
  return { project, graph };
}
