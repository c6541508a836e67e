/** What an artifact calls, is called by, inherits from and is used in, each as another artifact. */
import type { Doubt } from '../graph/edges.js';
import type { Graph } from '../graph/graph.js';
import type { Definition, Site, SourceFile } from '../graph/model/source-file.js';
import { linesOfChunk } from '../syntax/chunks.js';
import { Flag, Kind } from '../syntax/uses/facts.js';
import { WHOLE_MODULE } from '../languages/typescript/uses/modules.js';
import { Pace } from '../platform/pace.js';

export const RELATIONS = ['outgoing_calls', 'incoming_calls', 'ancestors', 'descendants', 'references'] as const;

export type Relation = (typeof RELATIONS)[number];

/** The other end of an edge: a definition, or a line outside any, as in a test block or at the top of a file. */
export type End = Definition | { file: SourceFile; line: number };

export interface Edge {
  end: End;
  site?: Site;
  /** Why the graph is not sure of it. */
  doubt?: Doubt;
}

/** A symbol, or a stretch of a file with all that is defined in it. */
export class Relationships {
  readonly #definitions: Definition[];
  readonly #lines?: { startLine: number; endLine: number };

  constructor(
    private readonly graph: Graph,
    private readonly file: SourceFile,
    private readonly symbol: string | undefined,
    private readonly signal: AbortSignal,
  ) {
    this.#lines = symbol === undefined ? { startLine: 1, endLine: Infinity } : linesOfChunk(symbol, Infinity);
    this.#definitions =
      symbol === undefined || this.#lines ? this.#held() : graph.symbols.identifiedBy(file.path, symbol);
  }

  /** False for a symbol that the graph has no record of, such as a namespace. */
  get isKnown(): boolean {
    return this.#lines !== undefined || this.#definitions.length > 0;
  }

  /** Sure edges first, and among those, what is not in a test. */
  async of(relation: Relation): Promise<Edge[]> {
    const edges = relation === 'outgoing_calls' ? this.#outgoing() : await this.#eachDefinition(relation);
    if (relation === 'references' && this.symbol === undefined)
      edges.push(...this.graph.imports.importers(this.file).map((file) => ({ end: { file, line: 0 } })));
    const rank = ({ doubt, end }: Edge): number => 2 * Number(!!doubt) + Number(this.graph.edges.isTestFile(end.file));
    return edges.filter(({ end }) => !this.#holds(end)).sort((a, b) => rank(a) - rank(b));
  }

  /** What other code can call or extend, a module's unnamed export included. */
  #held(): Definition[] {
    const unnamed = this.file.definitionsNamed(WHOLE_MODULE).filter(({ kind }) => kind === Kind.Function);
    return [...this.graph.definitionsIn(this.file), ...unnamed].filter(
      (each) => this.#holds(each) && !each.has(Flag.Local) && !(each.isPlainData && each.isMember),
    );
  }

  #holds({ file, line }: End): boolean {
    return !!this.#lines && file === this.file && this.#lines.startLine <= line && line <= this.#lines.endLine;
  }

  #outgoing(): Edge[] {
    const { edges } = this.graph;
    const all = this.#lines
      ? [edges.calleesAt(this.file.sitesBetween(this.#lines.startLine, this.#lines.endLine))]
      : this.#definitions.map((definition) => edges.callees(definition));
    return all.flatMap(({ calls, possible }) => [
      ...calls.map(({ site, target }) => ({ end: target, site })),
      ...[...edges.dispatches(calls), ...possible].flatMap(({ site, why, targets }) =>
        targets.map((end) => ({ end, site, doubt: why })),
      ),
    ]);
  }

  /** A common name is resolved in slices, between which other calls are served. */
  async #eachDefinition(relation: Exclude<Relation, 'outgoing_calls'>): Promise<Edge[]> {
    const { project, usages } = this.graph;
    const pace = new Pace(this.signal);
    const found: Edge[][] = [];
    for (const definition of this.#definitions) {
      for (const indexed of project.indexedMentioning(definition.name)) {
        usages.prepare(indexed, definition.name);
        if (pace.isDue) await pace.rest();
      }
      found.push(this.#edgesOf(definition, relation));
    }
    return found.flat();
  }

  #edgesOf(definition: Definition, relation: Exclude<Relation, 'outgoing_calls'>): Edge[] {
    const { edges, hierarchy, usages } = this.graph;
    const isType = definition.kind === Kind.Type;
    const from = (site: Site, doubt?: Doubt): Edge => ({ end: site.enclosing ?? site, site, doubt });
    switch (relation) {
      case 'incoming_calls': {
        const { calls, possible, widelyDispatched } = edges.callers(definition);
        return [
          ...calls.map((site) => from(site)),
          ...possible.map(({ site, why }) => from(site, why)),
          ...widelyDispatched.map(({ site }) => from(site, 'dispatch')),
        ];
      }
      case 'ancestors':
        return (isType ? hierarchy.ancestors(definition) : hierarchy.overridden(definition)).map((end) => ({ end }));
      case 'descendants':
        return (isType ? hierarchy.implementations(definition) : hierarchy.overrides(definition)).map((end) => ({
          end,
        }));
      case 'references':
        return usages.references(definition).flatMap((site) => (usages.resolve(site).isCall ? [] : from(site)));
    }
  }
}
