// What an answer should hold, and the answer that this gives in a certain room.
import { sumOf } from '../../platform/collections.js';
import { lineWindow } from '../../files/numbered-source.js';
import { isCallable } from '../../syntax/facts.js';
import type { Answer, Lead, Step } from './answer.js';
import type { Entry } from './entry.js';
import { addSource, Excerpts, PLACE_OVERHEAD, placeOf, whereIs } from './excerpts.js';
import { condensedCost, exactCost } from './fold.js';
import type { Inquiry } from './inquiry.js';
import { isData } from './lookup.js';
import type { Mentions } from './mentions.js';
import { relatedTo } from './threads.js';

/** In characters: how much of a line a lookup quotes, among many, and any other answer. */
const QUOTE_CHARS = { lookup: 110, other: 180 };
/** In characters. Less source than this gains too little from being condensed. */
const MOST_EXACT = 1500;
/** In characters. A longer function is only named, and a longer table is folded. */
const MOST_OF_RELATED = 1100;
const START_OF_TABLE = 550;
/** Of a name's lines, so many are quoted if there is no room for all. */
const SOME_MENTIONS = 3;

export interface Plan extends Pick<Answer, 'evidence'>, Partial<Omit<Answer, 'evidence' | 'spans' | 'leads'>> {
  /** Best first. */
  entries: Entry[];
  mentions?: Mentions[];
  /** In characters. `related` is for what the names in the shown source lead to. */
  room: { source: number; leads: number; mentions?: number; related?: number };
}

/** Names or quotes each place once. */
class Leads {
  readonly all: Lead[] = [];

  constructor(
    private readonly inquiry: Inquiry,
    private readonly width: number,
  ) {}

  /** In characters. */
  costOf(entry: Entry): number {
    const lead = this.#leadOf(entry);
    const inFile = this.all.filter(({ path, dataSource }) => path === lead.path && dataSource === lead.dataSource);
    if (inFile.some(({ line, startLine }) => line === lead.line && startLine === lead.startLine)) return 0;
    const { path, name, note = '', text = note } = lead;
    return (inFile.length > 0 ? 0 : path.length) + name.length + PLACE_OVERHEAD + text.length;
  }

  /** Returns the characters that it took. */
  add(entry: Entry): number {
    const cost = this.costOf(entry);
    if (cost > 0) this.all.push(this.#leadOf(entry));
    return cost;
  }

  #leadOf({ piece, use, note }: Entry): Lead {
    const place = { ...placeOf(piece, this.inquiry.snapshot), note };
    if (!use) return place;
    const whole = this.inquiry.linesOf(piece.file)[use.line - 1] ?? '';
    const around = use.column - whole.search(/\S/);
    const text = lineWindow(whole.trim(), { around, width: this.width, path: piece.file.path });
    return { ...place, line: use.line, text };
  }
}

/** Returns the names all of whose lines are now shown or quoted. */
function addMentions(mentions: Mentions[], room: number, excerpts: Excerpts, leads: Leads): string[] {
  const wanted = mentions.map((each) => ({ ...each, entries: each.entries.filter((entry) => !excerpts.has(entry)) }));
  const complete: string[] = [];
  for (const { name, entries, isAll } of wanted.sort((a, b) => a.entries.length - b.entries.length)) {
    const fits = sumOf(entries, (entry) => leads.costOf(entry)) <= room;
    if (fits && isAll) complete.push(name);
    for (const entry of fits ? entries : entries.slice(0, SOME_MENTIONS))
      if (fits || leads.costOf(entry) <= room) room -= leads.add(entry);
  }
  return complete;
}

/** Short definitions become excerpts, and the rest leads. */
function addRelated(room: number, excerpts: Excerpts, leads: Leads, inquiry: Inquiry): void {
  let wasAdded = false;
  for (const entry of relatedTo([...excerpts.pieces], (each) => excerpts.has(each), inquiry)) {
    if (!entry.continues && room < QUOTE_CHARS.lookup) break;
    const whole = entry.claim > 0 ? excerpts.costOf(entry) : Infinity;
    if (!entry.continues) wasAdded = leads.costOf(entry) <= room;
    if (whole <= Math.min(room, MOST_OF_RELATED)) room -= excerpts.add(entry, whole);
    else if (whole < Infinity && isData(entry.piece) && room >= START_OF_TABLE)
      room -= excerpts.add(entry, START_OF_TABLE);
    else if (wasAdded) room -= leads.add(entry);
  }
}

/** At a `scale` of 1 the plan has the room that it asks for. */
export function answerOf({ entries, mentions = [], room, ...told }: Plan, inquiry: Inquiry, scale: number): Answer {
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
  const named = new Leads(inquiry, QUOTE_CHARS[told.lookup ? 'lookup' : 'other']);
  for (const entry of others.filter(({ isCounted }) => !isCounted)) {
    if (named.costOf(entry) > left) break;
    left -= named.add(entry);
  }
  const complete = addMentions(mentions, (room.mentions ?? 0) * scale, excerpts, named);
  if (room.related) addRelated(room.related * scale, excerpts, named, inquiry);
  const leads = named.all.filter((lead) => !excerpts.covers(lead));
  const { snapshot } = inquiry;
  const flow = (told.flow ?? []).map((step): Step => {
    const file = snapshot.file(step.path);
    return file ? { ...step, ...whereIs(file, snapshot) } : step;
  });
  const lookup = told.lookup && { ...told.lookup, moreUses: told.lookup.moreUses + others.length - leads.length };
  const { spans } = excerpts;
  const isCondensed = mayCondense && sumOf(spans, ({ source }) => source.length) > MOST_EXACT;
  return {
    focus: [],
    absentWords: [],
    undefinedNames: [],
    ...told,
    flow,
    spans,
    leads,
    lookup,
    isCondensed,
    complete: complete.length > 0 ? complete : undefined,
  };
}
