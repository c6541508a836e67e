// Deletes what no reader can need any more. Each step can be killed, and is then done by the next sweep.
import type { Cluster } from './client.js';
import { dropUnused } from './contents.js';
import { type FileRecord, idOfRecord, recordsOf } from './file-records.js';
import { changeHead, type Head } from './heads.js';

/** How long a reader has to finish with a commit that was replaced. */
const GRACE_MS = 10 * 60_000;
const FILES_AT_ONCE = 5000;

function* slicesOf<Item>(items: Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += FILES_AT_ONCE) yield items.slice(at, at + FILES_AT_ONCE);
}

/** Contents go first, since only their files lead to them. */
async function deleteRecords(cluster: Cluster, records: FileRecord[]): Promise<void> {
  for (const some of slicesOf(records)) {
    const ids = some.map(idOfRecord);
    const contents = [...new Set(some.flatMap(({ content }) => content ?? []))];
    if (contents.length > 0) await dropUnused(cluster, contents, { ids: { values: ids } });
    await cluster.write(
      'files',
      ids.map((_id) => [{ delete: { _id } }]),
    );
  }
  if (records.length > 0) await cluster.refresh('files');
}

/** The files of pushes that can no longer finish, and those that were replaced long enough ago. */
export async function sweep(cluster: Cluster, head: Head): Promise<void> {
  const overtaken = head.unfinished.filter((push) => push < (head.current?.push ?? 0));
  if (overtaken.length > 0)
    await deleteRecords(cluster, await recordsOf(cluster, head, { terms: { push: overtaken } }));

  const due = new Set(head.retired.flatMap(({ at, files }) => (Date.now() - at >= GRACE_MS ? files : [])));
  if (due.size === 0) return;
  for (const keys of slicesOf([...due])) {
    const values = keys.map((key) => `${head.id}.${key}`);
    await deleteRecords(cluster, await recordsOf(cluster, head, { ids: { values } }));
  }
  await changeHead(cluster, head.name, (now) =>
    now?.id === head.id ? { ...now, retired: now.retired.filter(({ files }) => !due.has(files[0]!)) } : undefined,
  );
}

/** Every file that is stored under a head's id. */
export async function purge(cluster: Cluster, head: Head): Promise<void> {
  await cluster.refresh('files');
  await deleteRecords(cluster, await recordsOf(cluster, head));
}

/** Readers lose the repository at once. Returns whether there was one. */
export async function removeRepository(cluster: Cluster, name: string): Promise<boolean> {
  const head = await changeHead(cluster, name, (now) => now && { ...now, current: undefined, isRemoved: true });
  if (!head) return false;
  await purge(cluster, head);
  await changeHead(cluster, name, (now) => (now?.id === head.id ? null : undefined));
  return true;
}
