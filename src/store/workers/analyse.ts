import { join } from 'node:path';
import { messageOf } from '../../platform/errors.js';
import { Extractor } from '../../languages/extractor.js';
import { maskSecrets } from '../../files/secrets.js';
import { decodeText } from '../../files/text.js';
import { type Content, MAX_PARSED_BYTES } from '../file-content.js';
import type { Problem } from '../../model/tree.js';
import { isMinified } from '../skip-rules.js';
import type { FileTask, ParsedFile, Tree } from './tasks.js';

const extractor = new Extractor();

export const skipped = (reason: string): Problem => ({ kind: 'skipped', reason });

/** A file's text if it has one, and a problem if it is not to be parsed. */
export function decode({ path, fault }: FileTask, content?: Content): ParsedFile {
  if (!content) return { problem: skipped('unreadable') };
  if (content.size > MAX_PARSED_BYTES) return { problem: skipped(`over ${MAX_PARSED_BYTES / 2 ** 20} MiB`) };
  if (fault) return { problem: skipped(fault) };
  const written = decodeText(content.bytes);
  if (written === undefined) return { problem: skipped('binary') };
  const text = maskSecrets(written, path);
  return { text, isClean: text === written, problem: isMinified(path, text) ? skipped('minified') : undefined };
}

/** Adds the facts to a decoded file, or why it has none. */
export async function analyse(tree: Tree, path: string, decoded: ParsedFile): Promise<ParsedFile> {
  const { text, problem } = decoded;
  if (text === undefined || problem) return decoded;
  try {
    const { facts } = await extractor.extract(path, text, { ...tree.config, root: join(tree.root, tree.top) });
    const { gap } = facts;
    const place = gap?.line ? ` at line ${gap.line}` : '';
    // Never `skipped`: a file that could not be parsed can still be found by its words.
    return { text, facts, problem: gap && { kind: 'partial', reason: gap.reason + place } };
  } catch (error) {
    // After a trap the parser's memory cannot be trusted. This ends the thread alone, and the pool replaces it.
    if ((error as Error).name === 'RuntimeError') process.exit(1);
    return { text, problem: { kind: 'partial', reason: `not parsed: ${messageOf(error)}` } };
  }
}
