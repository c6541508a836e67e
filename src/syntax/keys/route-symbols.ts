// Gives each route that a call registers a symbol, so that a handler written in place has a name.
import { countWhile, groupBy } from '../../platform/collections.js';
import { shorten } from '../describe.js';
import type { SymbolFacts } from '../facts.js';
import type { Lines } from '../lines.js';
import type { TreeSymbols } from '../symbols.js';
import type { Routing } from './facts.js';
import { Form } from './form.js';
import { joinPaths } from './paths.js';
import type { Draft, DraftRoute } from './router.js';
import { sketchOf } from './texts.js';

const MAX_NAME = 200;
const MAX_NESTING = 20;

/** Changes `parsed`, and the indexes of symbols in `draft`. */
export function finishRouting(draft: Draft, parsed: TreeSymbols, lines: Lines): Routing {
  const routing = {
    routers: draft.routers.map(({ fact }) => fact),
    mounts: draft.mounts,
    routes: draft.routes.map(({ fact }) => fact),
  };
  const mountsOf = groupBy(draft.mounts, ({ child }) => child);
  const prefixes = (router: number, depth = 0): string[] => {
    const [mount, another] = mountsOf.get(router) ?? [];
    const outer =
      mount && !another && depth < MAX_NESTING
        ? [...prefixes(mount.parent, depth + 1), sketchOf(mount.prefix ?? '')]
        : [];
    return [...outer, sketchOf(routing.routers[router]!.prefixes?.[0] ?? '')];
  };

  const { symbols, symbolOfNode } = parsed;
  const before = [...symbols];
  const parents = new Map(symbols.map((symbol) => [symbol, before[symbol.parent]]));
  const added = new Map<DraftRoute, SymbolFacts>();
  for (const [at, routes] of groupBy(draft.routes, (route) => route.at)) {
    if (!(at instanceof Form)) continue;
    const { fact, title } = routes[0]!;
    const methods = [...new Set(routes.map((each) => each.fact.method))].join('|');
    const name = title ?? `${methods} ${joinPaths([...prefixes(fact.router), sketchOf(fact.path)])}`;
    const symbol = symbolAt(at, shorten(name, MAX_NAME), routes[0]!, lines);
    insert(symbol, symbols, parents, lines, at);
    for (const route of routes) added.set(route, symbol);
  }

  const indexes = new Map(symbols.map((symbol, index) => [symbol as SymbolFacts | undefined, index]));
  const moved = (index: number): number => indexes.get(before[index]) ?? -1;
  for (const symbol of symbols) symbol.parent = indexes.get(parents.get(symbol)) ?? -1;
  for (const [node, index] of symbolOfNode) symbolOfNode.set(node, moved(index));
  for (const router of routing.routers) if (router.symbol !== undefined) router.symbol = moved(router.symbol);
  for (const route of draft.routes) route.fact.symbol = indexes.get(added.get(route)) ?? moved(route.fact.symbol);
  return routing;
}

function symbolAt(call: Form, name: string, { fact, title }: DraftRoute, lines: Lines): SymbolFacts {
  const { line, start } = call.nameNode ?? call.node;
  const guards = fact.middleware ? ` [${fact.middleware.join(', ')}]` : '';
  const handler =
    fact.handler && !title ? ` -> ${[fact.handler.name, fact.handler.member].filter(Boolean).join('.')}` : '';
  return {
    name,
    kind: 'route',
    parent: -1,
    leadLine: line,
    startLine: line,
    // The block of a call that declares many holds further routes, not a handler.
    endLine: title ? line : call.node.endLine,
    nameLine: line,
    nameColumn: start - lines.startOf(line),
    signature: shorten(name + guards + handler, MAX_NAME),
    exported: true,
    doc: undefined,
    form: undefined,
    owner: undefined,
    complexity: undefined,
  };
}

function insert(
  symbol: SymbolFacts,
  symbols: SymbolFacts[],
  parents: Map<SymbolFacts, SymbolFacts | undefined>,
  lines: Lines,
  call: Form,
): void {
  const offsetOf = ({ nameLine, nameColumn }: SymbolFacts): number => lines.startOf(nameLine) + nameColumn;
  const position = countWhile(symbols.length, (at) => offsetOf(symbols[at]!) < offsetOf(symbol));
  let parent = symbols[position - 1];
  while (parent && (parent.endLine < symbol.endLine || parent.kind === 'route')) parent = parents.get(parent);
  parents.set(symbol, parent);
  for (let at = position; symbols[at] && offsetOf(symbols[at]!) < call.node.end; at++) {
    const inner = symbols[at]!;
    if (inner.kind !== 'route' && inner.endLine <= symbol.endLine && parents.get(inner) === parent)
      parents.set(inner, symbol);
  }
  symbols.splice(position, 0, symbol);
}
