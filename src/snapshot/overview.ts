// Indexes as an onlooker sees them. Looking opens none, and keeps none from being released.
import { setTimeout as sleep } from 'node:timers/promises';
import { sumOf } from '../platform/collections.js';
import { listings } from '../files/listing/listings.js';
import type { Services } from '../platform/services.js';
import { maskSecrets } from '../files/secrets.js';
import { coverageOf, type Gap, groupByReason } from './coverage.js';
import { indexes } from './indexes.js';
import type { Snapshot } from '../model/snapshot.js';

const MAX_LISTED_PER_REASON = 100;
/** A longer update is reported as under way. */
const UPDATE_WAIT_MS = 500;

export type IndexProgress =
  /** A stored index is on disk, and opens with the next call that needs it. */
  | { status: 'none' | 'stored' }
  | { status: 'indexing'; percent: number; done: number; total: number }
  | { status: 'failed'; error: string }
  /** `generation` changes whenever the contents do. */
  | { status: 'ready'; generation: number };

export interface GapGroup {
  reason: string;
  count: number;
  /** One page of them. */
  files: Gap[];
}

export interface IndexContents {
  files: number;
  symbols: number;
  /** Of the indexed files. */
  bytes: number;
  /** The largest first. */
  languages: { language: string; files: number; bytes: number }[];
  skipped: GapGroup[];
  partial: GapGroup[];
}

export function progressOf(root: string, services: Services): IndexProgress {
  const open = services.get(indexes);
  const glance = open.glance(root);
  const { report, index } = open.watch(root) ?? {};
  const { percent = 0, done = 0, total = 0 } = report ?? {};
  if (glance.status === 'failed') return { ...glance, error: maskSecrets(glance.error) };
  if (glance.status === 'none' || glance.status === 'stored') return { status: glance.status };
  if (glance.status === 'ready' && index) return { status: 'ready', generation: index.generation };
  return { status: 'indexing', percent: Math.min(99, Math.floor(percent)), done, total };
}

/** Has an open index catch up with the disk first. The keeper holds on to a failure, which is then the progress. */
export async function currentProgressOf(root: string, services: Services): Promise<IndexProgress> {
  const keeper = services.get(indexes).watch(root);
  const update = keeper?.catchUp(await services.get(listings).current(root, '')).catch(() => undefined);
  await Promise.race([update, sleep(UPDATE_WAIT_MS, undefined, { ref: false })]);
  return progressOf(root, services);
}

/** As of the last update. Undefined unless the index is ready. */
export function contentsOf(root: string, services: Services, offset = 0): IndexContents | undefined {
  const { index, isUpdating } = services.get(indexes).watch(root) ?? {};
  if (!index || isUpdating) return undefined;
  const { files, symbols, skipped, partial } = coverageOf(index.snapshot, '');
  const languages = languagesOf(index.snapshot);
  const bytes = sumOf(languages, (each) => each.bytes);
  return { files, symbols, bytes, languages, skipped: groupGaps(skipped, offset), partial: groupGaps(partial, offset) };
}

function languagesOf(index: Snapshot): IndexContents['languages'] {
  const totals = new Map<string, IndexContents['languages'][number]>();
  for (const { language = 'text', size, problem } of index.files()) {
    if (problem?.kind === 'skipped') continue;
    const { files = 0, bytes = 0 } = totals.get(language) ?? {};
    totals.set(language, { language, files: files + 1, bytes: bytes + size });
  }
  return [...totals.values()].sort((a, b) => b.bytes - a.bytes);
}

function groupGaps(gaps: Gap[], offset: number): GapGroup[] {
  return [...groupByReason(gaps)].map(([reason, files]) => ({
    reason,
    count: files.length,
    files: files.slice(offset, offset + MAX_LISTED_PER_REASON),
  }));
}
