// The search engine's front door. Import it with `await import()`: it loads the stemmer and the index.
import { LRUCache } from 'lru-cache';
import type { FileRef } from '../model/tree.js';
import type { Snapshot } from '../model/snapshot.js';
import type { CallContext } from '../platform/call-context.js';
import { Pace } from '../platform/pace.js';
import { defineService } from '../platform/services.js';
import { splitLines } from '../files/text.js';
import { meaningOf } from './embeddings/embeddings.js';
import { type Hit, type Piece, topHits } from './hits.js';
import { LineMatcher, type MatchedLine } from './matched-lines.js';
import { analyseQuery, type Query } from './query.js';
import { Ranker, type Ranking } from './ranker.js';
import type { Scope } from './scope.js';

const CACHED_LINES_BYTES = 8_000_000;
/** What V8 spends on each beside its text. */
const BYTES_A_LINE = 40;
const BYTES_A_FILE = 1000;

export type SearchMode = 'fts' | 'hybrid' | 'fts-fallback';

export interface SearchOptions {
  scope?: Scope;
  /** The most hits to return. */
  limit: number;
}

export interface Search extends Ranking {
  mode: SearchMode;
  /** Best first. */
  hits: Hit[];
  /** The file's current lines; undefined if it changed this instant. */
  linesOf(file: FileRef): readonly string[] | undefined;
  /** The lines of a hit that hold the query's words, best first. */
  matchedLines(piece: Piece & Partial<Hit>): MatchedLine[];
}

const searchCaches = defineService({
  create: () => ({
    rankers: new WeakMap<Snapshot, Ranker>(),
    lines: new LRUCache<FileRef, string[]>({
      maxSize: CACHED_LINES_BYTES,
      sizeCalculation: (lines, file) => file.size + lines.length * BYTES_A_LINE + BYTES_A_FILE,
    }),
  }),
});

export async function search(
  index: Snapshot,
  asked: string | Query,
  options: SearchOptions,
  context: CallContext,
): Promise<Search> {
  const caches = context.services.get(searchCaches);
  if (!caches.rankers.has(index)) caches.rankers.set(index, new Ranker(index));
  const ranker = caches.rankers.get(index)!;
  const query = typeof asked === 'string' ? analyseQuery(asked) : asked;
  // Vectors are kept for a home repository alone, and a model's endpoint may charge for each query.
  const { mode, meaning } =
    index.hasHome && !context.caller.isRehearsal
      ? await meaningOf(index.home, query.text, context)
      : { mode: 'fts' as const };

  const checked = new Map<FileRef, string[] | undefined>();
  function linesOf(file: FileRef): string[] | undefined {
    if (!checked.has(file)) {
      const source = index.text(file);
      // A file of an excerpt is never seen again, and would keep all of that excerpt in memory.
      const isKept = source !== undefined && !index.locationOf(file)?.root.isExcerpt;
      if (isKept && !caches.lines.has(file)) caches.lines.set(file, splitLines(source));
      checked.set(file, source === undefined ? undefined : (caches.lines.get(file) ?? splitLines(source)));
    }
    return checked.get(file);
  }

  const ranking = await ranker.rank(query, { ...options, meaning }, linesOf, new Pace(context.signal));
  const matcher = new LineMatcher(ranking);
  return {
    ...ranking,
    mode,
    hits: topHits(index, ranking.files, options.limit),
    linesOf,
    matchedLines: (hit) => matcher.linesOf(hit, linesOf(hit.file) ?? [], index.facts(hit.file)?.symbols ?? []),
  };
}
