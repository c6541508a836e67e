// Masks, parses and writes the files of one push.
import { extname } from 'node:path/posix';
import { sumOf } from '../../platform/collections.js';
import type { Cluster, Write } from '../../cluster/client.js';
import { batchesOf, storeContents } from '../../cluster/contents.js';
import { type FileRecord, idOfRecord, MAX_FILE_BYTES, TOO_LARGE } from '../../cluster/file-records.js';
import type { Head } from '../../cluster/heads.js';
import type { CallContext } from '../../platform/call-context.js';
import { inLanes } from '../../platform/lanes.js';
import { workerPool } from '../../store/workers/pool.js';
import type { DescribedFile } from '../../store/workers/tasks.js';
import type { CommitFile, CommitFiles } from './commit-files.js';

/** As in a download, a repository has no say in how it is parsed. */
const NO_PROJECT = { root: '', top: '', languages: { root: '', extensions: {}, grammars: {} } };

export interface Sent {
  /** Paths that are new or changed. */
  changedFiles: number;
  /** The texts that the cluster lacked, and their size. */
  sentFiles: number;
  sentBytes: number;
}

type Doubted = CommitFile & { stored?: FileRecord };

export class Upload {
  readonly push: number;
  readonly written: FileRecord[] = [];
  readonly sent: Sent = { changedFiles: 0, sentFiles: 0, sentBytes: 0 };

  /** `head` is as this push left it when it took its number. */
  constructor(
    private readonly cluster: Cluster,
    private readonly head: Head,
    private readonly commit: CommitFiles,
    private readonly context: CallContext,
  ) {
    this.push = head.lastPush;
  }

  /** Returns a record for each file: the stored one if that proves to hold, and else one that it wrote. */
  async send(files: Doubted[]): Promise<FileRecord[]> {
    const records: FileRecord[] = [];
    // One more lane than there are workers, which would else idle while the cluster indexes.
    const lanes = this.context.services.get(workerPool).width + 1;
    await inLanes(batchesOf(files), lanes, async (batch) => {
      records.push(...(await this.#sendBatch(batch)));
      const [done, total] = [records.length, files.length];
      this.context.reportProgress({ message: `pushing, ${done} of ${total} files`, done, total });
    });
    return records;
  }

  async #describe(batch: Doubted[]): Promise<Map<Doubted, DescribedFile>> {
    const readable = batch.filter(({ size }) => size <= MAX_FILE_BYTES);
    const bytes = await this.commit.read(readable);
    const files = readable.map(({ path, stored }, at) => ({ path, bytes: bytes[at]!, storedId: stored?.content }));
    const described = await this.context.services.get(workerPool).describeFiles(NO_PROJECT, files);
    return new Map(readable.map((file, at) => [file, described[at]!]));
  }

  async #sendBatch(batch: Doubted[]): Promise<FileRecord[]> {
    const described = await this.#describe(batch);
    const writes: Write[] = [];
    const records = batch.map((file): FileRecord => {
      const { path, stored } = file;
      const { id: content, size = file.size, isClean = false, length, fields } = described.get(file) ?? {};
      const skipped = content ? undefined : described.has(file) ? 'binary' : TOO_LARGE;
      if (stored && stored.content === content && stored.skipped === skipped) return stored;
      const [{ push }, repository] = [this, this.head.id];
      const blob = isClean ? file.blob : undefined;
      const record = { path, repository, push, number: this.written.length, size, length, content, skipped, blob };
      this.written.push(record);
      const searched = content && { content, extension: extname(path).toLowerCase(), ...fields };
      writes.push([
        { index: { _id: idOfRecord(record) } },
        { record: JSON.stringify(record), repository, push, path, ...searched },
      ]);
      return record;
    });
    await this.cluster.write('files', writes);
    const contents = [...described.values()].flatMap(({ id, size, content }) =>
      content ? { id: id!, size, content } : [],
    );
    const lacking = await storeContents(this.cluster, contents);
    this.sent.changedFiles += writes.length;
    this.sent.sentFiles += lacking.length;
    this.sent.sentBytes += sumOf(lacking, ({ size }) => size);
    return records;
  }
}
