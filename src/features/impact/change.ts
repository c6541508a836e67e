// A change from git or from a pull request, in one form.
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { parsePatch } from '../../github/patch-lines.js';
import type { PullRequestChange } from '../../github/pull-request-files.js';
import { MAX_PARSED_BYTES, readContent } from '../../store/file-content.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { defineService } from '../../platform/services.js';
import { isRemoteTarget } from '../../sources/remote/spec.js';
import { Git } from '../../files/git-process.js';
import { type GitFile, readBlobs, readDiff, recentCommits, type Version } from '../../files/git.js';
import type { Location } from '../../files/location.js';
import { childPath, parentPath } from '../../files/paths.js';
import { decodeText, splitLines } from '../../files/text.js';

const REMEMBERED_COMMITS = 500;
/** A commit of more files than this says nothing about which belong together. */
const SWEEPING_FILES = 20;

const histories = defineService({ create: () => new LRUCache<string, string[][]>({ max: 8 }) });

export type ChangedFile = Omit<GitFile, 'before' | 'after'>;

/** Empty where the file does not exist. */
export interface Texts {
  before: string;
  after: string;
}

export interface Change {
  label: string;
  /** Their paths are from the root. */
  files: ChangedFile[];
  withheld: number;
  /** The files of each recent commit. */
  history: string[][];
  /** In the order of `files`; undefined for one that is binary, too large or not to be had. */
  read(files: ChangedFile[]): Promise<(Texts | undefined)[]>;
}

export async function localChange(diff: string, location: Location, context: CallContext): Promise<Change> {
  const { root, isFolder, absolutePath, relativePath } = location;
  if (isRemoteTarget(root.name)) {
    throw new ToolError('invalid', `${root.name} has no history here. Give symbol_name, or a pull request's URL.`);
  }
  const folder = isFolder ? absolutePath : dirname(absolutePath);
  const git = await Git.open(folder, context);
  if (!git)
    throw new ToolError('invalid', `${folder} is not in a git repository, so it has no diff. Give symbol_name.`);
  const [{ files, ...rest }, history] = await Promise.all([readDiff(git, diff), historyOf(git, location, context)]);
  const fromRoot = (path: string): string => childPath(isFolder ? relativePath : parentPath(relativePath), path);
  return {
    ...rest,
    files: files.map((file) => ({
      ...file,
      path: fromRoot(file.path),
      previousPath: file.previousPath && fromRoot(file.previousPath),
    })),
    history: history.map((paths) => paths.map(fromRoot)),
    read: (some) => readVersions(git, root.path, some),
  };
}

async function historyOf(git: Git, { absolutePath }: Location, { services }: CallContext): Promise<string[][]> {
  const { head } = git.layout;
  if (!head) return [];
  const known = services.get(histories);
  const key = `${head} ${absolutePath}`;
  const history =
    known.get(key) ??
    (await recentCommits(git, head, REMEMBERED_COMMITS)).filter(({ length }) => length <= SWEEPING_FILES);
  known.set(key, history);
  return history;
}

async function readVersions(git: Git, root: string, files: GitFile[]): Promise<(Texts | undefined)[]> {
  const versions = files.flatMap(({ before, after }) => [before, after]);
  const ids = versions.flatMap((version) => (typeof version === 'object' ? version.blob : []));
  const blobs = await readBlobs(git, ids, MAX_PARSED_BYTES);
  const textOf = (path: string, version: Version | undefined): string | undefined => {
    if (!version) return '';
    const content = version === 'disk' ? readContent(join(root, path)) : undefined;
    const bytes = version === 'disk' ? content?.bytes : blobs.get(version.blob);
    return bytes && (content?.size ?? 0) <= MAX_PARSED_BYTES ? decodeText(bytes) : undefined;
  };
  return files.map((file) => {
    const [before, after] = [textOf(file.path, file.before), textOf(file.path, file.after)];
    return before === undefined || after === undefined ? undefined : { before, after };
  });
}

/** The file as it was before a patch. */
function undo(patch: string, after: string): string {
  const lines = splitLines(after);
  const pieces: string[][] = [];
  let next = 1;
  for (const { text, newLine } of parsePatch(patch)) {
    pieces.push(lines.slice(next - 1, Math.max(0, newLine - 1)), /^[-\x20]/.test(text) ? [text.slice(1)] : []);
    next = Math.max(next, newLine + Number(/^[+\x20]/.test(text)));
  }
  return [...pieces, lines.slice(next - 1)].flat().join('\n');
}

/** `head` is the index of the code as the pull request leaves it. */
export function changeOfPullRequest({ title, files }: PullRequestChange, head: Snapshot): Change {
  const open = files.filter(({ patchMissing }) => patchMissing !== 'may hold credentials');
  const byPath = new Map(open.map((file) => [file.path, file]));
  const textsOf = ({ path, status }: ChangedFile): Texts | undefined => {
    const { patch, patchMissing } = byPath.get(path)!;
    const indexed = head.file(path);
    const after = status === 'removed' ? '' : indexed && head.text(indexed);
    if (after === undefined || (patchMissing && status !== 'added')) return undefined;
    return { before: status === 'added' ? '' : patch ? undo(patch, after) : after, after };
  };
  return {
    label: `Pull request ${JSON.stringify(title)}`,
    files: open.map(({ path, previousPath, status, additions, deletions }) => ({
      path,
      previousPath,
      status: status === 'added' || status === 'removed' || status === 'renamed' ? status : 'modified',
      lines: { additions, deletions },
    })),
    withheld: files.length - open.length,
    history: [],
    read: (some) => Promise.resolve(some.map(textsOf)),
  };
}
