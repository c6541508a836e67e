import { codeOf, ToolError } from '../../platform/errors.js';
import { isClean, lookUp, readMasked } from '../secret-holders.js';
import { markOf, maskSecrets } from '../secrets.js';
import { type Blocks, maskedBlocks } from './masked-blocks.js';
import { BLOCK_BYTES, type FilePaths, writtenBlocksOf } from './written-text.js';

/** A masked text of any size, which can be gone through again and again. No match or offset in it tells of a secret. */
export interface TextSource {
  path: string;
  /** Blocks may end anywhere. */
  blocks(): Blocks;
}

export function sourceOfMasked(text: string, path: string): TextSource {
  return { path, blocks: () => [text] };
}

export function sourceOfText(text: string, path: string): TextSource {
  return sourceOfMasked(maskSecrets(text, path), path);
}

function open(file: FilePaths, signal: AbortSignal, encoding?: string): TextSource | undefined {
  const { absolutePath, relativePath: path } = file;
  const { size, verdict } = lookUp(file, encoding);
  if (!encoding && size <= BLOCK_BYTES) {
    const text = readMasked(file);
    return text === undefined ? undefined : sourceOfMasked(text, path);
  }
  const blocks = writtenBlocksOf(absolutePath, signal, encoding);
  return blocks && { path, blocks: isClean(verdict) ? blocks : () => maskedBlocks(blocks(), path, markOf) };
}

/** Undefined for a binary file, unless an `encoding` is named. */
export function sourceOfFile(file: FilePaths, signal: AbortSignal, encoding?: string): TextSource | undefined {
  try {
    return open(file, signal, encoding);
  } catch (error) {
    if (codeOf(error) !== 'EACCES' && codeOf(error) !== 'EPERM') throw error;
    const message = `The server's user may not read ${file.relativePath}. Check the file's permissions.`;
    throw new ToolError('forbidden', message);
  }
}
