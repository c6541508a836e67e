import { isAbsolute } from 'node:path';
import { isRemoteTarget } from './spec.js';

const FILE_FIELDS = ['file_path', 'uri', 'path'];

/**
 * A follow-up query about a remote source, made to name that source. With a path such as `lib/x.js`, or with none,
 * it would lead into the caller's own project.
 */
export function qualifyQuery(query: Record<string, unknown>, source: string): Record<string, unknown> {
  const isAnchored = (value: unknown): boolean => typeof value === 'string' && isRemoteTarget(value);
  if (Object.values(query).flat().some(isAnchored)) return query;
  if ([...FILE_FIELDS, 'paths'].every((field) => query[field] === undefined)) return { ...query, path: source };
  const qualified = { ...query };
  for (const field of FILE_FIELDS) {
    const path = query[field];
    if (typeof path === 'string' && !isAbsolute(path)) qualified[field] = `${source}::${path}`;
  }
  return qualified;
}
