// What narrows a text search to the files that can match. As in a local signature, these are runs of word characters
// with their case folded. Among millions of files, many a large one has all the short runs of any name, so a fixed
// half of the longer runs is kept too.
import { type RequiredWords, requiredWordsOf } from '../files/text-search/required-words.js';
import { hashOn, hashOf, mix } from '../syntax/terms/words.js';

export const SHORT_GRAM = 4;
const LONG_GRAM = 7;
/** Fewer bits make a smaller dictionary, and a collision costs only a file that is read in vain. */
const HASH_BITS = 25;
/** OpenSearch refuses a query of over 1,024 clauses, and the scope needs some. */
const MAX_CLAUSES = 600;
const MAX_GRAMS_A_WORD = 24;
const WORD = new RegExp(`\\w{${SHORT_GRAM},}`, 'g');
const SEED = hashOf('');

function addGrams(word: string, grams: Set<number>): void {
  for (let at = 0; at + SHORT_GRAM <= word.length; at++) {
    const short = hashOn(SEED, word, at, at + SHORT_GRAM);
    grams.add(mix(short) >>> (32 - HASH_BITS));
    const long = at + LONG_GRAM <= word.length ? mix(hashOn(short, word, at + SHORT_GRAM, at + LONG_GRAM)) : 1;
    if ((long & 1) === 0) grams.add(long >>> (32 - HASH_BITS));
  }
}

function gramsOf(words: Iterable<string>): string[] {
  const grams = new Set<number>();
  for (const word of words) addGrams(word, grams);
  return Array.from(grams, (gram) => gram.toString(32));
}

export function gramsOfText(text: string): string {
  // The Kelvin sign and the long s match ASCII letters when case is ignored.
  return gramsOf(new Set(text.replaceAll('\u212a', 'k').replaceAll('\u017f', 's').match(WORD))).join(' ');
}

/** Conditions on the `files` index that every file with a match meets. None if any file might match. */
export function gramFilters(pattern: string, isLiteral: boolean): object[] {
  let room = MAX_CLAUSES;
  const filtersOf = (required: RequiredWords): object[] =>
    required.flatMap((part): object[] => {
      if (typeof part === 'string') {
        const grams = gramsOf([part]).slice(0, Math.min(room, MAX_GRAMS_A_WORD));
        room -= grams.length;
        return grams.map((gram) => ({ term: { grams: gram } }));
      }
      const options = part.map(filtersOf);
      if (options.some(({ length }) => length === 0)) return [];
      return options.length === 1
        ? options[0]!
        : [{ bool: { should: options.map((filter) => ({ bool: { filter } })) } }];
    });
  return filtersOf(requiredWordsOf(pattern, isLiteral));
}
