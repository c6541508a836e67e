// What one file adds to the tables of routes and keys.
import type { Root } from '../../files/location.js';
import type { Graph } from '../../graph/graph.js';
import type { KeyPlace } from '../../graph/keys/keys.js';
import type { Route } from '../../graph/keys/route.js';
import { routeKey } from '../../graph/keys/urls.js';
import { settingsIn } from '../../graph/keys/settings.js';
import type { FileRef } from '../../model/tree.js';
import { groupBy } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { placeOf } from './rows.js';
import type { Row } from './schema.js';

async function routesByPath({ keys }: Graph, pace: Pace): Promise<Map<string, Route[]>> {
  const served = (await keys.routes.all(pace)).filter(({ isTest }) => !isTest);
  return groupBy(served, ({ path }) => path);
}

export async function routeRows(root: Root, graph: Graph, pace: Pace): Promise<(file: FileRef) => Row<'routes'>[]> {
  const { index, symbols } = graph;
  const routes = await routesByPath(graph, pace);
  return (file) =>
    routes.get(file.path)?.map((route) => {
      const { line, method, pattern, middleware, framework } = route;
      const handler = symbols.nameOf(route.handler());
      return {
        ...placeOf(file, root, index),
        line,
        method,
        pattern,
        handler:
          (symbols.factsOf(route.handler())?.kind === 'route' ? route.handlerName : undefined) ?? handler ?? file.path,
        handler_identifier: index.identifierAt(root, route.handler().path, handler),
        middleware: middleware.join(', ') || null,
        framework,
      };
    }) ?? [];
}

export async function keyRows(root: Root, graph: Graph, pace: Pace): Promise<(file: FileRef) => Row<'keys'>[]> {
  const { index, symbols, keys } = graph;
  const routes = await routesByPath(graph, pace);
  const isListed = ({ name, fact: { kind, side } }: KeyPlace): boolean =>
    (kind !== 'literal' && kind !== 'action') ||
    keys.named(kind, side === 'provides' ? 'consumes' : 'provides', name).length > 0;
  return (file) => {
    const { path } = file;
    const provided = routes.get(path)?.map((route) => ({
      line: route.line,
      kind: 'http',
      name: routeKey(route),
      side: 'provides',
      symbol: route.handler(),
    }));
    const others = [...keys.inFile(path), ...settingsIn(graph, path)].filter(isListed).map((place) => {
      const { line, kind, side } = place.fact;
      return {
        line,
        kind,
        name: kind === 'http' ? keys.routes.keyOfRequest(place) : place.name,
        side,
        symbol: keys.symbolOf(place),
      };
    });
    return [...(provided ?? []), ...others].map((row) => ({
      ...placeOf(file, root, index),
      ...row,
      symbol: symbols.nameOf(row.symbol) ?? null,
    }));
  };
}
