import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Root } from '../workspace/location.js';
import { isRemoteTarget } from './remote/spec.js';

const FILE_FIELDS = ['file_path', 'uri', 'path'];

/**
 * A follow-up query about another root than the caller's own, made to name that root. Left as `lib/x.js`, its path
 * would lead to a file of that name in the caller's project.
 */
export function anchorQuery(
  query: Record<string, unknown>,
  root: Pick<Root, 'name' | 'path'>,
): Record<string, unknown> {
  const isAnchored = (value: unknown): boolean => typeof value === 'string' && isRemoteTarget(value);
  if (Object.values(query).flat().some(isAnchored)) return query;
  const anchored = { ...query };
  for (const field of FILE_FIELDS) {
    const path = query[field];
    if (typeof path !== 'string' || isAbsolute(path)) continue;
    if (isRemoteTarget(root.name)) anchored[field] = `${root.name}::${path}`;
    else if (path !== root.name && existsSync(join(root.path, path))) anchored[field] = join(root.path, path);
  }
  return anchored;
}
