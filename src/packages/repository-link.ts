import hostedGit from 'hosted-git-info';
import type { RepositoryLink } from './release.js';

// What follows a repository in the address of one of its pages, with the folder if the page shows one.
const PAGE_SUFFIX =
  /^(https?:\/\/[^/]+\/[^/]+\/[^/]+)\/(?:-\/)?(?:tree\/[^/]+\/?(.*)|(?:blob|issues|releases|wiki)\b.*)$/;

/** From a clone address, a shorthand such as `github:owner/repo`, or the address of a page in the repository. */
export function repositoryLink(address: string, directory?: string): RepositoryLink {
  const [, top = address, folder] = PAGE_SUFFIX.exec(address) ?? [];
  const hosted = hostedGit.fromUrl(top);
  return {
    url: hosted?.browse({ noCommittish: true }) ?? top.replace(/^git\+|\.git$/g, '').replace(/\/\/[^/@]*@/, '//'),
    directory: (directory || folder)?.replace(/^\.?\/|\/$/g, '') || undefined,
    github: hosted?.type === 'github' ? { owner: hosted.user, repo: hosted.project } : undefined,
  };
}

export function isOnCodeHost(address: string): boolean {
  return !address.includes('/sponsors/') && hostedGit.fromUrl(PAGE_SUFFIX.exec(address)?.[1] ?? address) !== undefined;
}
