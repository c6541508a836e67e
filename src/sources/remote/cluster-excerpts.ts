// A few files of a cluster's repository, on disk for one call, so that ripgrep and the readers treat them like any other.
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Cluster } from '../../cluster/client.js';
import { fetchContents } from '../../cluster/contents.js';
import type { FoundFile } from '../../cluster/file-records.js';
import type { Repository } from '../../cluster/heads.js';
import { clusterSource } from '../../cluster/names.js';
import { cache } from '../../files/cache/cache.js';
import type { Root } from '../../files/location.js';
import type { CallContext } from '../../platform/call-context.js';
import { remembered } from '../../platform/collections.js';
import { Interruption } from '../../platform/errors.js';
import { Pace } from '../../platform/pace.js';
import { defineService } from '../../platform/services.js';
import { userConfig } from '../../platform/user-config.js';
import { shieldFromRules } from './entry-layout.js';
import { limitsOf } from './limits.js';
import { TreeWriter } from './tree-writer.js';

/** An entry of the cache, so that what a killed server leaves is evicted in the end. */
const excerptsEntry = defineService({
  create: (services) => services.get(cache).claim('excerpts', 'shared'),
  close: async (entry) => (await entry)?.release(),
});

async function folderForCall(context: CallContext): Promise<string> {
  const entry = await context.services.get(excerptsEntry);
  if (!entry) throw new Interruption('The cache was being trimmed.');
  shieldFromRules(entry.folder);
  const folder = realpathSync.native(mkdtempSync(join(entry.folder, 'call-')));
  context.atEnd?.(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A root for each repository that the files are of. It holds those files alone, and goes when the call ends. */
export async function excerptsOf(files: FoundFile[], context: CallContext): Promise<Root[]> {
  if (files.length === 0) return [];
  const folder = await folderForCall(context);
  const limits = limitsOf(context.services.get(userConfig));
  const excerpts = new Map<Repository, { root: Root; writer: TreeWriter }>();
  const excerptOf = (repository: Repository): { writer: TreeWriter } =>
    remembered(excerpts, repository, () => {
      const name = clusterSource(repository.name, repository.current.sha);
      const path = join(folder, String(excerpts.size));
      return { root: { name, path, trusted: false, isExcerpt: true }, writer: new TreeWriter(path, name, limits) };
    });
  const pace = new Pace(context.signal);
  await fetchContents(new Cluster(context), files, ['text'], async ({ of, path }, { text }) => {
    excerptOf(of).writer.add(path, Buffer.from(text));
    if (pace.isDue) await pace.rest();
  });
  return [...excerpts.values()].map(({ root }) => root).sort((a, b) => (a.name < b.name ? -1 : 1));
}
