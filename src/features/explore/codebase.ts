// The project as one question sees it: pieces of files, and how they map to the call graph.
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { FileRef } from '../../model/tree.js';
import type { Snapshot } from '../../model/snapshot.js';
import { remembered } from '../../platform/collections.js';
import { defineService, type Services } from '../../platform/services.js';
import type { Hit } from '../../search/hits.js';
import { isCallable, isType, qualifiedName, symbolAtLine, type SymbolFacts } from '../../syntax/facts.js';
import { type FileRole, roleOfPath } from '../../files/roles.js';
import { isMember } from '../../syntax/terms/units.js';
import { nameOf } from '../../files/paths.js';
import { splitLines } from '../../files/text.js';
import type { Place } from './answer.js';

/** How far a passage reaches each way from a line that no symbol holds. */
const PASSAGE_REACH = 10;

/** The files that define or mention a name. A graph lasts until the index changes, and so do these. */
const lookUps = defineService({ create: () => new WeakMap<Graph, Map<string, FileRef[]>>() });

/** A symbol or a passage. There is one object for each, so identity compares them. */
export type Piece = Pick<Hit, 'file' | 'role' | 'symbolIndex' | 'symbol' | 'name' | 'kind' | 'startLine' | 'endLine'>;

/** The name that code calls a symbol by: `send` for `res.send`. */
export const bareName = ({ name }: SymbolFacts): string => name.slice(name.lastIndexOf('.') + 1);

/** Whether symbols of this kind hold methods. */
export const isContainer = (kind: Piece['kind']): boolean =>
  kind !== 'text' && (isType(kind) || kind === 'impl' || kind === 'module' || kind === 'namespace');

export const isFunction = ({ kind }: Piece): boolean => kind !== 'text' && isCallable(kind);

/** Rust and Zig keep tests in the file that they test. */
export const isTest = ({ role, kind, name }: Piece): boolean =>
  role === 'test' || kind === 'test' || /^tests?\./.test(name);

export function placeOf({ file, name, kind, startLine, endLine }: Piece): Place {
  return { path: file.path, name, kind, startLine, endLine };
}

export class Codebase {
  readonly index: Snapshot;
  readonly #pieces = new Map<string | SymbolFacts, Piece>();
  readonly #roles = new Map<FileRef, FileRole>();
  readonly #lines = new Map<FileRef, string[]>();
  readonly #lookUps: Map<string, FileRef[]>;

  constructor(
    readonly graph: Graph,
    services: Services,
  ) {
    this.index = graph.index;
    const all = services.get(lookUps);
    if (!all.has(graph)) all.set(graph, new Map());
    this.#lookUps = all.get(graph)!;
  }

  filesDefining(name: string): FileRef[] {
    return remembered(this.#lookUps, `defining ${name}`, () => this.index.filesDefining(name));
  }

  filesMentioning(name: string): FileRef[] {
    return remembered(this.#lookUps, `mentioning ${name}`, () => this.index.filesMentioning(name));
  }

  /** Blank for a file that changed this instant. */
  linesOf(file: FileRef): readonly string[] {
    return remembered(this.#lines, file, () => splitLines(this.index.text(file) ?? ''));
  }

  symbolsOf(file: FileRef): readonly SymbolFacts[] {
    return this.index.facts(file)?.symbols ?? [];
  }

  roleOf(file: FileRef): FileRole {
    return remembered(this.#roles, file, () => roleOfPath(file.path));
  }

  pieceOfHit(hit: Hit): Piece {
    this.#roles.set(hit.file, hit.role);
    return hit.symbol
      ? this.pieceOfSymbol(hit.file, hit.symbolIndex)
      : this.#passage(hit.file, hit.startLine, hit.endLine);
  }

  /** A field stands for its type, and an overload's signature for the body that follows it. */
  pieceOfSymbol(file: FileRef, symbolIndex: number): Piece {
    const symbols = this.symbolsOf(file);
    const symbol = symbols[symbolIndex]!;
    if (isMember(symbol)) return this.pieceOfSymbol(file, symbol.parent);
    const next = symbols[symbolIndex + 1];
    if (symbol.form === 'signature' && next?.form && next.name === symbol.name)
      return this.pieceOfSymbol(file, symbolIndex + 1);
    if (!this.#pieces.has(symbol)) {
      const { kind, startLine, endLine } = symbol;
      const name = qualifiedName(symbols, symbolIndex);
      this.#pieces.set(symbol, { file, role: this.roleOf(file), symbolIndex, symbol, name, kind, startLine, endLine });
    }
    return this.#pieces.get(symbol)!;
  }

  pieceAt(file: FileRef, line: number): Piece {
    const at = symbolAtLine(this.symbolsOf(file), line);
    if (at >= 0) return this.pieceOfSymbol(file, at);
    const { lineCount = line } = this.index.facts(file) ?? {};
    return this.#passage(file, Math.max(1, line - PASSAGE_REACH), Math.min(lineCount, line + PASSAGE_REACH));
  }

  wholeFile(file: FileRef): Piece {
    return this.#passage(file, 1, this.index.facts(file)?.lineCount ?? 1);
  }

  /** The symbols of a file that pass a test. */
  piecesIn(file: FileRef, isWanted: (symbol: SymbolFacts) => boolean): Piece[] {
    const pieces = this.symbolsOf(file).flatMap((symbol, at) => (isWanted(symbol) ? this.pieceOfSymbol(file, at) : []));
    return [...new Set(pieces)];
  }

  /** Whether it only declares what other code implements. */
  isAbstract({ file, symbol }: Piece): boolean {
    const kinds = [symbol?.kind, symbol && this.symbolsOf(file)[symbol.parent]?.kind];
    return symbol?.form === 'signature' || kinds.includes('interface') || kinds.includes('trait');
  }

  methodsOf({ file, symbol, symbolIndex, name }: Piece): Piece[] {
    const isOwn = ({ parent, owner }: SymbolFacts): boolean => parent === symbolIndex || owner === name;
    return symbol ? this.piecesIn(file, (each) => isCallable(each.kind) && isOwn(each)) : [];
  }

  /** The symbol at a definition or a site of the graph. Undefined in the standard library, and between symbols. */
  symbolAt({ path, line }: { path: string; line: number }): Piece | undefined {
    const file = this.index.file(path);
    const at = file ? symbolAtLine(this.symbolsOf(file), line) : -1;
    return at < 0 ? undefined : this.pieceOfSymbol(file!, at);
  }

  /** Undefined for a passage, and in a language with no call graph. */
  definitionOf(piece: Piece): Definition | undefined {
    const source = piece.symbol && this.graph.project.load(piece.file);
    return (
      source && this.graph.definitionsIn(source, bareName(piece.symbol!)).find((each) => this.symbolAt(each) === piece)
    );
  }

  #passage(file: FileRef, startLine: number, endLine: number): Piece {
    const key = `${file.path}:${startLine}:${endLine}`;
    if (!this.#pieces.has(key)) {
      const name = nameOf(file.path);
      this.#pieces.set(key, { file, role: this.roleOf(file), symbolIndex: -1, name, kind: 'text', startLine, endLine });
    }
    return this.#pieces.get(key)!;
  }
}
