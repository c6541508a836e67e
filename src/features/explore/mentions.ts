// The lines of source that have a name which the question spells out. They spare a text search for it.
import { splitWords } from '../../syntax/terms/words.js';
import type { Entry } from './entry.js';
import type { Inquiry } from './inquiry.js';
import { entriesOfUses } from './lookup.js';
import { occurrencesOf } from './occurrences.js';

const MAX_LINES = 20;
const MAX_LINES_OF_WORD = 10;
/** A lookup is the place for a name with more lines than that. Here it gets a few of those that assign it. */
const SOME_LINES = 3;

export interface Mentions {
  name: string;
  entries: Entry[];
  /** Whether the source has no others, but for imports, comments and tests. */
  isAll: boolean;
}

/** `spelling` is `any` for what may be a setting. */
export function mentionsOf(name: string, spelling: 'exact' | 'any', inquiry: Inquiry): Mentions[] {
  const { lines, unreadFiles } = occurrencesOf(name, inquiry, spelling, ['source']);
  const entries = entriesOfUses(lines, inquiry).filter(({ isIdle, isTest }) => !isIdle && !isTest);
  // A name of one word that is on many lines has many meanings.
  if (splitWords(name).length < 2 && (unreadFiles > 0 || entries.length > MAX_LINES_OF_WORD)) return [];
  const isAll = unreadFiles === 0 && entries.length <= MAX_LINES;
  const defines = ({ piece: { symbol }, use }: Entry): boolean =>
    symbol?.name === name && symbol.nameLine === use!.line;
  const isAssigned = ({ piece, use }: Entry): boolean =>
    /^ *:?=[^=>]/.test(inquiry.linesOf(piece.file)[use!.line - 1]!.split(name)[1] ?? '');
  const telling = (isAll ? entries : entries.filter(isAssigned).slice(0, SOME_LINES)).sort(
    (a, b) => Number(defines(b)) - Number(defines(a)),
  );
  return entries.length > 0 ? [{ name, entries: telling, isAll }] : [];
}
