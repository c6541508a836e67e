// Tells which trees are worktrees, clones or downloads of one repository. A wrong answer costs time and nothing else,
// since facts are found by content.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { commonGitFolder } from '../files/git-folders.js';
import { readSmallFile } from '../files/listing/small-files.js';
import { entryFolderAround, readRecord } from '../sources/remote/entry-layout.js';

const MAX_CLONES_OF_CLONES = 4;
const REMOTE = /^\[remote "(.*)"\][^[]*?^[ \t]*url\s*=\s*"?(.*?)"?\s*$/gm;
/** Not a network share, which a repository must not make us open. */
const LOCAL_PATH = /^(?:file:\/\/)?(\/(?![/\\]).*|[a-z]:[/\\].*)/i;

export interface Repository {
  /** The same for all its trees. It holds no credentials. */
  name: string;
  /** Where the folder lies in it. */
  folder: string;
}

function nameOf(gitFolder: string, hops = MAX_CLONES_OF_CLONES): string {
  const remotes = [...(readSmallFile(join(gitFolder, 'config')) ?? '').matchAll(REMOTE)];
  const url = (remotes.find(([, name]) => name === 'origin') ?? remotes[0])?.[2];
  if (!url) return existsSync(gitFolder) ? realpathSync.native(gitFolder).replace(/[/\\]\.git$/, '') : gitFolder;
  const path = LOCAL_PATH.exec(url)?.[1];
  if (path && hops > 0) return nameOf(existsSync(join(path, '.git')) ? commonGitFolder(path) : path, hops - 1);
  if (url.startsWith('.')) return gitFolder;
  // `https://me@host/a/b.git` and `git@host:a/b` are one.
  return url
    .replace(/^\w+:\/\/|[?#].*/g, '')
    .replace(/^.*@|(?:\.git)?\/?$/g, '')
    .replace(/:(?:\d+\/)?/, '/')
    .toLowerCase();
}

export function repositoryAround(folder: string): Repository {
  const download = entryFolderAround(folder);
  const source = download && readRecord(download)?.source;
  if (source) return { name: source.replace(/(?<=[^:])@.*/, ''), folder: relative(download, folder) };
  for (let top = folder; ; top = dirname(top)) {
    if (existsSync(join(top, '.git'))) return { name: nameOf(commonGitFolder(top)), folder: relative(top, folder) };
    if (top === dirname(top)) return { name: folder, folder: '' };
  }
}
