import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { stampOf } from '../files/listing/entry.js';
import { maskSecrets } from '../files/secrets.js';
import { decodeText } from '../files/text.js';
import { builtInLanguage } from '../languages/all.js';
import { isNamedAsSource } from './skip-rules.js';

export const MAX_PARSED_BYTES = 2 * 2 ** 20;
const MAX_READ_BYTES = 128 * 2 ** 20;
const HEAD_BYTES = 8192;
// The path was a plain file when it was listed; by now it may be a link out of the root, or a pipe.
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export interface Content {
  /** Only the start, if the file is huge or a large binary one. */
  bytes: Buffer;
  size: number;
  hash: string;
  stamp: number;
}

function readBytes(handle: number, size: number): Buffer {
  if (size <= MAX_PARSED_BYTES) return readFileSync(handle);
  const buffer = Buffer.alloc(HEAD_BYTES);
  const head = buffer.subarray(0, readSync(handle, buffer, 0, HEAD_BYTES, 0));
  return size > MAX_READ_BYTES || decodeText(head) === undefined ? head : readFileSync(handle);
}

/** Undefined if the file cannot be read. */
export function readContent(absolutePath: string): Content | undefined {
  let handle: number | undefined;
  try {
    handle = openSync(absolutePath, OPEN_FLAGS);
    // Stamped before it is read: a write in between then costs one more reading, where the other order would hide it.
    const seenAt = Date.now();
    const stats = fstatSync(handle);
    if (!stats.isFile()) return undefined;
    const bytes = readBytes(handle, stats.size);
    const size = stats.size > MAX_PARSED_BYTES ? Math.max(stats.size, bytes.length) : bytes.length;
    const hash = createHash('sha256').update(`${size}\n`).update(bytes).digest('base64url');
    return { bytes, size, hash, stamp: stampOf(stats, seenAt) };
  } catch {
    return undefined;
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

/** The masked text that facts are cut from; undefined if it is binary. `isClean` is the indexed file's of this hash. */
export function textOf({ bytes }: Content, path: string, isClean = false): string | undefined {
  const text = decodeText(bytes, isNamedAsSource(path));
  const source = text && sourceOf(text, path);
  return isClean && source === text ? text : source && maskSecrets(source, path);
}

/** Of a notebook, its cells; of any other file, all of it. Not masked. */
export const sourceOf = (text: string, path: string): string => builtInLanguage(path)?.sourceIn?.(text) ?? text;
