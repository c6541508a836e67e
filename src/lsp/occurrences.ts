/** Where a name is written, going by the text alone. */

const WORD_CHARACTER = /[\p{L}\p{N}_$]/u;
const LOOK_BACK = 300;
const CLOSED = /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\/\*.*?\*\//g;
// A comment has begun, or a string has and the name is not in a placeholder.
const OPENED = /^\s*(\* |# )|\/\/|\/\*|\s# |["'](?!.*\{[^}]*$)/;

/** Both count from 0. */
export interface Spot {
  line: number;
  character: number;
}

/** Where `word` stands whole on one line. */
export function spotsOn(lines: string[], line: number, word: string): Spot[] {
  const text = lines[line] ?? '';
  const spots: Spot[] = [];
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    const neighbours = (text[at - 1] ?? '') + (text[at + word.length] ?? '');
    if (!WORD_CHARACTER.test(neighbours)) spots.push({ line, character: at });
  }
  return spots;
}

/** Whether it looks to be in a comment or a string. Good enough to rank occurrences, not to drop one. */
export function seemsProse(lines: string[], { line, character }: Spot): boolean {
  return OPENED.test(lines[line]!.slice(Math.max(0, character - LOOK_BACK), character).replace(CLOSED, ''));
}
