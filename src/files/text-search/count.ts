// Runs ripgrep over files as they are written. `masked-count.ts` makes the result fit to be told.
import { sep } from 'node:path';
import type { CallContext } from '../../platform/call-context.js';
import { childPath, isUnder, parentPath } from '../paths.js';
import { headOf } from '../reading/written-text.js';
import { decodeText, unmarkedEncoding } from '../text.js';
import type { Ground } from './drives.js';
import { patternFlags, type TextPattern } from './query.js';
import { runRipgrep } from './ripgrep.js';
import { Scope } from './scope.js';

/** As much as ripgrep looks at before it calls a file binary. */
const BINARY_SNIFF_BYTES = 1 << 16;
/** Up to this many files, one run gives both counts and lines: a second launch would cost more than the output. */
export const MAX_LISTED = { files: 100, bytes: 4_000_000, lines: 5000 };
const LATIN_1 = 'windows-1252';
export const LATIN_1_LETTER = /[\u00a0-\u00ffŒœŠšŸŽž€–—‘’“”…™]/;
export const MATCH_RECORD = '{"type":"match"';
const COUNT_FLAGS = {
  lines: ['--count'],
  matches: ['--count-matches'],
  'files-without': ['--count', '--include-zero'],
};

export interface FileCount {
  /** From the root. */
  path: string;
  /** Matching lines. */
  count: number;
  /** Set if the file had to be read in another encoding to match. */
  encoding?: string;
  /** Ripgrep's JSON for each of its first matching lines, if the count was made from that. */
  records?: string[];
  /** For a file that holds secrets: the absolute path of the masked copy in which it was counted. */
  copy?: string;
}

/** The path from the root of one that ripgrep printed. */
export function printedPath(scope: Ground, printed: string): string {
  return childPath(scope.folder, printed.slice('./'.length).replaceAll(sep, '/'));
}

function headOrNothing(absolutePath: string, length?: number): Buffer {
  try {
    return headOf(absolutePath, length);
  } catch {
    // Gone since ripgrep read it.
    return Buffer.alloc(0);
  }
}

export function isBinaryFile(absolutePath: string): boolean {
  return decodeText(headOrNothing(absolutePath, BINARY_SNIFF_BYTES)) === undefined;
}

/** Counts matches in the given files, or in all that ripgrep's walk finds. Memory grows with files, not with hits. */
export async function countWritten(
  scope: Ground,
  pattern: TextPattern,
  paths: string[] | undefined,
  context: CallContext,
): Promise<FileCount[]> {
  const counts: FileCount[] = [];
  const walked = !paths && scope instanceof Scope ? scope : undefined;
  const forced = walked && !walked.filter.noIgnore ? walked.listing.forcedFiles() : new Set<string>();
  let isForcedWalk = false;
  let brokenName = '';
  const onRecord = (record: string): void => {
    const end = record.indexOf('\0');
    // A file's name may hold a line break.
    if (end < 0) return void (brokenName += `${record}\n`);
    const path = printedPath(scope, brokenName + record.slice(0, end));
    brokenName = '';
    if (walked && path.includes('\ufffd') && !walked.listing.entry(path))
      context.warn(`Skipped ${path}: its name is not UTF-8.`);
    else if (!walked || (walked.holds(path) && forced.has(path) === isForcedWalk))
      counts.push({ path, count: parseInt(record.slice(end + 1), 10) });
  };
  const flags = [
    ...COUNT_FLAGS[pattern.counts ?? 'lines'],
    '--with-filename',
    '--null',
    ...(walked?.walkFlags ?? []),
    ...patternFlags(pattern),
  ];
  const files = paths?.map((path) => scope.fromFolder(path));
  const folder = scope.absolutePathOf(scope.folder);
  await runRipgrep({ folder, flags, files, onRecord }, context);
  // Ripgrep does not know what git tracks. Its folders are walked, since it treats a file that it is given otherwise.
  isForcedWalk = true;
  const forcedFolders = [...new Set([...forced].map(parentPath))].filter((each) => isUnder(each, scope.folder));
  const shallow = [...flags, '--no-ignore', '--max-depth=1'];
  await runRipgrep(
    { folder, flags: shallow, files: forcedFolders.map((each) => scope.fromFolder(each)), onRecord },
    context,
  );
  return counts;
}

/** Like `countWritten`, and keeps the matching lines. */
export async function countAndList(
  scope: Scope,
  pattern: TextPattern,
  paths: string[],
  context: CallContext,
): Promise<FileCount[]> {
  const most = Math.floor(MAX_LISTED.lines / (paths.length || 1));
  const listed: { path: string; records: string[] }[] = [];
  const onRecord = (record: string): void => {
    if (record.startsWith(MATCH_RECORD)) listed.at(-1)!.records.push(record);
    else if (record.startsWith('{"type":"begin"')) {
      const { data } = JSON.parse(record) as { data: { path: { text: string } } };
      listed.push({ path: printedPath(scope, data.path.text), records: [] });
    }
  };
  const flags = ['--json', '--threads=1', `--max-count=${most}`, ...patternFlags(pattern)];
  const files = paths.map((path) => scope.fromFolder(path));
  await runRipgrep({ folder: scope.absolutePathOf(scope.folder), flags, files, onRecord }, context);
  const cut = listed.filter(({ records }) => records.length === most).map(({ path }) => path);
  const counts = new Map((await countWritten(scope, pattern, cut, context)).map(({ path, count }) => [path, count]));
  return listed.map(({ path, records }) => ({ path, count: counts.get(path) ?? records.length, records }));
}

/** Ripgrep reads a file without a byte order mark as UTF-8, where "é" saved as Latin-1 matches nothing. */
export async function countInEitherEncoding(
  scope: Ground,
  pattern: TextPattern,
  paths: string[] | undefined,
  context: CallContext,
): Promise<FileCount[]> {
  const asUtf8 = await countWritten(scope, pattern, paths, context);
  if (pattern.encoding || !LATIN_1_LETTER.test(pattern.pattern)) return asUtf8;
  const asLatin1 = await countWritten(scope, { ...pattern, encoding: LATIN_1 }, paths, context);
  const agreed = new Set(asUtf8.map(({ path, count }) => `${count} ${path}`));
  const isLatin1 = ({ path }: FileCount): boolean =>
    unmarkedEncoding(headOrNothing(scope.absolutePathOf(path))) === LATIN_1;
  const alike = new Set(asLatin1.filter(({ path, count }) => agreed.has(`${count} ${path}`)).map(({ path }) => path));
  return [
    ...asUtf8.filter((file) => alike.has(file.path) || !isLatin1(file)),
    ...asLatin1
      .filter((file) => !alike.has(file.path) && isLatin1(file))
      .map((file) => ({ ...file, encoding: LATIN_1 })),
  ];
}
