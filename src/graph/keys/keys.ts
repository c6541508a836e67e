// Joins the keys that files consume to those that files provide, when a question needs them.
import { nameOf, parentPath } from '../../files/paths.js';
import { roleOfPath } from '../../files/roles.js';
import { groupBy, remembered, uniqueBy } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import {
  computedMark,
  KEY_KINDS,
  type KeyFact,
  type KeyKind,
  keyMark,
  kindMark,
  type Side,
  targetMark,
} from '../../syntax/keys/facts.js';
import { Kind } from '../../syntax/uses/facts.js';
import type { Direction, Doubt, Edge, EdgeKind, EdgeReader, SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import { ModelHooks } from './model-hooks.js';
import { best, nearness, References } from './references.js';
import { Routes } from './routes.js';
import { settingsIn, settingsNamed } from './settings.js';
import { Views } from './views.js';

/** A key with more places than this on one side is counted, and its edges are not listed. */
const MANY_PLACES = 100;
/** The same for a literal, which no framework vouches for. */
const MANY_LITERALS = 12;

/** One place that provides or consumes a key. */
export interface KeyPlace {
  path: string;
  /** With its constants folded. */
  name: string;
  fact: KeyFact;
}

export interface Task {
  name: string;
  symbol: SymbolRef;
}

export class Keys implements EdgeReader {
  readonly kinds = KEY_KINDS.filter((kind) => kind !== 'http');
  readonly references: References;
  readonly routes: Routes;
  readonly hooks: ModelHooks;
  readonly #views: Views;
  readonly #inFile = new Map<string, KeyPlace[]>();
  readonly #named = new Map<string, KeyPlace[]>();
  readonly #computed = new Map<string, Map<string, KeyPlace[]>>();
  #tasks?: Task[];

  constructor(private readonly graph: Graph) {
    this.references = new References(graph);
    this.#views = new Views(graph);
    this.routes = new Routes(graph, this);
    this.hooks = new ModelHooks(graph, this);
  }

  /** The keys of one file, in source order. Its routes are in `routes`. */
  inFile(path: string): KeyPlace[] {
    return remembered(this.#inFile, path, () =>
      (this.references.keysIn(path).keys ?? []).map((fact) => {
        let name: string | undefined;
        // An enum's member that holds no string is the key itself.
        const fold = (): string =>
          this.references.fold(
            path,
            fact.name,
            fact.kind === 'http' ? undefined : (part) => part.name.split('.').slice(-2).join('.'),
          );
        return {
          path,
          fact,
          get name() {
            return (name ??= fold());
          },
        };
      }),
    );
  }

  /** The files that have keys of a kind on one side. */
  pathsWith(kind: KeyKind, side: Side): string[] {
    return this.references.pathsWith(kindMark(kind, side));
  }

  /** The places that provide or consume one key. For a URL, ask `routes`. */
  named(kind: KeyKind, side: Side, name: string): KeyPlace[] {
    const mark = keyMark(kind, side, name);
    return remembered(this.#named, mark, () => {
      const placesWith = (each: string, isWritten: boolean): KeyPlace[] =>
        this.references
          .pathsWith(each)
          .flatMap((path) => this.inFile(path))
          .filter(
            ({ fact }) => fact.kind === kind && fact.side === side && (typeof fact.name === 'string') === isWritten,
          );
      const computed = remembered(this.#computed, computedMark(kind, side), () =>
        groupBy(placesWith(computedMark(kind, side), false), (each) => each.name),
      );
      const declared = kind === 'config' && side === 'provides' ? settingsNamed(this.graph, name) : [];
      return [
        ...placesWith(mark, true).filter((each) => each.name === name),
        ...(computed.get(name) ?? []),
        ...declared,
        ...(kind === 'view' && side === 'provides' ? this.#views.named(name) : []),
      ];
    });
  }

  /** Every place that has a key of this name, of any kind: the providers first. */
  find(name: string): KeyPlace[] {
    return (['provides', 'consumes'] as const).flatMap((side) =>
      this.kinds.flatMap((kind) => this.named(kind, side, name)),
    );
  }

  /** What workers run: the tasks that files declare, and the classes and functions that are enqueued by name. */
  tasks(): Task[] {
    if (this.#tasks) return this.#tasks;
    const paths = new Set([...this.pathsWith('task', 'provides'), ...this.pathsWith('task', 'consumes')]);
    const found = [...paths]
      .flatMap((path) => this.inFile(path))
      .flatMap((place) => {
        if (place.fact.kind !== 'task') return [];
        const symbols =
          place.fact.side === 'provides' ? [this.symbolOf(place)] : this.#edgesFrom(place).map(({ to }) => to);
        // Many tasks may inherit one method, which then goes by its own class.
        const nameOf = (symbol: SymbolRef): string =>
          place.fact.target?.member && symbol.isMember ? symbol.qualifiedName : place.name;
        return symbols.map((symbol) => ({ name: nameOf(symbol), symbol }));
      });
    return (this.#tasks = uniqueBy(found, ({ symbol }) => symbol));
  }

  /** What a provider runs; else the symbol that the key is written in. */
  symbolOf({ path, fact }: KeyPlace): SymbolRef {
    const target = fact.side === 'provides' && fact.target ? this.references.target(path, fact.target) : undefined;
    return target ?? this.graph.symbols.around(path, fact.line);
  }

  /** Whether a line of its file belongs to a symbol or to what that holds. A file's top level holds no symbol. */
  holds(symbol: SymbolRef, line: number): boolean {
    if (symbol.kind === Kind.File) return this.graph.symbols.around(symbol.path, line) === symbol;
    const { leadLine = symbol.line, endLine = symbol.endLine } = this.graph.symbols.factsOf(symbol) ?? {};
    return leadLine <= line && line <= endLine;
  }

  async read(symbol: SymbolRef, direction: Direction, wanted: readonly EdgeKind[], pace: Pace): Promise<Edge[]> {
    const isWanted = ({ fact }: KeyPlace): boolean => fact.kind !== 'http' && wanted.includes(fact.kind);
    const own = this.inFile(symbol.path).filter((place) => isWanted(place) && this.holds(symbol, place.fact.line));
    const edges: Edge[] = [];
    if (direction === 'out') {
      for (const consumer of own.filter(({ fact }) => fact.side === 'consumes'))
        edges.push(...this.#edgesFrom(consumer));
      if (wanted.includes('hook')) edges.push(...this.hooks.firedIn(symbol));
      return edges;
    }
    const isTarget = ({ path, fact }: KeyPlace): boolean =>
      fact.target !== undefined && this.references.target(path, fact.target) === symbol;
    const targeting = this.references.pathsWith(targetMark(symbol.name)).flatMap((path) => this.inFile(path));
    const naming = targeting.filter((place) => isWanted(place) && mayName(place.fact, symbol.name) && isTarget(place));
    const declared = wanted.includes('config')
      ? settingsIn(this.graph, symbol.path).filter(({ fact }) => this.holds(symbol, fact.line))
      : [];
    const views = wanted.includes('view') && symbol.kind === Kind.File ? this.#views.in(symbol.path) : [];
    for (const place of new Set([...own, ...naming, ...declared, ...views])) {
      const { kind, side, firedBy } = place.fact;
      if (side === 'consumes') edges.push(...(naming.includes(place) ? this.#edgesFrom(place) : []));
      else if (this.symbolOf(place) !== symbol) continue;
      else if (firedBy) edges.push(...(await this.hooks.firing(place, pace)));
      else
        for (const consumer of this.named(kind, 'consumes', place.name))
          edges.push(...this.#edgesFrom(consumer).filter(({ to }) => to === symbol));
      if (pace.isDue) await pace.rest();
    }
    return uniqueBy(edges, ({ kind, key, site }) => `${kind} ${key} ${site.path}:${site.line}`);
  }

  /** The other files whose templates, tags and filters a file uses, and those that render it. */
  async viewsAround(path: string, pace: Pace): Promise<Record<'used' | 'users', { path: string; line: number }[]>> {
    const consumers = this.inFile(path).filter(({ fact }) => fact.kind === 'view' && fact.side === 'consumes');
    const used = consumers.flatMap((each) => this.#edgesFrom(each)).filter(({ to }) => to.path !== path);
    const users = await this.read(this.graph.symbols.at(path), 'in', ['view'], pace);
    return {
      used: used.map(({ to, site }) => ({ path: to.path, line: site.line })),
      users: users.map(({ site }) => site),
    };
  }

  #edgesFrom(consumer: KeyPlace): Edge[] {
    const { path, name, fact } = consumer;
    const { kind, line, target } = fact;
    const edgeTo = (to: SymbolRef, why?: Doubt, isCounted?: boolean): Edge => ({
      kind,
      from: this.graph.symbols.around(path, line),
      to,
      site: { path, line, column: 0 },
      certainty: isCounted ? 'unlikely' : why ? 'possible' : 'certain',
      why: why ?? (isCounted ? 'ambiguous' : undefined),
      key: name,
    });
    if (target) {
      const named = this.references.definition(path, target);
      const to = named && (target.member ? this.references.member(named, target.member) : named);
      return to ? [edgeTo(to, fact.isGuess && 'same literal')] : [];
    }
    const providers = this.#providersFor(consumer);
    if (providers.length === 0) return [];
    const places = Math.max(
      providers.length,
      kind === 'literal'
        ? this.named(kind, 'consumes', name).filter((each) => roleOfPath(each.path) !== 'test').length
        : 0,
    );
    const isCounted = places > (kind === 'literal' ? MANY_LITERALS : MANY_PLACES);
    const edges = providers.map((provider) =>
      edgeTo(this.symbolOf(provider), this.#doubt(consumer, provider, providers.length), isCounted),
    );
    return uniqueBy(
      edges.filter(({ from, to }) => from !== to),
      ({ to }) => to,
    );
  }

  #providersFor(consumer: KeyPlace): KeyPlace[] {
    const { path, name, fact } = consumer;
    const isTest = roleOfPath(path) === 'test';
    // A test's data holds every literal.
    if (isTest && fact.kind === 'literal') return [];
    const meant = (place: KeyPlace): SymbolRef | undefined =>
      place.fact.of && this.references.definition(place.path, place.fact.of);
    const all = this.named(fact.kind, 'provides', name).filter((provider) => {
      // What one test listens for is no concern of the application, nor of other tests.
      if (
        provider.fact.firedBy ||
        (roleOfPath(provider.path) === 'test' && !(provider.fact.isScoped ? isTest : provider.path === path))
      )
        return false;
      // An object that emits on itself is listened to under any name.
      if (isPlainEvent(consumer))
        return provider.fact.on === fact.on || (/^(?:this|self|)$/.test(fact.on ?? '') && name !== 'error');
      if (!fact.of) return true;
      return provider.fact.of
        ? meant(provider) === meant(consumer)
        : (meant(consumer)?.path ?? provider.path) === provider.path;
    });
    if (fact.kind === 'view')
      return best(all, (provider) => nearness(provider.path, path) + Number(provider.path === path));
    // Each service of a repository has a container and settings of its own.
    const own =
      fact.kind === 'inject' || fact.kind === 'config'
        ? all.filter((each) => moduleOf(each.path) === moduleOf(path))
        : [];
    if (!all.some((provider) => provider.fact.isScoped)) return own.length > 0 && moduleOf(path) ? own : all;
    const asking = this.graph.symbols.around(path, fact.line);
    const reach = (provider: KeyPlace): number => scopeReach(provider.path, path);
    const others = all.filter(
      (provider) => this.symbolOf(provider) !== asking && (reach(provider) > 0 || roleOfPath(provider.path) !== 'test'),
    );
    return best(others, (provider) => reach(provider) + Number(this.symbolOf(provider).parent === asking.parent));
  }

  #doubt(consumer: KeyPlace, provider: KeyPlace, providers: number): Doubt | undefined {
    const { kind, of, isGuess } = consumer.fact;
    if (kind === 'literal' || isGuess || provider.fact.isGuess) return 'same literal';
    if (
      kind === 'inject' &&
      (providers > 1 || (provider.fact.isScoped && scopeReach(provider.path, consumer.path) === 0))
    )
      return 'ambiguous';
    if (
      kind === 'view' &&
      this.#providersFor(consumer).some(({ path }) => parentPath(path) !== parentPath(provider.path))
    )
      return 'ambiguous';
    if (of && provider.fact.of) return undefined;
    if (of) return this.references.definition(consumer.path, of) ? undefined : 'same literal';
    const isSameEmitter = provider.path === consumer.path && provider.fact.on === consumer.fact.on;
    return isPlainEvent(consumer) && !isSameEmitter ? 'same literal' : undefined;
  }
}

/** Any emitter has a `close` or a `change`, so one plain word needs more to go on. */
const isPlainEvent = ({ name, fact }: KeyPlace): boolean => fact.kind === 'event' && !fact.of && /^[a-z]+$/.test(name);

const moduleOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/src/')));

const mayName = ({ target }: KeyFact, name: string): boolean =>
  target !== undefined && (target.member?.split('|').includes(name) ?? `.${target.name}`.endsWith(`.${name}`));

/** Higher the nearer a fixture's file is to the file that asks; 0 if that cannot see it. */
function scopeReach(provider: string, consumer: string): number {
  if (provider === consumer) return 1000;
  const folder = parentPath(provider);
  return nameOf(provider) === 'conftest.py' && (!folder || consumer.startsWith(`${folder}/`))
    ? 2 * (folder.split('/').length + Number(folder !== ''))
    : 0;
}
