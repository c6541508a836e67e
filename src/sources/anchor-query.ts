import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { parseIdentifier } from '../workspace/identifiers.js';
import type { Root } from '../workspace/location.js';
import { isRemoteTarget } from './remote/spec.js';

const FILE_FIELDS = ['file_path', 'uri', 'path'];
const SOURCE_FIELDS = ['paths', 'data_source', 'data_sources'];
const OUTSIDE_TOOL = /^(github|package)/;

function namesAPlace(query: Record<string, unknown>): boolean {
  const hasIdentifier = typeof query.symbol_name === 'string' && parseIdentifier(query.symbol_name) !== undefined;
  return hasIdentifier || [...FILE_FIELDS, ...SOURCE_FIELDS].some((field) => query[field] !== undefined);
}

/**
 * A follow-up query about another root than the caller's own, made to name that root. Left as `lib/x.js`, its path
 * would lead to a file of that name in the caller's project.
 */
export function anchorQuery(
  { tool, query }: { tool: string; query: Record<string, unknown> },
  root: Pick<Root, 'name' | 'path'>,
): Record<string, unknown> {
  const isAnchored = (value: unknown): boolean => typeof value === 'string' && isRemoteTarget(value);
  if (Object.values(query).flat().some(isAnchored)) return query;
  if (!namesAPlace(query) && !OUTSIDE_TOOL.test(tool)) {
    const place = isRemoteTarget(root.name) ? root.name : root.path;
    return { ...query, ...(tool === 'grep_search' ? { data_sources: [place] } : { path: place }) };
  }
  const anchored = { ...query };
  for (const field of FILE_FIELDS) {
    const path = query[field];
    if (typeof path !== 'string' || isAbsolute(path)) continue;
    if (isRemoteTarget(root.name)) anchored[field] = `${root.name}::${path}`;
    else if (path !== root.name && existsSync(join(root.path, path))) anchored[field] = join(root.path, path);
  }
  return anchored;
}
