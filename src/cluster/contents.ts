// The documents of the `contents` index: each masked text once, whatever repositories hold it.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { uniqueBy } from '../platform/collections.js';
import { Interruption } from '../platform/errors.js';
import { inLanes } from '../platform/lanes.js';
import type { Cluster, Write } from './client.js';

const BATCH = { bytes: 2_000_000, files: 500 };
const BATCHES_AT_ONCE = 2;
const NOT_FOUND = 404;
const CONFLICT = 409;

export interface Content {
  text: string;
  /** What the local store finds its facts by. It fits only a reader with the same extractor. */
  factsKey?: string;
  /** These two are the facts, each `squeezed`. */
  outline?: string;
  uses?: string;
}

interface Sized {
  size: number;
}

export const squeezed = (value: object): string =>
  deflateRawSync(JSON.stringify(value), { level: 1 }).toString('base64');
export const unsqueezed = <Value>(text: string): Value =>
  JSON.parse(inflateRawSync(Buffer.from(text, 'base64')).toString());

/** Runs of files, each of which makes a request of a moderate size. */
export function batchesOf<File extends Sized>(files: File[]): File[][] {
  const batches: File[][] = [];
  let room = 0;
  for (const file of files) {
    if (room < file.size || batches.length === 0 || batches.at(-1)!.length === BATCH.files) {
      batches.push([]);
      room = BATCH.bytes;
    }
    batches.at(-1)!.push(file);
    room -= file.size;
  }
  return batches;
}

/** Hands over each file's content as it comes, so that few are in memory at a time. */
export async function fetchContents<File extends Sized & { content: string }>(
  cluster: Cluster,
  files: File[],
  fields: (keyof Content)[],
  receive: (file: File, content: Content) => Promise<void> | void,
): Promise<void> {
  await inLanes(batchesOf(files), BATCHES_AT_ONCE, async (batch) => {
    const ids = batch.map(({ content }) => content);
    const stored = await cluster.get<Content>('contents', ids, { _source_includes: fields.join() });
    if (stored.some(({ found }) => !found)) throw new Interruption('The cluster dropped a commit while it was read.');
    for (const [at, { _source }] of stored.entries()) await receive(batch[at]!, _source);
  });
}

/**
 * Sends the contents that the cluster lacks, and returns those. Write their files first: the others are touched, which
 * stops a `dropUnused` that has not seen those files.
 */
export async function storeContents<Each extends { id: string; content: Content }>(
  cluster: Cluster,
  contents: Each[],
): Promise<Each[]> {
  const distinct = uniqueBy(contents, ({ id }) => id);
  const touches = distinct.map(({ id }): Write => [
    { update: { _id: id, retry_on_conflict: 5 } },
    { doc: { touchedAt: Date.now() }, detect_noop: false },
  ]);
  const statuses = await cluster.write('contents', touches, [NOT_FOUND]);
  const lacking = distinct.filter((_, at) => statuses[at] === NOT_FOUND);
  await cluster.write(
    'contents',
    lacking.map(({ id, content }) => [{ index: { _id: id } }, content]),
  );
  return lacking;
}

/** Deletes those of the contents that no file has, other than the files that are `leaving`. */
export async function dropUnused(cluster: Cluster, ids: string[], leaving: object): Promise<void> {
  const stored = await cluster.get('contents', ids, { _source: false }, true);
  await cluster.refresh('files');
  const query = { bool: { filter: { terms: { content: ids } }, must_not: leaving } };
  const aggs = { used: { terms: { field: 'content', size: ids.length, execution_hint: 'map' } } };
  const [result] = await cluster.search('files', [{ size: 0, query, aggs }]);
  const used = new Set(result!.aggregations!.used!.buckets.map(({ key }) => key));
  const deletions = stored
    .filter(({ found, _id }) => found && !used.has(_id))
    .map(({ _id, _seq_no, _primary_term }): Write => [
      { delete: { _id, if_seq_no: _seq_no, if_primary_term: _primary_term } },
    ]);
  await cluster.write('contents', deletions, [CONFLICT]);
}
