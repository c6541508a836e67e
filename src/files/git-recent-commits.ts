// Which files the latest commits changed. A commit never changes, so each is read once.
import { LRUCache } from 'lru-cache';
import { defineService, type Services } from '../platform/services.js';
import { fieldsOf, type Git } from './git-process.js';
import { childPath } from './paths.js';

const COMMITS = 2000;
/** A commit of more files than this says nothing about which belong together. */
const SWEEPING_FILES = 20;

const filesOfCommits = defineService({
  create: () => new LRUCache<string, { head: string; commits: Map<string, string[]> }>({ max: 8 }),
});

/**
 * The files of each of the latest commits that lead to `head`, newest first. `folder` is git's, from the root, as the
 * paths are. Commits whose trees the clone lacks are left out.
 */
export async function recentCommits(git: Git, head: string, folder: string, services: Services): Promise<string[][]> {
  const key = `${git.folder}\0${folder}`;
  const { head: lastHead, commits: known } = services.get(filesOfCommits).get(key) ?? {};
  const list = async (): Promise<string[]> =>
    (await git.ask(['rev-list', '--no-merges', `--max-count=${COMMITS}`, head, '--']))?.split('\n') ?? [];
  const ids = lastHead === head && !git.layout.isShallow ? [...known!.keys()] : await list();
  const commits = new Map(ids.map((id) => [id, known?.get(id) ?? []]));
  const unread = ids.filter((id) => !known?.has(id));
  if (unread.length > 0) {
    const flags = '--stdin -r -z --raw --no-renames --relative --ignore-submodules'.split(' ');
    const fields = fieldsOf((await git.attempt(['diff-tree', ...flags], `${unread.join('\n')}\n`)).output);
    let files: string[] = [];
    for (let at = 0; at < fields.length; at++) {
      if (!fields[at]!.startsWith(':')) files = commits.get(fields[at]!) ?? [];
      else if (files.length > SWEEPING_FILES) at++;
      else files.push(childPath(folder, fields[++at] ?? ''));
    }
  }
  services.get(filesOfCommits).set(key, { head, commits });
  return [...commits.values()].filter(({ length }) => length > 0 && length <= SWEEPING_FILES);
}
