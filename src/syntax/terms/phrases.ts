// Messages are found by each three words in a row, which survive a placeholder elsewhere in the string.
import { classOf, isEscapeAt, keyOf, phraseKeyOf } from './words.js';

const SPACE = 32;
/** `with "not"` is still a phrase; `"a", "b"` is a list. */
const MAX_GAP = 3;

export function phraseKeys(text: string, start = 0, end = text.length): number[] {
  const keys: number[] = [];
  let first = 0;
  let second = 0;
  let wordsInRow = 0;
  let sawSpace = false;
  for (let at = start, lastEnd = start; at < end;) {
    const code = text.charCodeAt(at);
    if (!classOf(code)) {
      sawSpace ||= code === SPACE;
      at += isEscapeAt(text, at) ? 2 : 1;
      continue;
    }
    const wordStart = at;
    while (at < end && classOf(text.charCodeAt(at))) at++;
    const key = keyOf(text, wordStart, at);
    wordsInRow = sawSpace && wordStart - lastEnd <= MAX_GAP ? wordsInRow + 1 : 1;
    if (wordsInRow >= 3) keys.push(phraseKeyOf(first, second, key));
    first = second;
    second = key;
    lastEnd = at;
    sawSpace = false;
  }
  return keys;
}
