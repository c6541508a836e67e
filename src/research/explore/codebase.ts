// The project as one question sees it: pieces of files, and how they map to the call graph.
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { IndexedFile } from '../../index/indexed-file.js';
import type { ProjectIndex } from '../../index/project-index.js';
import type { Hit } from '../../search/hits.js';
import { qualifiedName, symbolAtLine, type SymbolFacts } from '../../syntax/facts.js';
import { roleOfPath } from '../../syntax/terms/file-role.js';
import { isMember } from '../../syntax/terms/units.js';
import { nameOf } from '../../workspace/listing/entry.js';

/** How far a passage reaches each way from a line that no symbol holds. */
const PASSAGE_REACH = 10;

/** A symbol or a passage. There is one object for each, so identity compares them. */
export type Piece = Pick<Hit, 'file' | 'role' | 'symbolIndex' | 'symbol' | 'name' | 'kind' | 'startLine' | 'endLine'>;

export class Codebase {
  readonly index: ProjectIndex;
  readonly #pieces = new Map<string, Piece>();

  constructor(readonly graph: Graph) {
    this.index = graph.index;
  }

  symbolsOf(file: IndexedFile): readonly SymbolFacts[] {
    return this.index.facts(file)?.symbols ?? [];
  }

  pieceOfHit(hit: Piece): Piece {
    const key = `${hit.file.id}:${hit.symbolIndex}:${hit.startLine}`;
    if (!this.#pieces.has(key)) this.#pieces.set(key, hit);
    return this.#pieces.get(key)!;
  }

  pieceOfSymbol(file: IndexedFile, symbolIndex: number): Piece {
    const symbols = this.symbolsOf(file);
    const symbol = symbols[symbolIndex]!;
    const { kind, startLine, endLine } = symbol;
    const name = qualifiedName(symbols, symbolIndex);
    return this.pieceOfHit({ file, role: roleOfPath(file.path), symbolIndex, symbol, name, kind, startLine, endLine });
  }

  pieceAt(file: IndexedFile, line: number): Piece {
    const symbols = this.symbolsOf(file);
    const at = symbolAtLine(symbols, line);
    if (at >= 0) return this.pieceOfSymbol(file, isMember(symbols[at]!) ? symbols[at]!.parent : at);
    return this.pieceOfHit({
      file,
      role: roleOfPath(file.path),
      symbolIndex: -1,
      name: nameOf(file.path),
      kind: 'text',
      startLine: Math.max(1, line - PASSAGE_REACH),
      endLine: Math.min(this.index.facts(file)?.lineCount ?? line, line + PASSAGE_REACH),
    });
  }

  /** Undefined for what the standard library defines. */
  pieceOfDefinition({ path, line }: Definition): Piece | undefined {
    const file = this.index.file(path);
    return file && this.pieceAt(file, line);
  }

  /** Undefined for a passage, and in a language with no call graph. */
  definitionOf({ file, symbol }: Piece): Definition | undefined {
    const source = symbol && this.graph.project.load(file);
    if (!source) return undefined;
    const namesakes = this.graph.definitionsIn(source, symbol.name.split('.').at(-1));
    return (
      namesakes.find(({ line }) => line === symbol.nameLine) ??
      (symbol.form
        ? namesakes.find((each) => each.qualifiedName === this.pieceAt(file, symbol.nameLine).name)
        : undefined)
    );
  }
}
