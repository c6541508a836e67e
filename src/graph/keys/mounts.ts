// Joins the routers of all files, to find every prefix above a route.
import { posix } from 'node:path';
import { roleOfPath } from '../../files/roles.js';
import { groupBy, remembered } from '../../platform/collections.js';
import type { MountFact, RouterFact, Routing, Text } from '../../syntax/keys/facts.js';
import { Kind } from '../../syntax/uses/facts.js';
import type { SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import { best, nearness, type References } from './references.js';

/** A router that is mounted in more ways than this is a helper's, and the further ways would be guesses. */
const MAX_WAYS = 8;
const MAX_DEPTH = 24;

export interface RouterNode {
  path: string;
  fact: RouterFact;
  routing: Routing;
  /** The routers of its file. */
  siblings: RouterNode[];
}

/** One way from an application down to a router. */
export interface Way {
  prefixes: string[];
  middleware: string[];
}

export class Mounts {
  readonly byFile = new Map<string, RouterNode[]>();
  readonly #declared = new Map<SymbolRef, RouterNode[]>();
  readonly #targets = new Map<RouterNode, RouterNode[]>();
  readonly #parents = new Map<RouterNode, { parent: RouterNode; mount: MountFact; from: RouterNode }[]>();
  readonly #ways = new Map<RouterNode, Way[]>();
  readonly #roots: Map<string | undefined, RouterNode[]>;

  constructor(
    private readonly graph: Graph,
    private readonly references: References,
    paths: string[],
  ) {
    for (const path of paths) {
      const { routing } = references.keysIn(path);
      if (!routing) continue;
      const siblings: RouterNode[] = [];
      for (const fact of routing.routers) siblings.push({ path, fact, routing, siblings });
      this.byFile.set(path, siblings);
    }
    this.#roots = groupBy([...this.byFile.values()].flat(), ({ fact }) => fact.rootOf);
  }

  /** Notes which definitions a file's routers are known by. Call it for every file, and then `link`. */
  declare(path: string): void {
    for (const node of this.byFile.get(path) ?? []) {
      const { symbol, field } = node.fact;
      const own = symbol === undefined ? undefined : this.graph.symbols.at(path, symbol);
      for (const each of [own, field && this.references.definition(path, field)])
        if (each) remembered(this.#declared, each, () => []).push(node);
    }
  }

  link(path: string): void {
    const nodes = this.byFile.get(path) ?? [];
    const isTest = roleOfPath(path) === 'test';
    for (const mount of nodes[0]?.routing.mounts ?? []) {
      const from = nodes[mount.parent]!;
      for (const child of this.targetsOf(nodes[mount.child]!)) {
        // A test mounts the application's routers in its own way.
        if (isTest && roleOfPath(child.path) !== 'test') continue;
        const parents = this.targetsOf(from).filter((parent) => parent !== child);
        remembered(this.#parents, child, () => []).push(...parents.map((parent) => ({ parent, mount, from })));
      }
    }
  }

  /** The routers that a node stands for: itself, unless it refers to some elsewhere. */
  targetsOf(node: RouterNode): RouterNode[] {
    return remembered(this.#targets, node, () => {
      const found = this.#referredTo(node).filter((each) => each !== node);
      return found.length > 0 ? found : [node];
    });
  }

  /** The routers of a class's ancestors, nearest first. */
  basesOf({ path, fact }: RouterNode): RouterNode[] {
    if (!fact.bases || fact.symbol === undefined) return [];
    const ancestors = this.graph.hierarchy.ancestors(this.graph.symbols.at(path, fact.symbol));
    return ancestors.flatMap((each) => this.routersOf(each));
  }

  routersOf(symbol: SymbolRef, parameter?: number): RouterNode[] {
    return this.#declared.get(symbol)?.filter(({ fact }) => fact.parameter === parameter) ?? [];
  }

  /** For what is declared on `node` at a line of that router's own file. */
  waysTo(node: RouterNode, framework: string, line: number): Way[] {
    const [root] = best(this.#roots.get(framework) ?? [], ({ path }) => nearness(path, node.path));
    const isInApplication = root && node.path.startsWith(root.path.split('/').slice(0, -2).join('/'));
    const above = isInApplication ? this.#ownPrefixes(root).slice(0, 1) : [];
    return this.targetsOf(node).flatMap((target) =>
      this.#waysTo(target, 0).map(({ prefixes, middleware }) => ({
        prefixes: [...above, ...prefixes],
        middleware: [...middleware, ...this.#middleware(target, target === node ? line : Infinity)],
      })),
    );
  }

  spell(path: string, text: Text | undefined): string {
    // What only the running program puts before a path is the place where the application is served.
    return this.references.fold(path, text ?? '', ({ name }) => `\${${name}}`).replace(/^\{\}(?=\/)/, '');
  }

  #waysTo(node: RouterNode, depth: number): Way[] {
    const known = this.#ways.get(node);
    if (known || depth > MAX_DEPTH) return known ?? [];
    // A router that is mounted in itself adds no way.
    this.#ways.set(node, []);
    const own = this.#ownPrefixes(node);
    const mounted = (this.#parents.get(node) ?? []).flatMap(({ parent, mount, from }) => {
      const middleware = [
        ...this.#middleware(parent, parent === from ? mount.line : Infinity),
        ...(mount.middleware ?? []),
      ];
      const prefix = this.spell(from.path, mount.prefix);
      return this.#waysTo(parent, depth + 1).flatMap((way) =>
        (mount.replaces ? [''] : own).map((last) => ({
          prefixes: [...way.prefixes, prefix, last],
          middleware: [...way.middleware, ...middleware],
        })),
      );
    });
    // A prefix from a setting is mostly the other branch of one that is written out.
    const spelled = mounted.filter(({ prefixes }) => !prefixes.some((prefix) => /^\{\}$|^\$\{[^}]*\}$/.test(prefix)));
    const byPath = new Map(
      (spelled.length > 0 ? spelled : mounted).toReversed().map((way) => [way.prefixes.filter(Boolean).join('/'), way]),
    );
    const ways =
      byPath.size > 0 ? [...byPath.values()].reverse() : own.map((prefix) => ({ prefixes: [prefix], middleware: [] }));
    this.#ways.set(node, ways.slice(0, MAX_WAYS));
    return this.#ways.get(node)!;
  }

  #ownPrefixes(node: RouterNode): string[] {
    const { path, fact } = node.fact.prefixes ? node : (this.basesOf(node).find(({ fact }) => fact.prefixes) ?? node);
    return fact.prefixes?.length ? fact.prefixes.map((prefix) => this.spell(path, prefix)) : [''];
  }

  #middleware({ fact, siblings }: RouterNode, before: number): string[] {
    const holdsRoutes = (node: RouterNode): boolean =>
      this.targetsOf(node)[0] !== node ||
      node.routing.routes.some(({ router }) => node.siblings[router] === node) ||
      node.routing.mounts.some(
        ({ parent, child }) =>
          node.siblings[parent] === node && this.targetsOf(node.siblings[child]!)[0] !== node.siblings[child],
      );
    const applied = fact.middleware?.filter(
      ({ line, unless }) => line <= before && !(unless !== undefined && holdsRoutes(siblings[unless]!)),
    );
    return applied?.map(({ name }) => name) ?? [];
  }

  #referredTo({ path, fact }: RouterNode): RouterNode[] {
    const { reference, module, parameter, isMounted } = fact;
    if (module) return this.#rootsIn(this.#moduleAt(path, module), undefined);
    if (!reference) return [];
    const definition = this.references.definition(path, reference);
    const declared = definition ? this.routersOf(definition, parameter) : [];
    if (declared.length > 0 || !isMounted) return declared;
    // An export under another name, or a field of a controller: the file's routers are what it has to offer.
    if (definition) {
      const isExport = definition.kind !== Kind.Function || definition.isMember || definition.index < 0;
      return isExport && definition.path !== path ? this.#rootsIn(definition.path, parameter) : [];
    }
    const [site] = this.graph.sitesAt(path, reference.line ?? 0, reference.column);
    const value =
      site && this.graph.evaluator.evaluate(site.file, site.isWrittenAsCall ? site.file.a(site.expr) : site.expr);
    const file =
      value?.kind === 'module' ? value.file : value?.kind === 'named' ? value.definitions[0]?.file : undefined;
    return file?.path === path ? [] : this.#rootsIn(file?.path, parameter);
  }

  /** The routers of a file that it does not mount itself. A file that has a list of patterns offers just that. */
  #rootsIn(path: string | undefined, parameter: number | undefined): RouterNode[] {
    const nodes = this.byFile.get(path ?? '') ?? [];
    const children = new Set(nodes[0]?.routing.mounts.map(({ child }) => nodes[child]));
    const roots = nodes.filter((node) => !children.has(node) && !node.fact.reference && !node.fact.module);
    const fitting = roots.filter(({ fact }) => parameter === undefined || fact.parameter === parameter);
    const isMain = ({ fact }: RouterNode): boolean =>
      this.graph.symbols.outline(path!)[fact.symbol ?? -1]?.name === 'urlpatterns';
    return fitting.some(isMain) ? fitting.filter(isMain) : fitting;
  }

  #moduleAt(from: string, module: string): string | undefined {
    const stemOf = (path: string): string => path.replace(/(?:\/(?:index|__init__))?\.\w+$/, '');
    const wanted = module.replace(/\.[cm]?[jt]s$/, '').replace(/\/index$/, '');
    const isRelative = /^\.\.?\//.test(wanted);
    const exact = posix.join(posix.dirname(from), wanted);
    const fitting = [...this.byFile.keys()].filter((path) =>
      isRelative ? stemOf(path) === exact : `/${stemOf(path)}`.replace('::', '/').endsWith(`/${wanted}`),
    );
    return best(
      best(fitting, (path) => nearness(path, from)),
      (path) => -path.length,
    )[0];
  }
}
