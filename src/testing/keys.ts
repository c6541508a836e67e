import { expect } from 'vitest';
import { type Edge, KEY_KINDS } from '../graph/edge.js';
import { routeName } from '../graph/keys/route.js';
import { Pace } from '../platform/pace.js';
import { graphOf } from '../snapshot/graphs.js';
import { locate } from '../sources/locate.js';
import { contextOf } from './indexed-project.js';
import { type Files, openProject } from './project.js';

async function open(files: Files) {
  const context = contextOf(openProject(files).services);
  return { graph: await graphOf(await locate(undefined, context), context), pace: new Pace(context.signal) };
}

/** Each route as `GET /notes [middleware] -> handler`, sorted. A handler that is written in place is not named. */
export async function routesIn(files: Files) {
  const { graph, pace } = await open(files);
  const lines = (await graph.keys.routes.all(pace)).map((route) => {
    const handler = graph.symbols.factsOf(route.handler())?.kind !== 'route' && graph.symbols.nameOf(route.handler());
    const middleware = route.middleware.length > 0 && `[${route.middleware.join(', ')}]`;
    return [routeName(route), middleware, handler && `-> ${handler}`].filter(Boolean).join(' ');
  });
  return lines.sort();
}

/** Each key edge as `from -kind key-> to`, with `?` if it is not certain. Both ends must see the same edges. */
export async function keyEdgesIn(files: Files) {
  const { graph, pace } = await open(files);
  const { symbols } = graph;
  const nameOf = (symbol: Edge['from']) => symbols.nameOf(symbol) ?? symbol.path;
  const spell = (edge: Edge) =>
    `${nameOf(edge.from)} -${edge.kind} ${edge.key}-> ${nameOf(edge.to)}${edge.certainty === 'certain' ? '' : '?'}`;
  const seen = { in: new Set<string>(), out: new Set<string>() };
  for (const { path } of graph.index.files()) {
    for (const symbol of [-1, ...symbols.outline(path).keys()].map((index) => symbols.at(path, index))) {
      for (const direction of ['in', 'out'] as const) {
        const edges = await graph.edgesOf(symbol, direction, KEY_KINDS, pace);
        // A route's symbol also has the requests that go on to its handler.
        const isRelayed = (edge: Edge) => direction === 'in' && edge.kind === 'http' && !seen.out.has(spell(edge));
        for (const edge of edges)
          if (symbols.factsOf(symbol)?.kind !== 'route' || !isRelayed(edge)) seen[direction].add(spell(edge));
      }
    }
  }
  const all = [...seen.out].sort();
  expect(all).toEqual(expect.arrayContaining([...seen.in]));
  expect([...seen.in]).toEqual(expect.arrayContaining(all.filter((line) => !/-> [A-Z|]+ \//.test(line))));
  return all;
}
