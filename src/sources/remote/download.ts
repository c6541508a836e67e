import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallContext, Progress } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { type HttpReply, MEGABYTE } from '../../platform/http-client.js';
import { counted, someOf } from '../../platform/wording.js';
import { publish } from './entry-layout.js';
import { type Limits, overLimit } from './limits.js';
import type { Archive } from './origins.js';
import { unpack } from './unpack.js';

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
  archive: Archive;
  key: string;
  entryFolder: string;
  limits: Limits;
  signal: AbortSignal;
  report(progress: Progress): void;
}

/** Downloads, checks and unpacks an archive into its cache entry. Returns its caveats. */
export async function downloadSource(job: Job): Promise<string[]> {
  const { archive, key, entryFolder, limits, signal, report } = job;
  await removeAbandonedDrafts(entryFolder);
  const draft = await mkdtemp(join(entryFolder, DRAFT_PREFIX));
  try {
    const [file, unpacked] = [join(draft, 'archive'), join(draft, 'files')];
    await archive.download((reply) => save(reply, file, job), signal);
    const { size } = await stat(file);
    report({ message: `Unpacking ${archive.source}`, done: size + 1 });
    const { leftOut, lacking } = await unpack(file, unpacked, archive, limits, signal);
    const { source } = archive;
    const gaps = lacking?.length ? describeLacking(source, lacking) : undefined;
    await publish(entryFolder, unpacked, { key, source, leftOut: leftOut.slice(0, MAX_RECORDED_PATHS), gaps });
    return [
      ...archive.caveats,
      ...(leftOut.length > 0 ? [describeLeftOut(archive, leftOut)] : []),
      ...(lacking ? [] : [`GitHub did not list the files of ${source}, so those marked export-ignore may be missing.`]),
    ];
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

function describeLeftOut({ source }: Archive, paths: string[]): string {
  return `Skipped in ${source}, as links or unsafe names: ${someOf(paths)}.`;
}

function describeLacking(source: string, paths: string[]): string {
  const tops = [...new Set(paths.map((path) => path.replace(/\/.*/s, '/')))];
  const cause = `${source} lacks ${counted(paths.length, 'file')} that GitHub leaves out of its archives`;
  return `${cause} (in ${someOf(tops, 6)}). githubGetFileContent reads them.`;
}

/** What a killed server left behind. */
async function removeAbandonedDrafts(entryFolder: string): Promise<void> {
  for (const name of await readdir(entryFolder)) {
    const path = join(entryFolder, name);
    const stats = name.startsWith(DRAFT_PREFIX) ? await stat(path).catch(() => undefined) : undefined;
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(path, { recursive: true, force: true });
  }
}

async function save({ headers, chunks }: HttpReply, file: string, { archive, limits, report }: Job): Promise<void> {
  const { source, digest } = archive;
  const total = Number(headers.get('content-length')) || undefined;
  const hash = digest && createHash(digest.algorithm);
  const megabytes = (bytes: number): string => (bytes / MEGABYTE).toFixed(1);
  async function* checked(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of chunks) {
      done += chunk.length;
      if (Math.max(done, total ?? 0) > limits.maxDownloadMegabytes * MEGABYTE) {
        throw overLimit(source, limits, 'maxDownloadMegabytes');
      }
      hash?.update(chunk);
      report({
        message: `Downloading ${source}: ${megabytes(done)}${total ? ` of ${megabytes(total)}` : ''} MB`,
        done,
        total,
      });
      yield chunk;
    }
  }
  await pipeline(checked, createWriteStream(file));
  if (digest && hash?.digest('hex') !== digest.hex.toLowerCase()) {
    const problem = `does not match its published ${digest.algorithm} digest, so it was discarded`;
    throw new ToolError('upstream', `The download of ${source} ${problem}. Check the registry or proxy.`);
  }
}
