// How text becomes words and words become index keys. Files and queries both go through here.
import { stem } from 'porter2';

export { stem };

const UNSPACED = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}\\p{scx=Thai}';
const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, 'u');
const ASCII_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const UNICODE_WORD = new RegExp(
  `(?:(?=[\\p{L}\\p{M}])[${UNSPACED}])+|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?(?:(?![${UNSPACED}])[\\p{Ll}\\p{Lo}\\p{M}])+|\\d+`,
  'gu',
);
const NON_ASCII = /[^\0-\x7f]/;

/** Longer numbers are data, such as offsets and timestamps; shorter ones are versions, sizes and status codes. */
export const MAX_NUMBER_LENGTH = 5;

const STOP_WORDS = new Set(
  `an and are as at be been but by can could did do does for from had has have how if in into is it its me my no nor
  not of on or our should so than that the their them then there these they this those to us was we were what when
  where which while who why will with would you your`.split(/\s+/),
);

const ASCII_WORD_CODES = new Uint8Array(128).map((_, code) => Number(/\w/.test(String.fromCharCode(code))));
const BACKSLASH = 92;

/** All other scripts count as letters here; `splitWords` drops the punctuation among them. */
export const isInWord = (code: number): boolean => code > 127 || ASCII_WORD_CODES[code] === 1;

/** In a string, the `n` of `\n` is no part of the next word. */
export const isEscapeAt = (text: string, at: number): boolean =>
  text.charCodeAt(at) === BACKSLASH && 'nrt'.includes(text[at + 1] ?? ' ');

/** `parseHTTPHeader2` gives parse, http, header, 2. Scripts without spaces give overlapping pairs of letters. */
export function splitWords(text: string): string[] {
  if (!NON_ASCII.test(text)) return (text.match(ASCII_WORD) ?? []).map((word) => word.toLowerCase());
  return (text.normalize('NFC').match(UNICODE_WORD) ?? []).flatMap((word) =>
    isUnspaced(word) ? letterPairs(word) : word.toLowerCase(),
  );
}

export function isUnspaced(text: string): boolean {
  return NON_ASCII.test(text) && UNSPACED_LETTER.test(text);
}

function letterPairs(run: string): string[] {
  const letters = [...run];
  return letters.length === 1 ? letters : letters.slice(1).map((letter, at) => letters[at] + letter);
}

/** Whether a word says enough to be indexed on its own. */
export function isContentWord(word: string): boolean {
  if (word.length === 1) return isUnspaced(word);
  return word.charCodeAt(0) <= 57 ? word.length <= MAX_NUMBER_LENGTH : !STOP_WORDS.has(word);
}

/** The stems of a text's content words, in order. */
export function stemsOf(text: string): string[] {
  return splitWords(text).filter(isContentWord).map(stem);
}

/** One term for words run together, so that `WebSocket`, `web_sockets` and the one word "websocket" meet. */
export function compoundOf(words: string[]): string {
  return compoundOfStem(words.slice(0, -1).join(''), stem(words.at(-1) ?? ''));
}

/** The stemmer keeps the `e` of "name" but not of "filename", so it always goes. */
export function compoundOfStem(start: string, lastStem: string): string {
  return `+${start}${lastStem.endsWith('e') ? lastStem.slice(0, -1) : lastStem}`;
}

/** The key that only a definition of this name has, whatever its case and separators. */
export function definitionKey(name: string, words = splitWords(name)): number {
  return keyOf(`=${words.join('') || name}`);
}

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

/** The index stores signed 32-bit keys, not terms. Case is folded for ASCII letters. */
export function keyOf(text: string, start = 0, end = text.length): number {
  let hash = FNV_OFFSET;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    hash = Math.imul(hash ^ (code >= 65 && code <= 90 ? code + 32 : code), FNV_PRIME);
  }
  return mix(hash);
}

/** The key of three words in a row, from their own keys. */
export function phraseKeyOf(first: number, second: number, third: number): number {
  return mix(mix(mix(first) ^ second) ^ third);
}

/** Spreads every bit over the top ones, which choose the block that a key is stored in. */
function mix(hash: number): number {
  const spread = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return spread ^ (spread >>> 13);
}
