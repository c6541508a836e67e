/**
 * A file's signature is a bitset of the runs of four ASCII word characters in it, case folded. Four, because large
 * files hold most runs of three; word characters, because those are what people search for.
 */
export type Signature = Uint8Array;

const GRAM_LENGTH = 4;
const MIN_BYTES = 32;
const MAX_BYTES = 2 ** 17;
/** A signature is halved while that leaves at most this share of its bits set. */
const MAX_DENSITY = 0.25;
/** Ripgrep reads more than this at once, and drops a file unsearched if it meets a NUL there. */
const SNIFFED_BYTES = 2048;
const ENCODING_OF_MARK: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** The Kelvin sign and the long s: the only letters outside ASCII that match ASCII ones when case is ignored. */
const LOOK_ALIKES = [Buffer.from('\u212a'), Buffer.from('\u017f')];

const CODES = new Uint8Array(256);
[...'abcdefghijklmnopqrstuvwxyz0123456789_'].forEach((character, position) => {
  CODES[character.charCodeAt(0)] = CODES[character.toUpperCase().charCodeAt(0)] = position + 1;
});

/** A signature uses the low bits, so the well-mixed high ones are folded into them. */
function hashOf(gram: number): number {
  const product = Math.imul(gram & 0xffffff, 0x9e3779b1);
  return (product ^ (product >>> 16)) & 0xfffff;
}

/** The bits that a file holding `word` has set. */
export function bitsOfWord(word: string): number[] {
  const bits: number[] = [];
  for (let at = 0, gram = 0; at < word.length; at++) {
    gram = (gram << 6) | CODES[word.charCodeAt(at)]!;
    if (at >= GRAM_LENGTH - 1) bits.push(hashOf(gram));
  }
  return bits;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function shrink(signature: Signature): Signature {
  const words = new Int32Array(signature.buffer);
  let length = words.length;
  for (; length * 4 > MIN_BYTES; length /= 2) {
    const half = length / 2;
    let set = 0;
    for (let at = 0; at < half; at++) set += countBits(words[at]! | words[at + half]!);
    if (set > half * 32 * MAX_DENSITY) break;
    for (let at = 0; at < half; at++) words[at]! |= words[at + half]!;
  }
  return signature.slice(0, length * 4);
}

function setBits(bytes: Uint8Array, signature: Signature): void {
  const mask = signature.length - 1;
  for (let at = 0, gram = 0, run = 0; at < bytes.length; at++) {
    const code = CODES[bytes[at]!]!;
    run = code === 0 ? 0 : run + 1;
    gram = (gram << 6) | code;
    if (run < GRAM_LENGTH) continue;
    const bit = hashOf(gram);
    signature[(bit >>> 3) & mask]! |= 1 << (bit & 7);
  }
}

/** The bytes that ripgrep matches against: it transcodes UTF-16 that has a byte order mark. */
function searchedBytes(bytes: Buffer): Buffer {
  const encoding = ENCODING_OF_MARK[bytes.toString('hex', 0, 2)];
  return encoding ? Buffer.from(new TextDecoder(encoding).decode(bytes)) : bytes;
}

export interface Signed {
  signature: Signature;
  /**
   * Whether ripgrep must come upon the file in a walk. It treats a NUL byte differently in a file that it is given
   * by name.
   */
  needsWalk: boolean;
}

export const UNKNOWN_CONTENT: Signed = { signature: new Uint8Array(MIN_BYTES).fill(0xff), needsWalk: true };

/** An empty signature meets no requirement, not even an empty one. */
const NEVER_SEARCHED: Signed = { signature: Buffer.alloc(1).subarray(1), needsWalk: false };

/** `bytes` may be only the start of a file of `size` bytes. */
export function sign(bytes: Buffer, size: number): Signed {
  const searched = searchedBytes(bytes);
  const nulAt = searched.indexOf(0);
  if (nulAt >= 0 && nulAt < SNIFFED_BYTES) return NEVER_SEARCHED;
  if (bytes.length < size) return UNKNOWN_CONTENT;
  const signature = new Uint8Array(2 ** Math.ceil(Math.log2(Math.min(MAX_BYTES, Math.max(MIN_BYTES, size / 2)))));
  setBits(searched, signature);
  if (LOOK_ALIKES.some((letter) => searched.includes(letter))) {
    setBits(Buffer.from(searched.toString().replaceAll('\u212a', 'k').replaceAll('\u017f', 's')), signature);
  }
  return { signature: shrink(signature), needsWalk: nulAt >= 0 };
}
