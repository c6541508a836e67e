// How text becomes words and words become index keys. Files and queries both go through here.
import { stem } from 'porter2';

export { stem };

const UNSPACED = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}\\p{scx=Thai}';
const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, 'u');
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

const BACKSLASH = 92;
const SMALL_S = 115;

/** The classes of characters, as bits. All other scripts count as letters; `splitWords` drops their punctuation. */
const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const UNDERSCORE = 8;
const OTHER_SCRIPT = 16;

const ASCII_CLASSES = new Uint8Array(128)
  .fill(LOWER, 97, 123)
  .fill(UPPER, 65, 91)
  .fill(DIGIT, 48, 58)
  .fill(UNDERSCORE, 95, 96);

/** 0 for a character that is no part of an identifier. */
export const classOf = (code: number): number => (code > 127 ? OTHER_SCRIPT : ASCII_CLASSES[code]!);

/** In a string, the `n` of `\n` is no part of the next word. */
export const isEscapeAt = (text: string, at: number): boolean =>
  text.charCodeAt(at) === BACKSLASH && 'nrt'.includes(text[at + 1] ?? ' ');

function runEnd(text: string, start: number, end: number, wanted: number): number {
  let at = start;
  while (at < end && classOf(text.charCodeAt(at)) === wanted) at++;
  return at;
}

/** Where the word of ASCII letters or digits that begins at `start` ends; `start` if none begins there. */
export function asciiWordEnd(text: string, start: number, end: number): number {
  const first = classOf(text.charCodeAt(start));
  if (!(first & (LOWER | UPPER | DIGIT))) return start;
  const afterRun = runEnd(text, start + 1, end, first);
  if (first !== UPPER) return afterRun;
  const afterLower = runEnd(text, afterRun, end, LOWER);
  const isPlural = afterLower === afterRun + 1 && text.charCodeAt(afterRun) === SMALL_S;
  // Otherwise the last of several capitals begins the next word.
  return afterRun === start + 1 || afterLower === afterRun || isPlural ? afterLower : afterRun - 1;
}

function asciiWords(text: string): string[] {
  const words: string[] = [];
  for (let at = 0; at < text.length;) {
    const end = asciiWordEnd(text, at, text.length);
    if (end > at) words.push(text.slice(at, end).toLowerCase());
    at = Math.max(end, at + 1);
  }
  return words;
}

/** `parseHTTPHeader2` gives parse, http, header, 2. Scripts without spaces give overlapping pairs of letters. */
export function splitWords(text: string): string[] {
  if (!NON_ASCII.test(text)) return asciiWords(text);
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

export const COMPOUND_MARK = '+';
export const DEFINITION_MARK = '=';

/** One term for words run together, so that `WebSocket`, `web_sockets` and the one word "websocket" meet. */
export function compoundOf(words: string[]): string {
  return COMPOUND_MARK + words.slice(0, -1).join('') + compoundEnding(stem(words.at(-1) ?? ''));
}

/** The stemmer keeps the `e` of "name" but not of "filename", so it always goes. */
export function compoundEnding(lastStem: string): string {
  return lastStem.endsWith('e') ? lastStem.slice(0, -1) : lastStem;
}

/** The key that only a definition of this name has, whatever its case and separators. */
export function definitionKey(name: string): number {
  return keyOf(DEFINITION_MARK + (splitWords(name).join('') || name));
}

const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

/** The index stores signed 32-bit keys, not terms. */
export function keyOf(text: string, start = 0, end = text.length): number {
  return mix(hashOn(FNV_OFFSET, text, start, end));
}

/** A key can also be made piece by piece, with no string for the whole: `mix(hashOn(hashOf(first), second))`. */
export const hashOf = (text: string): number => hashOn(FNV_OFFSET, text, 0, text.length);

/** Case is folded for ASCII letters. */
export function hashOn(before: number, text: string, start: number, end: number): number {
  let hash = before;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    hash = Math.imul(hash ^ (code >= 65 && code <= 90 ? code + 32 : code), FNV_PRIME);
  }
  return hash;
}

/** The key of three words in a row, from their own keys. */
export function phraseKeyOf(first: number, second: number, third: number): number {
  return mix(mix(mix(first) ^ second) ^ third);
}

/** Spreads every bit over the top ones, which choose the block that a key is stored in. */
export function mix(hash: number): number {
  const spread = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return spread ^ (spread >>> 13);
}
