// The documents of the `files` index, as readers get them.
import { formatIdentifier } from '../files/identifiers.js';
import { ToolError } from '../platform/errors.js';
import type { Cluster } from './client.js';
import type { Head, Repository } from './heads.js';
import { clusterSource } from './names.js';

export const MAX_FILE_BYTES = 8 * 2 ** 20;
export const TOO_LARGE = `over ${MAX_FILE_BYTES / 2 ** 20} MiB`;

/** OpenSearch refuses a prefix of about a thousand bytes. */
export const MAX_PREFIX_CHARS = 200;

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

/** A condition that every path which starts so meets. */
export const startingWith = (start: string): object[] =>
  start ? [{ prefix: { path: [...start].slice(0, MAX_PREFIX_CHARS).join('') } }] : [];

/** Undefined if the path is a folder's. It throws if the commit has neither. */
export async function textFileAt(cluster: Cluster, of: Repository, path: string): Promise<FoundFile | undefined> {
  const record = (await recordsOf(cluster, of, { term: { path } })).find((each) => isInCommit(each, of));
  if (record?.content) return { ...record, content: record.content, of };
  if (record) throw new ToolError('not_found', `The cluster does not hold ${path}, which is ${record.skipped}.`);
  const filter = [{ term: { repository: of.id } }, ...startingWith(`${path}/`)];
  const [below] = await cluster.search('files', [{ size: 0, track_total_hits: 1, query: { bool: { filter } } }]);
  if (below!.hits.total!.value > 0) return undefined;
  const shown = formatIdentifier({ name: clusterSource(of.name, of.current.sha) }, path);
  throw new ToolError('not_found', `${shown} does not exist. Check the spelling, or search for its name.`);
}
