// What an answer should hold, and the answer that this gives in a certain room.
import { lineWindow } from '../../files/numbered-source.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FileRef } from '../../model/tree.js';
import { remembered } from '../../platform/collections.js';
import type { Piece } from '../../search/hits.js';
import { isCallable, symbolAtLine } from '../../syntax/facts.js';
import { isMember } from '../../syntax/terms/units.js';
import type { Answer, Lead, Place, Span, Step } from './answer.js';
import { costOf, fold } from './fold.js';
import type { Inquiry } from './inquiry.js';

/** In characters. Less source than this is a fragment, and a lead says as much. */
const LEAST_EXCERPT = 350;
const LEAST_LINES = 3;
/** What a heading, a lead or a step costs beside its path and its name. */
const PLACE_OVERHEAD = 14;
const USE_CHARS = 110;

export interface Entry {
  piece: Piece;
  /** Its share of the room for source. At 0 it is only named. */
  claim: number;
  /** Lines that the question points at. */
  marked?: number[];
  /** The line that uses what was asked about, which its lead quotes. */
  use?: { line: number; column: number };
  /** Whether it is only counted among the uses that are left out. */
  isCounted?: boolean;
  note?: string;
}

export interface Plan extends Pick<Answer, 'evidence'>, Partial<Omit<Answer, 'evidence' | 'spans' | 'leads'>> {
  /** Best first. */
  entries: Entry[];
  /** In characters. What the source leaves of its room goes to the leads. */
  room: { source: number; leads: number };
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
  readonly #shown = new Map<FileRef, Set<number>>();

  constructor(private readonly inquiry: Inquiry) {}

  shows(file: FileRef, line: number): boolean {
    return this.#shown.get(file)?.has(line) ?? false;
  }

  /** Returns the characters that it took. */
  add({ piece, marked = [], note }: Entry, room: number): number {
    const { file } = piece;
    const lines = this.inquiry.linesOf(file);
    const heading = costOfPlace(piece) + (note?.length ?? 0);
    const numbers = this.#fold(piece, marked, room - heading);
    const isFragment = numbers.length < Math.min(LEAST_LINES, piece.endLine - piece.startLine + 1);
    if (isFragment && this.spans.length > 0 && marked.length === 0) return 0;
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
    return numbers.reduce((sum, line) => sum + costOf(lines[line - 1]!), heading);
  }

  #fold(piece: Piece, marked: number[], room: number): number[] {
    const { file, symbol, symbolIndex, kind, startLine, endLine } = piece;
    const { symbols = [] } = this.inquiry.snapshot.facts(file) ?? {};
    const lines = this.inquiry.linesOf(file).slice(startLine - 1, endLine);
    const isWhole = symbol && (isCallable(symbol.kind) || lines.reduce((sum, line) => sum + costOf(line), 0) <= room);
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

/** At a `scale` of 1 the plan has the room that it asks for. */
export function answerOf({ entries, room, ...told }: Plan, inquiry: Inquiry, scale: number): Answer {
  const excerpts = new Excerpts(inquiry);
  const isShown = ({ piece: { file, symbol, startLine }, use, marked }: Entry): boolean =>
    excerpts.shows(file, use?.line ?? marked?.[0] ?? symbol?.nameLine ?? startLine);
  let left = room.source * scale;
  let claims = entries.reduce((sum, { claim }) => sum + claim, 0);
  for (const entry of entries.filter(({ claim }) => claim > 0)) {
    // The hops of a flow are an answer by themselves.
    const isFirst = excerpts.spans.length === 0 && (!told.flow?.length || !!told.trace);
    const share = Math.max((left * entry.claim) / claims, Math.min(left, 2 * LEAST_EXCERPT));
    claims -= entry.claim;
    if (!isFirst && share < LEAST_EXCERPT && !(told.lookup && entry.marked)) break;
    if (!isShown(entry)) left -= excerpts.add(entry, share);
  }

  const excerpted = new Set(excerpts.spans.map(({ path, of }) => `${path}:${of.startLine}:${of.name}`));
  const others = entries.filter(
    (entry) =>
      !isShown(entry) &&
      (entry.use || !excerpted.has(`${entry.piece.file.path}:${entry.piece.startLine}:${entry.piece.name}`)),
  );
  const named = new Set<string>();
  left = room.leads * scale + (told.lookup ? Math.min(left, room.source / 4) : 0);
  const leads: Lead[] = [];
  for (const entry of others.filter(({ isCounted }) => !isCounted)) {
    const lead = leadOf(entry, inquiry);
    left -=
      costOfPlace(entry.piece) - (named.has(lead.path) ? lead.path.length : 0) + (lead.text ?? lead.note ?? '').length;
    if (left < 0) break;
    named.add(lead.path);
    leads.push(lead);
  }
  const { snapshot } = inquiry;
  const flow = (told.flow ?? []).map((step): Step => {
    const file = snapshot.file(step.path);
    return file ? { ...step, ...whereIs(file, snapshot) } : step;
  });
  const lookup = told.lookup && { ...told.lookup, moreUses: told.lookup.moreUses + others.length - leads.length };
  return { focus: [], absentWords: [], undefinedNames: [], ...told, flow, spans: excerpts.spans, leads, lookup };
}
