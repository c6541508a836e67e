import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { codeOf, ToolError } from '../../platform/errors.js';
import { breaksLinesAtCr, decodeText, readText, unmarkedEncoding } from '../text.js';

const BLOCK_BYTES = 1 << 20;

/** A text of any size, unmasked, which can be gone through again and again. */
export interface TextSource {
  /** The file's name, which tells how its secrets are written. */
  path: string;
  /** Blocks may end anywhere. */
  blocks(): Iterable<string> | AsyncIterable<string>;
}

export function sourceOfText(text: string, path: string): TextSource {
  return { path, blocks: () => [text] };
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

function open(absolutePath: string, path: string, signal: AbortSignal, encoding?: string): TextSource | undefined {
  if (!encoding && statSync(absolutePath).size <= BLOCK_BYTES) {
    const text = readText(absolutePath);
    return text === undefined ? undefined : sourceOfText(text, path);
  }
  const head = headOf(absolutePath);
  if (!encoding && decodeText(head) === undefined) return undefined;
  const label = getBOMEncoding(head) ?? encoding ?? unmarkedEncoding(head);
  return { path, blocks: () => decodedBlocks(absolutePath, label, signal) };
}

/** Undefined for a binary file, unless an `encoding` is named. */
export function sourceOfFile(
  { absolutePath, relativePath }: { absolutePath: string; relativePath: string },
  signal: AbortSignal,
  encoding?: string,
): TextSource | undefined {
  try {
    return open(absolutePath, relativePath, signal, encoding);
  } catch (error) {
    if (codeOf(error) !== 'EACCES' && codeOf(error) !== 'EPERM') throw error;
    throw new ToolError('forbidden', `The server's user may not read ${relativePath}. Check the file's permissions.`);
  }
}
