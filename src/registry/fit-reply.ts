import { CHARS_PER_TOKEN, cutData, cutText, MAX_TOKENS, sizeOf } from './budget.js';

// Kept back from a tool's room for its hints and the envelope.
const RESERVE_SHARE = 0.2;
const MAX_RESERVE_CHARS = 600;
const ENVELOPE_CHARS = 200;
/** A field of a hint's call that says where to go on from. */
const POSITION_FIELD = /[{,]"(?:\w*(?:offset|pageNumber)|page|start_?line)":\d/i;

export interface Outcome {
  data: object;
  hints: string[];
}

export const roomForText = (limit: number): number =>
  limit - Math.min(MAX_RESERVE_CHARS, Math.floor(limit * RESERVE_SHARE));

const roomForData = (limit: number): number => limit - Math.min(ENVELOPE_CHARS, limit * RESERVE_SHARE);

/** How many times over its room the JSON form is. */
export const overflowOf = ({ data, hints }: Outcome, limit: number): number =>
  sizeOf([data, hints]) / roomForData(limit);

function cutNotice(limit: number): string {
  const canRaise = limit < MAX_TOKENS * CHARS_PER_TOKEN;
  return `Cut short at ${limit / CHARS_PER_TOKEN} tokens: narrow the call${canRaise ? ' or raise max_tokens' : ''}.`;
}

/** A tool's next page starts after all that it gave, so after a cut it would skip what was cut. */
const trueAfterCut = (hints: string[]): string[] => hints.filter((hint) => !POSITION_FIELD.test(hint));

const footerOf = (hints: string[]): string => hints.map((hint) => `\nhint: ${hint}`).join('');

/** The first hints, each whole, that take at most `limit` characters. */
function hintsWithin(hints: string[], limit: number, measure: (some: string[]) => number): string[] {
  const firstOver = hints.findIndex((_hint, position) => measure(hints.slice(0, position + 1)) > limit);
  return firstOver < 0 ? hints : hints.slice(0, firstOver);
}

export function fitText(body: string, hints: string[], limit: number): string {
  const shortFooterOf = (all: string[]): string =>
    footerOf(hintsWithin(all, limit / 2, (some) => footerOf(some).length));
  const footer = [footerOf(hints), shortFooterOf(hints)].find(({ length }) => body.length + length <= limit);
  if (footer !== undefined) return body + footer;
  const tail = `\n${cutNotice(limit)}${shortFooterOf(trueAfterCut(hints))}`;
  return cutText(body, limit - tail.length) + tail;
}

export function fitData({ data, hints: allHints }: Outcome, limit: number): Outcome {
  const room = roomForData(limit);
  const fitting = [allHints, hintsWithin(allHints, room / 3, sizeOf)].find((hints) => sizeOf([data, hints]) <= room);
  if (fitting) return { data, hints: fitting };
  const hints = [cutNotice(limit), ...hintsWithin(trueAfterCut(allHints), room / 6, sizeOf)];
  // Its pagination describes the uncut page, so a script that followed it would skip what was cut.
  const unpaged = Object.fromEntries(Object.entries(data).filter(([key]) => !/pagination$/i.test(key)));
  return { data: { ...cutData(unpaged, room - sizeOf(hints)), truncated: true }, hints };
}
