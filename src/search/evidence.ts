// A query, looked up in one corpus: the postings of everything that counts for a match, and what each is worth.
import { compoundOf, definitionTerm, splitWords, stemsOf } from '../syntax/terms/words.js';
import type { Query, QueryName } from './query.js';
import type { Corpus } from './scope.js';
import { FORM } from './weights.js';
import { type Form, formsOfTerms, formsOfWord } from './word-forms.js';

/** One thing to look for, in any of its forms. */
export interface Clue {
  label: string;
  forms: Form[];
  /** Its part of the query. The shares of the words add up to 1. */
  share: number;
}

export type NameClue = Clue & QueryName;

export interface Evidence {
  words: Clue[];
  /** Words run together: neighbours in the query, and its whole identifiers. */
  pairs: Clue[];
  names: NameClue[];
  phrases: Clue[];
  /** The words, other than filler, that no file in scope holds in any form. */
  absentWords: string[];
  /** For each form of a word: which word it stands for, and how well. */
  wordOfTerm: ReadonlyMap<string, { word: Clue; weight: number }>;
}

/** A word that no file holds says that the answer may be missing, but a typo should not drown the rest. */
const ABSENT_WORD_WEIGHT = 0.5;

export function gatherEvidence(query: Query, corpus: Corpus): Evidence {
  const { terms } = corpus;
  const absentWords: string[] = [];
  const words = query.words.map((word): Clue => {
    const forms = formsOfWord(terms, word);
    const files = filesHolding(forms, corpus);
    if (files === 0 && !word.isFiller) absentWords.push(word.text);
    const weight = (word.isFiller ? FORM.filler : 1) * (files === 0 ? ABSENT_WORD_WEIGHT : 1);
    return { label: word.text, forms, share: corpus.rarity(Math.max(1, files)) * weight };
  });
  const total = words.reduce((sum, { share }) => sum + share, 0);
  for (const word of words) word.share /= total;

  const shareOfStem = new Map(query.words.map((word, position) => [word.stem, words[position]!.share]));
  const shareOf = (text: string): number =>
    query.isName ? 1 : [...new Set(stemsOf(text))].reduce((sum, term) => sum + (shareOfStem.get(term) ?? 0), 0);

  const wholes = query.names.map(({ name }) => splitWords(name)).filter((parts) => parts.length > 2);
  const pairs = [...query.pairs, ...wholes].map((parts) => ({
    label: parts.join(' '),
    forms: formsOfTerms(terms, joinedTerms(parts)),
    share: shareOf(parts.join(' ')) / (query.isName ? query.pairs.length + wholes.length : 2),
  }));
  const names = query.names.map((name) => ({
    ...name,
    label: name.name,
    forms: formsOfTerms(terms, [[definitionTerm(name.name), 1]]),
    share: name.certainty * Math.sqrt(shareOf(`${name.qualifier ?? ''} ${name.name}`)),
  }));
  const phrases = query.phrases.map((key) => ({
    label: query.text,
    forms: [{ term: '', weight: 1, postings: terms.postings(key) }],
    share: 1 / Math.max(MIN_PHRASES, query.phrases.length),
  }));
  const isFound = ({ forms }: Clue): boolean => forms.some(({ postings }) => postings.slots.length > 0);
  return {
    words,
    pairs: pairs.filter(isFound),
    names: names.filter(isFound),
    phrases: phrases.filter(isFound),
    absentWords,
    wordOfTerm: indexForms(words),
  };
}

/** Three words in a row can match by chance, so they count for only part of a message. */
const MIN_PHRASES = 2;

/** "connection pool" may be `connectionPool` or `connectionpool`, and "parsing JSON" may be `parseJson`. */
function joinedTerms(parts: string[]): [string, number][] {
  const compound = compoundOf(parts);
  return [
    [compound, 1],
    [compound.slice(1), 1],
  ];
}

/** The count for the commonest full-weight form; looser forms count in part. */
function filesHolding(forms: Form[], { relativeLengths }: Corpus): number {
  let most = 0;
  for (const { weight, postings } of forms) {
    let files = 0;
    for (const slot of postings.slots) if (relativeLengths[slot]) files++;
    most = Math.max(most, files * weight);
  }
  return most;
}

function indexForms(words: Clue[]): Evidence['wordOfTerm'] {
  const wordOfTerm = new Map<string, { word: Clue; weight: number }>();
  for (const word of words) {
    for (const { term, weight } of word.forms) {
      if (weight > (wordOfTerm.get(term)?.weight ?? 0)) wordOfTerm.set(term, { word, weight });
    }
  }
  return wordOfTerm;
}

/** How much of a name the query accounts for, from 0 to 1: all of `RetryPolicy` for "policy for retries". */
export function nameCoverage(name: string, { wordOfTerm }: Evidence): number {
  const stems = stemsOf(name);
  const weights = stems.map((term) =>
    Math.max(wordOfTerm.get(term)?.weight ?? 0, wordOfTerm.get(`+${term}`)?.weight ?? 0),
  );
  const joined = wordOfTerm.get(compoundOf(splitWords(name)))?.weight ?? 0;
  return Math.max(joined, weights.reduce((sum, weight) => sum + weight, 0) / (stems.length || 1));
}
