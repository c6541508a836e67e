// A query, looked up in one corpus: the postings of everything that counts for a match, and what each is worth.
import { compoundOf, definitionKey, stem, splitWords, stemsOf } from '../syntax/terms/words.js';
import type { Query, QueryName } from './query.js';
import type { Corpus } from './corpus.js';
import { FILE, FORM } from './weights.js';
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
  const words = query.words.map((word, position): Clue => {
    const forms = formsOfWord(terms, word);
    const files = filesHolding(forms, corpus);
    if (files === 0 && !word.isFiller) absentWords.push(word.text);
    const weight = (word.isFiller ? FORM.filler : 1) * (files === 0 ? ABSENT_WORD_WEIGHT : 1);
    return {
      label: word.text,
      forms,
      share:
        ((FILE.rarityFloor + corpus.rarity(Math.max(1, files))) ** FILE.rarityPower * weight) /
        (1 + (FILE.position * position) / query.words.length),
    };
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
    forms: [{ term: '', weight: 1, postings: terms.postings(definitionKey(name.name)) }],
    share: Math.sqrt(shareOf(`${name.qualifier ?? ''} ${name.name}`)),
  }));
  const phrases = query.phrases.map((key) => ({
    label: query.text,
    forms: [{ term: '', weight: 1, postings: terms.postings(key) }],
    share: 1 / query.phrases.length,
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

/** "connection pool" may be `connectionPool` or `connectionpool`, and "parsing JSON" may be `parseJson`. */
function joinedTerms(parts: string[]): [string, number][] {
  const compound = compoundOf(parts);
  return [
    [compound, 1],
    [stem(parts.join('')), 1],
  ];
}

/** The count for the commonest full-weight form; looser forms count in part. */
function filesHolding(forms: Form[], corpus: Corpus): number {
  return Math.max(0, ...forms.map(({ weight, postings }) => weight * corpus.filesHolding(postings)));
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
