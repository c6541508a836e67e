import type { Entry } from '../workspace/listing/entry.js';
import { Pace } from '../workspace/listing/pace.js';
import type { IndexedFile } from './indexed-file.js';
import type { ProjectIndex } from './project-index.js';
import type { WorkerPool } from './workers/pool.js';
import { sharedNumber, treeOf } from './workers/tasks.js';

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
  /** Files whose content was new. */
  parsed: number;
  deleted: number;
}

interface Work {
  stale: Entry[];
  deleted: IndexedFile[];
}

const costOf = ({ size }: Entry): number => Math.min(size, MAX_BATCH_BYTES) + FILE_COST_BYTES;

function workFor(paths: Iterable<string>, index: ProjectIndex): Work {
  const work: Work = { stale: [], deleted: [] };
  for (const path of paths) {
    const entry = index.listing.entry(path);
    const file = index.file(path);
    if (entry?.type === 'file') work.stale.push(entry);
    else if (file) work.deleted.push(file);
  }
  return work;
}

async function compareAll(index: ProjectIndex): Promise<string[]> {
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

/** Brings an index up to its listing. It reads only what changed, and parses only what differs. */
export async function update(index: ProjectIndex, pool: WorkerPool, progress: UpdateProgress): Promise<void> {
  const { listing, listingVersion, suspects, folder } = index;
  const { version } = listing;
  const changes = listingVersion === undefined ? undefined : listing.changesSince(listingVersion);
  const changed = changes?.map(({ path }) => path) ?? (await compareAll(index));
  const { stale, deleted } = workFor(new Set([...changed, ...suspects]), index);
  suspects.clear();
  const totalCost = stale.reduce((sum, entry) => sum + costOf(entry), 0);
  Object.assign(progress, { total: stale.length, deleted: deleted.length });

  const stop = sharedNumber(0);
  const onClose = (): number => Atomics.store(stop, 0, 1);

  async function run(entries: Entry[], gone: IndexedFile[]): Promise<void> {
    const files = entries.map(({ path }) => ({ path, id: index.idFor(path), hash: index.file(path)?.hash }));
    const result = await pool.indexBatch({
      tree: treeOf(listing),
      folder,
      files,
      stop,
      deletedIds: gone.map(({ id }) => id),
    });
    index.closed.throwIfAborted();
    index.apply(result, gone);
    progress.done += entries.length;
    progress.parsed += result.written.length;
    progress.percent += entries.reduce((sum, entry) => sum + (100 * costOf(entry)) / totalCost, 0);
  }

  if (deleted.length > 0) await run([], deleted);
  const batches = batchesOf(stale, totalCost, pool.width);
  index.closed.addEventListener('abort', onClose);
  // A lane that fails ends the shared generator. All are awaited, so that no write outlives the update.
  const lanes = await Promise.allSettled(
    Array.from({ length: pool.width }, async () => {
      for (const batch of batches) await run(batch, []);
    }),
  );
  index.closed.removeEventListener('abort', onClose);
  for (const lane of lanes) if (lane.status === 'rejected') throw lane.reason;
  index.listingVersion = version;
}
