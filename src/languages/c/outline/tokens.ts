/** The tokens of C or C++ source, which are mended by overwriting them. */
import type { Rewrite } from './rewrite.js';

export interface Token {
  text: string;
  start: number;
}

const MAX_ANGLE_TOKENS = 400;
const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

export const endOf = (token: Token): number => token.start + token.text.length;

/** Any index may be asked for: past either end there is an empty token. */
export class Tokens {
  readonly length: number;
  /** For an opening bracket, the index of its partner; otherwise 0. */
  readonly #closers: Int32Array;

  constructor(
    private readonly rewrite: Rewrite,
    private readonly list: Token[],
  ) {
    this.length = list.length;
    this.#closers = pairBrackets(list);
  }

  text(index: number): string {
    return index >= 0 && index < this.length ? this.list[index]!.text : '';
  }

  isWord(index: number): boolean {
    const text = this.text(index);
    const first = text === '' ? 0 : text.charCodeAt(0);
    return (first === 95 || ((first | 32) >= 97 && (first | 32) <= 122)) && text.charCodeAt(text.length - 1) !== 34;
  }

  /** The index past a token, or past the brackets that it opens. */
  past(index: number): number {
    return (this.#closers[index] || index) + 1;
  }

  /** The index past a word and its arguments, if it has any. */
  pastCall(index: number): number {
    return this.text(index + 1) === '(' ? this.past(index + 1) : index + 1;
  }

  /** The index past the `>` that closes the `<` at `open`; just past the `<` if it is a comparison. */
  pastAngles(open: number): number {
    let depth = 0;
    for (let index = open; index < open + MAX_ANGLE_TOKENS; index = this.past(index)) {
      const text = this.text(index);
      if (text === ';' || text === '}' || text === ')' || text === '') break;
      depth += Number(text === '<') - Number(text === '>');
      if (depth === 0) return index + 1;
    }
    return open + 1;
  }

  startsLine(index: number): boolean {
    return this.#gapBefore(index).includes('\n');
  }

  followsEmptyLine(index: number): boolean {
    const gap = this.#gapBefore(index);
    return gap.indexOf('\n') < gap.lastIndexOf('\n');
  }

  /** Blanks a range of tokens, with `filler` in place of the first if that is long enough. */
  overwrite(from: number, to: number, filler = ''): void {
    for (let index = from; index < Math.min(to, this.length); index++) {
      const token = this.list[index]!;
      this.rewrite.overwrite(
        token.start,
        endOf(token),
        index === from && filler.length <= token.text.length ? filler : '',
      );
    }
  }

  /** Writes one character over the space before a token, if there is one. */
  insertBefore(index: number, character: string): boolean {
    if (!/[ \t]$/.test(this.#gapBefore(index))) return false;
    const { start } = this.list[index]!;
    this.rewrite.overwrite(start - 1, start, character);
    return true;
  }

  #gapBefore(index: number): string {
    const [before, token] = [this.list[index - 1], this.list[index]];
    return before && token ? this.rewrite.source.slice(endOf(before), token.start) : '\n\n';
  }
}

function pairBrackets(list: Token[]): Int32Array {
  const closers = new Int32Array(list.length);
  const open: number[] = [];
  list.forEach(({ text }, index) => {
    if (text.length > 1) return;
    if (text === '(' || text === '[' || text === '{') open.push(index);
    if (text !== ')' && text !== ']' && text !== '}') return;
    // A brace closes whatever was left open inside it.
    while (text === '}' && open.length > 0 && list[open.at(-1)!]!.text !== '{') open.pop();
    if (open.length > 0 && list[open.at(-1)!]!.text === OPENER_OF[text]) closers[open.pop()!] = index;
  });
  return closers;
}
