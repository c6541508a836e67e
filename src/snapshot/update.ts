import { sumOf } from '../platform/collections.js';
import type { Entry } from '../files/listing/entry.js';
import { inLanes } from '../platform/lanes.js';
import { Pace } from '../platform/pace.js';
import type { StoredFile } from '../store/stored-file.js';
import type { StoredTree } from './stored-tree.js';
import type { WorkerPool } from '../store/workers/pool.js';
import { type BatchResult, folderToRead } from '../store/workers/tasks.js';

// A batch is one transaction: large ones are cheaper to write, small ones keep every worker busy to the end.
const MIN_BATCH_BYTES = 100_000;
const MAX_BATCH_BYTES = 2_000_000;
const BATCHES_PER_WORKER = 2;
/** What opening and storing any file costs, as bytes parsed. */
const FILE_COST_BYTES = 1000;

export interface UpdateProgress {
  /** Files to read in this update, and how many of them are done. */
  total: number;
  done: number;
  /** Of those files' bytes. */
  percent: number;
  /** Files whose content was new to the repository, and those whose facts it had from another branch or tree. */
  parsed: number;
  reused: number;
  deleted: number;
}

interface Work {
  stale: Entry[];
  deleted: StoredFile[];
}

const costOf = ({ size }: Entry): number => Math.min(size, MAX_BATCH_BYTES) + FILE_COST_BYTES;
const costOfAll = (entries: Entry[]): number => sumOf(entries, costOf);

async function workFor(paths: Iterable<string>, index: StoredTree): Promise<Work> {
  const pace = new Pace(index.closed);
  const work: Work = { stale: [], deleted: [] };
  for (const path of paths) {
    const entry = index.listing.entry(path);
    const file = index.file(path);
    if (entry?.type === 'file') work.stale.push(entry);
    else if (file) work.deleted.push(file);
    if (pace.isDue) await pace.rest();
  }
  return work;
}

async function compareAll(index: StoredTree): Promise<string[]> {
  const { listing } = index;
  const pace = new Pace(index.closed);
  const differing: string[] = [];
  for (const { path, stamp } of listing.files()) {
    if (index.file(path)?.stamp !== stamp) differing.push(path);
    if (pace.isDue) await pace.rest();
  }
  for (const { path } of index.files()) {
    if (listing.entry(path)?.type !== 'file') differing.push(path);
    if (pace.isDue) await pace.rest();
  }
  return differing;
}

function* batchesOf(entries: Entry[], totalCost: number, workers: number): Generator<Entry[]> {
  for (let start = 0, left = totalCost; start < entries.length;) {
    const limit = Math.min(MAX_BATCH_BYTES, Math.max(MIN_BATCH_BYTES, left / (workers * BATCHES_PER_WORKER)));
    let end = start;
    let cost = 0;
    while (end < entries.length && cost < limit) cost += costOf(entries[end++]!);
    yield entries.slice(start, end);
    start = end;
    left -= cost;
  }
}

async function store(index: StoredTree, pool: WorkerPool, { stale, deleted }: Work): Promise<BatchResult> {
  const files = stale.map(({ path }) => ({ path, id: index.idFor(path), hash: index.file(path)?.content }));
  const task = {
    folder: folderToRead(index.listing),
    stores: index.stores,
    reparses: index.isRebuilt && index.listingVersion === undefined,
    files,
    deletedIds: deleted.map(({ id }) => id),
  };
  const result = await pool.indexBatch(task, index.closed);
  index.apply(result, deleted);
  return result;
}

/** Brings an index up to its listing. It reads only what changed, and parses only what differs. */
export async function update(index: StoredTree, pool: WorkerPool, progress: UpdateProgress): Promise<void> {
  const { listing, listingVersion, suspects } = index;
  const { version } = listing;
  const changes = listingVersion === undefined ? undefined : listing.changesSince(listingVersion);
  const changed = changes?.map(({ path }) => path) ?? (await compareAll(index));
  const paths = new Set([...changed, ...suspects]);
  suspects.clear();
  const { stale, deleted } = await workFor(paths, index);
  const totalCost = costOfAll(stale);
  Object.assign(progress, { total: stale.length, deleted: deleted.length });

  if (deleted.length > 0) await store(index, pool, { stale: [], deleted });
  await inLanes(batchesOf(stale, totalCost, pool.width), pool.width, async (batch) => {
    const { parsed, reused } = await store(index, pool, { stale: batch, deleted: [] });
    progress.done += batch.length;
    progress.parsed += parsed;
    progress.reused += reused;
    progress.percent += (100 * costOfAll(batch)) / totalCost;
  });
  index.listingVersion = version;
}
