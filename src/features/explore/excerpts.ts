// Turns chosen pieces into spans of source, within the room that there is. No line is shown twice.
import type { FileRef } from '../../model/tree.js';
import { remembered } from '../../platform/collections.js';
import { isCallable, symbolAtLine, type SymbolFacts } from '../../syntax/facts.js';
import { lineWindow } from '../../files/numbered-source.js';
import type { Span } from './answer.js';
import { isContainer, isFunction, type Piece, placeOf } from './codebase.js';
import type { Findings } from './findings.js';
import { isCode } from './focus.js';
import { type Anchor, fold, type Foldable, glimpse } from './fold.js';
import { FOLD } from './weights.js';

/** What a line's mark, a fold's mark and a heading's range take in the text. */
const OVERHEAD = { line: 2, fold: 5, heading: 16 };
/** Less room than this holds nothing worth reading, unless it is all there is. */
const MIN_ROOM = 250;
/** Fewer lines than this are a glimpse, which has no declaration and no context. */
const MIN_LINES = 4;
/** In characters, with its number. Code seldom averages less. */
const SHORT_LINE = 20;
const SHRINK = 0.7;
/** A passage of prose is cut on a grid, so what it starts may end this far below it. */
const PROSE_RUN_ON = 20;

export class Excerpts {
  readonly spans: Span[] = [];
  readonly pieces: Piece[] = [];
  readonly #shown = new Map<FileRef, Set<number>>();

  constructor(
    private readonly findings: Findings,
    /** In characters. */
    public room: number,
  ) {}

  /** Whether it is in view already, on its own or as part of another piece. */
  holds(piece: Piece): boolean {
    if (this.pieces.includes(piece)) return true;
    const { file, symbol, startLine, endLine } = piece;
    const shown = this.#shownIn(file);
    return symbol ? shown.has(symbol.nameLine) : [...shown].some((line) => line >= startLine && line <= endLine);
  }

  /** Shows up to `most` lines of a piece, fewer if room is short. */
  add(piece: Piece, most: number): void {
    if (this.room < MIN_ROOM && this.spans.length > 0) return;
    const source = this.findings.ties.codebase.linesOf(piece.file);
    const shown = this.#shownIn(piece.file);
    const foldable = this.#foldable(piece, source, most);
    const isPartlyShown = foldable.lines.some((_, at) => shown.has(foldable.firstLine + at));
    if (most < MIN_LINES) {
      if (!isPartlyShown) this.#show(piece, glimpse(foldable, Math.round(most)), source);
      return;
    }
    for (let count = Math.min(most, Math.max(MIN_LINES, this.room / SHORT_LINE)); count >= MIN_LINES; count *= SHRINK) {
      const lines = fold(foldable, count).filter((line) => !shown.has(line));
      if (lines.length < (isPartlyShown ? MIN_LINES : 1) || this.#show(piece, lines, source)) return;
    }
  }

  /** Returns whether there was room. */
  #show(piece: Piece, lines: number[], source: readonly string[]): boolean {
    if (lines.length === 0) return false;
    const spans = spansOf(piece, lines, source, this.#pinnedLines(piece));
    if (sizeOf(spans) > this.room) return false;
    this.room -= sizeOf(spans);
    this.spans.push(...spans);
    this.pieces.push(piece);
    for (const line of lines) this.#shownIn(piece.file).add(line);
    return true;
  }

  #shownIn(file: FileRef): Set<number> {
    return remembered(this.#shown, file, () => new Set());
  }

  #pinnedLines({ file }: Piece): number[] {
    return this.findings.pins.flatMap(({ piece, line }) => (piece.file === file && line ? line : []));
  }

  /** The lines that the question points at, and those that tie the piece to the rest of the answer. */
  #anchors(piece: Piece, most: number): Anchor[] {
    const { ties, chosen, pins, path } = this.findings;
    // A brief excerpt has no room for its calls, so they are not resolved.
    const uses = isFunction(piece) && most >= FOLD.briefLines ? ties.usedBy(piece) : [];
    const usesOfPinned = pins.flatMap((pin) => (isFunction(pin.piece) ? [] : ties.usersOf(pin.piece)));
    return [
      ...this.#pinnedLines(piece).map((line) => ({ line, weight: FOLD.pin })),
      ...usesOfPinned.flatMap((tie) => (tie.piece === piece ? { line: tie.line, weight: FOLD.pin } : [])),
      ...path.flatMap((link) =>
        link.piece === piece && link.callLine ? { line: link.callLine, weight: FOLD.call } : [],
      ),
      ...uses.flatMap((tie) =>
        chosen.has(tie.piece) ? { line: tie.line, weight: FOLD.call * chosen.get(tie.piece)! } : [],
      ),
    ];
  }

  #foldable(piece: Piece, source: readonly string[], most: number): Foldable {
    const { symbol, role, file } = piece;
    const isProse = symbol ? symbol.kind === 'section' : role === 'docs' || !isCode(file);
    const firstLine = symbol?.leadLine ?? piece.startLine;
    const lastLine = isProse && !symbol ? paragraphEnd(source, piece.endLine) : piece.endLine;
    const matches = this.findings.matchedLines(piece);
    const isOutline = isContainer(piece.kind) && lastLine - firstLine > most;
    const symbols = this.findings.ties.codebase.symbolsOf(file);
    const shown = this.#shownIn(file);
    return {
      firstLine,
      lines: source.slice(firstLine - 1, lastLine),
      headLine: symbol?.nameLine ?? firstLine,
      isProse,
      matches: matches.map(({ line, score }) => ({ line, weight: score / matches[0]!.score })),
      anchors: this.#anchors(piece, most).filter(({ line }) => line >= firstLine && line <= lastLine),
      isHidden: (line) => shown.has(line) || (isOutline && isInMethodBody(line, piece, symbols)),
    };
  }
}

/** A long type is shown as an outline: its methods are pieces of their own. */
function isInMethodBody(line: number, type: Piece, symbols: readonly SymbolFacts[]): boolean {
  for (let at = symbolAtLine(symbols, line); at > type.symbolIndex; at = symbols[at]!.parent) {
    if (isCallable(symbols[at]!.kind) && line !== symbols[at]!.nameLine) return true;
  }
  return false;
}

/** An indented example belongs to the paragraph above it. */
function paragraphEnd(source: readonly string[], line: number): number {
  const ahead = source.slice(line, line + PROSE_RUN_ON);
  const end = ahead.findIndex((text, at) => !text.trim() && /^\S/.test(ahead[at + 1] ?? 'end'));
  return line + (end < 0 ? ahead.length : end);
}

function spansOf(piece: Piece, lines: number[], source: readonly string[], pinned: number[]): Span[] {
  const { path, ...place } = placeOf(piece);
  const of = {
    ...place,
    startLine: piece.symbol?.leadLine ?? lines[0]!,
    endLine: piece.symbol?.endLine ?? lines.at(-1)!,
  };
  const starts = lines.filter((line, at) => lines[at - 1] !== line - 1);
  const ends = lines.filter((line, at) => lines[at + 1] !== line + 1);
  return starts.map((startLine, at) => {
    const endLine = ends[at]!;
    const texts = source.slice(startLine - 1, endLine).map((line) => lineWindow(line, { path }));
    const marked = pinned.filter((line) => line >= startLine && line <= endLine);
    return { path, startLine, endLine, source: texts.join('\n'), of, marked: marked.length > 0 ? marked : undefined };
  });
}

function sizeOf(spans: Span[]): number {
  const { path, of } = spans[0]!;
  return spans.reduce(
    (sum, { source, startLine, endLine }) =>
      sum + source.length + (endLine - startLine + 1) * (String(endLine).length + OVERHEAD.line) + OVERHEAD.fold,
    path.length + of.name.length + OVERHEAD.heading,
  );
}
