import { splitIdentifier } from '../files/identifiers.js';
import { ToolError } from '../platform/errors.js';
import { joined } from '../platform/wording.js';

export const CLUSTER_PREFIX = 'cluster:';

export const WHERE_PATTERNS_WORK =
  'Name one, as cluster:name. grep_search, semantic_search, smart_search, explore, smart_callers and impact take cluster:*, with no path after it.';

const NAME = /^\w[\w.-]*(?:\/[\w.-]+)*$/;
const MAX_NAME_CHARS = 200;
const SHORT_SHA_CHARS = 12;

/** Whether text stands for many repositories, as `cluster:*` and `cluster:billing-*` do. */
export const isClusterPattern = (text: string | undefined): boolean =>
  text !== undefined && /^cluster:[\w./-]*\*[\w./*-]*$/.test(text);

export const isClusterTarget = (text: string): boolean => /^cluster:(?!:)/.test(text);

/** The name of a repository's root, which tells its commit. */
export const clusterSource = (name: string, sha: string): string =>
  `${CLUSTER_PREFIX}${name}@${sha.slice(0, SHORT_SHA_CHARS)}`;

export interface ClusterTarget {
  /** A repository's name, and perhaps a path after it. Only the cluster knows where the name ends. */
  start: string;
  sha?: string;
  path: string;
}

/** `cluster:name`, with `@sha` or not, and then `::path` or `/path`. */
export function parseClusterTarget(target: string): ClusterTarget {
  const [head = ''] = target.slice(CLUSTER_PREFIX.length).split('::');
  const [, start = head, sha, folder] = /^([^@]+)@([\da-f]{7,64})(?:\/(.*))?$/s.exec(head) ?? [];
  if (!sha && /^[^/]*@|^$/.test(head)) {
    const advice = 'Write cluster:name or cluster:name::path. The cluster has one commit of each repository.';
    throw new ToolError('invalid', `${target} names no repository. ${advice}`);
  }
  return { start, sha, path: joined('/', folder, splitIdentifier(target)?.path) };
}

/** Case does not count, as on GitHub. */
export function checkedName(text: string): string {
  const name = text.replace(/^cluster:/, '').toLowerCase();
  if (NAME.test(name) && name.length <= MAX_NAME_CHARS) return name;
  const rule = `It takes up to ${MAX_NAME_CHARS} letters, digits and . _ - /, as in acme/billing.`;
  throw new ToolError(
    'invalid',
    `${JSON.stringify(text.slice(0, 80))} cannot name a repository of the cluster. ${rule}`,
  );
}

export function fitsPattern(name: string, pattern: string): boolean {
  const [first = '', ...rest] = pattern.slice(CLUSTER_PREFIX.length).toLowerCase().split('*');
  const last = rest.pop()!;
  let from = first.length;
  for (const part of rest) {
    const at = name.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return name.startsWith(first) && name.slice(from).endsWith(last);
}
