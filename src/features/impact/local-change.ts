// A change in a local repository, with those in its submodules and in the repositories nested in it.
import { dirname, join } from 'node:path';
import { Git } from '../../files/git-process.js';
import { recentCommits } from '../../files/git-recent-commits.js';
import {
  findCommit,
  type GitDiff,
  type GitFile,
  isUncommitted,
  readBlobs,
  readDiff,
  type Version,
} from '../../files/git.js';
import { folderOf, listingOf } from '../../files/listing/listings.js';
import type { Location } from '../../files/location.js';
import { childPath, nameOf, parentPath } from '../../files/paths.js';
import { decodeText } from '../../files/text.js';
import type { CallContext } from '../../platform/call-context.js';
import { groupBy, sumOf } from '../../platform/collections.js';
import { ToolError } from '../../platform/errors.js';
import { someOf } from '../../platform/wording.js';
import { isRemoteTarget } from '../../sources/remote/spec.js';
import { MAX_PARSED_BYTES, readContent } from '../../store/file-content.js';
import type { Change, ChangedFile, Texts } from './change.js';

const MAX_NESTED = 32;

/** One repository's share. Its paths are from the root. */
type Part = GitDiff & { git: Git; folder: string };

export async function localChange(diff: string, location: Location, context: CallContext): Promise<Change> {
  const { root, isFolder, absolutePath } = location;
  if (isRemoteTarget(root.name)) {
    throw new ToolError('invalid', `${root.name} has no history here. Give symbol_name, or a pull request's URL.`);
  }
  const top = isFolder ? absolutePath : dirname(absolutePath);
  const [git, nested] = await Promise.all([Git.open(top, context), nestedRepositories(location, context)]);
  const parts = git ? [await partOf(git, folderOf(location), diff)] : [];
  const notEntered: string[] = [];
  for (const folder of nested) {
    // A submodule's own change runs between the commits that the repository around it records.
    const link = parts.flatMap(({ files }) => files).find(({ path, commits }) => commits && path === folder);
    if (!link && !isUncommitted(diff)) continue;
    const inner = parts.length <= MAX_NESTED ? await Git.open(join(root.path, folder), context) : undefined;
    // From a `.git` that is no repository, git goes on up to the one around it.
    if (inner && inner.layout.top !== inner.folder) continue;
    const [before, after] = await Promise.all(
      [link?.commits?.before, link?.commits?.after].map((id) => id && inner && findCommit(inner, id)),
    );
    const isWhole = isUncommitted(diff) ? before || !link?.commits?.before : before && after;
    if (!inner || !isWhole) notEntered.push(folder);
    else if (isUncommitted(diff)) parts.push(await partOf(inner, folder, diff, before));
    else parts.push(await partOf(inner, folder, `${before}..${after}`));
  }
  if (notEntered.length > 0)
    context.warn(`Not compared: the repository in ${someOf(notEntered)}. Give its folder as path.`);
  if (parts.length === 0)
    throw new ToolError('invalid', `${top} is not in a git repository, so it has no diff. Give symbol_name.`);
  const owners = new Map<string, [Part, GitFile]>(
    parts.flatMap((part) => part.files.map((file) => [file.path, [part, file]])),
  );
  const histories = parts.map(async ({ git, folder, base, files }) =>
    base && files.length > 0 ? recentCommits(git, base, folder, context.services) : [],
  );
  return {
    label: parts[0]!.label,
    message: parts[0]!.message,
    files: [...owners.values()].map(([, file]) => file),
    withheld: sumOf(parts, ({ withheld }) => withheld),
    // A caller that fails first never awaits it.
    history: Promise.all(histories).then(
      (all) => all.flat(),
      () => [],
    ),
    read: (files) => readVersions(root.path, files, owners),
  };
}

/** Outer ones first. */
async function nestedRepositories(location: Location, context: CallContext): Promise<string[]> {
  if (!location.isFolder) return [];
  return (await listingOf(location, context))
    .omissions(location.relativePath)
    .flatMap(({ path }) => (nameOf(path) === '.git' ? parentPath(path) : []))
    .filter((folder) => folder !== location.relativePath)
    .sort();
}

async function partOf(git: Git, folder: string, change: string, base?: string): Promise<Part> {
  const diff = await readDiff(git, change, base);
  const files = diff.files.map((file) => ({
    ...file,
    path: childPath(folder, file.path),
    previousPath: file.previousPath && childPath(folder, file.previousPath),
  }));
  return { ...diff, git, folder, files };
}

async function readVersions(
  root: string,
  asked: ChangedFile[],
  owners: Map<string, [Part, GitFile]>,
): Promise<(Texts | undefined)[]> {
  const owned = asked.map(({ path }) => owners.get(path)!);
  const blobs = new Map<string, Buffer>();
  for (const [{ git }, some] of groupBy(owned, ([part]) => part)) {
    const versions = some.flatMap(([, { before, after }]) => [before, after]);
    const ids = versions.flatMap((version) => (typeof version === 'object' ? version.blob : []));
    for (const [id, bytes] of await readBlobs(git, ids, MAX_PARSED_BYTES)) blobs.set(id, bytes);
  }
  const textOf = (path: string, version: Version | undefined): string | undefined => {
    if (!version) return '';
    const content = version === 'disk' ? readContent(join(root, path)) : undefined;
    const bytes = version === 'disk' ? content?.bytes : blobs.get(version.blob);
    return bytes && (content?.size ?? 0) <= MAX_PARSED_BYTES ? decodeText(bytes) : undefined;
  };
  return owned.map(([, file]) => {
    const [before, after] = [textOf(file.path, file.before), textOf(file.path, file.after)];
    return before === undefined || after === undefined ? undefined : { before, after };
  });
}
