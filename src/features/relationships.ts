/** What an artifact calls, is called by, inherits from and is used in, each as another artifact. */
import {
  type Direction,
  type Edge,
  type EdgeKind,
  FLOW_KINDS,
  isListed,
  KEY_KINDS,
  otherEnd,
  type SymbolRef,
} from '../graph/edge.js';
import type { Graph } from '../graph/graph.js';
import type { SourceFile } from '../graph/model/source-file.js';
import { linesOfChunk } from '../syntax/chunks.js';
import { Flag, Kind } from '../syntax/uses/facts.js';
import { Pace } from '../platform/pace.js';

export const RELATIONS = ['outgoing_calls', 'incoming_calls', 'ancestors', 'descendants', 'references'] as const;

export type Relation = (typeof RELATIONS)[number];

const EDGES: Record<Relation, [Direction, readonly EdgeKind[]]> = {
  outgoing_calls: ['out', FLOW_KINDS],
  incoming_calls: ['in', FLOW_KINDS],
  ancestors: ['out', ['extends', 'overrides']],
  descendants: ['in', ['extends', 'overrides']],
  references: ['in', ['reference', 'import', ...KEY_KINDS.filter((kind) => !FLOW_KINDS.includes(kind))]],
};

export interface Related extends Edge {
  /** The artifact at its other end. */
  end: SymbolRef;
}

/** A symbol, or a stretch of a file with all that is defined in it. */
export class Relationships {
  readonly #symbols: SymbolRef[];
  readonly #lines?: { startLine: number; endLine: number };

  constructor(
    private readonly graph: Graph,
    private readonly file: SourceFile,
    private readonly symbol: string | undefined,
    private readonly signal: AbortSignal,
  ) {
    this.#lines = symbol === undefined ? { startLine: 0, endLine: Infinity } : linesOfChunk(symbol, Infinity);
    this.#symbols = symbol === undefined || this.#lines ? this.#held() : graph.symbols.identifiedBy(file.path, symbol);
  }

  /** False for a symbol that the graph has no record of, such as a namespace. */
  get isKnown(): boolean {
    return this.#lines !== undefined || this.#symbols.length > 0;
  }

  /** Sure edges first, and among those, what is not in a test. */
  async of(relation: Relation): Promise<Related[]> {
    const { graph } = this;
    const [direction, kinds] = EDGES[relation];
    const isByLine = this.#lines && relation === 'outgoing_calls';
    const top = this.symbol === undefined ? [this.file.top] : [];
    const pace = new Pace(this.signal);
    const found: Edge[][] = [];
    for (const symbol of isByLine ? this.#owners() : [...this.#symbols, ...top])
      found.push(await graph.edgesOf(symbol, direction, kinds, pace));
    const rank = ({ why, end }: Related): number => 2 * Number(!!why) + Number(graph.guesses.isTestFile(end.file));
    return found
      .flat()
      .filter((edge) => isListed(edge) && (!isByLine || this.#holds(edge.site)))
      .map((edge) => ({ ...edge, end: graph.symbols.named(otherEnd(edge, direction)) }))
      .filter(({ end, site }) => !this.#holds(direction === 'in' ? site : end))
      .sort((a, b) => rank(a) - rank(b) || (isByLine ? a.site.line - b.site.line : 0));
  }

  /** What other code can call or extend, a module's unnamed export included. */
  #held(): SymbolRef[] {
    const unnamed = this.file.top.allChildren().filter(({ kind, name }) => kind === Kind.Function && name[0] === '@');
    return [...this.graph.definitionsIn(this.file), ...unnamed].filter(
      (each) => this.#holds(each) && !each.has(Flag.Local) && !(each.isPlainData && each.isMember),
    );
  }

  /** The outermost symbols that have code in the stretch. */
  #owners(): SymbolRef[] {
    const owners = new Set(this.file.sites().flatMap((site) => (this.#holds(site) ? site.owner : [])));
    const isInner = ({ parent }: SymbolRef): boolean =>
      parent.kind !== Kind.File && (owners.has(parent) || isInner(parent));
    return [...owners].filter((each) => !isInner(each));
  }

  #holds({ path, line }: { path: string; line: number }): boolean {
    return !!this.#lines && path === this.file.path && this.#lines.startLine <= line && line <= this.#lines.endLine;
  }
}
