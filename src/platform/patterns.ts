// Running a regular expression from a given offset.

/** The match of a sticky pattern at an offset, or of a global one from there on. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text) ?? undefined;
}

// Apart from any word, since compiling a class of all letters takes longer than most searches.
const AFTER_WORD = /(?<=[\p{L}\p{M}\p{Nd}\p{Pc}])/uy;
const IN_WORD = /[\p{L}\p{M}\p{Nd}\p{Pc}]/uy;

export const isWordStart = (text: string, offset: number): boolean => !matchAt(AFTER_WORD, text, offset);
export const isWordEnd = (text: string, offset: number): boolean => !matchAt(IN_WORD, text, offset);

/** Where a text has a word, and not as a part of a longer one. */
export function offsetsOfWord(word: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = word ? text.indexOf(word) : -1; at >= 0; at = text.indexOf(word, at + 1))
    if (isWordStart(text, at) && isWordEnd(text, at + word.length)) offsets.push(at);
  return offsets;
}

/** Every match of a global pattern. Unlike `matchAll` it does not copy the pattern, which short texts would feel. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}
