// The source of an answer: which entries get how much of the room, and which of their lines.
import type { Snapshot } from '../../model/snapshot.js';
import type { FileRef } from '../../model/tree.js';
import { remembered, sumOf } from '../../platform/collections.js';
import type { Piece } from '../../search/hits.js';
import { isCallable, symbolAtLine } from '../../syntax/facts.js';
import { isMember } from '../../syntax/terms/units.js';
import type { Answer, Lead, Place, Span } from './answer.js';
import type { Entry } from './entry.js';
import { fold } from './fold.js';
import type { Inquiry } from './inquiry.js';
import type { Shown } from './threads.js';

/** In characters. Less source than this is a fragment, and a lead says as much. */
const LEAST_EXCERPT = 350;
const LEAST_LINES = 3;
/** What a heading, a lead or a step costs beside its path and its name. */
export const PLACE_OVERHEAD = 14;
/** To be whole, a piece may take this many times its share, or this many characters: a gap costs a second call. */
const STRETCH = { times: 1.6, chars: 1600 };
/** In characters. Of a long type or passage only the lines near a match tell anything. */
const MOST_OF_LONG_DATA = 700;
const OVERRUN = 1.6;
const DECORATOR = /^\s*(?:@|#?\[)\w/;

export function whereIs(file: FileRef, snapshot: Snapshot): Pick<Span, 'path' | 'dataSource'> {
  return { path: file.path, dataSource: snapshot.locationOf(file)?.root.name };
}

export function placeOf(
  { file, name, kind, startLine, endLine }: Piece,
  snapshot: Snapshot,
): Place & Pick<Span, 'dataSource'> {
  return { ...whereIs(file, snapshot), name, kind, startLine, endLine };
}

/** Shows no line twice. */
export class Excerpts {
  readonly spans: Span[] = [];
  readonly pieces: Shown[] = [];
  readonly #shown = new Map<FileRef, Set<number>>();

  constructor(
    private readonly inquiry: Inquiry,
    private readonly costOfLine: (line: string) => number,
  ) {}

  shows(file: FileRef, line: number): boolean {
    return this.#shown.get(file)?.has(line) ?? false;
  }

  /** Whether the line that an entry points at is shown, or else some of its piece. */
  has({ piece, use, marked }: Entry): boolean {
    const { file, symbol, symbolIndex, startLine } = piece;
    const isSame = (each: Piece): boolean =>
      each.file === file && each.symbolIndex === symbolIndex && each.startLine === startLine;
    return (
      this.shows(file, use?.line ?? marked?.[0] ?? symbol?.nameLine ?? startLine) ||
      (!use && this.pieces.some((each) => isSame(each.piece)))
    );
  }

  covers({ path, dataSource, startLine, line = startLine }: Lead): boolean {
    return this.spans.some(
      (span) => span.path === path && span.dataSource === dataSource && span.startLine <= line && line <= span.endLine,
    );
  }

  /** In characters: all of it that is not shown yet. */
  costOf({ piece, note = '' }: Entry): number {
    const startLine = this.#firstLineOf(piece);
    const lines = this.inquiry.linesOf(piece.file).slice(startLine - 1, piece.endLine);
    const costs = lines.map((text, at) => (this.shows(piece.file, startLine + at) ? 0 : this.costOfLine(text)));
    return costs.reduce((sum, cost) => sum + cost, costOfPlace(piece) + note.length);
  }

  /** Returns the characters that it took. */
  add(entry: Entry, room: number): number {
    const { piece, marked = [], note } = entry;
    const { file } = piece;
    const lines = this.inquiry.linesOf(file);
    const heading = costOfPlace(piece) + (note?.length ?? 0);
    const numbers = this.#fold(entry, room - heading);
    const isFragment = numbers.length < Math.min(LEAST_LINES, piece.endLine - piece.startLine + 1);
    if (isFragment && this.spans.length > 0 && marked.length === 0 && this.costOf(entry) > room) return 0;
    const { path, dataSource, ...of } = placeOf(piece, this.inquiry.snapshot);
    const shown = remembered(this.#shown, file, () => new Set());
    for (const startLine of numbers.filter((line, at) => numbers[at - 1] !== line - 1)) {
      let endLine = startLine;
      while (numbers.includes(endLine + 1)) endLine++;
      const own = marked.filter((line) => startLine <= line && line <= endLine);
      const source = lines.slice(startLine - 1, endLine).join('\n');
      this.spans.push({
        path,
        dataSource,
        startLine,
        endLine,
        source,
        of,
        note,
        marked: own.length > 0 ? own : undefined,
      });
    }
    for (const line of numbers) shown.add(line);
    this.pieces.push({ piece, lines: numbers, claim: entry.claim });
    return numbers.reduce((sum, line) => sum + this.costOfLine(lines[line - 1]!), heading);
  }

  /** Its decorators say when it runs and who may run it. Its documentation is left out. */
  #firstLineOf({ file, symbol, startLine }: Piece): number {
    const above = this.inquiry.linesOf(file).slice((symbol?.leadLine ?? startLine) - 1, startLine - 1);
    const first = above.findIndex((text) => DECORATOR.test(text));
    return first < 0 ? startLine : startLine - above.length + first;
  }

  #fold({ piece, marked = [], isAskedFor }: Entry, room: number): number[] {
    const { file, symbol, symbolIndex, kind, endLine } = piece;
    const startLine = this.#firstLineOf(piece);
    const { symbols = [] } = this.inquiry.snapshot.facts(file) ?? {};
    const lines = this.inquiry.linesOf(file).slice(startLine - 1, endLine);
    const fits = sumOf(lines, (line) => this.costOfLine(line)) <= room;
    const isWhole = symbol ? isCallable(symbol.kind) || fits : isAskedFor;
    // A long class's methods are places of their own.
    const isOthers = (line: number): boolean => {
      const inner = isWhole ? -1 : symbolAtLine(symbols, line);
      return inner > symbolIndex && !isMember(symbols[inner]!);
    };
    const matches = this.inquiry.found.matchedLines(piece);
    return fold(
      {
        firstLine: startLine,
        lines,
        headLine: symbol?.nameLine ?? marked[0] ?? matches[0]?.line ?? startLine,
        isAskedFor,
        costOf: this.costOfLine,
        isProse: kind === 'section' || file.language === 'text',
        matches: matches.map(({ line, score }) => ({ line, weight: score / matches[0]!.score })),
        anchors: marked.map((line) => ({ line, weight: 2 })),
        isHidden: (line) => this.shows(file, line) || (isOthers(line) && !marked.includes(line)),
      },
      room,
    );
  }
}

const costOfPlace = ({ file, name }: Piece): number => file.path.length + name.length + PLACE_OVERHEAD;

/** Returns the characters that are left. */
export function addSource(entries: Entry[], room: number, excerpts: Excerpts, told: Partial<Answer>): number {
  const wanted = entries.filter(({ claim }) => claim > 0);
  const costs = new Map(wanted.filter(({ isAskedFor }) => isAskedFor).map((each) => [each, excerpts.costOf(each)]));
  // What is asked for has its room set aside, the smallest first.
  const reserved = new Map<Entry, number>();
  // What is asked for may overrun the room, and then leaves none for the rest.
  let left = room * OVERRUN;
  for (const [entry, cost] of [...costs].sort(([, a], [, b]) => a - b)) {
    reserved.set(entry, Math.min(cost, left / (costs.size - reserved.size)));
    left -= reserved.get(entry)!;
  }
  left = Math.max(0, left - room * (OVERRUN - 1));
  let claims = sumOf(wanted, ({ claim, isAskedFor }) => (isAskedFor ? 0 : claim));
  for (const entry of wanted) {
    let share = reserved.get(entry);
    if (share !== undefined) left += share;
    else {
      share = Math.max((left * entry.claim) / claims, Math.min(left, 2 * LEAST_EXCERPT));
      claims -= entry.claim;
      const whole = excerpts.costOf(entry);
      const isLongData =
        !told.lookup && entry.piece.symbol && !isCallable(entry.piece.symbol.kind) && whole > STRETCH.chars;
      if (isLongData) share = Math.min(share, MOST_OF_LONG_DATA);
      else if (!told.lookup && whole <= Math.min(left, Math.max(share * STRETCH.times, STRETCH.chars)))
        share = Math.max(share, whole);
    }
    // The hops of a flow are an answer by themselves.
    const isFirst = excerpts.spans.length === 0 && (!told.flow?.length || !!told.trace);
    const isWorthIt = isFirst || share >= LEAST_EXCERPT || share === costs.get(entry) || (told.lookup && entry.marked);
    if (isWorthIt && (entry.isAskedFor || !excerpts.has(entry))) left -= excerpts.add(entry, share);
  }
  return left;
}
