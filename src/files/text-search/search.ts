import { sumOf } from '../../platform/collections.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import type { Listing } from '../listing/listing.js';
import { listingOf } from '../listing/listings.js';
import type { Location } from '../location.js';
import type { FileKnowledge } from '../secret-holders.js';
import {
  countAndList,
  countInEitherEncoding,
  type FileCount,
  isBinaryFile,
  LATIN_1_LETTER,
  MAX_LISTED,
} from './count.js';
import { countMasked, skipsBinary } from './masked-count.js';
import { patternFlags, type TextQuery } from './query.js';
import { checkFlags } from './ripgrep.js';
import { Scope } from './scope.js';

export type { FileCount };

export interface Search {
  scope: Scope;
  query: TextQuery;
  /** In the order of `rg --sort path`. */
  files: FileCount[];
}

/** What an index can spare a search. */
export interface TextIndex {
  /** The files below a folder that could match, or undefined if that is not known. */
  narrow(listing: Listing, under: string, pattern: { pattern: string; isRegex: boolean }): string[] | undefined;
  knowledgeOf(listing: Listing): FileKnowledge | undefined;
}

export function narrowed(scope: Scope, query: TextQuery, index?: TextIndex): string[] | undefined {
  const { pattern, syntax, switches = [], binaryFiles = 'without-match' } = query;
  const readsOtherBytes =
    query.noIgnore || query.encoding || binaryFiles !== 'without-match' || LATIN_1_LETTER.test(pattern);
  const isInverted = query.counts === 'files-without' || switches.includes('--invert-match');
  if (readsOtherBytes || isInverted || query.type || syntax === 'pcre2') return undefined;
  const candidates = index?.narrow(scope.listing, scope.folder, { pattern, isRegex: syntax !== 'literal' });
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

/** Every file in a location whose masked text matches, with its true count. `hitsIn` then shows some of them. */
export async function searchText(
  location: Location,
  query: TextQuery,
  context: CallContext,
  index?: TextIndex,
): Promise<Search> {
  checkText(query);
  const scope = new Scope(location, await listingOf(location, context), query, context);
  const masking = { ground: scope, pattern: query, knows: index?.knowledgeOf(scope.listing) };
  const count = async (paths?: string[]): Promise<FileCount[]> => {
    const files = await countMasked(masking, paths, context, (some, own) =>
      countInEitherEncoding(scope, query, some, own),
    );
    return query.counts === 'files-without' ? files.filter((file) => file.count === 0) : files;
  };
  // Ripgrep skips a binary file that it finds, but not one that it is given.
  const countNamed = async (paths: string[]): Promise<FileCount[]> =>
    (await count(paths)).filter(({ path }) => !skipsBinary(query) || !isBinaryFile(scope.absolutePathOf(path)));

  if (!location.isFolder) return { scope, query, files: await countNamed([location.relativePath]) };
  const candidates = narrowed(scope, query, index);
  // With no file to read, a mistake in the pattern would pass for "no matches".
  const canBeWrong = query.syntax !== 'literal' && /\W/.test(query.pattern);
  if (candidates?.length === 0 && canBeWrong) await checkFlags(location.absolutePath, patternFlags(query), context);
  const countsLines = (query.counts ?? 'lines') === 'lines' && !query.multiline;
  const sizeOf = (path: string): number => scope.listing.entry(path)?.size ?? 0;
  const areFew =
    candidates !== undefined && candidates.length <= MAX_LISTED.files && sumOf(candidates, sizeOf) <= MAX_LISTED.bytes;
  const found = await (areFew && countsLines
    ? countMasked(masking, candidates, context, (some, own) => countAndList(scope, query, some!, own))
    : count(candidates));
  const linked = query.followLinks ? await countNamed(scope.linkedFiles(context.warn)) : [];
  return { scope, query, files: found.concat(linked).sort((a, b) => comparePaths(a.path, b.path)) };
}
