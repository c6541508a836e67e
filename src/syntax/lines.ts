import { countWhile } from '../platform/collections.js';

/** Spaces in place of text, with its line breaks kept. */
export const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));

/** Turns offsets into lines, which count from 1. */
export class Lines {
  readonly #starts: number[] = [0];
  /** A final line break does not start another line. */
  readonly count: number;

  constructor(text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#starts.push(at + 1);
    this.count = this.#starts.length - (this.#starts.at(-1) === text.length ? 1 : 0);
  }

  lineAt(offset: number): number {
    const starts = this.#starts;
    return countWhile(starts.length, (position) => starts[position]! <= offset);
  }

  startOf(line: number): number {
    return this.#starts[line - 1]!;
  }
}
