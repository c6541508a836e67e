import { isLoopback } from '../platform/loopback.js';
import type { Environment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import { webHostOf } from './settings.js';

// A type, not an interface, so that it fits Octokit's parameter types.
export type Repository = { owner: string; repo: string };

const NAME = /^(?!\.+$)[\w.-]+$/;
const ITEM_URL = /^(?:https?:\/\/)?(?:www\.)?([^/\s]+)\/([^/\s]+)\/([^/\s]+)\/(pull|issues)\/(\d+)(?:[/?#.].*)?$/;

export const fullName = ({ owner, repo }: Repository): string => `${owner}/${repo}`;

/** The repository that the fields name, where `repo` may be `owner/name`; undefined without a `repo`. */
export function optionalRepository({ owner, repo }: Partial<Repository>): Repository | undefined {
  if (!repo) return undefined;
  const parts = repo.includes('/') ? repo.split('/') : [owner ?? '', repo];
  if (parts.length === 2 && parts.every((part) => NAME.test(part))) {
    return { owner: parts[0]!, repo: parts[1]!.replace(/\.git$/, '') };
  }
  throw new ToolError(
    'invalid',
    `"${parts.join('/')}" is not a repository. Give both owner and repo, like "expressjs" and "express".`,
  );
}

export function repositoryOf(fields: Partial<Repository>): Repository {
  const repository = optionalRepository(fields);
  if (repository) return repository;
  throw new ToolError('invalid', 'Name the repository with owner and repo.');
}

/** A path or a ref without its outer slashes. A `..` would lead a request to another route. */
export function cleanPath(path: string): string {
  const segments = path.split('/').filter((segment) => segment && segment !== '.');
  if (segments.includes('..')) throw new ToolError('invalid', `"${path}" holds "..". Start from the repository's top.`);
  return segments.join('/');
}

export function isPullRequestUrl(text: string): boolean {
  return ITEM_URL.exec(text.trim())?.[4] === 'pull';
}

/** The repository and number in the address of a pull request or an issue. */
export function parseItemUrl(
  url: string,
  kind: 'pull' | 'issues',
  environment: Environment,
): { repository: Repository; number: number } {
  const [, host, owner, repo, found, number] = ITEM_URL.exec(url.trim()) ?? [];
  const ownHost = webHostOf(environment);
  if (found !== kind) throw new ToolError('invalid', `Give an address like https://${ownHost}/OWNER/REPO/${kind}/12.`);
  // A tunnel or proxy on this machine may stand for any host.
  if (host!.toLowerCase() !== ownHost && !isLoopback(ownHost)) {
    throw new ToolError(
      'invalid',
      `That address is on ${host}, and this server speaks to ${ownHost}. GITHUB_API_URL changes that.`,
    );
  }
  return { repository: repositoryOf({ owner, repo }), number: Number(number) };
}
