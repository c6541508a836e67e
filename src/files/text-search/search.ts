import { sep } from 'node:path';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import type { Listing } from '../listing/listing.js';
import { listingOf } from '../listing/listings.js';
import type { Location } from '../location.js';
import { childPath, isUnder, parentPath } from '../paths.js';
import { headOf } from '../reading/text-source.js';
import { decodeText, unmarkedEncoding } from '../text.js';
import type { Ground } from './drives.js';
import { patternFlags, type TextPattern, type TextQuery } from './query.js';
import { checkFlags, runRipgrep } from './ripgrep.js';
import { Scope } from './scope.js';

/** As much as ripgrep looks at before it calls a file binary. */
const BINARY_SNIFF_BYTES = 1 << 16;
/** Up to this many files, one run gives both counts and lines: a second launch would cost more than the output. */
const MAX_LISTED = { files: 100, bytes: 4_000_000, lines: 5000 };
const LATIN_1 = 'windows-1252';
const LATIN_1_LETTER = /[\u00a0-\u00ffŒœŠšŸŽž€–—‘’“”…™]/;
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
}

export interface Search {
  scope: Scope;
  query: TextQuery;
  /** In the order of `rg --sort path`. */
  files: FileCount[];
}

/** The files below a folder that could match, or undefined if that is not known. */
export type Narrow = (
  listing: Listing,
  under: string,
  pattern: { pattern: string; isRegex: boolean },
) => string[] | undefined;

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
export async function countIn(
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

/** Like `countIn`, and keeps the matching lines. */
async function countAndList(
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
  const counts = new Map((await countIn(scope, pattern, cut, context)).map(({ path, count }) => [path, count]));
  return listed.map(({ path, records }) => ({ path, count: counts.get(path) ?? records.length, records }));
}

/** Ripgrep reads a file without a byte order mark as UTF-8, where "é" saved as Latin-1 matches nothing. */
export async function countInEitherEncoding(
  scope: Ground,
  pattern: TextPattern,
  paths: string[] | undefined,
  context: CallContext,
): Promise<FileCount[]> {
  const asUtf8 = await countIn(scope, pattern, paths, context);
  if (pattern.encoding || !LATIN_1_LETTER.test(pattern.pattern)) return asUtf8;
  const asLatin1 = await countIn(scope, { ...pattern, encoding: LATIN_1 }, paths, context);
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

export function narrowed(scope: Scope, query: TextQuery, narrow?: Narrow): string[] | undefined {
  const { pattern, syntax, switches = [], binaryFiles = 'without-match' } = query;
  const readsOtherBytes =
    query.noIgnore || query.encoding || binaryFiles !== 'without-match' || LATIN_1_LETTER.test(pattern);
  const isInverted = query.counts === 'files-without' || switches.includes('--invert-match');
  if (readsOtherBytes || isInverted || query.type || syntax === 'pcre2') return undefined;
  const candidates = narrow?.(scope.listing, scope.folder, { pattern, isRegex: syntax !== 'literal' });
  return candidates?.filter((path) => scope.holds(path));
}

export function comparePaths(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  const rank = (path: string): number => (at === path.length ? -2 : path[at] === '/' ? -1 : path.charCodeAt(at));
  return rank(a) - rank(b);
}

export function checkText(query: TextQuery): void {
  if ([query.pattern, query.type, query.encoding, query.include, query.exclude].join().includes('\0')) {
    throw new ToolError('invalid', 'A search cannot hold a NUL character. In a regular expression, write \\x00.');
  }
}

/** Every file in a location that matches, with its true count. `hitsIn` then shows some of them. */
export async function searchText(
  location: Location,
  query: TextQuery,
  context: CallContext,
  narrow?: Narrow,
): Promise<Search> {
  checkText(query);
  const scope = new Scope(location, await listingOf(location, context), query, context);
  const count = async (paths?: string[]): Promise<FileCount[]> => {
    const files = await countInEitherEncoding(scope, query, paths, context);
    return query.counts === 'files-without' ? files.filter((file) => file.count === 0) : files;
  };
  // Ripgrep skips a binary file that it finds, but not one that it is given.
  const skipsBinary = !query.encoding && (query.binaryFiles ?? 'without-match') === 'without-match';
  const countNamed = async (paths: string[]): Promise<FileCount[]> =>
    (await count(paths)).filter(({ path }) => !skipsBinary || !isBinaryFile(scope.absolutePathOf(path)));

  if (!location.isFolder) return { scope, query, files: await countNamed([location.relativePath]) };
  const candidates = narrowed(scope, query, narrow);
  // With no file to read, a mistake in the pattern would pass for "no matches".
  const canBeWrong = query.syntax !== 'literal' && /\W/.test(query.pattern);
  if (candidates?.length === 0 && canBeWrong) await checkFlags(location.absolutePath, patternFlags(query), context);
  const countsLines = (query.counts ?? 'lines') === 'lines' && !query.multiline;
  const sizeOf = (path: string): number => scope.listing.entry(path)?.size ?? 0;
  const areFew =
    candidates !== undefined &&
    candidates.length <= MAX_LISTED.files &&
    candidates.reduce((bytes, path) => bytes + sizeOf(path), 0) <= MAX_LISTED.bytes;
  const found = await (areFew && countsLines ? countAndList(scope, query, candidates, context) : count(candidates));
  const linked = query.followLinks ? await countNamed(scope.linkedFiles(context.warn)) : [];
  return { scope, query, files: found.concat(linked).sort((a, b) => comparePaths(a.path, b.path)) };
}
