// The cluster picks the files in which a text search can match. Ripgrep then reads them as it reads local ones.
import { sumOf } from '../../platform/collections.js';
import { tmpdir } from 'node:os';
import { type FoundFile, TOO_LARGE } from '../../cluster/file-records.js';
import type { Selection } from '../../cluster/selection.js';
import { gramFilters, SHORT_GRAM } from '../../cluster/grams.js';
import { clusterSource } from '../../cluster/names.js';
import { checkFlags } from '../../files/text-search/ripgrep.js';
import { patternFlags, type TextPattern } from '../../files/text-search/query.js';
import type { Place } from '../../files/text-search/search-many.js';
import type { CallContext } from '../../platform/call-context.js';
import { counted } from '../../platform/wording.js';
import { scopeFilters } from '../../search/cluster-scope.js';
import { filterOf, type Scope } from '../../search/scope.js';
import { topOf } from '../../sources/data-sources.js';
import { excerptsOf } from '../../sources/remote/cluster-excerpts.js';

const MOST_READ = { files: 2000, bytes: 40_000_000 };

export interface TextCandidates {
  places: Place[];
  /** Says how many files were not read, if any. */
  cut?: string;
  /** For a search that finds nothing. */
  caveat?: string;
}

function withinLimit(files: FoundFile[]): FoundFile[] {
  let room = MOST_READ.bytes;
  return files.filter(({ size }) => (room -= size) >= 0);
}

export async function textCandidates(
  query: TextPattern,
  scope: Scope,
  selection: Selection,
  context: CallContext,
): Promise<TextCandidates> {
  const grams = gramFilters(query.pattern, query.syntax === 'literal');
  const filter = [...selection.filters, ...scopeFilters(scope, selection), ...grams, { exists: { field: 'content' } }];
  // Where not all can be read, source comes first.
  const should = { constant_score: { filter: { term: { role: 'source' } } } };
  const search = { size: MOST_READ.files, track_total_hits: true, query: { bool: { filter, should } } };
  const first = (await selection.first([search]))[0]!;
  const accepts = filterOf(scope);
  const candidates = first.files.filter((file) =>
    accepts(file, 'source', clusterSource(file.of.name, file.of.current.sha)),
  );
  const files = withinLimit(candidates);
  // With no file to read, a mistake in the pattern would pass for "no matches".
  if (files.length === 0 && query.syntax !== 'literal') await checkFlags(tmpdir(), patternFlags(query), context);

  const unread = first.more + candidates.length - files.length;
  const advice = grams.length > 0 ? 'Give more of the text' : `Give a word of ${SHORT_GRAM} or more ASCII letters`;
  const tooLarge = sumOf(selection.repositories, ({ current }) => current.tooLarge);
  return {
    places: (await excerptsOf(files, context)).map((root) => ({ location: topOf(root) })),
    cut:
      unread > 0
        ? `Cut short: ${unread} more files of ${selection.label} may match, and were not read. ${advice}, or paths or extensions, or name a repository.`
        : undefined,
    caveat:
      tooLarge > 0
        ? `Not searched: ${counted(tooLarge, 'file')} ${TOO_LARGE}, which the cluster does not hold.`
        : undefined,
  };
}
