// The forms in which a query's word may appear in one project's code.
import type { PostingList } from '../model/posting-list.js';
import type { Terms } from '../model/terms.js';
import { COMPOUND_MARK, compoundOf, keyOf, stem as stemOf } from '../syntax/terms/words.js';
import type { QueryWord } from './query.js';
import { ABBREVIATIONS, SYNONYMS } from './vocabulary.js';

/** How much of a word's evidence each of its other forms gives. */
export const FORM = {
  abbreviation: 0.7,
  synonym: 0.3,
  /** `conn` for "connection". */
  shortened: 0.6,
  /** `authenticate` for "auth". */
  lengthened: 0.5,
  /** `kmalloc` for "alloc". */
  inside: 0.4,
};

const MIN_PREFIX = 3;
/** Shorter fragments turn up inside words by chance. */
const MIN_INFIX = 4;
const MAX_FRAGMENT_FORMS = 8;

export interface Form {
  term: string;
  /** From 0 to 1. */
  weight: number;
  postings: PostingList;
}

function formsOfTerms(terms: Terms, weighted: Weighted[]): Form[] {
  const best = new Map<string, number>();
  for (const [term, weight] of weighted) best.set(term, Math.max(weight, best.get(term) ?? 0));
  return [...best]
    .map(([term, weight]) => ({ term, weight, postings: terms.postings(keyOf(term)) }))
    .filter(({ weight, postings }) => weight > 0 && postings.slots.length + postings.unseenFiles > 0);
}

type Weighted = [term: string, weight: number];

/** "connection pool" may be `connectionPool` or `connectionpool`. */
export const joinedTerms = (words: string[]): Weighted[] => [
  [compoundOf(words), 1],
  [stemOf(words.join('')), 1],
];

export const ownTerms = ({ text, stem }: QueryWord): Weighted[] => [
  [stem, 1],
  [compoundOf([text]), 1],
];

export const listedTerms = ({ stem }: QueryWord): Weighted[] => [
  ...(ABBREVIATIONS.get(stem) ?? []).map((term): Weighted => [term, FORM.abbreviation]),
  ...(SYNONYMS.get(stem) ?? []).map((term): Weighted => [term, FORM.synonym]),
];

export function formsOfJoined(terms: Terms, words: string[]): Form[] {
  return formsOfTerms(terms, joinedTerms(words));
}

export function formsOfWord(terms: Terms, word: QueryWord, isExact: boolean): Form[] {
  const { joined, stem } = word;
  // To "log in" has little to do with logs.
  if (joined && isInNames(terms, joined))
    return formsOfTerms(terms, [
      [joined, 1],
      [COMPOUND_MARK + joined, 1],
      [stem, FORM.synonym],
    ]);
  if (isExact || /^\d/.test(word.text)) return formsOfTerms(terms, ownTerms(word));
  return formsOfTerms(terms, [
    ...ownTerms(word),
    ...listedTerms(word),
    ...shortenedForms(terms, word),
    ...longerForms(terms, word.stem),
  ]);
}

/** `conn` and `connect` for "connector": the more of the word is left, the likelier it is meant. */
function shortenedForms(terms: Terms, { text, stem }: QueryWord): [string, number][] {
  const forms: [string, number][] = [];
  for (let length = MIN_PREFIX; length < stem.length; length++) {
    const term = text.slice(0, length);
    if (isInNames(terms, term)) forms.push([term, FORM.shortened * Math.min(1, (length - 2) / 3)]);
  }
  return forms;
}

/** `authenticate` for "auth", `kmalloc` for "alloc". The shortest come first, as the closest. */
function longerForms(terms: Terms, stem: string): [string, number][] {
  if (stem.length < MIN_PREFIX) return [];
  const { nameWords } = terms;
  const needle = stem.length < MIN_INFIX ? `\n${stem}` : stem;
  const found: string[] = [];
  for (let at = nameWords.indexOf(needle); at >= 0;) {
    const end = nameWords.indexOf('\n', at + 1);
    const term = nameWords.slice(nameWords.lastIndexOf('\n', at) + 1, end);
    if (term !== stem) found.push(term);
    at = nameWords.indexOf(needle, end);
  }
  const forms: [string, number][] = [];
  for (const term of found.sort((a, b) => a.length - b.length)) {
    if (forms.length === MAX_FRAGMENT_FORMS) break;
    const weight = (term.startsWith(stem) ? FORM.lengthened : FORM.inside) * Math.min(1, (stem.length - 2) / 3);
    if (isInNames(terms, term)) forms.push([term, weight]);
  }
  return forms;
}

const isInNames = (terms: Terms, term: string): boolean => terms.postings(keyOf(term)).isInNames;
