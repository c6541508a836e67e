import { compoundOfStem, definitionKey, isContentWord, isUnspaced, keyOf, splitWords, stem } from './words.js';

/** Longer runs of letters and digits are hashes and encoded data. */
const MAX_IDENTIFIER_LENGTH = 100;
const TABLE_SIZE = 2 ** 18;
const MAX_REMEMBERED = TABLE_SIZE / 2;
/** Two hashes, and the position of the identifier's keys. */
const ENTRY_SIZE = 3;

interface Word {
  stem: string;
  /** Undefined for a stop word. */
  key: number | undefined;
}

/** The terms of a symbol's, a file's or a folder's name. */
export interface NameTerms {
  stems: string[];
  /** Of each word, of each two neighbours joined, and of the whole. */
  keys: number[];
  /** The key that only a definition of this name has. */
  definition: number;
}

/**
 * Splits and stems each identifier once: code repeats a small vocabulary. A known identifier is found by two hashes
 * of its letters, since making a string of each would cost more than all the rest.
 */
export class Lexicon {
  /** At the position that `find` gives: a count, then that many keys. */
  keys: number[] = [0];
  readonly #table = new Int32Array(TABLE_SIZE * ENTRY_SIZE);
  readonly #words = new Map<string, Word>();
  #count = 0;

  find(text: string, start: number, end: number, hash: number, check: number): number {
    if (this.#count === MAX_REMEMBERED) this.#forget();
    const table = this.#table;
    let slot = (hash ^ (hash >>> 15)) & (TABLE_SIZE - 1);
    for (; table[slot * ENTRY_SIZE + 2] !== 0; slot = (slot + 1) & (TABLE_SIZE - 1)) {
      const entry = slot * ENTRY_SIZE;
      if (table[entry] === hash && table[entry + 1] === check) return table[entry + 2]!;
    }
    const position = this.#learn(text.slice(start, end));
    table[slot * ENTRY_SIZE] = hash;
    table[slot * ENTRY_SIZE + 1] = check;
    table[slot * ENTRY_SIZE + 2] = position;
    this.#count++;
    return position;
  }

  /** Neighbouring words are joined too, so that "web socket" and "websocket" both find `WebSocketClient`. */
  termsOfName(name: string): NameTerms {
    const words = splitWords(name);
    const terms: NameTerms = { stems: [], keys: [], definition: definitionKey(name, words) };
    const isSpaced = !isUnspaced(name);
    for (let at = 0; at < words.length; at++) {
      const word = this.#word(words[at]!);
      if (word.key !== undefined) {
        terms.stems.push(word.stem);
        terms.keys.push(word.key);
      }
      if (isSpaced && at > 0) terms.keys.push(keyOf(compoundOfStem(words[at - 1]!, word.stem)));
    }
    if (isSpaced && words.length > 2) terms.keys.push(this.#compoundKey(words));
    return terms;
  }

  #learn(identifier: string): number {
    const { keys } = this;
    const position = keys.push(0) - 1;
    const isSpaced = !isUnspaced(identifier);
    if (isSpaced && identifier.length > MAX_IDENTIFIER_LENGTH) return position;
    const words = splitWords(identifier);
    for (let at = 0; at < words.length; at++) {
      const { key } = this.#word(words[at]!);
      if (key !== undefined) keys.push(key);
    }
    if (isSpaced && words.length > 1) keys.push(this.#compoundKey(words));
    keys[position] = keys.length - position - 1;
    return position;
  }

  #compoundKey(words: string[]): number {
    return keyOf(compoundOfStem(words.slice(0, -1).join(''), this.#word(words.at(-1)!).stem));
  }

  #word(text: string): Word {
    let word = this.#words.get(text);
    if (!word) {
      const term = stem(text);
      word = { stem: term, key: isContentWord(text) ? keyOf(term) : undefined };
      this.#words.set(text, word);
    }
    return word;
  }

  #forget(): void {
    this.#table.fill(0);
    this.#words.clear();
    this.keys = [0];
    this.#count = 0;
  }
}
