import { messageOf, ToolError } from '../../platform/errors.js';
import { Extractor } from '../../languages/extractor.js';
import { maskSecrets } from '../../files/secrets.js';
import { decodeText } from '../../files/text.js';
import { type Content, sourceOf } from '../file-content.js';
import type { Problem } from '../../model/tree.js';
import { isMinified, isNamedAsSource, maxParsedBytes } from '../skip-rules.js';
import type { FileFacts } from '../../syntax/facts.js';
import { CRASHED, type FileTask, type Folder, type ParsedFile } from './tasks.js';

const extractor = new Extractor();

export const skipped = (reason: string): Problem => ({ kind: 'skipped', reason });

/** A file's text if it has one, and a problem if it is not to be parsed. */
export function decode({ path, fault }: FileTask, content?: Content): ParsedFile {
  if (!content) return { problem: skipped('unreadable') };
  const limit = maxParsedBytes(path);
  if (content.size > limit) return { problem: skipped(`over ${limit / 2 ** 20} MiB`) };
  if (fault) return { problem: skipped(fault), failure: fault === CRASHED ? 'failed' : 'slow' };
  const written = decodeText(content.bytes, isNamedAsSource(path));
  if (written === undefined) return { problem: skipped('binary') };
  const source = sourceOf(written, path);
  const text = maskSecrets(source, path);
  const isClean = (source === written ? text : maskSecrets(written, path)) === written;
  return { text, isClean, problem: isMinified(path, text) ? skipped('minified') : undefined };
}

/** Never `skipped`: a file that could not be parsed can still be found by its words. */
export function problemOf({ gap }: FileFacts): Problem | undefined {
  return gap && { kind: 'partial', reason: gap.reason + (gap.line ? ` at line ${gap.line}` : '') };
}

/** Adds the facts to a decoded file, or why it has none. */
export async function analyse({ languages }: Folder, path: string, decoded: ParsedFile): Promise<ParsedFile> {
  const { text, problem } = decoded;
  if (text === undefined || problem) return decoded;
  try {
    const { facts, failure } = await extractor.extract(path, text, languages);
    return { text, facts, problem: problemOf(facts), failure };
  } catch (error) {
    if (error instanceof ToolError) throw error;
    // After a trap the parser's memory cannot be trusted. This ends the thread alone, and the pool replaces it.
    if ((error as Error).name === 'RuntimeError') process.exit(1);
    return { text, problem: { kind: 'partial', reason: `not parsed: ${messageOf(error)}` }, failure: 'failed' };
  }
}
