// Joins a Protobuf schema to the code that uses what is generated from it. That code is often not checked in, so the
// names that the generators give are all there is to go by.
import { roleOfFile } from '../../files/roles.js';
import { groupBy, remembered, uniqueBy } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { Field, Flag, Kind, Op, Use } from '../../syntax/uses/facts.js';
import { type Direction, type Edge, edgeAt, type EdgeReader, type SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import { type Definition, nameIn, type Site, type SourceFile } from '../model/source-file.js';
import { subjectOf } from '../resolve/sites.js';
import { best, nearness } from './references.js';

const isSchema = ({ path }: { path: string }): boolean => path.endsWith('.proto');
const folded = (name: string): string => name.replace(/Async$|_/g, '').toLowerCase();

/** `HireCanoe`, `hireCanoe`, `hire_canoe` and `HireCanoeAsync`. */
const spellingsOf = (name: string): string[] => [
  ...new Set([
    name,
    name[0]!.toLowerCase() + name.slice(1),
    name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase(),
    `${name}Async`,
  ]),
];

export class Stubs implements EdgeReader {
  readonly kinds = ['rpc'] as const;
  #methods?: Map<string, Definition[]>;
  readonly #isGenerated = new Map<SourceFile, boolean>();
  readonly #handlers = new Map<Definition, Definition[]>();

  constructor(private readonly graph: Graph) {}

  async read(symbol: SymbolRef, direction: Direction, _: unknown, pace: Pace): Promise<Edge[]> {
    if (direction === 'out') {
      if (isSchema(symbol)) return this.#handlersOf(symbol).map((handler) => this.#served(symbol, handler));
      if (this.#methodsByName().size === 0) return [];
      return symbol.sites().flatMap((site) =>
        this.#methodsFor(site.name, site.file).flatMap((method) => {
          const handlers = this.#handlersOf(method);
          return [method, ...handlers].flatMap((to) => this.#called(site, method, to));
        }),
      );
    }
    if (isSchema(symbol) && symbol.kind === Kind.Type) return this.#typeUses(symbol, pace);
    if (symbol.kind !== Kind.Function || !symbol.name) return [];
    const methods = isSchema(symbol)
      ? [symbol]
      : this.#methodsFor(symbol.name, symbol.file).filter((method) => this.#handlersOf(method).includes(symbol));
    const edges = isSchema(symbol) ? [] : methods.map((method) => this.#served(method, symbol));
    for (const method of methods)
      for (const site of await this.#sitesNamed(spellingsOf(method.name), pace))
        edges.push(...this.#called(site, method, symbol));
    return uniqueBy(edges, ({ site }) => site);
  }

  #methodsByName(): Map<string, Definition[]> {
    const { keys, project } = this.graph;
    return (this.#methods ??= groupBy(
      keys
        .pathsWith('rpc', 'provides')
        .flatMap((path) => (isSchema({ path }) && project.file(path)?.definitions(Kind.Function)) || []),
      ({ name }) => folded(name),
    ));
  }

  /** Of the copies of one service, the nearest. */
  #methodsFor(name: string, from: SourceFile): Definition[] {
    const copies = groupBy(this.#methodsByName().get(folded(name)) ?? [], (method) => method.qualifiedName);
    return [...copies.values()].map((all) => best(all, ({ path }) => nearness(path, from.path))[0]!);
  }

  #isOwnCode(file: SourceFile): boolean {
    const isGenerated = (): boolean => roleOfFile(file.path, this.graph.project.text(file.path) ?? '') === 'generated';
    return !file.rules.isSchema && !remembered(this.#isGenerated, file, isGenerated);
  }

  async #sitesNamed(names: string[], pace: Pace): Promise<Site[]> {
    const { project } = this.graph;
    const sites: Site[] = [];
    for (const name of names) {
      for (const indexed of project.indexedMentioning(name)) {
        const file = project.load(indexed);
        if (file && this.#isOwnCode(file)) sites.push(...file.sitesNamed(name));
        if (pace.isDue) await pace.rest();
      }
    }
    return sites;
  }

  /** Whether a name leads to nothing that the project wrote itself. */
  #isForeign(site: Site): boolean {
    const { targets, rivals } = this.graph.usages.resolve(site);
    return this.#isOwnCode(site.file) && ![...targets, ...rivals].some(({ file }) => this.#isOwnCode(file));
  }

  #namesService({ uses }: SourceFile, { parent }: Definition, suffix: RegExp): boolean {
    return uses.names.some((name) => name.includes(parent.name) && suffix.test(name));
  }

  #called(site: Site, method: Definition, to: Definition): Edge[] {
    const { file, use } = site;
    if (use !== Use.Call || file.op(subjectOf(site)) !== Op.Member || !this.#isForeign(site)) return [];
    const isCertain = this.#namesService(file, method, /(?:Client|Stub|Grpc)$/);
    // Every object has a `get` or a `list`.
    if (!isCertain && (!/[a-z][A-Z]/.test(method.name) || site.owner === to)) return [];
    return [{ ...edgeAt('rpc', site, to, isCertain ? undefined : 'unknown receiver'), key: method.qualifiedName }];
  }

  #served(method: Definition, handler: Definition): Edge {
    return { kind: 'rpc', from: method, to: handler, site: method, certainty: 'certain', key: method.qualifiedName };
  }

  /** Its namesakes whose type extends the service's base, or whose file registers a server of it. */
  #handlersOf(method: Definition): Definition[] {
    const { project, hierarchy } = this.graph;
    const service = method.parent.name;
    const basesOf = (type: Definition | undefined): string[] =>
      type?.list(Field.Bases).map((base) => nameIn(type.file, base) ?? '') ?? [];
    const serves = (each: Definition): boolean => {
      if (each.kind !== Kind.Function || each.has(Flag.Signature) || !this.#isOwnCode(each.file)) return false;
      const bases = [...basesOf(each.parent), ...basesOf(hierarchy.holderOf(each))];
      if (bases.some((base) => base.includes(service) && !/(?:Client|Stub)$/.test(base))) return true;
      const isRegistered = each.file.mentions('addService') && each.file.mentions(service);
      return isRegistered || (each.name === method.name && this.#namesService(each.file, method, /Server$/));
    };
    return remembered(this.#handlers, method, () =>
      method.kind === Kind.Function
        ? spellingsOf(method.name).flatMap((name) =>
            project.filesDefining(name).flatMap((file) => file.definitionsNamed(name).filter(serves)),
          )
        : [],
    );
  }

  async #typeUses(type: Definition, pace: Pace): Promise<Edge[]> {
    const sites = await this.#sitesNamed([...new Set([type.name, type.qualifiedName.replaceAll('.', '_')])], pace);
    return sites
      .filter((site) => site.use !== Use.Import && this.#isForeign(site))
      .map((site) => ({ ...edgeAt('rpc', site, type, 'unresolved import'), key: type.qualifiedName }));
  }
}
