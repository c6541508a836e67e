/** A growing buffer of bytes and variable-length integers. */
export class ByteWriter {
  bytes: Uint8Array;
  length = 0;

  constructor(expectedBytes = 1024) {
    this.bytes = new Uint8Array(expectedBytes);
  }

  byte(value: number): void {
    this.#reserve(1);
    this.bytes[this.length++] = value;
  }

  /** Seven bits a byte, low bits first. */
  varint(value: number): void {
    this.#reserve(5);
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
  }

  copy(source: Uint8Array, start: number, end: number): void {
    this.#reserve(end - start);
    // Most runs are a few bytes long, which a loop copies faster than a view can be made.
    const { bytes, length } = this;
    for (let at = start; at < end; at++) bytes[length + at - start] = source[at]!;
    this.length += end - start;
  }

  written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }

  #reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = new Uint8Array((this.length + count) * 2);
    grown.set(this.bytes);
    this.bytes = grown;
  }
}

export class ByteReader {
  constructor(
    readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  byte(): number {
    return this.bytes[this.at++]!;
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++]!;
      value |= (byte & 127) << shift;
      if (!(byte & 128)) return value >>> 0;
    }
  }
}
