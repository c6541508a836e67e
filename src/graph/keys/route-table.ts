// Every route of a snapshot, with its whole path.
import { roleOfPath } from '../../files/roles.js';
import { frameworks } from '../../frameworks/all.js';
import { groupBy, uniqueBy } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { HOLE, type Reference, type RouteFact, ROUTING_MARK } from '../../syntax/keys/facts.js';
import type { HandlerClass, PlacedRoute } from '../../syntax/keys/framework.js';
import { joinPaths } from '../../syntax/keys/paths.js';
import { isTestCode } from '../../syntax/tests.js';
import { Field, Kind } from '../../syntax/uses/facts.js';
import type { SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import { nameIn } from '../model/source-file.js';
import { routesByPlace } from './file-routes.js';
import { Mounts, type RouterNode } from './mounts.js';
import type { References } from './references.js';
import { type Route, routeName } from './route.js';

const byId = new Map(frameworks.map((framework) => [framework.id, framework]));

export async function readRoutes(graph: Graph, references: References, pace: Pace): Promise<Route[]> {
  const paths = references.pathsWith(ROUTING_MARK);
  const mounts = new Mounts(graph, references, paths);
  const table = new RouteTable(graph, references, mounts);
  for (const step of [mounts.declare.bind(mounts), mounts.link.bind(mounts), table.add.bind(table)]) {
    for (const path of paths) {
      step(path);
      if (pace.isDue) await pace.rest();
    }
  }
  const all = [...table.routes, ...routesByPlace(graph)];
  return uniqueBy(all, (route) => `${routeName(route)} ${route.path}:${route.line}`);
}

class RouteTable {
  readonly routes: Route[] = [];
  #bases?: Set<RouterNode>;

  constructor(
    private readonly graph: Graph,
    private readonly references: References,
    private readonly mounts: Mounts,
  ) {}

  add(path: string): void {
    const nodes = this.mounts.byFile.get(path) ?? [];
    const byRouter = groupBy(nodes[0]?.routing.routes ?? [], ({ router }) => nodes[router]!);
    for (const node of nodes) {
      if (this.#isOnlyBase(node)) continue;
      const own = byRouter.get(node) ?? [];
      for (const fact of own) this.#place(fact, node, node);
      const bases = node.fact.isAbstract ? [] : this.mounts.basesOf(node);
      const methods = bases.length > 0 ? own.map(({ symbol }) => this.graph.symbols.at(path, symbol)) : [];
      for (const base of bases) {
        const methodOf = ({ symbol }: RouteFact): SymbolRef => this.graph.symbols.at(base.path, symbol);
        const isOverridden = (method: SymbolRef): boolean =>
          methods.some((each) => each.name === method.name && each.hasParametersOf(method));
        const inherited = routesOn(base).filter((fact) => !isOverridden(methodOf(fact)));
        for (const fact of inherited) this.#place(fact, base, node);
        methods.push(...inherited.map(methodOf));
      }
    }
  }

  /** Whether only its subclasses serve its routes. Generated code serves an interface that nothing here implements. */
  #isOnlyBase(node: RouterNode): boolean {
    const { isAbstract, prefixes, symbol } = node.fact;
    if (isAbstract && this.graph.symbols.outline(node.path)[symbol!]?.kind !== 'interface') return true;
    this.#bases ??= new Set([...this.mounts.byFile.values()].flat().flatMap((each) => this.mounts.basesOf(each)));
    return (
      this.#bases.has(node) &&
      (isAbstract ?? (!prefixes && !this.mounts.basesOf(node).some(({ fact }) => fact.prefixes)))
    );
  }

  #nameAt(path: string, symbol: number | undefined): string | undefined {
    return this.graph.symbols.outline(path)[symbol ?? -1]?.name;
  }

  /** `server` is the router that serves it, which for an inherited route is not the one that declares it. */
  #place(fact: RouteFact, { path }: RouterNode, server: RouterNode): void {
    const { graph, references, mounts } = this;
    const { method, line, framework, note } = fact;
    const name = this.#nameAt(path, fact.symbol) ?? '';
    const className = this.#nameAt(server.path, server.fact.symbol);
    const isTest = roleOfPath(server.path) === 'test' || isTestCode(path, line, graph.symbols.outline(path));
    const symbol = (): SymbolRef => graph.symbols.at(path, fact.symbol);
    const handlerClass = (): HandlerClass | undefined => this.#handlerClass(path, fact.handler);
    for (const way of mounts.waysTo(server, framework, line)) {
      const draft: PlacedRoute = {
        method,
        parts: [...withoutBase(way.prefixes), mounts.spell(path, fact.path)],
        path,
        className,
        name,
        note,
      };
      for (const placed of byId.get(framework)?.place?.(draft, { handlerClass }) ?? [draft]) {
        const member = placed.member ?? fact.handler?.member;
        const handler = (): SymbolRef => {
          if (!fact.handler)
            return (
              (server.path !== path && references.member(graph.symbols.at(server.path, server.fact.symbol), name)) ||
              symbol()
            );
          const named = references.definition(path, fact.handler);
          return (named && (references.member(named, member) ?? named)) ?? symbol();
        };
        this.routes.push({
          method: placed.method,
          pattern: joinPaths(placed.parts),
          path,
          line,
          middleware: [...new Set([...way.middleware, ...(fact.middleware ?? [])])],
          framework,
          isTest,
          symbol,
          handler,
          handlerName:
            fact.handler || server.path !== path
              ? [fact.handler?.name ?? name, member].filter(Boolean).join('.')
              : undefined,
        });
      }
    }
  }

  #handlerClass(path: string, handler: Reference | undefined): HandlerClass | undefined {
    const { graph, references, mounts } = this;
    const type = handler && references.definition(path, handler);
    if (type?.kind !== Kind.Type) return undefined;
    const lineage = [type, ...graph.hierarchy.ancestors(type)];
    const declared = lineage
      .flatMap((each) => mounts.routersOf(each))
      .flatMap((node) =>
        routesOn(node).map(({ method, note, path: own, symbol }) => {
          const name = this.#nameAt(node.path, symbol) ?? '';
          return { method, note, name, member: name, path: node.path, parts: [mounts.spell(node.path, own)] };
        }),
      );
    return {
      bases: lineage.flatMap((each) => each.list(Field.Bases).map((base) => nameIn(each.file, base) ?? '')),
      members: [
        ...new Set(
          lineage
            .flatMap((each) => each.allChildren())
            .flatMap(({ kind, name }) => (kind === Kind.Function ? name : [])),
        ),
      ],
      words(name) {
        const member = references.member(type, name);
        const value = member && references.valueOf(member);
        return value && references.fold(value.path, value.text).split(',');
      },
      routes: uniqueBy(declared, ({ method, name }) => `${method} ${name}`),
    };
  }
}

/** An outermost prefix that only the running program knows is the place where the application is served. */
function withoutBase(prefixes: string[]): string[] {
  const first = prefixes.findIndex(Boolean);
  return prefixes[first] === HOLE ? prefixes.slice(first + 1) : prefixes;
}

const routesOn = (node: RouterNode): RouteFact[] =>
  node.routing.routes.filter(({ router }) => node.siblings[router] === node);
