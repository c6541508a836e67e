/** A text that is overwritten in place, so that every offset and line stays where it is. */
export class Rewrite {
  readonly #bytes: Buffer;
  readonly #units: Uint16Array;

  constructor(readonly source: string) {
    this.#units = new Uint16Array(source.length);
    this.#bytes = Buffer.from(this.#units.buffer);
    this.#bytes.write(source, 'utf16le');
  }

  /** Puts `text` at `start`, and spaces in the rest of the range. Line breaks stay. */
  overwrite(start: number, end: number, text = ''): void {
    const units = this.#units;
    for (let at = start; at < end; at++) {
      if (units[at] !== 10) units[at] = at - start < text.length ? text.charCodeAt(at - start) : 32;
    }
  }

  toString(): string {
    return this.#bytes.toString('utf16le');
  }
}
