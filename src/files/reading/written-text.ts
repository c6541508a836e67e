// A file's text as it is written, secrets included. What is shown or searched comes from `text-source.ts`.
import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { breaksLinesAtCr, decodeText, readText, unmarkedEncoding } from '../text.js';
import type { Blocks } from './masked-blocks.js';

export const BLOCK_BYTES = 1 << 20;

export interface FilePaths {
  absolutePath: string;
  /** From the root. It tells how the file's secrets are written. */
  relativePath: string;
}

/** The first bytes of a file, ending where a character does. */
export function headOf(absolutePath: string, length: number = BLOCK_BYTES): Buffer {
  const descriptor = openSync(absolutePath, 'r');
  try {
    const buffer = Buffer.allocUnsafe(length);
    const read = readSync(descriptor, buffer);
    return buffer.subarray(0, read < length ? read : buffer.findLastIndex((byte) => byte < 0x80) + 1);
  } finally {
    closeSync(descriptor);
  }
}

async function* decodedBlocks(absolutePath: string, encoding: string, signal: AbortSignal): AsyncIterable<string> {
  const { TextDecoder } = await import('@exodus/bytes/encoding.js');
  const decoder = new TextDecoder(encoding);
  let breaksAtCr: boolean | undefined;
  for await (const bytes of createReadStream(absolutePath, { highWaterMark: BLOCK_BYTES, signal })) {
    const block = decoder.decode(bytes as Buffer, { stream: true });
    breaksAtCr ??= breaksLinesAtCr(block);
    yield breaksAtCr ? block.replaceAll('\r', '\n') : block;
  }
  yield decoder.decode();
}

/** Undefined for a binary file, unless an `encoding` is named. */
export function writtenBlocksOf(
  absolutePath: string,
  signal: AbortSignal,
  encoding?: string,
): (() => Blocks) | undefined {
  if (!encoding && statSync(absolutePath).size <= BLOCK_BYTES) {
    const text = readText(absolutePath);
    return text === undefined ? undefined : () => [text];
  }
  const head = headOf(absolutePath);
  const isText = decodeText(head) !== undefined;
  if (!encoding && !isText) return undefined;
  // Read as UTF-16, single bytes would pair up into characters that spell a secret past the masking.
  const isMisread = isText && normalizeEncoding(encoding ?? '')?.startsWith('utf-16');
  const label = getBOMEncoding(head) ?? (isMisread ? undefined : encoding) ?? unmarkedEncoding(head);
  return () => decodedBlocks(absolutePath, label, signal);
}
