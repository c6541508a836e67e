// The one budget fitter. It runs after a tool, and never runs the tool again.
import { maskSecrets } from '../files/secrets.js';
import { CHARS_PER_TOKEN, cutData, cutText, MAX_TOKENS, sizeOf } from './budget.js';
import { formatHint, type Hint } from './define-tool.js';
import { redact } from './redact.js';
import { Sizes } from './sizes.js';

// Kept back from a reply's room for its hints and the envelope.
const RESERVE_SHARE = 0.2;
const MAX_RESERVE_CHARS = 600;
const ENVELOPE_CHARS = 200;
/** What JSON spends on totals and paging, beside the content that a tool reads. */
const JSON_FIELDS_CHARS = 400;
/** A field of a hint's call that says where to go on from. */
const POSITION_FIELD = /^(?:\w*(?:offset|pageNumber)|page|start_?line)$/i;

/** The most characters for each form that the caller gets. */
export interface Budget {
  text?: number;
  data?: number;
}

export interface View {
  isEmpty(data: object): boolean;
  render(data: object): string;
  hints(data: object): Hint[];
}

export interface Fitted {
  data: object;
  hints: string[];
  /** The rendered answer with its hints; empty when the data form alone was asked for. */
  text: string;
  /** No size was small enough, so the text shows less than the data holds. */
  isTextCut?: boolean;
}

const lessReserve = (limit: number): number => limit - Math.min(MAX_RESERVE_CHARS, Math.floor(limit * RESERVE_SHARE));

const roomForData = (limit: number): number => limit - Math.min(ENVELOPE_CHARS, limit * RESERVE_SHARE);

/** How much content a tool may gather. */
export function roomForTool(textLimit: number, dataLimit = Infinity): number {
  const forData = lessReserve(roomForData(dataLimit));
  return Math.floor(Math.min(lessReserve(textLimit), Math.max(forData - JSON_FIELDS_CHARS, forData / 4)));
}

/** Takes the largest size of a result that the budget holds, masks it, and cuts whatever still overflows. */
export function fit(result: object, view: View, budget: Budget): Fitted & { isEmpty: boolean } {
  const fits = (data: object): boolean =>
    (budget.text === undefined || view.render(data).length <= lessReserve(budget.text)) &&
    (budget.data === undefined || sizeOf([data, view.hints(data).map(formatHint)]) <= roomForData(budget.data));
  const data = redact(result instanceof Sizes ? (result as Sizes<object>).largest(fits) : result);
  const hints = view.hints(data);
  return {
    isEmpty: view.isEmpty(data),
    ...(budget.data === undefined ? { data, hints: worded(hints) } : fitData(data, hints, budget.data)),
    ...(budget.text === undefined ? { text: '' } : fitText(view.render(data), hints, budget.text)),
  };
}

const worded = (hints: Hint[]): string[] => hints.map((hint) => maskSecrets(formatHint(hint)));

function cutNotice(limit: number): string {
  const canRaise = limit < MAX_TOKENS * CHARS_PER_TOKEN;
  const tokens = Math.floor(limit / CHARS_PER_TOKEN);
  return `Cut short at ${tokens} tokens: narrow the call${canRaise ? ' or raise max_tokens' : ''}.`;
}

function namesPosition(hint: Hint): boolean {
  if (typeof hint === 'string') return false;
  return Object.entries(hint.query).some(([field, value]) => typeof value === 'number' && POSITION_FIELD.test(field));
}

/** A tool's next page starts after all that it gave, so after a cut it would skip what was cut. */
const trueAfterCut = (hints: Hint[]): string[] => worded(hints.filter((hint) => !namesPosition(hint)));

const footerOf = (hints: string[]): string => hints.map((hint) => `\nhint: ${hint}`).join('');

/** The first hints, each whole, that take at most `limit` characters. */
function hintsWithin(hints: string[], limit: number, measure: (some: string[]) => number): string[] {
  const firstOver = hints.findIndex((_hint, position) => measure(hints.slice(0, position + 1)) > limit);
  return firstOver < 0 ? hints : hints.slice(0, firstOver);
}

function fitText(body: string, hints: Hint[], limit: number): Pick<Fitted, 'text' | 'isTextCut'> {
  const shortFooterOf = (all: string[]): string =>
    footerOf(hintsWithin(all, limit / 2, (some) => footerOf(some).length));
  const all = worded(hints);
  const footer = [footerOf(all), shortFooterOf(all)].find(({ length }) => body.length + length <= limit);
  if (footer !== undefined) return { text: body + footer };
  const tail = `\n${cutNotice(limit)}${shortFooterOf(trueAfterCut(hints))}`;
  return { text: cutText(body, limit - tail.length) + tail, isTextCut: true };
}

function fitData(data: object, given: Hint[], limit: number): Pick<Fitted, 'data' | 'hints'> {
  const room = roomForData(limit);
  const all = worded(given);
  const fitting = [all, hintsWithin(all, room / 3, sizeOf)].find((hints) => sizeOf([data, hints]) <= room);
  if (fitting) return { data, hints: fitting };
  const hints = [cutNotice(limit), ...hintsWithin(trueAfterCut(given), room / 6, sizeOf)];
  // Its pagination describes the uncut page, so a script that followed it would skip what was cut.
  const unpaged = Object.fromEntries(Object.entries(data).filter(([key]) => !/pagination$/i.test(key)));
  return { data: { ...cutData(unpaged, room - sizeOf(hints)), truncated: true }, hints };
}
