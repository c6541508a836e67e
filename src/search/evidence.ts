// A query, looked up in one corpus: the postings of everything that counts for a match, and what each is worth.
import { compoundOf, definitionKey, splitWords, stemsOf } from '../syntax/terms/words.js';
import type { Query, QueryName } from './query.js';
import type { Corpus } from './corpus.js';
import { FILE, FORM } from './weights.js';
import { type Form, formsOfJoined, formsOfWord } from './word-forms.js';

/** One thing to look for, in any of its forms. */
export interface Clue {
  label: string;
  forms: Form[];
  /** Its part of the query. The shares of the words add up to 1. */
  share: number;
}

export type NameClue = Clue & QueryName;

export interface Evidence {
  /** Whether the query is one identifier that the code defines. */
  isLookup: boolean;
  words: Clue[];
  /** Words run together: neighbours in the query, and its whole identifiers. */
  pairs: Clue[];
  names: NameClue[];
  phrases: Clue[];
  /** The words, other than filler, that no file in scope holds. A shorter word or a synonym may still have matched. */
  absentWords: string[];
  /** For each form of a word: which word it stands for, and how well. */
  wordOfTerm: ReadonlyMap<string, { word: Clue; weight: number }>;
}

/** A word that no file holds says that the answer may be missing, but a typo should not drown the rest. */
const ABSENT_WORD_WEIGHT = 0.5;

export function gatherEvidence(query: Query, corpus: Corpus): Evidence {
  const isLookup = namesADefinition(query, corpus);
  const { words, absentWords } = wordClues(query, corpus, isLookup);
  const shareOfStem = new Map(query.words.map((word, position) => [word.stem, words[position]!.share]));
  const shareOf = (text: string): number =>
    query.isName ? 1 : [...new Set(stemsOf(text))].reduce((sum, term) => sum + (shareOfStem.get(term) ?? 0), 0);
  const exactly = (key: number): Form[] => [{ term: '', weight: 1, postings: corpus.terms.postings(key) }];
  const isFound = ({ forms }: Clue): boolean => forms.some(({ postings }) => postings.slots.length > 0);

  const joined = [
    ...query.pairs,
    ...query.names.map(({ name }) => splitWords(name)).filter((parts) => parts.length > 2),
  ];
  // In a question each word is in two pairs, so a pair has half of its words' shares.
  const pairs = joined.map((parts) => ({
    label: parts.join(' '),
    forms: formsOfJoined(corpus.terms, parts),
    share: shareOf(parts.join(' ')) / (query.isName ? joined.length : 2),
  }));
  // A name keeps much of its weight however long the question around it.
  const names = query.names.map(({ name, qualifier, certainty }) => ({
    name,
    qualifier,
    certainty,
    label: name,
    forms: exactly(definitionKey(name)),
    share: Math.sqrt(shareOf(`${qualifier ?? ''} ${name}`)),
  }));
  const phrases = query.phrases.map((key) => ({
    label: query.text,
    forms: exactly(key),
    share: 1 / query.phrases.length,
  }));
  return {
    isLookup,
    words,
    pairs: pairs.filter(isFound),
    names: names.filter(isFound),
    phrases: phrases.filter(isFound),
    absentWords,
    wordOfTerm: indexForms(words),
  };
}

/** Whoever spells out an identifier that exists wants neither synonyms nor parts of words. */
function namesADefinition({ isName, names }: Query, corpus: Corpus): boolean {
  const isDefined = (name: string): boolean => corpus.filesHolding(corpus.terms.postings(definitionKey(name))) > 0;
  return isName && names.some(({ name }) => splitWords(name).length > 1 && isDefined(name));
}

function wordClues(query: Query, corpus: Corpus, isLookup: boolean): Pick<Evidence, 'words' | 'absentWords'> {
  const absentWords: string[] = [];
  const words = query.words.map((word): Clue => {
    const forms = formsOfWord(corpus.terms, word, isLookup);
    const files = filesHolding(forms, corpus);
    const spellings = forms.filter(({ term, weight }) => weight >= FORM.abbreviation || term.includes(word.stem));
    if (!word.isFiller && filesHolding(spellings, corpus) === 0) absentWords.push(word.text);
    const weight = (word.isFiller ? FORM.filler : 1) * (files === 0 ? ABSENT_WORD_WEIGHT : 1);
    return {
      label: word.text,
      forms,
      share: weight * corpus.rarity(Math.min(corpus.count, Math.max(1, files))) ** FILE.rarityPower,
    };
  });
  const total = words.reduce((sum, { share }) => sum + share, 0);
  for (const word of words) word.share /= total;
  return { words, absentWords };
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
