import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallContext, Progress } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { someOf } from '../../platform/wording.js';
import { publish } from './entry-layout.js';
import type { Limits } from './limits.js';
import { TreeWriter } from './tree-writer.js';

const DRAFT_PREFIX = 'draft-';
const ABANDONED_AFTER_MS = 60 * 60_000;
const MAX_RECORDED_PATHS = 500;
const PROGRESS_EVERY_MS = 200;

export interface Download {
  progress: Progress;
  /** Its caveats, or its failure. Either is kept until a caller has been told. */
  outcome: Promise<string[]>;
}

interface Job {
  key: string;
  entryFolder: string;
  limits: Limits;
  signal: AbortSignal;
  report(progress: Progress): void;
}

export interface Filling extends Job {
  /** A folder for whatever else it needs to write. */
  draft: string;
  writer: TreeWriter;
}

/** One exact version of a source, and how to get its files. */
export interface Supply {
  /** The name of its root. */
  source: string;
  /** `gaps` is said in every reply about the source, and the `caveats` in the first. */
  fill(job: Filling): Promise<{ gaps?: string; caveats: string[] }>;
}

/** Fills a source's cache entry, whole or not at all. Returns its caveats. */
export async function downloadSource({ source, fill }: Supply, job: Job): Promise<string[]> {
  const { key, entryFolder, limits } = job;
  await removeAbandonedDrafts(entryFolder);
  const draft = await mkdtemp(join(entryFolder, DRAFT_PREFIX));
  try {
    const files = join(draft, 'files');
    const writer = new TreeWriter(files, source, limits);
    const { gaps, caveats } = await fill({ ...job, draft, writer });
    const { leftOut } = writer;
    await publish(entryFolder, files, { key, source, leftOut: leftOut.slice(0, MAX_RECORDED_PATHS), gaps });
    return leftOut.length > 0
      ? [...caveats, `Skipped in ${source}, as links or unsafe names: ${someOf(leftOut)}.`]
      : caveats;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Reports progress until the download ends, well or badly; after `seconds` it says to come back. */
export async function waitFor(download: Download, seconds: number, context: CallContext): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  const ended = Promise.allSettled([download.outcome]);
  while (!(await Promise.race([ended, sleep(PROGRESS_EVERY_MS)]))) {
    context.signal.throwIfAborted();
    context.reportProgress(download.progress);
    if (Date.now() < deadline) continue;
    const advice = 'It goes on in the background: repeat this call to pick it up.';
    throw new ToolError('not_ready', `Not ready yet. ${download.progress.message}. ${advice}`);
  }
}

/** What a killed server left behind. */
async function removeAbandonedDrafts(entryFolder: string): Promise<void> {
  for (const name of await readdir(entryFolder)) {
    const path = join(entryFolder, name);
    const stats = name.startsWith(DRAFT_PREFIX) ? await stat(path).catch(() => undefined) : undefined;
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
  }
}
