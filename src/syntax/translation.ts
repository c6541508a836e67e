// A template is read as the code that it stands for, and the facts of that code are then moved to the template's places.
import { countWhile } from '../platform/collections.js';
import type { FileFacts } from './facts.js';
import type { KeyFact, KeyKind } from './keys/facts.js';
import { blank, Lines } from './lines.js';
import type { TreeSymbols } from './symbols.js';
import { Field, type FileUses, Op, SiteField } from './uses/facts.js';

interface Piece {
  /** In the code. */
  start: number;
  /** In the template. All of a written piece stands at this one offset. */
  origin: number;
  sort: 'source' | 'copied' | 'written';
}

export class Translation {
  code = '';
  gap?: FileFacts['gap'];
  readonly #keys: KeyFact[] = [];
  readonly #pieces: Piece[] = [{ start: 0, origin: 0, sort: 'written' }];
  #latest = 0;
  #codeLines?: Lines;

  constructor(
    readonly text: string,
    private readonly lines: Lines,
  ) {}

  /** Takes over code whose definitions belong in the outline. Such pieces must come in the template's order. */
  source(start: number, end: number): this {
    return this.#add('source', this.text.slice(start, end), start, Math.max(start, end - 1));
  }

  copy(start: number, end: number): this {
    return this.#add('copied', this.text.slice(start, end), start, Math.max(start, end - 1));
  }

  /** Adds code that the template only implies. By default it stands where the last piece ends. */
  write(code: string, at = this.#latest): this {
    return this.#add('written', code, at, at);
  }

  consume(kind: KeyKind, name: string, at: number): void {
    this.#keys.push({ kind, side: 'consumes', name, line: this.lines.lineAt(at) });
  }

  /** Says that code from here on may be missed. */
  giveUp(reason: string, at: number): void {
    this.gap ??= { kind: 'partial', reason, line: this.lines.lineAt(at) };
  }

  /** The template with all but its `source` pieces blanked. */
  sourceInPlace(): string {
    let kept = '';
    this.#pieces.forEach(({ start, origin, sort }, at) => {
      if (sort === 'source')
        kept += blank(this.text.slice(kept.length, origin)) + this.code.slice(start, this.#pieces[at + 1]?.start);
    });
    return kept;
  }

  /** Where a stretch of the code is in the template, if it was taken over in one piece. */
  originOf(start: number, end: number): number | undefined {
    const piece = this.#pieceAt(start);
    return piece.sort !== 'written' && piece === this.#pieceAt(end - 1)
      ? piece.origin + start - piece.start
      : undefined;
  }

  /** Takes the symbols that only the translation has out of an outline. */
  prune({ symbols, symbolOfNode }: TreeSymbols): void {
    const all = symbols.splice(0);
    const [moved, holders] = [new Map<number, number>(), new Map<number, number>()];
    all.forEach((symbol, index) => {
      symbol.parent = holders.get(symbol.parent) ?? -1;
      if (this.#pieceAt(this.#offsetOf(symbol.nameLine, symbol.nameColumn)).sort === 'source')
        moved.set(index, symbols.push(symbol) - 1);
      holders.set(index, moved.get(index) ?? symbol.parent);
    });
    for (const [node, index] of symbolOfNode) {
      if (moved.has(index)) symbolOfNode.set(node, moved.get(index)!);
      else symbolOfNode.delete(node);
    }
  }

  /** Turns the facts of the code into those of the template. */
  restore(facts: FileFacts): void {
    for (const symbol of facts.symbols) {
      [symbol.nameLine, symbol.nameColumn] = this.#placeOf(symbol.nameLine, symbol.nameColumn);
      for (const key of ['leadLine', 'startLine', 'endLine'] as const) symbol[key] = this.#lineOf(symbol[key]);
    }
    if (facts.uses) this.#restoreUses(facts.uses);
    this.#restorePlaces([facts.keys, facts.gap], new Set());
    for (const row of [...(facts.keys?.constants ?? []), ...(facts.keys?.entries ?? [])]) row[1] = this.#lineOf(row[1]);
    const keys = [...(facts.keys?.keys ?? []), ...this.#keys].sort((a, b) => a.line - b.line);
    if (keys.length > 0) facts.keys = { ...facts.keys, keys };
    if (this.gap) facts.gap ??= this.gap;
  }

  #restoreUses({ sites, declarations, expressions }: FileUses): void {
    const move = (table: FileUses['sites'], line: number, column: number): void =>
      void ([table[line], table[column]] = this.#placeOf(table[line]!, table[column]!));
    for (let at = 0; at < sites.length; at += SiteField.Count) move(sites, at + SiteField.Line, at + SiteField.Column);
    for (let at = Field.Count; at < declarations.length; at += Field.Count) {
      if (declarations[at + Field.Line] === 0) continue;
      move(declarations, at + Field.Line, at + Field.Column);
      const endLine = this.#lineOf(declarations[at + Field.EndLine]!);
      declarations[at + Field.EndLine] = Math.max(endLine, declarations[at + Field.Line]!);
    }
    for (let at = 0; at < expressions.length; at += 3)
      if (expressions[at] === Op.Module) expressions[at + 2] = this.#lineOf(expressions[at + 2]!);
  }

  /** Every `line`, with its `column`, at any depth. Facts share some of their objects. */
  #restorePlaces(value: unknown, seen: Set<unknown>): void {
    if (typeof value !== 'object' || !value || seen.size === seen.add(value).size) return;
    const place = value as { line?: number; column?: number };
    if (place.line && place.column !== undefined) [place.line, place.column] = this.#placeOf(place.line, place.column);
    else if (place.line) place.line = this.#lineOf(place.line);
    for (const each of Object.values(value)) this.#restorePlaces(each, seen);
  }

  #add(sort: Piece['sort'], code: string, origin: number, latest: number): this {
    if (code) this.#pieces.push({ start: this.code.length, origin, sort });
    this.code += code;
    this.#latest = latest;
    return this;
  }

  #pieceAt(offset: number): Piece {
    const pieces = this.#pieces;
    return pieces[countWhile(pieces.length, (at) => pieces[at]!.start <= offset) - 1]!;
  }

  #offsetOf(line: number, column: number): number {
    return ((this.#codeLines ??= new Lines(this.code)).startOf(line) ?? this.code.length) + column;
  }

  #placeOf(codeLine: number, codeColumn: number): [line: number, column: number] {
    const offset = this.#offsetOf(codeLine, codeColumn);
    const { start, origin, sort } = this.#pieceAt(offset);
    const at = Math.max(0, Math.min(this.text.length - 1, origin + (sort === 'written' ? 0 : offset - start)));
    const line = this.lines.lineAt(at);
    return [line, at - this.lines.startOf(line)];
  }

  /** A line of code stands where it ends. */
  #lineOf(codeLine: number): number {
    return this.#placeOf(codeLine + 1, -1)[0];
  }
}
