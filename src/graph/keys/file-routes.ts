// The routes of frameworks that go by where a file lies.
import { nameOf, parentPath } from '../../files/paths.js';
import { frameworks } from '../../frameworks/all.js';
import { manifestAt } from '../../manifests/all.js';
import type { Tree } from '../../model/tree.js';
import type { FileRoute } from '../../syntax/keys/framework.js';
import { joinPaths } from '../../syntax/keys/paths.js';
import type { SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import { foldersUp } from '../model/project.js';
import type { Route } from './route.js';

const MAY_BE_ROUTE = /(?:^|\/)(?:app|pages|routes|server)\/.*(?<!\.(?:test|spec|d))\.(?:[jt]sx?|vue|svelte)$/;

export function routesByPlace(graph: Graph): Route[] {
  return [...new Set(graph.index.members.map(({ tree }) => tree))].flatMap((tree) => routesIn(tree, graph));
}

function routesIn(tree: Tree, graph: Graph): Route[] {
  const candidates = tree.files().filter(({ path }) => MAY_BE_ROUTE.test(path));
  const folders = new Set([...new Set(candidates.map(({ path }) => parentPath(path)))].flatMap(foldersUp));
  const settings = tree
    .files()
    .filter(({ path }) => /\.config\.|package\.json$/.test(path) && folders.has(parentPath(path)));
  const dependencies = settings.map(
    (file) => (nameOf(file.path) === 'package.json' && manifestAt(file.path, tree.text(file))?.dependencies) || [],
  );
  return frameworks.flatMap(({ id, files }) => {
    const own = settings.filter(
      ({ path }, at) => files && (files.config.test(nameOf(path)) || dependencies[at]!.includes(files.dependency)),
    );
    const homes = new Set(own.map(({ path }) => parentPath(path)));
    return (homes.size > 0 ? candidates : []).flatMap((file) => {
      const home = foldersUp(parentPath(file.path)).find((folder) => homes.has(folder));
      const path = graph.index.addressOf(file);
      const exported = (): string[] =>
        graph.symbols.outline(path).flatMap((each) => (each.exported && each.parent < 0 ? each.name : []));
      const found = home === undefined ? [] : files!.routesAt(file.path.slice(home ? home.length + 1 : 0), exported);
      return found.map((route) => routeAt(path, route, id, graph));
    });
  });
}

function routeAt(path: string, route: FileRoute, framework: string, { symbols }: Graph): Route {
  const outline = symbols.outline(path);
  const at = outline.findIndex(
    ({ name, parent, signature }) =>
      parent < 0 && (route.handler ? name === route.handler : signature.startsWith('export default')),
  );
  const symbol = (): SymbolRef => symbols.at(path, at);
  const line = outline[at]?.nameLine ?? 1;
  return {
    method: route.method,
    pattern: joinPaths([route.path]),
    path,
    line,
    middleware: [],
    framework,
    isTest: false,
    symbol,
    handler: symbol,
  };
}
