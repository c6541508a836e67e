// The lines that spell a text. The index narrows the files, and they are then read.
import { escapeRegex } from '../../files/bounded-regex.js';
import type { FileRole } from '../../files/roles.js';
import type { FileRef } from '../../model/tree.js';
import { matchAt } from '../../platform/patterns.js';
import type { Corpus } from '../../search/corpus.js';
import { formsOfJoined } from '../../search/word-forms.js';
import { compoundOf, keyOf, splitWords, stemsOf } from '../../syntax/terms/words.js';
import type { Inquiry } from './inquiry.js';

const MAX_READ_FILES = 40;
/** Apart from any name, since compiling a class of all letters takes longer than the search. */
const INSIDE_WORD = /(?<=[\p{L}\p{M}\d_$])[\p{L}\p{M}\d_$]/uy;
/** The rest come after these. */
const ROLES_FIRST: FileRole[] = ['source', 'declarations', 'legacy', 'data', 'tooling', 'example', 'test', 'docs'];

export interface Occurrence {
  file: FileRef;
  role: FileRole;
  line: number;
  column: number;
  text: string;
}

export interface Occurrences {
  /** Those in source come first. */
  lines: Occurrence[];
  /** How many more files have its words, and were not read. */
  unreadFiles: number;
}

export const rankOfRole = (role: FileRole): number => ROLES_FIRST.indexOf(role) + 1 || ROLES_FIRST.length + 1;

/** The files in which some one symbol or passage has all the words of a text. */
function slotsWithWords(text: string, corpus: Corpus): number[] {
  const joined = (text.match(/\w+/g) ?? []).map(splitWords).filter(({ length }) => length > 1);
  const terms = [...stemsOf(text), ...(/^[\0-\x7f]*$/.test(text) ? joined.map(compoundOf) : [])];
  const lists = terms.map((term) => corpus.terms.postings(keyOf(term))).sort((a, b) => a.slots.length - b.slots.length);
  return (lists[0]?.slots ?? []).filter((slot) => {
    let shared: Set<number> | undefined;
    return (
      corpus.files[slot] &&
      lists.every((list) => {
        const units = new Set<number>();
        list.forEachUnit(slot, (unit) => (shared?.has(unit) ?? true) && units.add(unit));
        return (shared = units).size > 0;
      })
    );
  });
}

/** `maxAge`, `MAX_AGE`, `max-age` and `maxage` are one setting to most programs. */
function anySpelling(text: string, corpus: Corpus): { source: string; slots: number[] } {
  const words = splitWords(text);
  const slots = formsOfJoined(corpus.terms, words).flatMap(({ postings }) => postings.slots);
  return { source: words.join('[-_]?'), slots: [...new Set([...slots, ...slotsWithWords(text, corpus)])] };
}

/** Each line's first match that cuts no word. */
function placesOf(pattern: RegExp, text: string): Pick<Occurrence, 'line' | 'column'>[] {
  const places: Pick<Occurrence, 'line' | 'column'>[] = [];
  let [line, start, end] = [0, 0, 0];
  for (let match = matchAt(pattern, text, 0); match; match = matchAt(pattern, text, Math.max(end, match.index + 1))) {
    const { index, 0: found } = match;
    if (found.includes('\n') || matchAt(INSIDE_WORD, text, index) || matchAt(INSIDE_WORD, text, index + found.length))
      continue;
    for (; end <= index; line++) [start, end] = [end, text.indexOf('\n', end) + 1 || text.length + 1];
    places.push({ line, column: index - start });
  }
  return places;
}

/** Not as a part of a longer word. */
export function occurrencesOf(
  text: string,
  inquiry: Inquiry,
  spelling: 'exact' | 'any' = 'exact',
  roles?: FileRole[],
): Occurrences {
  const { corpus } = inquiry.found.findings;
  const isLoose = spelling === 'any' && /^[a-z][\w-]*$/i.test(text) && splitWords(text).length > 1;
  const { source, slots } = isLoose
    ? anySpelling(text, corpus)
    : { source: escapeRegex(text), slots: slotsWithWords(text, corpus) };
  const pattern = new RegExp(source, isLoose ? 'gi' : 'g');
  const chances = new Map(inquiry.found.files.map(({ file, chance }) => [file, chance]));
  const files = slots
    .map((slot) => ({ file: corpus.files[slot]!, role: corpus.roleAt(slot) }))
    .filter(({ file, role }) => file && (roles?.includes(role) ?? true))
    .sort(
      (a, b) =>
        rankOfRole(a.role) - rankOfRole(b.role) ||
        (chances.get(b.file) ?? 0) - (chances.get(a.file) ?? 0) ||
        (a.file.path < b.file.path ? -1 : 1),
    );
  const lines = files.slice(0, MAX_READ_FILES).flatMap(({ file, role }) => {
    const places = placesOf(pattern, inquiry.snapshot.text(file) ?? '');
    const all = places.length > 0 ? inquiry.linesOf(file) : [];
    return places.flatMap(({ line, column }) =>
      line > all.length ? [] : { file, role, line, column, text: all[line - 1]! },
    );
  });
  return { lines, unreadFiles: Math.max(0, files.length - MAX_READ_FILES) };
}
