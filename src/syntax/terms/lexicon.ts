import {
  asciiWordEnd,
  COMPOUND_MARK,
  compoundEnding,
  DEFINITION_MARK,
  hashOf,
  hashOn,
  isContentWord,
  keyOf,
  mix,
  splitWords,
  stem,
} from './words.js';

const BUCKETS = 2 ** 16;
const MAX_WORDS = 2 * BUCKETS;
const COMPOUND_HASH = hashOf(COMPOUND_MARK);
const DEFINITION_HASH = hashOf(DEFINITION_MARK);

interface Word {
  text: string;
  stem: string;
  /** How it ends a compound. */
  ending: string;
  key: number;
  /** False for a stop word. */
  isContent: boolean;
  /** Two hashes of its letters, which stand for it. */
  hash: number;
  check: number;
  /** In its bucket. */
  next: Word | undefined;
}

function wordOf(text: string, hash: number, check: number): Word {
  const term = stem(text);
  return {
    text,
    stem: term,
    ending: compoundEnding(term),
    key: keyOf(term),
    isContent: isContentWord(text),
    hash,
    check,
    next: undefined,
  };
}

/**
 * Splits identifiers, and stems each word once: code repeats a small vocabulary. Words are found and joined by their
 * hashes, since making a string of each would cost more than all the rest.
 */
export class Lexicon {
  /** Begins with the words of the text that was split last. */
  readonly words: Word[] = [];
  readonly #buckets = new Array<Word | undefined>(BUCKETS).fill(undefined);
  #size = 0;

  /** Puts what `splitWords` gives for `text` in `words`, and returns how many there are. */
  split(text: string): number {
    const end = text.length;
    let count = 0;
    for (let at = 0; at < end;) {
      const wordEnd = asciiWordEnd(text, at, end);
      if (wordEnd > at) {
        this.words[count++] = this.#word(text, at, wordEnd);
        at = wordEnd;
      } else if (text.charCodeAt(at++) > 127) {
        return this.#splitUnicode(text);
      }
    }
    return count;
  }

  /** The key of `compoundOf` a range of `words`. */
  compoundKey(from: number, to: number): number {
    const { ending } = this.words[to - 1]!;
    return mix(hashOn(this.#joined(COMPOUND_HASH, from, to - 1), ending, 0, ending.length));
  }

  /** The `definitionKey` of the name that was split into `count` words. */
  definitionKey(count: number): number {
    return mix(this.#joined(DEFINITION_HASH, 0, count));
  }

  #joined(before: number, from: number, to: number): number {
    let hash = before;
    for (let at = from; at < to; at++) {
      const { text } = this.words[at]!;
      hash = hashOn(hash, text, 0, text.length);
    }
    return hash;
  }

  #splitUnicode(text: string): number {
    const words = splitWords(text);
    words.forEach((word, at) => (this.words[at] = this.#word(word, 0, word.length)));
    return words.length;
  }

  #word(text: string, start: number, end: number): Word {
    let hash = 0;
    let check = 0;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      const lower = code > 127 ? code : code | 32;
      hash = Math.imul(hash ^ lower, 0x01000193);
      check = (Math.imul(check, 0x2c1b3c6d) + lower) | 0;
    }
    const bucket = (hash ^ (hash >>> 16)) & (BUCKETS - 1);
    let last: Word | undefined;
    for (let word = this.#buckets[bucket]; word !== undefined; word = word.next) {
      if (word.hash === hash && word.check === check) return word;
      last = word;
    }
    // It goes last: the words that came first are the common ones.
    const word = wordOf(text.slice(start, end).toLowerCase(), hash, check);
    if (last) last.next = word;
    else this.#buckets[bucket] = word;
    if (++this.#size % MAX_WORDS === 0) this.#buckets.fill(undefined);
    return word;
  }
}
