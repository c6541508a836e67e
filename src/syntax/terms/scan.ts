import { keyOf, phraseKeyOf } from './words.js';

const SPACE = 32;
const BACKSLASH = 92;
/** `with "not"` is still a phrase; `"a", "b"` is a list. */
const MAX_PHRASE_GAP = 3;

const isWordCode = new Uint8Array(128).map((_, code) => (/\w/.test(String.fromCharCode(code)) ? 1 : 0));
const isQuote = (code: number): boolean => code === 34 || code === 39 || code === 96;

/** Letters of other scripts count as word characters here; `splitWords` drops the punctuation among them. */
const isInWord = (code: number): boolean => code > 127 || isWordCode[code] === 1;

export interface ScanListener {
  identifier(identifier: string): void;
  /** The key of each three words in a row, from the first quote on. Messages are found by these. */
  phrase?(key: number): void;
}

/** Reports the identifiers of one line. With `isQuoted`, phrases count from its start. */
export function scanLine(text: string, start: number, end: number, listener: ScanListener, isQuoted = false): void {
  let inQuotes = isQuoted;
  let [first, second, wordsInRow, lastEnd, sawSpace] = [0, 0, 0, start, false];
  for (let at = start; at < end;) {
    const code = text.charCodeAt(at);
    if (!isInWord(code)) {
      if (code === SPACE) sawSpace = true;
      else if (isQuote(code)) inQuotes = true;
      // The `n` of `\n` is no part of the next word.
      else if (code === BACKSLASH && inQuotes && 'nrt'.includes(text[at + 1] ?? ' ')) at++;
      at++;
      continue;
    }
    const wordStart = at;
    while (at < end && isInWord(text.charCodeAt(at))) at++;
    listener.identifier(text.slice(wordStart, at));
    if (inQuotes && listener.phrase) {
      const key = keyOf(text, wordStart, at);
      wordsInRow = sawSpace && wordStart - lastEnd <= MAX_PHRASE_GAP ? wordsInRow + 1 : 1;
      if (wordsInRow >= 3) listener.phrase(phraseKeyOf(first, second, key));
      first = second;
      second = key;
    }
    lastEnd = at;
    sawSpace = false;
  }
}
