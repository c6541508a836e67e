// Keeps a commit-graph for each repository in our cache. With its filters of changed paths, git follows a file
// several times faster. One that is out of date is still right: git reads the newer commits as it would anyway.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../platform/errors.js';
import { log } from '../platform/log.js';
import { defineService } from '../platform/services.js';
import { renameWhenFree } from '../platform/rename.js';
import { cache, type CacheEntry } from './cache/cache.js';
import type { Git, GitContext } from './git-process.js';

const GRAPH_FILE = join('info', 'commit-graph');
/** A shorter history is quick without one, and a longer one would keep a core busy for minutes. */
const COMMITS = { min: 500, max: 200_000 };
const REWRITE_AFTER_MS = 10 * 60_000;
/** The call that asked for it comes first. */
const START_AFTER_MS = 500;

interface Kept {
  entry: CacheEntry;
  written?: { head?: string; at: number };
}

const graphs = defineService({
  create: () => ({
    kept: new LRUCache<string, Kept>({ max: 32, dispose: ({ entry }) => entry.release() }),
    closing: new AbortController(),
    writes: Promise.resolve(),
  }),
  async close({ kept, closing, writes }) {
    closing.abort();
    await writes;
    kept.clear();
  },
});

/** git takes the first graph that it finds, so `own` comes before the repository's objects. */
function objectFolders(own: string, ...others: string[]): NodeJS.ProcessEnv {
  const quoted = others.map((folder) => `"${folder.replace(/["\\]/g, '\\$&')}"`);
  return { GIT_OBJECT_DIRECTORY: own, GIT_ALTERNATE_OBJECT_DIRECTORIES: quoted.join(delimiter) };
}

/** `git`, made to use the graph if there is one. A missing or old graph is written in the background. */
export async function withCommitGraph(git: Git, context: GitContext): Promise<Git> {
  const { objects, head, isShallow } = git.layout;
  if (isShallow) return git;
  const store = context.services.get(cache);
  const state = context.services.get(graphs);
  if (!state.kept.has(objects)) {
    const entry = await store.claim(`commits:${objects}`, 'shared');
    if (!entry) return git;
    state.kept.set(objects, { entry });
  }
  const kept = state.kept.get(objects)!;
  const { entry, written } = kept;
  if (!written || (written.head !== head && Date.now() - written.at > REWRITE_AFTER_MS)) {
    kept.written = { head, at: Date.now() };
    const { signal } = state.closing;
    const write = (): Promise<void> =>
      writeGraph(git.with({ context: { ...context, signal } }), entry.folder).then(
        () => void store.trim(),
        (error: unknown) => {
          if (!signal.aborted) context.services.get(log).write('warn', `No commit-graph: ${messageOf(error)}`);
        },
      );
    setTimeout(() => signal.aborted || (state.writes = state.writes.then(write)), START_AFTER_MS).unref();
  }
  const isThere = existsSync(join(entry.folder, GRAPH_FILE));
  return isThere ? git.with({ variables: objectFolders(entry.folder, objects) }) : git;
}

/** In a folder apart, since a git that is killed leaves its lock behind. The last graph lends its filters. */
async function writeGraph(git: Git, folder: string): Promise<void> {
  const count = Number(await git.ask(['rev-list', '--count', `--max-count=${COMMITS.max}`, '--all']));
  if (!(count >= COMMITS.min && count < COMMITS.max)) return;
  await mkdir(join(folder, 'info'), { recursive: true });
  const staging = await mkdtemp(join(folder, 'writing-'));
  try {
    await git
      .with({ variables: objectFolders(staging, folder, git.layout.objects) })
      .run(['-c', 'core.commitGraph=true', 'commit-graph', 'write', '--reachable', '--changed-paths', '--no-progress']);
    await renameWhenFree(join(staging, GRAPH_FILE), join(folder, GRAPH_FILE));
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
