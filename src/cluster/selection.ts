import { sumOf } from '../platform/collections.js';
import { type Cluster, PAGE_SIZE, type SearchHit } from './client.js';
import { type FileRecord, type FoundFile, isInCommit } from './file-records.js';
import type { Repository } from './heads.js';

/** As many buckets as OpenSearch gives by default. */
const MAX_COUNTED_REPOSITORIES = 65_535;
/** A few replaced files are usual, and not worth a second request. */
const SPARE_HITS = 10;
const GROWTH = 4;

/** The record is kept as one column, which is read several times faster than stored fields are. */
const RECORDS_ONLY = { stored_fields: '_none_', docvalue_fields: ['record'] };

export interface FileSearch {
  size: number;
  query: object;
  track_total_hits?: boolean;
  collapse?: object;
}

export interface FirstFiles {
  files: FoundFile[];
  /** How many others may match. It takes `track_total_hits`. */
  more: number;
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

  /** For a search of the `files` index. `first` has the last word. */
  get filters(): object[] {
    return this.isEverything ? [] : [{ terms: { repository: [...this.#byId.keys()] } }];
  }

  get fileCount(): number {
    return sumOf(this.repositories, ({ current }) => current.files);
  }

  /**
   * For each search of the `files` index, its first `size` text files of these commits. Replaced files and those of
   * unfinished pushes take places too, so a search that they leave short is made again for more.
   */
  async first(searches: FileSearch[], factor = 1): Promise<FirstFiles[]> {
    const sizeOf = ({ size }: FileSearch): number => Math.min(PAGE_SIZE, Math.ceil(size * factor) + SPARE_HITS);
    const bodies = searches.map((each) => ({ track_total_hits: false, ...each, ...RECORDS_ONLY, size: sizeOf(each) }));
    const results = await this.cluster.search('files', bodies);
    return Promise.all(
      searches.map(async (search, at) => {
        const { hits, total } = results[at]!.hits;
        const files = hits.flatMap((hit) => this.#fileOf(hit) ?? []);
        const isShort = files.length < search.size && hits.length === sizeOf(search) && hits.length < PAGE_SIZE;
        if (isShort) return (await this.first([search], factor * GROWTH))[0]!;
        const unseen = Math.max(0, (total?.value ?? 0) - hits.length);
        return { files: files.slice(0, search.size), more: Math.max(0, files.length - search.size) + unseen };
      }),
    );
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

  #fileOf({ fields }: SearchHit): FoundFile | undefined {
    const record: FileRecord = JSON.parse(fields!.record![0] as string);
    const of = this.#byId.get(record.repository);
    return of && record.content && isInCommit(record, of) ? { ...record, content: record.content, of } : undefined;
  }
}
