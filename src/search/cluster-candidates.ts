// The cluster picks the files that are worth a close look. The one ranker then reads them as it reads local ones.
import { fetchContents, unsqueezed } from '../cluster/contents.js';
import { type FoundFile, RECORDS_ONLY, type Selection } from '../cluster/file-records.js';
import { clusterSource } from '../cluster/names.js';
import type { Member } from '../model/snapshot.js';
import type { Unseen } from '../model/terms.js';
import { groupBy, tally, uniqueBy } from '../platform/collections.js';
import { Pace } from '../platform/pace.js';
import { type ExcerptFile, ExcerptTree } from '../snapshot/excerpt-tree.js';
import { topOf } from '../sources/data-sources.js';
import { sourceOf } from '../store/file-content.js';
import type { FileFacts } from '../syntax/facts.js';
import { extractTerms } from '../syntax/terms/extract-terms.js';
import { UnitReader } from '../syntax/terms/unit-reader.js';
import { byNames, byWords, holding, keysToCount } from './cluster-query.js';
import { scopeFilters } from './cluster-scope.js';
import type { Query } from './query.js';
import type { Scope } from './scope.js';

/** How many files each search adds. */
const MOST = { source: 50, aside: 10, named: 12, inNamedRepositories: 20 };
/** Past this much text, a large file is a candidate only if it is among the first of its search. */
const ROOM = { bytes: 1_500_000, largeFile: 60_000, firstFiles: 5 };
/** Only a file that can be ranked has a role. */
const IS_RANKED = { exists: { field: 'role' } };

export interface Candidates {
  members: Member[];
  /** The files of the selection that are not among them. */
  unseen: Unseen;
}

function searchesFor(query: Query, limit: number, filter: object[], { repositories }: Selection): object[] {
  const inFront = { terms: { role: ['source', ...query.roles] } };
  const asked = repositories.filter(({ name, current }) =>
    query.repositories?.includes(clusterSource(name, current.sha)),
  );
  const best = (size: number, should: object[], more: object[], unwanted: object[] = []): object[] => {
    const bool = { should, minimum_should_match: 1, filter: [...filter, ...more], must_not: unwanted };
    return should.length > 0 ? [{ ...RECORDS_ONLY, size, track_total_hits: false, query: { bool } }] : [];
  };
  const words = byWords(query);
  return [
    ...best(Math.max(limit, MOST.source), words, [inFront]),
    ...best(MOST.named, byNames(query), []),
    ...best(MOST.aside, words, [], [inFront]),
    ...best(MOST.inNamedRepositories, asked.length > 0 ? words : [], [
      { terms: { repository: asked.map(({ id }) => id) } },
    ]),
  ];
}

function withinRoom(lists: FoundFile[][]): FoundFile[] {
  const ranked = lists.flatMap((files) => files.map((file, rank) => ({ file, rank }))).sort((a, b) => a.rank - b.rank);
  let room = ROOM.bytes;
  return uniqueBy(ranked, ({ file }) => `${file.repository} ${file.path}`).flatMap(({ file, rank }) => {
    if (file.size > Math.max(room, ROOM.largeFile) && rank >= ROOM.firstFiles) return [];
    room -= file.size;
    return file;
  });
}

async function read(files: FoundFile[], { cluster }: Selection): Promise<(ExcerptFile & FoundFile)[]> {
  const pace = new Pace(cluster.context.signal);
  // One that outlived the call would learn the words of every repository.
  const reader = new UnitReader();
  const done = new Map<FoundFile, ExcerptFile & FoundFile>();
  await fetchContents(cluster, files, ['text', 'outline'], (file, content) =>
    pace.step(() => {
      const [text, facts] = [sourceOf(content.text, file.path), unsqueezed<FileFacts>(content.outline!)];
      done.set(file, { ...file, text, facts, terms: extractTerms(file.path, text, facts.symbols, reader) });
    }),
  );
  return files.map((file) => done.get(file)!);
}

export async function clusterCandidates(
  query: Query,
  limit: number,
  scope: Scope,
  selection: Selection,
): Promise<Candidates> {
  const { cluster, repositories } = selection;
  const inScope = scopeFilters(scope, selection);
  const filter = [...selection.filters, ...inScope];
  const keys = keysToCount(query);
  const counts = [...keys.map(holding), ...(inScope.length > 0 ? [IS_RANKED] : [])].map((condition) => ({
    size: 0,
    track_total_hits: true,
    query: filter.length > 0 ? { bool: { filter: [...filter, condition] } } : condition,
  }));
  const [files, counted] = await Promise.all([
    cluster
      .search('files', searchesFor(query, limit, filter, selection))
      .then((results) => read(withinRoom(results.map((result) => selection.filesIn(result))), selection)),
    cluster.search('files', counts),
  ]);

  const totals = counted.map(({ hits }) => hits.total!.value);
  const held = tally(files.flatMap(({ terms }) => keys.filter((key) => terms.keys.includes(key))));
  const others = new Map(keys.map((key, at) => [key, Math.max(0, totals[at]! - (held.get(key) ?? 0))]));
  const sumOf = (field: 'rankedFiles' | 'rankedLength'): number =>
    repositories.reduce((sum, { current }) => sum + current[field], 0);
  const members = [...groupBy(files, ({ of }) => of)].map(([{ name, current }, own]): Member => {
    const root = { name: clusterSource(name, current.sha), path: '', trusted: false, isExcerpt: true };
    return { tree: new ExcerptTree(own), location: topOf(root) };
  });
  return {
    members: members.sort((a, b) => (a.location!.root.name < b.location!.root.name ? -1 : 1)),
    unseen: {
      files: Math.max(0, (totals[keys.length] ?? sumOf('rankedFiles')) - files.length),
      meanLength: sumOf('rankedLength') / (sumOf('rankedFiles') || 1),
      filesHolding: (key) => others.get(key) ?? 0,
    },
  };
}
