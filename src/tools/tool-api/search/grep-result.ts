import { candidatesOfHeld } from '../../../snapshot/narrowing/candidate-files.js';
import { knowledgeOf } from '../../../snapshot/narrowing/file-knowledge.js';
import { searchWithIndex } from '../../../snapshot/narrowing/indexed-search.js';
import type { CallContext } from '../../../platform/call-context.js';
import { groupBy, sumOf } from '../../../platform/collections.js';
import { formatIdentifier } from '../../../files/identifiers.js';
import type { Found } from '../../../files/text-search/hits.js';
import { type PassedOver, passedOver } from '../../../files/text-search/passed-over.js';
import type { TextQuery } from '../../../files/text-search/query.js';
import { type Place, quickPathOf, searchMany } from '../../../files/text-search/search-many.js';
import type { FileCount, Search, TextIndex } from '../../../files/text-search/search.js';
import { likeliestFirst } from '../../local/file-order.js';
import { type FolderCount, namedHitsIn } from '../../local/hit-view.js';
import type { LeftOut } from '../../../snapshot/held-trees.js';
import { shownSizes } from '../../../snapshot/shown-sizes.js';

/** Up to this many places get a search each, by their own indexes. More share one. */
export const FEW_PLACES = 4;
const BUSIEST_REPOSITORIES = 6;
const LINE_CHARS = 200;

/** An excerpt has only files that may match, and the cluster has masked them. */
const ALL_MASKED: TextIndex = { narrow: () => undefined, knowledgeOf: () => () => 'clean' };

export interface GrepMatch {
  lineNumber: number;
  /** From 1; the end is one past the match. */
  startColumn: number;
  endColumn: number;
  lineText: string;
  symbol?: string;
  /** The match is the name in the definition of `symbol`. */
  defines?: true;
}

export interface GrepFile {
  identifier: string;
  kind: 'File';
  path: string;
  dataSource: { id: string; name: string };
  contentByteSize?: number;
  startLine?: number;
  endLine?: number;
  matchCount: number;
  matches: GrepMatch[];
  matchedByName?: true;
}

/** Files whose path holds the text but whose content does not. */
function namedLike(search: Search): FileCount[] {
  const { scope, query, files } = search;
  if (query.syntax !== 'literal' || /[\n(){};="]/.test(query.pattern)) return [];
  const matched = new Set(files.map(({ path }) => path));
  return scope.listing
    .files(scope.location.relativePath)
    .filter(({ path }) => path.includes(query.pattern) && !matched.has(path) && scope.holds(path))
    .map(({ path }) => ({ path, count: 0 }));
}

async function searchEach(places: Place[], query: TextQuery, context: CallContext): ReturnType<typeof searchMany> {
  if (places.length > FEW_PLACES) {
    return searchMany(places, query, context, {
      narrow: (...asked) => candidatesOfHeld(...asked, context),
      knowledgeOf: (listing) => knowledgeOf(listing, context),
    });
  }
  const searches = places.map(({ location, glob }) => searchWithIndex(location, { ...query, within: glob }, context));
  return { searches: await Promise.all(searches), failed: [] };
}

/** Every matching file of every place once: the likeliest kind first, then those with most matches. */
export async function grepPlaces(
  places: Place[],
  excerpts: Place[],
  query: TextQuery,
  context: CallContext,
): Promise<{ searches: Search[]; found: Found[]; failed: LeftOut['failed'] }> {
  const parts = await Promise.all([
    searchEach(places, query, context),
    ...(excerpts.length > 0 ? [searchMany(excerpts, query, context, ALL_MASKED)] : []),
  ]);
  const searches = parts.flatMap((part) => part.searches);
  const byPath = new Map<string, Found>();
  for (const search of searches) {
    for (const { path, count, encoding, copy } of search.files.concat(namedLike(search))) {
      const file = { path, count, encoding, copy, search };
      byPath.set(quickPathOf(search, path), file);
    }
  }
  return {
    searches,
    failed: parts.flatMap((part) => part.failed),
    found: likeliestFirst([...byPath.values()], context),
  };
}

/** What filters kept from searches that found nothing. Across repositories, its paths are identifiers. */
export async function missedBy(searches: Search[], isAcross: boolean, context: CallContext): Promise<PassedOver[]> {
  const missed = searches.map(async (search) => {
    const named = (paths: string[]): string[] =>
      isAcross ? paths.map((path) => formatIdentifier(search.scope.location.root, path)) : paths;
    const kinds = await passedOver(search, context);
    return kinds.map(({ filter, matching, untried }) => ({
      filter,
      matching: named(matching),
      untried: named(untried),
    }));
  });
  return (await Promise.all(missed)).flat();
}

export function busiestRepositories(found: Found[]): FolderCount[] {
  const groups = groupBy(found, ({ search }) => search.scope.location.root.name);
  const counts = [...groups].map(([folder, files]) => ({
    folder,
    matches: sumOf(files, ({ count }) => count),
  }));
  return counts.length > 1 ? counts.sort((a, b) => b.matches - a.matches).slice(0, BUSIEST_REPOSITORIES) : [];
}

function describe({ path, count, search }: Found, matches: GrepMatch[], context: CallContext): GrepFile {
  const {
    listing,
    location: { root },
  } = search.scope;
  const entry = listing.entry(path);
  return {
    identifier: formatIdentifier(root, path),
    kind: 'File',
    path,
    dataSource: { id: root.name, name: root.name },
    contentByteSize: entry && shownSizes(listing, context)(entry),
    startLine: matches[0]?.lineNumber,
    endLine: matches.at(-1)?.lineNumber,
    matchCount: count,
    matches,
    ...(count === 0 && { matchedByName: true }),
  };
}

/** The files with their first `take` matching lines. */
export async function withMatches(files: Found[], take: number, context: CallContext): Promise<GrepFile[]> {
  const matches = new Map<Found, GrepMatch[]>();
  const own = files.filter(({ count }) => count > 0);
  const shown = await namedHitsIn(own, { take, width: LINE_CHARS }, context);
  shown.forEach(({ hits, lines, places }, position) => {
    const described = hits.map(({ line, endLine, column, length }, at) => ({
      lineNumber: line,
      startColumn: column + 1,
      endColumn: column + length + 1,
      lineText: lines
        .filter(({ number }) => number >= line && number <= endLine)
        .map(({ text }) => text)
        .join('\n'),
      ...places[at],
    }));
    matches.set(own[position]!, described);
  });
  return files.map((file) => describe(file, matches.get(file) ?? [], context));
}
