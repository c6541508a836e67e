// What an answer should hold, and the answer that this gives in a certain room.
import { lineWindow } from '../../files/numbered-source.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FileRef } from '../../model/tree.js';
import { remembered } from '../../platform/collections.js';
import type { Piece } from '../../search/hits.js';
import { isCallable, symbolAtLine } from '../../syntax/facts.js';
import { isMember } from '../../syntax/terms/units.js';
import type { Answer, Lead, Place, Span, Step } from './answer.js';
import { condensedCost, exactCost, fold } from './fold.js';
import type { Inquiry } from './inquiry.js';
import { relatedTo, type Shown } from './threads.js';

/** In characters. Less source than this is a fragment, and a lead says as much. */
const LEAST_EXCERPT = 350;
const LEAST_LINES = 3;
/** What a heading, a lead or a step costs beside its path and its name. */
const PLACE_OVERHEAD = 14;
const USE_CHARS = 110;
/** In characters. Less source than this gains too little from being condensed. */
const MOST_EXACT = 1500;
/** A piece may take this many times its share to be whole, since a gap in it costs a second call. */
const STRETCH = 1.6;

export interface Entry {
  piece: Piece;
  /** Its share of the room for source. At 0 it is only named. */
  claim: number;
  /** Lines that the question points at. */
  marked?: number[];
  /** The line that uses what was asked about, which its lead quotes. */
  use?: { line: number; column: number };
  /** Whether the question names it, so that it is given whole before others get their share. */
  isAskedFor?: boolean;
  /** Whether that line is an import or a comment. */
  isIdle?: boolean;
  /** Whether it is only counted among the uses that are left out. */
  isCounted?: boolean;
  note?: string;
}

export interface Plan extends Pick<Answer, 'evidence'>, Partial<Omit<Answer, 'evidence' | 'spans' | 'leads'>> {
  /** Best first. */
  entries: Entry[];
  /** In characters. `related` is for what the names in the shown source lead to. */
  room: { source: number; leads: number; related?: number };
}

function whereIs(file: FileRef, snapshot: Snapshot): Pick<Span, 'path' | 'dataSource'> {
  return { path: file.path, dataSource: snapshot.locationOf(file)?.root.name };
}

export function placeOf(
  { file, name, kind, startLine, endLine }: Piece,
  snapshot: Snapshot,
): Place & Pick<Span, 'dataSource'> {
  return { ...whereIs(file, snapshot), name, kind, startLine, endLine };
}

/** Shows no line twice. */
class Excerpts {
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

  covers({ path, startLine, line = startLine }: Lead): boolean {
    return this.spans.some((span) => span.path === path && span.startLine <= line && line <= span.endLine);
  }

  /** In characters: all of it that is not shown yet. */
  costOf({ piece }: Entry): number {
    const lines = this.inquiry.linesOf(piece.file).slice(piece.startLine - 1, piece.endLine);
    const costs = lines.map((text, at) => (this.shows(piece.file, piece.startLine + at) ? 0 : this.costOfLine(text)));
    return costs.reduce((sum, cost) => sum + cost, costOfPlace(piece));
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

  #fold({ piece, marked = [], isAskedFor }: Entry, room: number): number[] {
    const { file, symbol, symbolIndex, kind, startLine, endLine } = piece;
    const { symbols = [] } = this.inquiry.snapshot.facts(file) ?? {};
    const lines = this.inquiry.linesOf(file).slice(startLine - 1, endLine);
    const fits = lines.reduce((sum, line) => sum + this.costOfLine(line), 0) <= room;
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

function leadOf({ piece, use, note }: Entry, inquiry: Inquiry): Lead {
  if (!use) return { ...placeOf(piece, inquiry.snapshot), note };
  const whole = inquiry.linesOf(piece.file)[use.line - 1] ?? '';
  const around = use.column - whole.search(/\S/);
  const text = lineWindow(whole.trim(), { around, width: USE_CHARS, path: piece.file.path });
  return { ...placeOf(piece, inquiry.snapshot), note, line: use.line, text };
}

const costOfLead = (lead: Lead, before: Lead[]): number =>
  (before.some(({ path }) => path === lead.path) ? 0 : lead.path.length) +
  lead.name.length +
  PLACE_OVERHEAD +
  (lead.text ?? lead.note ?? '').length;

/** Returns the characters that are left. */
function addSource(entries: Entry[], room: number, excerpts: Excerpts, told: Partial<Answer>): number {
  const wanted = entries.filter(({ claim }) => claim > 0);
  const costs = new Map(wanted.filter(({ isAskedFor }) => isAskedFor).map((each) => [each, excerpts.costOf(each)]));
  // What is asked for has its room set aside, the smallest first.
  const reserved = new Map<Entry, number>();
  let left = room;
  for (const [entry, cost] of [...costs].sort(([, a], [, b]) => a - b)) {
    reserved.set(entry, Math.min(cost, left / (costs.size - reserved.size)));
    left -= reserved.get(entry)!;
  }
  let claims = wanted.reduce((sum, { claim, isAskedFor }) => sum + (isAskedFor ? 0 : claim), 0);
  for (const entry of wanted) {
    let share = reserved.get(entry);
    if (share !== undefined) left += share;
    else {
      share = Math.max((left * entry.claim) / claims, Math.min(left, 2 * LEAST_EXCERPT));
      claims -= entry.claim;
      const whole = excerpts.costOf(entry) + (entry.note?.length ?? 0);
      if (whole <= Math.min(left, share * STRETCH)) share = Math.max(share, whole);
    }
    // The hops of a flow are an answer by themselves.
    const isFirst = excerpts.spans.length === 0 && (!told.flow?.length || !!told.trace);
    const isWorthIt = isFirst || share >= LEAST_EXCERPT || share === costs.get(entry) || (told.lookup && entry.marked);
    if (isWorthIt && (entry.isAskedFor || !excerpts.has(entry))) left -= excerpts.add(entry, share);
  }
  return left;
}

/** Short definitions become excerpts. Returns the rest as leads. */
function addRelated(room: number, excerpts: Excerpts, listed: Lead[], inquiry: Inquiry): Lead[] {
  const leads: Lead[] = [];
  const isListed = ({ path, line, startLine }: Lead): boolean =>
    [...listed, ...leads].some((each) => each.path === path && each.line === line && each.startLine === startLine);
  for (const entry of room > 0 ? relatedTo([...excerpts.pieces], (each) => excerpts.has(each), inquiry) : []) {
    const [lead, whole] = [leadOf(entry, inquiry), entry.claim > 0 ? excerpts.costOf(entry) : Infinity];
    if (whole <= room) room -= excerpts.add(entry, whole);
    else if (!isListed(lead) && costOfLead(lead, leads) <= room) {
      room -= costOfLead(lead, leads);
      leads.push(lead);
    }
    if (room < USE_CHARS) break;
  }
  return leads;
}

/** At a `scale` of 1 the plan has the room that it asks for. */
export function answerOf({ entries, room, ...told }: Plan, inquiry: Inquiry, scale: number): Answer {
  const mayCondense = !told.lookup && room.source > MOST_EXACT;
  const excerpts = new Excerpts(inquiry, mayCondense ? condensedCost : exactCost);
  const unspent = addSource(entries, room.source * scale, excerpts, told);
  const holdsOther = ({ piece: { file, symbol, startLine, endLine }, use }: Entry): boolean =>
    !use &&
    !!symbol &&
    !isCallable(symbol.kind) &&
    entries.some(({ piece }) => piece.file === file && piece.startLine > startLine && piece.endLine <= endLine);
  // A class is no lead beside one of its methods.
  const others = entries.filter((entry) => !excerpts.has(entry) && (!!told.lookup || !holdsOther(entry)));
  let left = room.leads * scale + (told.lookup ? Math.min(unspent, room.source / 4) : 0);
  const listed: Lead[] = [];
  for (const entry of others.filter(({ isCounted }) => !isCounted)) {
    const lead = leadOf(entry, inquiry);
    left -= costOfLead(lead, listed);
    if (left < 0) break;
    listed.push(lead);
  }
  const related = addRelated((room.related ?? 0) * scale, excerpts, listed, inquiry);
  const leads = [...listed, ...related].filter((lead) => !excerpts.covers(lead));
  const { snapshot } = inquiry;
  const flow = (told.flow ?? []).map((step): Step => {
    const file = snapshot.file(step.path);
    return file ? { ...step, ...whereIs(file, snapshot) } : step;
  });
  const lookup = told.lookup && { ...told.lookup, moreUses: told.lookup.moreUses + others.length - leads.length };
  const { spans } = excerpts;
  const isCondensed = mayCondense && spans.reduce((sum, { source }) => sum + source.length, 0) > MOST_EXACT;
  return { focus: [], absentWords: [], undefinedNames: [], ...told, flow, spans, leads, lookup, isCondensed };
}
