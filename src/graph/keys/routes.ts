// Routes, found by their handlers or by a URL, and the edges from requests to them.
import { isUnder } from '../../files/paths.js';
import { roleOfPath } from '../../files/roles.js';
import { groupBy, remembered } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { computedMark, type KeyFact, keyMark } from '../../syntax/keys/facts.js';
import { Kind } from '../../syntax/uses/facts.js';
import { looksLikeRoute } from '../../syntax/keys/paths.js';
import type { Direction, Edge, EdgeReader, SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import type { KeyPlace, Keys } from './keys.js';
import { best, nearness } from './references.js';
import { type Route, routeName } from './route.js';
import { readRoutes } from './route-table.js';
import { fitOf, isWord, parseUrl, patternSegments, routeKey, variantsOf } from './urls.js';

/** A request that fits more routes than this says little about any. */
const FEW_ROUTES = 3;

export interface Match {
  route: Route;
  certainty: Edge['certainty'];
}

interface Table {
  routes: Route[];
  segments: Map<Route, string[][]>;
  byLastWord: Map<string | undefined, Route[]>;
  byPath: Map<string, Route[]>;
  byHandlerName: Map<string | undefined, Route[]>;
}

const extensionOf = (path: string): string => path.slice(path.lastIndexOf('.'));

export class Routes implements EdgeReader {
  readonly kinds = ['http'] as const;
  #table?: Table;
  readonly #matches = new Map<string, Match[]>();

  constructor(
    private readonly graph: Graph,
    private readonly keys: Keys,
  ) {}

  /** Those that tests declare too. */
  async all(pace: Pace): Promise<Route[]> {
    return (await this.#load(pace)).routes;
  }

  /** The routes that a symbol stands for or handles. A class has those of its methods. */
  async of(symbol: SymbolRef, pace: Pace): Promise<Route[]> {
    const { byPath, byHandlerName } = await this.#load(pace);
    // A default export goes by whichever name its importer gives it.
    const isDefault =
      symbol.parent.kind === Kind.File &&
      ['default', '@exports'].some((name) => symbol.file.top.children(name).length > 0);
    const named = isDefault ? [...byHandlerName.keys()] : [symbol.name];
    const handled = named.flatMap(
      (name) =>
        (name &&
          byHandlerName.get(name)?.filter(({ handlerName }) => name === symbol.name || !handlerName!.includes('.'))) ||
        [],
    );
    // A handler that is written in place may have a name of its own.
    const { symbols } = this.graph;
    const around = symbols.at(symbol.path, symbols.factsOf(symbol)?.parent ?? -1);
    const standsFor = [symbol, ...(symbols.factsOf(around)?.kind === 'route' ? [around] : [])];
    const own = byPath.get(symbol.path)?.filter((route) => standsFor.includes(route.symbol())) ?? [];
    return [...new Set([...own, ...handled.filter((route) => route.handler() === symbol)])];
  }

  /** The routes that `POST /notes/7`, a whole URL or a pattern in any framework's spelling may mean, best first. */
  async find(text: string, pace: Pace): Promise<Match[]> {
    const [, method, written = ''] = /^(?:([A-Za-z]+) +)?(\S+)$/.exec(text.trim()) ?? [];
    const path = written.replace(/^\w+:\/\/[^/]*/, '').replace(/\?\w+=.*/, '');
    const url = `/${patternSegments(path).join('/')}`;
    return path ? this.#match(await this.#load(pace), url, method?.toUpperCase(), '') : [];
  }

  /** The handlers of the routes that a name like `POST /notes` means, with or without the prefixes of other files. */
  async handlersNamed(name: string, under: string, pace: Pace): Promise<SymbolRef[]> {
    if (!looksLikeRoute(name)) return [];
    const { index, symbols } = this.graph;
    const { byPath } = await this.#load(pace);
    const declaring = index.filesDefining(name).flatMap((file) => byPath.get(index.addressOf(file)) ?? []);
    const named = declaring.filter((route) => symbols.factsOf(route.symbol())?.name === name);
    const routes = named.length > 0 ? named : (await this.find(name, pace)).map(({ route }) => route);
    return [...new Set(routes.filter(({ path }) => isUnder(path, under)).map((route) => route.handler()))];
  }

  /** The requests that a route would take. */
  async requestsTo(route: Route, pace: Pace): Promise<Edge[]> {
    const table = await this.#load(pace);
    const word = table.segments.get(route)![0]!.findLast(isWord);
    const marks = word
      ? [
          keyMark('http', 'consumes', word),
          keyMark('http', 'consumes', `${word}.json`),
          computedMark('http', 'consumes'),
        ]
      : [];
    const edges: Edge[] = [];
    for (const path of new Set(marks.flatMap((mark) => this.keys.references.pathsWith(mark)))) {
      for (const request of this.#requestsIn(path)) {
        const isNamed = typeof request.name !== 'string' || request.name.toLowerCase().includes(word!);
        const match = isNamed && this.#answering(table, path, request).find((each) => each.route === route);
        if (match) edges.push(this.#edge(path, request, match));
      }
      if (pace.isDue) await pace.rest();
    }
    return edges;
  }

  /** The key of the one route that a request surely means, or else its own. Call `all` first. */
  keyOfRequest({ path, name, fact }: KeyPlace): string {
    const match =
      this.#table && this.#answering(this.#table, path, fact).find(({ certainty }) => certainty === 'certain');
    return match ? routeKey(match.route) : `${fact.method ?? 'ANY'} ${name}`;
  }

  async read(symbol: SymbolRef, direction: Direction, _: unknown, pace: Pace): Promise<Edge[]> {
    if (direction === 'in') {
      const edges: Edge[] = [];
      for (const route of await this.of(symbol, pace)) {
        if (route.symbol() !== symbol) edges.push(this.#registration(route));
        edges.push(...(await this.requestsTo(route, pace)).map((edge) => ({ ...edge, to: symbol })));
      }
      return edges;
    }
    const { path } = symbol;
    const holds = (line: number): boolean => this.keys.holds(symbol, line);
    const requests = this.#requestsIn(path).filter(({ line }) => holds(line));
    if (requests.length === 0 && !this.keys.references.keysIn(path).routing?.routes.some(({ line }) => holds(line)))
      return [];
    const table = await this.#load(pace);
    const declared =
      table.byPath.get(path)?.filter((route) => holds(route.line) && route.handler() !== route.symbol()) ?? [];
    return [
      ...declared.map((route) => this.#registration(route)),
      ...requests.flatMap((request) =>
        this.#answering(table, path, request).map((match) => this.#edge(path, request, match)),
      ),
    ];
  }

  async #load(pace: Pace): Promise<Table> {
    if (this.#table) return this.#table;
    const routes = await readRoutes(this.graph, this.keys.references, pace);
    const segments = new Map(routes.map((route) => [route, variantsOf(route.pattern)]));
    return (this.#table ??= {
      routes,
      segments,
      byLastWord: groupBy(routes, (route) => segments.get(route)![0]!.findLast(isWord)),
      byPath: groupBy(routes, ({ path }) => path),
      byHandlerName: groupBy(routes, ({ handlerName }) => handlerName?.replace(/.*\./, '')),
    });
  }

  #requestsIn(path: string): KeyFact[] {
    return (
      this.keys.references.keysIn(path).keys?.filter(({ kind, side }) => kind === 'http' && side === 'consumes') ?? []
    );
  }

  #answering(table: Table, path: string, { name, method, isGuess }: KeyFact): Match[] {
    const url = this.keys.references.fold(path, name);
    const matches = remembered(this.#matches, `${method} ${url} ${path}`, () => this.#match(table, url, method, path));
    return isGuess
      ? matches.map((match) => ({ ...match, certainty: match.certainty === 'certain' ? 'possible' : match.certainty }))
      : matches;
  }

  /** `from` is the file that asks, or empty for a question. */
  #match({ routes, segments, byLastWord }: Table, written: string, method: string | undefined, from: string): Match[] {
    const url = parseUrl(written);
    if (!url) return [];
    const hasPartialWord = url.segments.some((segment) => !isWord(segment) && segment !== '{}');
    const words = url.segments.flatMap((segment) => [segment, segment.replace(/\.json$/, '')]);
    const candidates = hasPartialWord ? routes : [...new Set(words)].flatMap((word) => byLastWord.get(word) ?? []);
    const isSeen = ({ isTest, path }: Route): boolean => !isTest || path === from;
    const fitting = candidates.flatMap((route) => {
      const isAnswered = !method || route.method === method || route.method === 'ANY';
      const fits = isAnswered && isSeen(route) ? segments.get(route)!.flatMap((each) => fitOf(each, url) ?? []) : [];
      return best(fits, ({ dropped }) => -dropped)
        .slice(0, 1)
        .map((fit) => ({ route, ...fit }));
    });
    const fittest = best(fitting, ({ words, dropped, isLoose }) => words * 100 - Number(isLoose) * 50 - dropped);
    // A test asks its own application.
    const chosen =
      roleOfPath(from) === 'test'
        ? best(fittest, ({ route }) => nearness(route.path, from) + Number(route.path === from))
        : fittest;
    const handlers = new Set(chosen.map(({ route }) => `${route.path}:${route.line}`)).size;
    return chosen.map(({ route, isLoose, words }) => {
      // A server that asks some base for one common word may well be asking another company's API.
      const mayBeForeign =
        url.hasUnknownBase && words < 2 && extensionOf(from) === extensionOf(route.path) && roleOfPath(from) !== 'test';
      const isCertain = handlers === 1 && !isLoose && !mayBeForeign;
      return { route, certainty: isCertain ? 'certain' : handlers > FEW_ROUTES ? 'unlikely' : 'possible' };
    });
  }

  #edge(path: string, { line }: KeyFact, { route, certainty }: Match): Edge {
    const from = this.graph.symbols.around(path, line);
    const why = certainty === 'certain' ? undefined : 'similar URL';
    return {
      kind: 'http',
      from,
      to: route.handler(),
      site: { path, line, column: 0 },
      certainty,
      why,
      key: routeName(route),
    };
  }

  #registration(route: Route): Edge {
    const site = { path: route.path, line: route.line, column: 0 };
    return {
      kind: 'http',
      from: route.symbol(),
      to: route.handler(),
      site,
      certainty: 'certain',
      key: routeName(route),
    };
  }
}
