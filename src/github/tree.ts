import { ToolError } from '../platform/errors.js';
import { isCredentialFolder, isCredentialPath } from '../files/credential-files.js';
import { type GitHub, isMissing } from './client.js';
import { refuseCredentials } from './contents.js';
import { cleanPath, fullName, type Repository } from './names.js';

/** The requests that one walk of a truncated tree may make. */
const MAX_SUBTREES = 40;

export interface TreeEntry {
  /** From the listed folder. */
  path: string;
  isFolder: boolean;
}

export interface Tree {
  branch: string;
  path: string;
  entries: TreeEntry[];
  /** Whether GitHub's limits hid some entries. */
  truncated: boolean;
}

type Level = { path: string; type: string; sha: string }[];

class TreeWalk {
  truncated = false;
  #subtreesLeft = MAX_SUBTREES;

  constructor(
    private readonly github: GitHub,
    private readonly repository: Repository,
  ) {}

  async level(sha: string): Promise<Level> {
    const { data } = await this.github.octokit.git.getTree({ ...this.repository, tree_sha: sha });
    this.truncated ||= data.truncated;
    return data.tree;
  }

  async descend(sha: string, depth: number): Promise<Level> {
    if (depth === 1) return this.level(sha);
    const { data } = await this.github.octokit.git.getTree({ ...this.repository, tree_sha: sha, recursive: '1' });
    return data.truncated
      ? this.#byLevels(sha, depth)
      : data.tree.filter(({ path }) => path.split('/').length <= depth);
  }

  async #byLevels(sha: string, depth: number): Promise<Level> {
    const level = await this.level(sha);
    const folders = depth > 1 ? level.filter(({ type }) => type === 'tree') : [];
    const walked = folders.slice(0, this.#subtreesLeft);
    this.#subtreesLeft -= walked.length;
    this.truncated ||= walked.length < folders.length;
    const below = walked.map(async (folder) =>
      (await this.#byLevels(folder.sha, depth - 1)).map((entry) => ({
        ...entry,
        path: `${folder.path}/${entry.path}`,
      })),
    );
    return [...level, ...(await Promise.all(below)).flat()];
  }
}

export async function listTree(
  github: GitHub,
  repository: Repository,
  options: { branch?: string; path: string; depth: number },
): Promise<Tree> {
  const path = cleanPath(options.path);
  refuseCredentials(path, isCredentialFolder);
  const walk = new TreeWalk(github, repository);
  const branch = await existingBranch(github, repository, walk, options.branch && cleanPath(options.branch));
  let sha = branch;
  for (const name of path.split('/').filter(Boolean)) {
    const found = (await walk.level(sha)).find((entry) => entry.path === name);
    if (!found) throw new ToolError('not_found', `${fullName(repository)} has no folder ${path} on ${branch}.`);
    if (found.type === 'commit') throw new ToolError('invalid', `${name} is a submodule. List its own repository.`);
    if (found.type !== 'tree') throw new ToolError('invalid', `${name} is a file. githubGetFileContent reads it.`);
    sha = found.sha;
  }
  const all = await walk.descend(sha, options.depth);
  const entries = all
    .filter(
      (entry) =>
        !(entry.type === 'blob' ? isCredentialPath : isCredentialFolder)(path ? `${path}/${entry.path}` : entry.path),
    )
    .map((entry) => ({ path: entry.path, isFolder: entry.type !== 'blob' }));
  if (entries.length < all.length)
    github.context.warn(`Skipped ${all.length - entries.length} that may hold credentials.`);
  return { branch, path, entries, truncated: walk.truncated };
}

async function existingBranch(
  github: GitHub,
  repository: Repository,
  walk: TreeWalk,
  wanted?: string,
): Promise<string> {
  try {
    if (wanted) return await walk.level(wanted).then(() => wanted);
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
  const { default_branch: branch } = (await github.octokit.repos.get(repository)).data;
  if (wanted) github.context.warn(`There is no branch ${wanted}; this is the default branch, ${branch}.`);
  return branch;
}
