// A query, looked up in one corpus: the postings of everything that counts for a match, and what each is worth.
import type { PostingList } from '../model/posting-list.js';
import { remembered, sumOf } from '../platform/collections.js';
import type { Pace } from '../platform/pace.js';
import { compoundOf, definitionKey, splitWords, stemsOf } from '../syntax/terms/words.js';
import type { Corpus } from './corpus.js';
import type { Query, QueryName, QueryWord } from './query.js';
import { isFiller } from './weights.js';
import { FORM, type Form, formsOfJoined, formsOfWord } from './word-forms.js';

/** Below 1, because the words that a project is about are common in it and still matter. */
const RARITY_POWER = 0.75;
/** A word that no file holds says that the answer may be missing, but a typo should not drown the rest. */
const ABSENT_WORD_WEIGHT = 0.5;
const CACHED_NAMES = 20_000;

/**
 * Readings of one query: its title, the title's label, all of it, all but its pasted code, that code, its words as far
 * as they are the project's own terms, and the rarest of those.
 */
const VIEWS = ['title', 'area', 'all', 'prose', 'code', 'terms', 'rare'] as const;

/** One thing to look for, in any of its forms, with its part of each view. The words' parts add up to 1. */
export interface Clue extends Record<(typeof VIEWS)[number], number> {
  forms: Form[];
}

export interface WordClue extends Clue {
  word: QueryWord;
  label: string;
  /** Between its part of the title and of all. */
  share: number;
  /** How many files in scope hold it. Loose forms count in part. */
  files: number;
  /** Whether no file spells it. A shorter word or a synonym may still have matched. */
  isAbsent: boolean;
}

export interface NameClue extends QueryName {
  definitions: PostingList;
  /** How many files define it. */
  namesakes: number;
}

export interface Evidence {
  words: WordClue[];
  /** Neighbours in the query, run together. */
  pairs: Clue[];
  /** Its identifiers of several words, wherever they are written. */
  identifiers: (Clue & { name: string; files: number })[];
  /** Those that something defines. */
  names: NameClue[];
  phrases: { postings: PostingList; files: number }[];
  /** The title's words, other than filler, that no file in scope holds. */
  absentWords: string[];
  /** For each form of a word: which word it stands for, and how well. */
  wordOfTerm: ReadonlyMap<string, { word: WordClue; weight: number }>;
}

const NO_SHARES = { title: 0, area: 0, all: 0, prose: 0, code: 0, terms: 0, rare: 0 };
const damped = (count: number): number => count && 1 + Math.log(count);

export async function gatherEvidence(query: Query, corpus: Corpus, pace: Pace): Promise<Evidence> {
  const asked = await pace.map(query.names, (name) => {
    const definitions = corpus.terms.postings(definitionKey(name.name));
    return { ...name, definitions, namesakes: corpus.filesHolding(definitions) };
  });
  const names = asked.filter(({ namesakes }) => namesakes > 0);
  // Whoever spells out an identifier that exists wants neither synonyms nor parts of words.
  const isLookup = query.isName && names.some(({ name }) => splitWords(name).length > 1);
  const words = await wordClues(query, corpus, isLookup, pace);
  const phrases = await pace.map(query.phrases, (key) => corpus.terms.postings(key));
  return {
    words,
    pairs: await pace.step(() => pairClues(query, words, corpus)),
    identifiers: await pace.step(() => identifierClues(query, corpus)),
    names,
    phrases: phrases
      .map((postings) => ({ postings, files: corpus.filesHolding(postings) }))
      .filter(({ files }) => files),
    absentWords: words
      .filter(({ isAbsent, title, word }) => isAbsent && title > 0 && !isFiller(word.worth))
      .map(({ word }) => word.text),
    wordOfTerm: indexForms(words),
  };
}

async function wordClues(query: Query, corpus: Corpus, isLookup: boolean, pace: Pace): Promise<WordClue[]> {
  const clues = await pace.map(query.words, (word): WordClue => {
    const { title, label, prose, code } = word.counts;
    const forms = formsOfWord(corpus.terms, word, isLookup || title === 0 || isFiller(word.worth));
    const files = filesHolding(forms, corpus);
    const spellings = forms.filter(({ term, weight }) => weight >= FORM.abbreviation || term.includes(word.stem));
    const weight = word.worth * (files === 0 ? ABSENT_WORD_WEIGHT : 1) * rarityOf(files, corpus);
    const terms = weight * termhoodOf(forms) * (title > 0 ? 2 : damped(prose + code) / 2);
    return {
      word,
      forms,
      files,
      isAbsent: filesHolding(spellings, corpus) === 0,
      title: title && weight,
      area: label && weight,
      label: word.text,
      share: 0,
      all: weight * damped(2 * title + prose + code),
      prose: weight * damped(title + prose),
      code: weight * damped(code),
      terms,
      rare: terms * rarityOf(files, corpus) ** 2,
    };
  });
  return normalised(clues).map((clue) => ({ ...clue, share: (clue.title + clue.all) / 2 }));
}

/** From 0 to 1. Files that have a project's term repeat it, and name things by it. Plain English comes once here and there. */
function termhoodOf(forms: Form[]): number {
  let [files, repeats, named] = [0, 0, 0];
  for (const { weight, postings } of forms) {
    for (let row = 0; row < postings.slots.length; row++) {
      files += weight;
      repeats += weight * Math.log(Math.max(1, postings.textCount(row)));
      if (postings.nameCount(row) + postings.pathMark(row) > 0) named += weight;
    }
  }
  return files && Math.min(1, 0.05 + repeats / (files + 1) / 2 + Math.sqrt(named / (files + 1)));
}

/** In a sentence each word is in two pairs, so a pair has half of its words' shares. */
function pairClues({ pairs, isName }: Query, words: WordClue[], corpus: Corpus): Clue[] {
  const byStem = new Map(words.map((clue) => [clue.word.stem, clue]));
  return pairs
    .map(({ words: parts, isInTitle }) => {
      const held = stemsOf(parts.join(' ')).flatMap((term) => byStem.get(term) ?? []);
      const shareOf = (view: 'title' | 'all'): number =>
        isName ? 1 / pairs.length : sumOf(held, (clue) => clue[view]) / 2;
      const forms = formsOfJoined(corpus.terms, parts);
      return { ...NO_SHARES, forms, title: isInTitle ? shareOf('title') : 0, all: shareOf('all') };
    })
    .filter(({ forms }) => forms.length > 0);
}

function identifierClues({ names }: Query, corpus: Corpus): Evidence['identifiers'] {
  const clues = names.flatMap(({ name, isInTitle, count }) => {
    const parts = splitWords(name);
    const forms = parts.length > 1 ? formsOfJoined(corpus.terms, parts) : [];
    const files = filesHolding(forms, corpus);
    const weight = corpus.rarity(files);
    return files
      ? { ...NO_SHARES, name, forms, files, title: isInTitle ? weight : 0, all: weight * damped(count) }
      : [];
  });
  return normalised(clues);
}

function normalised<Each extends Clue>(clues: Each[]): Each[] {
  for (const view of VIEWS) {
    const total = sumOf(clues, (clue) => clue[view]);
    if (total > 0) for (const clue of clues as Clue[]) clue[view] /= total;
  }
  return clues;
}

const rarityOf = (files: number, corpus: Corpus): number =>
  corpus.rarity(Math.min(corpus.count, Math.max(1, files))) ** RARITY_POWER;

/** The count for the commonest full-weight form; looser forms count in part. */
function filesHolding(forms: Form[], corpus: Corpus): number {
  return Math.max(0, ...forms.map(({ weight, postings }) => weight * corpus.filesHolding(postings)));
}

function indexForms(words: WordClue[]): Evidence['wordOfTerm'] {
  const wordOfTerm = new Map<string, { word: WordClue; weight: number }>();
  for (const word of words) {
    for (const { term, weight } of word.forms) {
      if (weight > (wordOfTerm.get(term)?.weight ?? 0)) wordOfTerm.set(term, { word, weight });
    }
  }
  return wordOfTerm;
}

/** The terms of each word of a name, and of all its words run together. An LRU cache would cost more than it saves. */
const termsOfNames = new Map<string, { words: [stem: string, joined: string][]; whole: string }>();

/** How much of a name the title, and the whole query, account for: all of `RetryPolicy` for "policy for retries". */
export function nameCoverage(name: string, { wordOfTerm }: Evidence): { title: number; all: number } {
  if (termsOfNames.size > CACHED_NAMES) termsOfNames.clear();
  const { words, whole } = remembered(termsOfNames, name, () => ({
    words: stemsOf(name).map((term): [string, string] => [term, `+${term}`]),
    whole: compoundOf(splitWords(name)),
  }));
  const weightOf = (match: typeof joined, view: 'title' | 'all'): number =>
    match && match.word[view] > 0 ? match.weight : 0;
  const joined = wordOfTerm.get(whole);
  let [title, all] = [0, 0];
  for (const terms of words) {
    const match = wordOfTerm.get(terms[0]) ?? wordOfTerm.get(terms[1]);
    title += weightOf(match, 'title');
    all += weightOf(match, 'all');
  }
  const count = words.length || 1;
  return {
    title: Math.max(weightOf(joined, 'title'), title / count),
    all: Math.max(weightOf(joined, 'all'), all / count),
  };
}
