// Brings a repository's commit from the cluster into the cache: its masked text, and the facts that spare parsing it.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster } from '../../cluster/client.js';
import { fetchContents } from '../../cluster/contents.js';
import { type FileRecord, isInCommit, recordsOf, TOO_LARGE } from '../../cluster/file-records.js';
import type { Repository } from '../../cluster/heads.js';
import { clusterSource } from '../../cluster/names.js';
import { cache } from '../../files/cache/cache.js';
import type { CallContext } from '../../platform/call-context.js';
import { Interruption } from '../../platform/errors.js';
import { MEGABYTE } from '../../platform/http-client.js';
import { Pace } from '../../platform/pace.js';
import { renameWhenFree } from '../../platform/rename.js';
import { replaceFile } from '../../platform/replace-file.js';
import { someOf } from '../../platform/wording.js';
import type { Filling, Supply } from './download.js';
import { FILES_FOLDER, PARCEL_FILE } from './entry-layout.js';
import { overLimit } from './limits.js';

const LAST_PULL_FILE = 'last-pull.json';

type TextFile = FileRecord & { content: string };

/** Where the texts of a repository's last commit in the cache lie, by their ids. */
interface LastPull {
  folder: string;
  paths: Record<string, string>;
}

/** The cache may have dropped the file since. */
function readKept(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** Returns what the commit has and the cluster lacks, if anything. */
async function pull(
  cluster: Cluster,
  repository: Repository,
  job: Filling,
  source: string,
): Promise<string | undefined> {
  const { limits, entryFolder, draft, writer, report } = job;
  const { current } = repository;
  if (current.files > limits.maxFiles) throw overLimit(source, limits, 'maxFiles');
  if (current.bytes > limits.maxUnpackedMegabytes * MEGABYTE) throw overLimit(source, limits, 'maxUnpackedMegabytes');
  const records = (await recordsOf(cluster, repository)).filter((record) => isInCommit(record, repository));
  const files = records.filter((record): record is TextFile => record.content !== undefined);
  if (files.length !== current.files)
    throw new Interruption(`The cluster lacks files of ${source}, which may have been replaced.`);

  const memory = await cluster.context.services.get(cache).claim(`last pull of ${repository.id}`, 'shared');
  try {
    const kept = memory && readKept(join(memory.folder, LAST_PULL_FILE));
    const last: LastPull | undefined = kept && JSON.parse(kept.toString());
    const pace = new Pace(cluster.context.signal);
    const lacking: TextFile[] = [];
    for (const file of files) {
      const path = last?.paths[file.content];
      const bytes = path ? readKept(join(last.folder, path)) : undefined;
      if (bytes) writer.add(file.path, bytes);
      else lacking.push(file);
      if (pace.isDue) await pace.rest();
    }
    let done = 0;
    await fetchContents(
      cluster,
      lacking,
      ['text', 'factsKey', 'outline', 'uses'],
      async ({ path }, { text, ...facts }) => {
        writer.add(path, Buffer.from(text));
        if (facts.factsKey) appendFileSync(join(draft, PARCEL_FILE), `${JSON.stringify(facts)}\n`);
        report({ message: `Fetching ${source}: ${++done} of ${lacking.length} files`, done, total: lacking.length });
        if (pace.isDue) await pace.rest();
      },
    );
    if (existsSync(join(draft, PARCEL_FILE)))
      await renameWhenFree(join(draft, PARCEL_FILE), join(entryFolder, PARCEL_FILE));
    const leftOut = new Set(writer.leftOut);
    const written = files.filter(({ path }) => !leftOut.has(path));
    const paths = Object.fromEntries(written.map(({ content, path }) => [content, path]));
    const next: LastPull = { folder: join(entryFolder, FILES_FOLDER), paths };
    if (memory) replaceFile(join(memory.folder, LAST_PULL_FILE), JSON.stringify(next));
  } finally {
    memory?.release();
  }
  const large = records.flatMap(({ path, skipped }) => (skipped === TOO_LARGE ? path : []));
  return large.length > 0 ? `The cluster holds no file ${TOO_LARGE}, so ${source} lacks ${someOf(large)}.` : undefined;
}

export function pullOf(repository: Repository, { services }: Pick<CallContext, 'services'>): Supply {
  const source = clusterSource(repository.name, repository.current.sha);
  return {
    source,
    fill: async (job) => ({
      gaps: await pull(new Cluster({ services, signal: job.signal }), repository, job, source),
      caveats: [],
    }),
  };
}
