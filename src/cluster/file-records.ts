// The documents of the `files` index, as readers get them.
import { sumOf } from '../platform/collections.js';
import { ToolError } from '../platform/errors.js';
import type { Cluster, SearchResult } from './client.js';
import type { Head, Repository } from './heads.js';

export const MAX_FILE_BYTES = 8 * 2 ** 20;
export const TOO_LARGE = `over ${MAX_FILE_BYTES / 2 ** 20} MiB`;
/** As many buckets as OpenSearch gives by default. */
const MAX_COUNTED_REPOSITORIES = 65_535;

/** One version of one path. */
export interface FileRecord {
  path: string;
  /** The id of its repository's head. */
  repository: string;
  push: number;
  /** Its number within that push. */
  number: number;
  /** Of the masked text. */
  size: number;
  /** How many words it has, if it is ranked. */
  length?: number;
  /** The id of its text. Absent if it has none, for the reason in `skipped`. */
  content?: string;
  skipped?: string;
  /** Git's id. Absent if anything was masked, since a hash would let a short secret be guessed. */
  blob?: string;
}

/** A text file of a commit. */
export interface FoundFile extends FileRecord {
  content: string;
  of: Repository;
}

/** The record is kept as one column, which is read several times faster than stored fields are. */
export const RECORDS_ONLY = { stored_fields: '_none_', docvalue_fields: ['record'] };

/** Within its repository. */
export const keyOfRecord = ({ push, number }: FileRecord): string => `${push}.${number}`;
export const idOfRecord = (record: FileRecord): string => `${record.repository}.${keyOfRecord(record)}`;

const retiredKeys = new WeakMap<Head, Set<string>>();

/** Whether a record is part of the commit that a head names. Read the head first, and the records after it. */
export function isInCommit(record: FileRecord, head: Head): boolean {
  if (!retiredKeys.has(head)) retiredKeys.set(head, new Set(head.retired.flatMap(({ files }) => files)));
  const { push } = record;
  return push <= head.lastPush && !head.unfinished.includes(push) && !retiredKeys.get(head)!.has(keyOfRecord(record));
}

/** Every record of a repository that passes the filters, in a commit or not. */
export async function recordsOf(cluster: Cluster, { id }: Head, ...filters: object[]): Promise<FileRecord[]> {
  const search = { stored_fields: '_none_', query: { bool: { filter: [{ term: { repository: id } }, ...filters] } } };
  const records: FileRecord[] = [];
  for await (const hits of cluster.scan('files', search, 'record'))
    for (const { sort } of hits) records.push(JSON.parse(sort![0] as string));
  return records;
}

/** Undefined if the commit has no file of that path, which may be a folder's. */
export async function textFileAt(cluster: Cluster, of: Repository, path: string): Promise<FoundFile | undefined> {
  const record = (await recordsOf(cluster, of, { term: { path } })).find((each) => isInCommit(each, of));
  if (!record) return undefined;
  if (record.content) return { ...record, content: record.content, of };
  throw new ToolError('not_found', `The cluster does not hold ${path}, which is ${record.skipped}.`);
}

/** Some repositories, each at the commit that it had when its head was read. */
export class Selection {
  readonly #byId: Map<string, Repository>;

  constructor(
    readonly cluster: Cluster,
    /** As the caller wrote it. */
    readonly label: string,
    readonly repositories: Repository[],
    private readonly isEverything = false,
  ) {
    this.#byId = new Map(repositories.map((each) => [each.id, each]));
  }

  without(isUnwanted: (repository: Repository) => boolean): Selection {
    const kept = this.repositories.filter((each) => !isUnwanted(each));
    return kept.length === this.repositories.length ? this : new Selection(this.cluster, this.label, kept);
  }

  /** For a search of the `files` index. `filesIn` has the last word. */
  get filters(): object[] {
    return this.isEverything ? [] : [{ terms: { repository: [...this.#byId.keys()] } }];
  }

  get fileCount(): number {
    return sumOf(this.repositories, ({ current }) => current.files);
  }

  /** The hits of a search for `RECORDS_ONLY` that belong to the commits. */
  filesIn({ hits }: SearchResult): FoundFile[] {
    return hits.hits.flatMap(({ fields }) => {
      const record: FileRecord = JSON.parse(fields!.record![0] as string);
      const of = this.#byId.get(record.repository);
      return of && record.content && isInCommit(record, of) ? { ...record, content: record.content, of } : [];
    });
  }

  /** For each list of conditions, the repositories with a file that meets them all, those with most such files first. */
  async holding(conditions: object[][]): Promise<Repository[][]> {
    const aggs = { all: { terms: { field: 'repository', size: MAX_COUNTED_REPOSITORIES } } };
    const searches = conditions.map((each) => ({
      size: 0,
      query: { bool: { filter: [...this.filters, ...each] } },
      aggs,
    }));
    const results = await this.cluster.search('files', searches);
    return results.map(({ aggregations }) =>
      aggregations!.all!.buckets.flatMap(({ key }) => this.#byId.get(key) ?? []),
    );
  }
}
