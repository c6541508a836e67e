// Where git keeps a checkout's data, read without running git.
import { join, resolve } from 'node:path';
import { readSmallFile } from './listing/small-files.js';

/** Where a `.git` file points, if the folder has one. */
export function linkedGitFolder(folder: string): string | undefined {
  const target = readSmallFile(join(folder, '.git'))?.match(/^gitdir: (.+?)\r?$/m)?.[1];
  return target && resolve(folder, target);
}

/** The one that all worktrees of a repository share. */
export function commonGitFolder(folder: string): string {
  const linked = linkedGitFolder(folder);
  return linked ? resolve(linked, readSmallFile(join(linked, 'commondir'))?.trim() ?? '') : join(folder, '.git');
}
