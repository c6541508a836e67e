import { compoundOf, isContentWord, isUnspaced, keyOf, splitWords, stem } from './words.js';

/** Longer runs of letters and digits are hashes and encoded data. */
const MAX_IDENTIFIER_LENGTH = 100;
const MAX_REMEMBERED = 100_000;

/** The terms of one identifier. */
export interface Spelling {
  /** The stems of its words. */
  stems: string[];
  /** Their keys, then the key of the whole if it has several words. */
  keys: number[];
}

const NOTHING: Spelling = { stems: [], keys: [] };

/** Splits and stems each identifier once: code repeats a small vocabulary. */
export class Lexicon {
  readonly #identifiers = new Map<string, Spelling>();
  readonly #stems = new Map<string, string>();

  spell(identifier: string): Spelling {
    let spelling = this.#identifiers.get(identifier);
    if (!spelling) {
      spelling = this.#split(identifier);
      this.#identifiers.set(identifier, spelling);
    }
    return spelling;
  }

  /** Call between files. A remembered slice keeps its whole file in memory, so this bounds more than the maps. */
  trim(): void {
    if (this.#identifiers.size < MAX_REMEMBERED) return;
    this.#identifiers.clear();
    this.#stems.clear();
  }

  #split(identifier: string): Spelling {
    const unspaced = isUnspaced(identifier);
    if (identifier.length > MAX_IDENTIFIER_LENGTH && !unspaced) return NOTHING;
    const words = splitWords(identifier);
    if (words.length > 1 && /^\d/.test(identifier) && identifier.length > 4 && !unspaced) return NOTHING;
    const stems = words.filter(isContentWord).map((word) => this.#stem(word));
    const keys = stems.map((term) => keyOf(term));
    if (words.length > 1 && !unspaced) keys.push(keyOf(compoundOf(words)));
    return { stems, keys };
  }

  #stem(word: string): string {
    let known = this.#stems.get(word);
    if (known === undefined) this.#stems.set(word, (known = stem(word)));
    return known;
  }
}
