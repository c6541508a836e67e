// The cluster picks the files that are worth a close look. The one ranker then reads them as it reads local ones.
import { fetchContents, unsqueezed } from '../cluster/contents.js';
import type { FoundFile } from '../cluster/file-records.js';
import type { FileSearch, Selection } from '../cluster/selection.js';
import { clusterSource } from '../cluster/names.js';
import type { Member } from '../model/snapshot.js';
import type { Unseen } from '../model/terms.js';
import { groupBy, sumOf, tally, uniqueBy } from '../platform/collections.js';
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

function searchesFor(query: Query, limit: number, filter: object[], { repositories }: Selection): FileSearch[] {
  const inFront = { terms: { role: ['source', ...query.roles] } };
  const asked = repositories.filter(({ name, current }) =>
    query.repositories?.includes(clusterSource(name, current.sha)),
  );
  const best = (size: number, should: object[], more: object[], unwanted: object[] = []): FileSearch[] => {
    const bool = { should, minimum_should_match: 1, filter: [...filter, ...more], must_not: unwanted };
    return should.length > 0 ? [{ size, query: { bool } }] : [];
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

/**
 * How many files in scope can be ranked, and how many of those hold each key. The cluster also counts replaced files,
 * which are taken to be like the rest.
 */
async function countFiles(keys: number[], inScope: object[], selection: Selection): Promise<number[]> {
  const searches = [[IS_RANKED], [...inScope, IS_RANKED], ...keys.map((key) => [...inScope, holding(key)])].map(
    (conditions) => ({
      size: 0,
      track_total_hits: true,
      query: { bool: { filter: [...selection.filters, ...conditions] } },
    }),
  );
  const [stored, ...counts] = (await selection.cluster.search('files', searches)).map(({ hits }) => hits.total!.value);
  const live = sumOf(selection.repositories, ({ current }) => current.rankedFiles);
  return counts.map((count) => Math.ceil((count * live) / (stored || 1)));
}

export async function clusterCandidates(
  query: Query,
  limit: number,
  scope: Scope,
  selection: Selection,
): Promise<Candidates> {
  const inScope = scopeFilters(scope, selection);
  const keys = keysToCount(query);
  const [files, [inAll = 0, ...counts]] = await Promise.all([
    selection
      .first(searchesFor(query, limit, [...selection.filters, ...inScope], selection))
      .then((results) => read(withinRoom(results.map((result) => result.files)), selection)),
    countFiles(keys, inScope, selection),
  ]);

  const held = tally(files.flatMap(({ terms }) => keys.filter((key) => terms.keys.includes(key))));
  const others = new Map(keys.map((key, at) => [key, Math.max(0, counts[at]! - (held.get(key) ?? 0))]));
  const commits = selection.repositories.map(({ current }) => current);
  const members = [...groupBy(files, ({ of }) => of)].map(([{ name, current }, own]): Member => {
    const root = { name: clusterSource(name, current.sha), path: '', trusted: false, isExcerpt: true };
    return { tree: new ExcerptTree(own), location: topOf(root) };
  });
  return {
    members: members.sort((a, b) => (a.location!.root.name < b.location!.root.name ? -1 : 1)),
    unseen: {
      files: Math.max(0, inAll - files.length),
      meanLength:
        sumOf(commits, ({ rankedLength }) => rankedLength) / (sumOf(commits, ({ rankedFiles }) => rankedFiles) || 1),
      filesHolding: (key) => others.get(key) ?? 0,
    },
  };
}
