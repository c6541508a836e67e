// A few files of a cluster's repository, on disk for one call, so that ripgrep and the readers treat them like any other.
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Cluster } from '../../cluster/client.js';
import { type Content, fetchContents, unsqueezed } from '../../cluster/contents.js';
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
import { excerptOutlines } from './excerpt-outlines.js';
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

class Excerpt {
  readonly root: Root;
  readonly #writer: TreeWriter;
  readonly #outlines = new Map<string, string>();

  constructor({ name, current }: Repository, folder: string, { services, atEnd }: CallContext) {
    this.root = { name: clusterSource(name, current.sha), path: folder, trusted: false, isExcerpt: true };
    this.#writer = new TreeWriter(folder, this.root.name, limitsOf(services.get(userConfig)));
    const inUse = services.get(excerptOutlines);
    inUse.set(folder, (path) => (this.#outlines.has(path) ? unsqueezed(this.#outlines.get(path)!) : undefined));
    atEnd?.(async () => void inUse.delete(folder));
  }

  add(path: string, { text, outline }: Content): void {
    this.#writer.add(path, Buffer.from(text));
    if (outline) this.#outlines.set(path, outline);
  }
}

/** A root for each repository that the files are of. It holds those files alone, and goes when the call ends. */
export async function excerptsOf(files: FoundFile[], context: CallContext): Promise<Root[]> {
  if (files.length === 0) return [];
  const folder = await folderForCall(context);
  const excerpts = new Map<Repository, Excerpt>();
  const pace = new Pace(context.signal);
  await fetchContents(new Cluster(context), files, ['text', 'outline'], async ({ of, path }, content) => {
    remembered(excerpts, of, () => new Excerpt(of, join(folder, String(excerpts.size)), context)).add(path, content);
    if (pace.isDue) await pace.rest();
  });
  return [...excerpts.values()].map(({ root }) => root).sort((a, b) => (a.name < b.name ? -1 : 1));
}
