// Files in which a search cannot match as it stands, though they may be text.
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { CallContext } from '../../platform/call-context.js';
import { defineService } from '../../platform/services.js';
import { someOf } from '../../platform/wording.js';
import type { Entry } from '../listing/entry.js';
import { headOf } from '../reading/written-text.js';
import type { Scope } from './scope.js';
import { countWritten } from './count.js';
import type { Search } from './search.js';

/** Ripgrep reads each file once to find a NUL. In a larger tree, only a file's name tells. */
const MAX_SNIFFED_FILES = 20_000;

/** An entry is replaced when its file changes. */
const holdsNul = defineService({ create: () => new WeakMap<Entry, boolean>() });

/** The files of a search that ripgrep takes as binary. Those that are not named so, and may be source, come first. */
export async function binaryFiles(scope: Scope, context: CallContext): Promise<string[]> {
  const known = context.services.get(holdsNul);
  const extensions = new Set((await import('binary-extensions')).default);
  const isNamedSo = ({ name }: Entry): boolean => extensions.has(name.slice(name.lastIndexOf('.') + 1));
  const all = scope.listing.files(scope.location.relativePath);
  const isWanted = (file: Entry): boolean =>
    known.get(file) !== false && (all.length <= MAX_SNIFFED_FILES || isNamedSo(file));
  const files = all.filter((file) => isWanted(file) && scope.holds(file.path));
  const fresh = files.filter((file) => !known.has(file));
  const pattern = { pattern: '\\x00', binaryFiles: 'text' as const, switches: ['--max-count=1'] };
  const found = await countWritten(
    scope,
    pattern,
    fresh.map(({ path }) => path),
    context,
  );
  const paths = new Set(found.map(({ path }) => path));
  for (const file of fresh) known.set(file, paths.has(file.path));
  return files
    .filter((file) => known.get(file))
    .sort((a, b) => Number(isNamedSo(a)) - Number(isNamedSo(b)))
    .map(({ path }) => path);
}

/** Whether a file is in an encoding that only its reader can name. */
export function isOfUnknownEncoding(absolutePath: string): boolean {
  try {
    const head = headOf(absolutePath);
    return !getBOMEncoding(head) && !head.includes(0) && !isUtf8(head);
  } catch {
    // Gone, or not readable: whoever reads it next says so.
    return false;
  }
}

/** Warns of a file whose text, as it is about to be shown, may be garbled. */
export function warnIfGarbled(root: string, path: string, shown: string, { warn }: CallContext): void {
  if (/\P{ASCII}/u.test(shown) && isOfUnknownEncoding(join(root, path))) warn(notUtf8Notice([path]));
}

export function notUtf8Notice(paths: string[]): string {
  return `Not UTF-8: ${someOf(paths)}. Beyond ASCII, text may be garbled or not match. read_file and localSearchCode take "encoding".`;
}

/** Warns of the files whose encoding may have kept a pattern from matching. */
export async function warnOfEncodings({ scope, query }: Search, context: CallContext): Promise<void> {
  if (query.encoding || !/\P{ASCII}/u.test(query.pattern)) return;
  // A dot matches no byte that is not UTF-8.
  const invalid = { pattern: '\\A(?s:.)*\\z', switches: ['--invert-match', '--max-count=1'] };
  const found = await countWritten(
    scope,
    invalid,
    scope.location.isFolder ? undefined : [scope.location.relativePath],
    context,
  );
  if (found.length > 0) context.warn(notUtf8Notice(found.map(({ path }) => path).sort()));
}
