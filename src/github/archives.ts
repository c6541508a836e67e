import { ToolError } from '../platform/errors.js';
import type { Receiver } from '../platform/http-client.js';
import type { GitHub } from './client.js';
import { cleanPath, fullName, type Repository } from './names.js';

/** The full SHA that a branch, a tag or a short SHA stands for now. */
export async function resolveCommit({ octokit }: GitHub, repository: Repository, ref = 'HEAD'): Promise<string> {
  const { data } = await octokit.repos
    .getCommit({ ...repository, ref: cleanPath(ref), mediaType: { format: 'sha' } })
    .catch((error: unknown) => {
      // GitHub answers an unknown ref with 422.
      if (!(error instanceof ToolError) || error.kind !== 'invalid') throw error;
      throw new ToolError('not_found', `${fullName(repository)} has no branch, tag or commit "${ref}".`);
    });
  const body: unknown = data;
  const sha = (body instanceof ArrayBuffer ? Buffer.from(body).toString() : String(body)).trim();
  if (/^[\da-f]{40,64}$/.test(sha)) return sha;
  throw new ToolError('upstream', `GitHub did not answer with a commit for "${ref}". Check GITHUB_API_URL.`);
}

export function downloadTarball(github: GitHub, repository: Repository, sha: string, receive: Receiver): Promise<void> {
  const { url } = github.octokit.repos.downloadTarballArchive.endpoint({ ...repository, ref: sha });
  return github.transport.download(url, receive, github.context);
}
