// Which files hold something to mask. Each is read for that once, until it changes.
import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { codeOf } from '../platform/errors.js';
import { stampOf } from './listing/entry.js';
import { maskedBlocks } from './reading/masked-blocks.js';
import { type FilePaths, writtenBlocksOf } from './reading/written-text.js';
import { markOf, maskSecrets } from './secrets.js';
import { readText } from './text.js';

const MAX_REMEMBERED = 100_000;

export interface Verdict {
  stamp: number;
  /** The bytes of its masked text; absent if it holds no secret. */
  maskedSize?: number;
}

/** What an index knows of a file as it is now, by its path from the root, which spares reading it. */
export type FileKnowledge = (path: string) => 'clean' | 'binary' | undefined;

const verdicts = new LRUCache<string, Verdict>({ maxSize: MAX_REMEMBERED, sizeCalculation: () => 1 });

const keyOf = ({ absolutePath, relativePath }: FilePaths, encoding = ''): string =>
  `${absolutePath}\0${relativePath.length}\0${encoding}`;

/** The file's size and stamp, and the verdict on it if that still holds. */
export function lookUp(file: FilePaths, encoding?: string): { size: number; stamp: number; verdict?: Verdict } {
  const seenAt = Date.now();
  const stats = statSync(file.absolutePath);
  const [stamp, known] = [stampOf(stats, seenAt), verdicts.get(keyOf(file, encoding))];
  return { size: stats.size, stamp, verdict: known?.stamp === stamp ? known : undefined };
}

export const isClean = (verdict?: Verdict): boolean => verdict !== undefined && verdict.maskedSize === undefined;

function readAndJudge(file: FilePaths, stamp: number): { text?: string; verdict: Verdict } {
  const written = readText(file.absolutePath);
  const text = written && maskSecrets(written, file.relativePath);
  const verdict = { stamp, ...(text !== written && { maskedSize: Buffer.byteLength(text!) }) };
  verdicts.set(keyOf(file), verdict);
  return { text, verdict };
}

/** A whole file's text, masked; undefined if it is binary. For a file of any size, use the reader. */
export function readMasked(file: FilePaths): string | undefined {
  const { stamp, verdict } = lookUp(file);
  const written = isClean(verdict) ? readText(file.absolutePath) : undefined;
  // Looked up again, in case it changed while it was read.
  return written !== undefined && lookUp(file).verdict ? written : readAndJudge(file, stamp).text;
}

/** For a file that can be read whole. Undefined if it holds no secret, or cannot be read. */
export function maskedSizeOf(file: FilePaths): number | undefined {
  try {
    const { stamp, verdict } = lookUp(file);
    return (verdict ?? readAndJudge(file, stamp).verdict).maskedSize;
  } catch {
    return undefined;
  }
}

/** A file that is binary, unless an `encoding` is named, holds no secret, and nor does one that cannot be read. */
export async function verdictOn(file: FilePaths, signal: AbortSignal, encoding?: string): Promise<Verdict> {
  try {
    const { stamp, verdict: known } = lookUp(file, encoding);
    if (known) return known;
    let [secrets, size] = [0, 0];
    const blocks = writtenBlocksOf(file.absolutePath, signal, encoding)?.() ?? [];
    for await (const block of maskedBlocks(blocks, file.relativePath, (secret) => (secrets++, markOf(secret))))
      size += Buffer.byteLength(block);
    const verdict = { stamp, ...(secrets > 0 && { maskedSize: size }) };
    verdicts.set(keyOf(file, encoding), verdict);
    return verdict;
  } catch (error) {
    if (!/^(?:ENOENT|ENOTDIR|EACCES|EPERM|EISDIR)$/.test(codeOf(error) ?? '')) throw error;
    return { stamp: NaN };
  }
}

/** How much `verdictOn` would have to read. */
export function unreadBytesOf(file: FilePaths, encoding?: string): number {
  try {
    const { size, verdict } = lookUp(file, encoding);
    return verdict ? 0 : size;
  } catch {
    return 0;
  }
}
