import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import { parseIdentifier } from '../files/identifiers.js';
import type { Root } from '../files/location.js';
import { isRemoteTarget } from './remote/spec.js';
import { rootHolding, roots } from './roots.js';

type Query = Record<string, unknown>;
type Hint = string | { text: string; tool: string; query: Query };

const FILE_FIELDS = ['file_path', 'uri', 'path'];
const SOURCE_FIELDS = ['paths', 'data_source', 'data_sources', 'identifier', 'identifiers'];
const NEEDS_NO_PLACE = /^(github|package)|^get_(data_sources|artifact_query_schema)$/;
const TAKES_SOURCES = new Set(['grep_search', 'semantic_search', 'query_artifact_metadata', 'chat']);
const TAKES_A_SOURCE = new Set(['get_repository_ontology', 'get_file_tree']);

export function namesAPlace(query: Query): boolean {
  const hasIdentifier = typeof query.symbol_name === 'string' && parseIdentifier(query.symbol_name) !== undefined;
  return hasIdentifier || [...FILE_FIELDS, ...SOURCE_FIELDS].some((field) => query[field] !== undefined);
}

/**
 * A follow-up query about another root than the caller's own, made to name that root. Left as `lib/x.js`, its path
 * would lead to a file of that name in the caller's project.
 */
function anchorQuery({ tool, query }: { tool: string; query: Query }, root: Pick<Root, 'name' | 'path'>): Query {
  const isAnchored = (value: unknown): boolean => typeof value === 'string' && isRemoteTarget(value);
  if (query.data_source || query.data_sources || Object.values(query).flat().some(isAnchored)) return query;
  const place = isRemoteTarget(root.name) ? root.name : root.path;
  if (TAKES_SOURCES.has(tool)) return { ...query, data_sources: [place] };
  if (TAKES_A_SOURCE.has(tool)) return { ...query, data_source: place };
  if (!namesAPlace(query) && !NEEDS_NO_PLACE.test(tool)) return { ...query, path: place };
  const anchored = { ...query };
  for (const field of FILE_FIELDS) {
    const path = query[field];
    if (typeof path !== 'string' || isAbsolute(path)) continue;
    if (isRemoteTarget(root.name)) anchored[field] = `${root.name}::${path}`;
    else if (path !== root.name && existsSync(join(root.path, path))) anchored[field] = join(root.path, path);
  }
  return anchored;
}

/** Makes absolute each path that exists both from `start`, as is meant, and from `other`. */
function pinPaths(query: Query, start: string, other: string): Query {
  const fields = FILE_FIELDS.filter((field) => query[field] !== undefined);
  // Beside another place, a path starts there.
  if (fields.length !== 1 || query.data_source) return query;
  const path = query[fields[0]!];
  const isInBoth =
    typeof path === 'string' && !isAbsolute(path) && existsSync(join(other, path)) && existsSync(join(start, path));
  return isInBoth ? { ...query, [fields[0]!]: join(start, path) } : query;
}

/**
 * A tool's hints, made to lead where it means. Its paths are from the root, but a caller's own start at the caller's
 * folder, which may lie deeper and hold a file of the same relative name. `otherRoot` is the one that the call read,
 * if that is not the caller's own.
 */
export function anchoredHints(
  hintsFor: (input: Query) => Hint[],
  input: Query,
  otherRoot: Pick<Root, 'name' | 'path'> | undefined,
  { services, caller }: Pick<CallContext, 'services' | 'caller'>,
): Hint[] {
  const rewrite = (hints: Hint[], change: (hint: Exclude<Hint, string>) => Query): Hint[] =>
    hints.map((hint) => (typeof hint === 'string' ? hint : { ...hint, query: change(hint) }));
  if (otherRoot) return rewrite(hintsFor(input), (hint) => anchorQuery(hint, otherRoot));
  const { folder } = caller;
  const top = folder && rootHolding(folder, services.get(roots).visibleTo(caller))?.path;
  if (!folder || !top || top === folder) return hintsFor(input);
  // A hint may repeat the caller's own path, which must keep the caller's meaning.
  return rewrite(hintsFor(pinPaths(input, folder, top)), ({ query }) => pinPaths(query, top, folder));
}
