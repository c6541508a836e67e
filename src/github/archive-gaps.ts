// GitHub makes its archives with `git archive`, which leaves out every path that is marked `export-ignore`.
import { roleOfPath } from '../files/roles.js';
import type { GitHub } from './client.js';
import type { Repository } from './names.js';

/** Each file costs a request, of 5,000 an hour with a token and 60 without. */
const MAX_FETCHED = { withToken: 500, anonymous: 15 };
const MAX_FETCHED_BYTES = 2 ** 20;
const LINK_MODE = '120000';
const FETCHED_FIRST = ['source', 'test'];

export interface ArchiveFiles {
  has(path: string): boolean;
  add(path: string, content: Uint8Array): void;
}

/**
 * Adds the files of a commit that its archive lacks, as far as the quota allows, and returns the paths of the rest.
 * Undefined if GitHub does not list the commit's files.
 */
export async function fillArchiveGaps(
  { octokit, transport }: GitHub,
  repository: Repository,
  commit: string,
  files: ArchiveFiles,
): Promise<string[] | undefined> {
  const listed = await octokit.git.getTree({ ...repository, tree_sha: commit, recursive: '1' }).catch(() => undefined);
  if (!listed || listed.data.truncated) return undefined;
  const missing = listed.data.tree.filter(
    ({ type, mode, path }) => type === 'blob' && mode !== LINK_MODE && !files.has(path),
  );
  const isFirst = ({ path }: { path: string }): number => Number(FETCHED_FIRST.includes(roleOfPath(path)));
  const wanted = missing
    .filter(({ size = 0 }) => size <= MAX_FETCHED_BYTES)
    .sort((a, b) => isFirst(b) - isFirst(a))
    .slice(0, (await transport.token()) ? MAX_FETCHED.withToken : MAX_FETCHED.anonymous);
  await Promise.all(
    wanted.map(async ({ path, sha }) => {
      const blob = await octokit.git.getBlob({ ...repository, file_sha: sha }).catch(() => undefined);
      if (blob) files.add(path, Buffer.from(blob.data.content, 'base64'));
    }),
  );
  return missing.map(({ path }) => path).filter((path) => !files.has(path));
}
