// Sends one commit to the cluster. All that it writes stays unseen until its last step changes the head.
import { createHash, randomBytes } from 'node:crypto';
import { sumOf } from '../../platform/collections.js';
import { Cluster } from '../../cluster/client.js';
import { type FileRecord, isInCommit, keyOfRecord, recordsOf, TOO_LARGE } from '../../cluster/file-records.js';
import { changeHead, type Commit, type Head } from '../../cluster/heads.js';
import { ensureIndices } from '../../cluster/layout.js';
import { purge, removeRepository, sweep } from '../../cluster/sweep.js';
import type { CallContext } from '../../platform/call-context.js';
import { messageOf, ToolError } from '../../platform/errors.js';
import { codeVersion } from '../../store/workers/code-version.js';
import { workerPool } from '../../store/workers/pool.js';
import { type CommitFile, type CommitFiles, commitFilesOf } from './commit-files.js';
import { type Sent, Upload } from './upload.js';

const DIGEST_CHARS = 16;

export interface PushRequest {
  name: string;
  /** An absolute folder, or `github:owner/repo[@ref]`. */
  source: string;
  revision?: string;
}

export interface PushReport extends Sent {
  name: string;
  /** What the repository is at now. */
  commit: Commit;
  /** Whether a push that began later ended first, so that this one changed nothing. */
  wasOvertaken: boolean;
  withheld: string[];
}

/** Takes the next number, which readers pass over until the push is finished. */
async function begin(cluster: Cluster, name: string): Promise<Head> {
  const head = (await changeHead(cluster, name, (known) => {
    const now = known ?? { name, id: randomBytes(6).toString('hex'), lastPush: 0, unfinished: [], retired: [] };
    const push = now.lastPush + 1;
    return now.isRemoved ? undefined : { ...now, lastPush: push, unfinished: [...now.unfinished, push] };
  }))!;
  if (!head.isRemoved) return head;
  await removeRepository(cluster, name);
  return begin(cluster, name);
}

/** The records that make up the new commit: those of `stored` that still hold, and new ones. */
async function recordsFor(
  { files }: CommitFiles,
  stored: FileRecord[],
  isTrusted: (record: FileRecord) => boolean,
  upload: Upload,
): Promise<FileRecord[]> {
  const byPath = new Map(stored.map((record) => [record.path, record]));
  const kept: FileRecord[] = [];
  const doubted: (CommitFile & { stored?: FileRecord })[] = [];
  for (const file of files) {
    const record = byPath.get(file.path);
    if (record?.blob === file.blob && isTrusted(record)) kept.push(record);
    else doubted.push({ ...file, stored: record });
  }
  return kept.concat(await upload.send(doubted));
}

function summaryOf(records: FileRecord[]): Omit<Commit, 'sha' | 'push' | 'pushedAt' | 'pushedWith'> {
  const texts = records.filter(({ content }) => content);
  const lines = texts.map(({ path, content }) => `${content} ${path}`).sort();
  return {
    digest: createHash('sha256').update(lines.join('\0')).digest('hex').slice(0, DIGEST_CHARS),
    files: texts.length,
    bytes: sumOf(texts, ({ size }) => size),
    rankedFiles: texts.filter(({ length }) => length !== undefined).length,
    rankedLength: sumOf(texts, ({ length = 0 }) => length),
    tooLarge: records.filter(({ skipped }) => skipped === TOO_LARGE).length,
  };
}

/** Returns the head, which names this push unless another has ended since `base` was read. */
async function attempt(cluster: Cluster, base: Head, commit: CommitFiles, upload: Upload): Promise<Head | undefined> {
  const { push } = upload;
  const pushedWith = cluster.context.services.get(codeVersion);
  const stored = (await recordsOf(cluster, base)).filter((record) => isInCommit(record, base)).concat(upload.written);
  // Another version may mask more, or parse better.
  const isTrusted = (record: FileRecord): boolean => record.push === push || base.current?.pushedWith === pushedWith;
  const records = await recordsFor(commit, stored, isTrusted, upload);
  if (upload.written.length > 0) await cluster.refresh('files');

  const kept = new Set(records);
  const files = [...new Set(stored.concat(upload.written))].filter((record) => !kept.has(record)).map(keyOfRecord);
  const current = { sha: commit.sha, push, pushedAt: new Date().toISOString(), pushedWith, ...summaryOf(records) };
  return changeHead(cluster, base.name, (now) => {
    if (now?.id !== base.id || now.isRemoved || now.current?.push !== base.current?.push) return undefined;
    const retired = files.length > 0 ? [...now.retired, { at: Date.now(), files }] : now.retired;
    return { ...now, current, retired, unfinished: now.unfinished.filter((each) => each !== push) };
  });
}

/** Of two pushes at once, the one that began later has the last word. */
export async function pushCommit({ name, source, revision }: PushRequest, context: CallContext): Promise<PushReport> {
  const cluster = new Cluster(context);
  context.services.get(workerPool).warmUp();
  const commit = await commitFilesOf(source, revision, context);
  await ensureIndices(cluster);
  const first = await begin(cluster, name);
  const upload = new Upload(cluster, first, commit, context);

  let head = first;
  while ((head.current?.push ?? 0) < upload.push) {
    const next = await attempt(cluster, head, commit, upload);
    if (next?.id !== first.id || next.isRemoved) {
      await purge(cluster, first);
      throw new ToolError('not_found', `cluster:${name} was removed during the push. Push again to bring it back.`);
    }
    head = next;
  }
  await sweep(cluster, head).catch((error: unknown) =>
    context.warn(`Old files were left for the next push to delete. ${messageOf(error)}`),
  );
  const wasOvertaken = head.unfinished.includes(upload.push);
  return { name, commit: head.current!, wasOvertaken, withheld: commit.withheld, ...upload.sent };
}
