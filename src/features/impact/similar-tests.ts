// Tests that speak of the same things as a change. They are found where no call leads, as through HTTP or a command.
import type { Terms } from '../../model/terms.js';
import type { PostingList } from '../../model/posting-list.js';
import { remembered, sumOf } from '../../platform/collections.js';
import { compoundOf, isContentWord, keyOf, splitWords, stem } from '../../syntax/terms/words.js';

const MAX_WORDS = 150;
const MAX_TESTS = 20;
const MAX_SHOWN_WORDS = 3;
/** A word that a larger share of all files has says nothing. */
const COMMON_SHARE = 0.25;
/** In a small project, even so many files may have it. */
const FEW_FILES = 4;

export interface SimilarTest {
  path: string;
  /** The most telling of the words that it holds. */
  words: string[];
  /** From 0 to 1: how much of the words' weight it holds. */
  share: number;
}

/** How fully a file holds a word, from 0 to 1. `size` is its length against the usual. */
type Measure = (postings: PostingList, row: number, size: number) => number;

const saturated = (count: number, size: number): number => count / (count + 0.5 + size / 2);

export const IN_TEXT: Measure = (postings, row, size) => saturated(postings.textCount(row), size);
export const IN_PATH: Measure = (postings, row) => Number(postings.pathMark(row) > 0);

/** Each word is taken whole, as `retryDelay`, and counts by how few of the project's files have it. */
export function similarTests(terms: Terms, words: string[], measure: Measure): SimilarTest[] {
  const byKey = new Map<number, string>();
  for (const word of words) {
    const parts = splitWords(word);
    if (byKey.size < MAX_WORDS && parts.some(isContentWord))
      byKey.set(keyOf(parts.length > 1 ? compoundOf(parts) : stem(parts[0]!)), word);
  }
  const { documents } = terms;
  const tests = documents.filter(({ role }) => role === 'test');
  const usual = sumOf(tests, ({ length }) => length) / tests.length || 1;
  const held = new Map<number, { word: string; weight: number }[]>();
  let whole = 0;
  for (const [key, word] of byKey) {
    const postings = terms.postings(key);
    const files = postings.slots.length;
    if (files === 0 || files > Math.max(FEW_FILES, documents.length * COMMON_SHARE)) continue;
    const rarity = Math.log(1 + documents.length / files) ** 2;
    let isInTests = false;
    for (const [row, slot] of postings.slots.entries()) {
      const { role, length } = documents[slot]!;
      const weight = role === 'test' ? rarity * measure(postings, row, length / usual) : 0;
      if (weight > 0) remembered(held, slot, () => []).push({ word, weight });
      isInTests ||= weight > 0;
    }
    if (isInTests) whole += rarity;
  }
  // The weight of a word that one file in a hundred has, so that one common word is not all of a match.
  whole += Math.log(100) ** 2;
  return [...held]
    .map(([slot, found]) => ({ slot, found, share: sumOf(found, ({ weight }) => weight) / whole }))
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_TESTS)
    .flatMap(({ slot, found, share }) => {
      const path = terms.fileOf(documents[slot]!)?.path;
      const best = found.sort((a, b) => b.weight - a.weight).slice(0, MAX_SHOWN_WORDS);
      return path ? [{ path, words: best.map(({ word }) => word), share }] : [];
    });
}
