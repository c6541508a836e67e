/**
 * One construct that a grammar does not know can cost all that follows it. Indentation still shows where each
 * declaration and statement starts, so each is parsed on its own, and the smallest parts that fail are blanked.
 */
import { blank } from './lines.js';
import type { SyntaxNode } from './syntax-node.js';

/** A line that goes on with what an earlier line at its indentation began. */
const CONTINUES = /^(?:[^\w@#[/<$"'`-]|(?:end|else|els?e?if|catch|finally|rescue|ensure|except|where|fi|done|esac)\b)/;
/** A line that belongs to what follows it. */
const LEADS = /^(?:[@[]|#\[|template\b)/;

/** Ways to keep a line's declaration and lose only what the grammar may have failed on, the mildest first. */
const MENDS: ((line: string) => string)[] = [
  (line) => line.replace(/\b[a-z]+ (?=[a-z])/, blank),
  (line) => line.replace(/(?<=\w)<.*>(?=\()/, blank),
  (line) => line.replace(/(?<=\().*(?=\))/, blank),
  (line) => line.replace(/(?<= = )[^\r]*?(?=;?\r?$)/, (value) => '0'.padEnd(value.length).slice(0, value.length)),
];

/** Text that the parser passed over, and tokens that it had to make up, outermost first. */
export function errorsIn(root: SyntaxNode): SyntaxNode[] {
  const errors: SyntaxNode[] = [];
  for (let node: SyntaxNode | undefined = root; node; node = node.first ?? node.after()) {
    if (node.type === 'ERROR' || node.start === node.end) errors.push(node);
  }
  return errors;
}

/** Rows of the text, counted from 0. */
type Rows = number[];

export class Salvage {
  /** The rows that have been changed. */
  readonly changed: Rows = [];
  readonly #lines: string[];
  readonly #indents: number[];

  /** `isValid` gives true once the tries have cost too much. */
  constructor(
    text: string,
    private readonly isValid: (text: string) => boolean,
  ) {
    this.#lines = text.split('\n');
    this.#indents = this.#lines.map((line) => line.search(/\S/));
  }

  /** The text without what caused these errors. Every offset and line stays where it is. */
  without(errors: SyntaxNode[]): string {
    const [first = [], ...rest] = this.#partsOf([...this.#lines.keys()].filter((row) => this.#indents[row]! >= 0));
    // A first line such as `<?php` may say how to read the others.
    const head = first.length === 1 && this.#parses(first) ? first : [];
    const isNear = (part: Rows): boolean =>
      errors.some(({ line, endLine }) => line <= part.at(-1)! + 2 && endLine >= part[0]!);
    for (const part of head.length > 0 ? rest : [first, ...rest]) if (isNear(part)) this.#mend(part, head, []);
    return this.#lines.join('\n');
  }

  #parses(rows: Rows): boolean {
    return this.isValid(`${rows.map((row) => this.#lines[row]).join('\n')}\n`);
  }

  /** Declarations or statements, each with its annotations and its body. */
  #partsOf(rows: Rows): Rows[] {
    const indent = rows.reduce((least, row) => Math.min(least, this.#indents[row]!), Infinity);
    const parts: Rows[] = [];
    let isLed = false;
    for (const row of rows) {
      const text = this.#indents[row] === indent ? this.#lines[row]!.slice(indent) : undefined;
      const starts = text !== undefined && !CONTINUES.test(text);
      if (parts.length === 0 || (starts && !isLed)) parts.push([]);
      parts.at(-1)!.push(row);
      if (starts) isLed = LEADS.test(text);
    }
    return parts;
  }

  /** `before` and `after` are the rows that open and close what the part is in. */
  #mend(part: Rows, before: Rows, after: Rows): void {
    const parses = (rows: Rows): boolean => this.#parses([...before, ...rows, ...after]);
    if (parses(part)) return;
    const isOwn = (row: number): boolean => this.#indents[row]! <= this.#indents[part[0]!]!;
    const frame = part.filter(isOwn);
    if (!parses(frame) && !this.#mendLine(frame, () => parses(frame))) return this.#blank(part);
    if (parses(part)) return;
    const bodies: Rows[] = [];
    part.forEach((row, at) => isOwn(row) || (isOwn(part[at - 1]!) ? bodies.push([row]) : bodies.at(-1)!.push(row)));
    for (const body of bodies) {
      const [opening, closing] = [frame.filter((row) => row < body[0]!), frame.filter((row) => row > body[0]!)];
      for (const inner of this.#partsOf(body)) this.#mend(inner, [...before, ...opening], [...closing, ...after]);
    }
  }

  #mendLine(rows: Rows, isMended: () => boolean): boolean {
    const row = rows.find((each) => !LEADS.test(this.#lines[each]!.trimStart())) ?? rows[0]!;
    const line = this.#lines[row]!;
    for (const mend of MENDS) {
      this.#lines[row] = mend(line);
      if (this.#lines[row] !== line && isMended()) return this.changed.push(row) > 0;
    }
    this.#lines[row] = line;
    return false;
  }

  #blank(rows: Rows): void {
    for (const row of rows) {
      this.#lines[row] = blank(this.#lines[row]!);
      this.changed.push(row);
    }
  }
}
