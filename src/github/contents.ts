import { buffer } from 'node:stream/consumers';
import { ToolError } from '../platform/errors.js';
import { MEGABYTE } from '../platform/http-client.js';
import { isCredentialPath } from '../files/credential-files.js';
import { decodeText } from '../files/text.js';
import { resolveCommit } from './archives.js';
import { type GitHub, isMissing } from './client.js';
import { cleanPath, type Repository } from './names.js';

const MAX_FILE_MEGABYTES = 50;
const USUAL_DEFAULT_BRANCHES = ['main', 'master'];

export interface RemoteFile {
  path: string;
  branch: string;
  text: string;
  lastModified?: string;
  lastModifiedBy?: string;
}

export function refuseCredentials(path: string, holdsCredentials = isCredentialPath): void {
  if (holdsCredentials(path)) throw new ToolError('forbidden', `${path} may hold credentials, so no tool reads it.`);
}

export async function readRemoteFile(
  github: GitHub,
  repository: Repository,
  givenPath: string,
  ref?: string,
): Promise<RemoteFile> {
  const path = cleanPath(givenPath);
  refuseCredentials(path);
  try {
    const text = await readText(github, repository, path, ref);
    return { path, branch: ref ?? 'HEAD', text, ...(await lastChange(github, repository, path, ref)) };
  } catch (error) {
    // Callers guess these two names. A file that is missing from a branch that exists stays missing.
    const isGuess = ref && USUAL_DEFAULT_BRANCHES.includes(ref) && isMissing(error);
    if (!isGuess || (await hasRef(github, repository, ref))) throw error;
    const { default_branch: branch } = (await github.octokit.repos.get(repository)).data;
    if (branch === ref) throw error;
    github.context.warn(`There is no branch ${ref}; this is the default branch, ${branch}.`);
    return readRemoteFile(github, repository, path, branch);
  }
}

function hasRef(github: GitHub, repository: Repository, ref: string): Promise<boolean> {
  return resolveCommit(github, repository, ref).then(
    () => true,
    (error: unknown) => (isMissing(error) ? false : Promise.reject(error)),
  );
}

async function readText({ octokit }: GitHub, repository: Repository, path: string, ref?: string): Promise<string> {
  const parameters = { ...repository, path, ref };
  const { data } = await octokit.repos.getContent(parameters);
  if (Array.isArray(data))
    throw new ToolError('invalid', `${path || '/'} is a folder. githubViewRepoStructure lists it.`);
  if (data.type === 'symlink') throw new ToolError('invalid', `${path} is a link to ${data.target}.`);
  if (data.type === 'submodule') throw new ToolError('invalid', `${path} is a submodule: ${data.submodule_git_url}`);
  // GitHub follows a link within the repository.
  refuseCredentials(data.path);
  if (data.size > MAX_FILE_MEGABYTES * MEGABYTE) {
    throw new ToolError('too_large', `${path} passes the limit of ${MAX_FILE_MEGABYTES} MB for a file on GitHub.`);
  }
  let bytes = Buffer.from(data.content, 'base64');
  // Over 1 MB, the content comes only in the raw form.
  if (bytes.length === 0 && data.size > 0) {
    const request = { parseSuccessResponseBody: false };
    const raw = await octokit.repos.getContent({ ...parameters, mediaType: { format: 'raw' }, request });
    bytes = await buffer(raw.data as unknown as ReadableStream);
  }
  const text = decodeText(bytes);
  if (text === undefined)
    throw new ToolError('invalid', `${path} is binary (${data.size} bytes). Only text can be read.`);
  return text;
}

/** It costs a request, which the 60 an hour of an anonymous caller cannot spare. */
async function lastChange(
  { octokit, transport }: GitHub,
  repository: Repository,
  path: string,
  ref?: string,
): Promise<Pick<RemoteFile, 'lastModified' | 'lastModifiedBy'>> {
  if (!(await transport.token())) return {};
  const reply = await octokit.repos.listCommits({ ...repository, path, sha: ref, per_page: 1 }).catch(() => undefined);
  const { author, committer } = reply?.data[0]?.commit ?? {};
  return { lastModified: committer?.date, lastModifiedBy: author?.name };
}
