// One question, and the means to look into it.
import type { Location } from '../../files/location.js';
import type { SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FileRef } from '../../model/tree.js';
import type { CallContext } from '../../platform/call-context.js';
import { Pace } from '../../platform/pace.js';
import type { WordClue } from '../../search/evidence.js';
import { type Piece, pieceOf } from '../../search/hits.js';
import type { Query } from '../../search/query.js';
import type { Scope } from '../../search/scope.js';
import { type Search, search } from '../../search/search.js';
import { graphOf } from '../../snapshot/graphs.js';
import { siblingsOf } from '../../sources/workspaces.js';
import { symbolAtLine } from '../../syntax/facts.js';
import { isMember, PASSAGE_LINES, unitOfSymbol } from '../../syntax/terms/units.js';
import { stemsOf } from '../../syntax/terms/words.js';
import type { Question } from './question.js';

export class Inquiry {
  readonly pace: Pace;
  #graph?: Promise<Graph>;
  #reached?: Snapshot;

  constructor(
    readonly question: Question,
    /** The ranking for the whole question. */
    readonly found: Search,
    readonly location: Location,
    readonly context: CallContext,
  ) {
    this.pace = new Pace(context.signal);
  }

  /** Once the graph is loaded, it takes in the repositories of the workspace that calls lead to or come from. */
  get snapshot(): Snapshot {
    return this.#reached ?? this.found.findings.corpus.index;
  }

  /** Most questions need none, so it is loaded at first use. */
  async graph(): Promise<Graph> {
    const graph = await (this.#graph ??= graphOf(this.location, this.context, undefined, {
      follows: 'imports and users',
    }));
    this.#reached = graph.index;
    return graph;
  }

  get isInWorkspace(): boolean {
    return siblingsOf(this.location.root, this.context).length > 0;
  }

  search(query: Query, scope: Scope = {}): Promise<Search> {
    return search(
      this.found.findings.corpus.index,
      query,
      { limit: 1, scope: { ...scope, under: this.location.relativePath } },
      this.context,
    );
  }

  /** Blank for a file that changed this instant. */
  linesOf(file: FileRef): readonly string[] {
    return this.found.linesOf(file) ?? [];
  }

  /** From 0 to 1: how much of the question's topic a text holds. A list has none. */
  shareIn(text: string): number {
    if (this.question.listed) return 0;
    const held = new Map<WordClue, number>();
    for (const term of new Set(stemsOf(text))) {
      const { word, weight = 0 } = this.found.evidence.wordOfTerm.get(term) ?? {};
      if (word) held.set(word, Math.max(weight, held.get(word) ?? 0));
    }
    return [...held].reduce((sum, [{ share }, weight]) => sum + share * weight, 0);
  }

  /** The innermost symbol around a line, or else its passage. */
  pieceAt(file: FileRef, line: number): Piece {
    const { symbols = [] } = this.snapshot.facts(file) ?? {};
    const at = symbolAtLine(symbols, line);
    return pieceOf(
      this.snapshot,
      file,
      unitOfSymbol(at >= 0 ? at : symbols.length + Math.floor((line - 1) / PASSAGE_LINES)),
    );
  }

  /** A field stands for its type. */
  wholeOf(piece: Piece): Piece {
    const { file, symbol } = piece;
    return symbol && isMember(symbol) && symbol.kind !== 'key'
      ? pieceOf(this.snapshot, file, unitOfSymbol(symbol.parent))
      : piece;
  }

  /** Undefined in the standard library. */
  pieceOfSymbol({ path, line }: Pick<SymbolRef, 'path' | 'line'>): Piece | undefined {
    const file = this.snapshot.file(path);
    return file && this.pieceAt(file, Math.max(1, line));
  }
}

export const keyOfPiece = ({ file, symbolIndex, startLine }: Piece): string =>
  `${file.path}:${symbolIndex}:${startLine}`;
