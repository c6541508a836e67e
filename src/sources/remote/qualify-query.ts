import { isAbsolute } from 'node:path';
import { isRemoteTarget } from './spec.js';

const FILE_FIELDS = ['file_path', 'uri', 'path'];

/**
 * A follow-up query about a remote source, made to name that source. Left as `lib/x.js`, its path would lead to a
 * file of that name in the caller's own project.
 */
export function qualifyQuery(query: Record<string, unknown>, source: string): Record<string, unknown> {
  const isAnchored = (value: unknown): boolean => typeof value === 'string' && isRemoteTarget(value);
  if (Object.values(query).flat().some(isAnchored)) return query;
  const qualified = { ...query };
  for (const field of FILE_FIELDS) {
    const path = query[field];
    if (typeof path === 'string' && !isAbsolute(path)) qualified[field] = `${source}::${path}`;
  }
  return qualified;
}
