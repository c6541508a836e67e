// The text search over many places, without a ripgrep for each.
import pLimit from 'p-limit';
import type { CallContext } from '../../platform/call-context.js';
import { messageOf } from '../../platform/errors.js';
import { LISTING_LANES, listingOf } from '../listing/listings.js';
import type { Location } from '../location.js';
import type { FileKnowledge } from '../secret-holders.js';
import { byDrive } from './drives.js';
import { patternFlags, type TextQuery } from './query.js';
import { checkFlags } from './ripgrep.js';
import { Scope } from './scope.js';
import { countInEitherEncoding, isBinaryFile } from './count.js';
import { countMasked } from './masked-count.js';
import { checkText, comparePaths, narrowed, type Search, searchText, type TextIndex } from './search.js';

/** A place with more files to read than this is worth a launch, and ripgrep's walk is then the quicker. */
const MAX_NAMED_FILES = 2000;
/** Several at once, so that ripgrep reads on while this thread takes in what it found. */
const LAUNCHES_AT_ONCE = 3;
const FILES_A_LAUNCH = 1500;

/** A folder or file to search, and the glob that a path within it must match. */
export interface Place {
  location: Location;
  glob?: string;
}

interface NamedFile {
  search: Search;
  path: string;
  /** No index has said that it is text, and ripgrep does not skip a binary file that it is given. */
  mayBeBinary: boolean;
  knows?: FileKnowledge;
}

/** Absolute, and not normalised, which for tens of thousands of files would cost as much as searching them. */
export const quickPathOf = ({ scope }: Search, path: string): string => `${scope.location.root.path}/${path}`;

/** Undefined if the place is better searched by itself. */
function filesToName(search: Search, index: TextIndex): NamedFile[] | undefined {
  const { scope, query } = search;
  const { location, listing } = scope;
  const candidates = location.isFolder ? narrowed(scope, query, index) : undefined;
  const paths =
    candidates ?? listing.files(location.relativePath).flatMap(({ path }) => (scope.holds(path) ? path : []));
  const knows = index.knowledgeOf(listing);
  return paths.length > MAX_NAMED_FILES
    ? undefined
    : paths.map((path) => ({ search, path, mayBeBinary: !candidates, knows }));
}

async function countNamed(named: NamedFile[], query: TextQuery, context: CallContext): Promise<void> {
  const batches = Array.from({ length: Math.ceil(named.length / FILES_A_LAUNCH) }, (_, at) =>
    named.slice(at * FILES_A_LAUNCH, (at + 1) * FILES_A_LAUNCH),
  );
  await pLimit(LAUNCHES_AT_ONCE).map(batches, async (batch) => {
    for (const { ground, files } of byDrive(batch, ({ search, path }) => quickPathOf(search, path))) {
      const masking = {
        ground,
        pattern: query,
        knows: (printed: string) => files.get(printed)!.knows?.(files.get(printed)!.path),
        pathInRoot: (printed: string) => files.get(printed)!.path,
      };
      const counts = await countMasked(masking, [...files.keys()], context, (some, own) =>
        countInEitherEncoding(ground, query, some, own),
      );
      for (const found of counts) {
        const { search, path, mayBeBinary } = files.get(found.path)!;
        if (!mayBeBinary || !isBinaryFile(ground.absolutePathOf(found.path))) search.files.push({ ...found, path });
      }
    }
  });
}

/** `searchText` for each place, for a query that reads listed text files. A place that cannot be listed has `failed`. */
export async function searchMany(
  places: Place[],
  query: TextQuery,
  context: CallContext,
  index: TextIndex,
): Promise<{ searches: Search[]; failed: { name: string; error: string }[] }> {
  checkText(query);
  const failed: { name: string; error: string }[] = [];
  const planned = await pLimit(LISTING_LANES).map(places, async ({ location, glob }) => {
    context.signal.throwIfAborted();
    const listing = await listingOf(location, context).catch((error: unknown) => {
      failed.push({ name: location.root.name, error: messageOf(error) });
    });
    if (!listing) return [];
    const own = { ...query, within: glob };
    const search: Search = { scope: new Scope(location, listing, own, context), query: own, files: [] };
    return [{ search, named: filesToName(search, index) }];
  });
  const plans = planned.flat();
  const named = plans.flatMap((plan) => plan.named ?? []);
  // With no file to read, a mistake in the pattern would pass for "no matches".
  if (named.length === 0 && query.syntax !== 'literal')
    await checkFlags(places[0]!.location.root.path, patternFlags(query), context);
  await countNamed(named, query, context);
  for (const { search, named: own } of plans) {
    if (own) search.files.sort((a, b) => comparePaths(a.path, b.path));
    else search.files = (await searchText(search.scope.location, search.query, context, index)).files;
  }
  return { searches: plans.map(({ search }) => search), failed };
}
