// What a query asks for, from its text alone.
import { uniqueBy } from '../platform/collections.js';
import type { FileRole } from '../files/roles.js';
import { phraseKeys } from '../syntax/terms/phrases.js';
import { isContentWord, isUnspaced, splitWords, stem } from '../syntax/terms/words.js';
import { FILLER_STEMS, LANGUAGE_WORDS, ROLE_WORDS } from './vocabulary.js';

/** Each word costs a few look-ups, so a pasted page is read only this far. */
const MAX_WORDS = 48;
const MAX_PHRASES = 64;
const MAX_NAMES = 24;

const TOKEN = /[\p{L}\p{M}\d_$]+(?:(?:\.|::|#|->|\\)[\p{L}_$][\p{L}\p{M}\d_$]*)*/gu;
const QUALIFIER_MARK = /\.|::|#|->|\\/;
const CODE_SPELLING = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[_$]/u;

export interface QueryWord {
  text: string;
  stem: string;
  /** Whether it only frames the question, as "implemented" does. */
  isFiller: boolean;
  /** Stems that code may have in its place, and how much of its evidence each gives. */
  paraphrases?: [stem: string, weight: number][];
}

/** Something that the code may define under just this name. */
export interface QueryName {
  name: string;
  /** `Cart` in `Cart.total`. */
  qualifier?: string;
  /** From 0 to 1: `retryDelay` is surely a name, `Logger` probably, `logger` perhaps. */
  certainty: number;
}

export interface Query {
  text: string;
  /** Whether the whole query is one name, such as `Cart.total`. */
  isName: boolean;
  /** Each stem once, without stop words. */
  words: QueryWord[];
  names: QueryName[];
  /** Neighbouring words, which code may have run together. */
  pairs: [string, string][];
  /** The keys of each three words in a row, which find messages. */
  phrases: number[];
  /** Kinds of file that are ranked down unless asked for, and are asked for. */
  roles: FileRole[];
  /** The ids of the languages that it names. */
  languages: string[];
}

const CERTAINTY = { code: 1, capitalised: 0.6, plain: 0.2 };

export function analyseQuery(query: string): Query {
  const text = query.trim();
  const tokens = [...text.matchAll(TOKEN)];
  const isName = tokens.length === 1 && !isUnspaced(text);
  const allWords = splitWords(text);
  const words = uniqueBy(allWords.filter(isContentWord).map(wordOf), (word) => word.stem).slice(0, MAX_WORDS);
  const names = tokens.flatMap((token) => namesIn(token, text, isName)).sort((a, b) => b.certainty - a.certainty);
  return {
    text,
    isName,
    words,
    names: uniqueBy(names, ({ name }) => name).slice(0, MAX_NAMES),
    pairs: uniqueBy(pairsOf(allWords), String).slice(0, MAX_WORDS),
    phrases: [...new Set(phraseKeys(text))].slice(0, MAX_PHRASES),
    roles: isName ? [] : ROLE_WORDS.filter(([, pattern]) => pattern.test(text)).map(([role]) => role),
    languages: isName ? [] : LANGUAGE_WORDS.flatMap(([ids, pattern]) => (pattern.test(text) ? ids : [])),
  };
}

function wordOf(text: string): QueryWord {
  const wordStem = stem(text);
  return { text, stem: wordStem, isFiller: FILLER_STEMS.has(wordStem) };
}

function namesIn({ 0: token, index }: RegExpExecArray, text: string, isWholeQuery: boolean): QueryName[] {
  const [name = '', qualifier] = token.split(QUALIFIER_MARK).reverse();
  const isMarkedAsCode = text[index - 1] === '`' || text[index + token.length] === '(';
  if (isWholeQuery || qualifier || isMarkedAsCode || CODE_SPELLING.test(name)) {
    return [{ name, qualifier, certainty: CERTAINTY.code }];
  }
  const word = name.toLowerCase();
  if (!isContentWord(word) || /^\d/.test(word) || FILLER_STEMS.has(stem(word))) return [];
  return [{ name, certainty: /^\p{Lu}\p{Ll}/u.test(name) ? CERTAINTY.capitalised : CERTAINTY.plain }];
}

function pairsOf(words: string[]): [string, string][] {
  const pairs = words.slice(1).map((word, at): [string, string] => [words[at]!, word]);
  return pairs.filter((pair) => pair.some(isContentWord) && !pair.some(isUnspaced));
}
