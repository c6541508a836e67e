// The filters that `semantic_search` and `grep_search` share, as a scope.
import { pathWithin } from '../../../files/location.js';
import type { Scope } from '../../../search/scope.js';
import { onlyPlaceOf, type Searched } from '../../../sources/searched.js';
import { fromRoot } from '../../path-filter.js';

export const MARKDOWN_ENDINGS = ['.md', '.mdx', '.markdown'];

export interface Filters {
  paths?: string[];
  extensions?: string[];
  exclude_markdown?: boolean;
}

/** A path as the ranker's scope takes it: from the root, after its repository's name if it has one among several. */
function scopedPath(path: string, searched: Searched): string {
  const only = onlyPlaceOf(searched);
  if (only) {
    const own = `${only.root.name}::`;
    return path.startsWith(own) ? path.slice(own.length) : fromRoot(path, only).replace(/^\//, '');
  }
  const holder = searched.sources.find(
    ({ root }) => path.startsWith(root.path) && pathWithin(root.path, path) !== undefined,
  );
  if (holder) return `${holder.root.name}::${pathWithin(holder.root.path, path)}`;
  return path.replaceAll('\\', '/').replace(/^\.?\/|^\.$/, '');
}

export function scopeOf(
  { paths = [], extensions = [], exclude_markdown: skipsMarkdown }: Filters,
  sources: Searched,
): Scope {
  const endings = extensions.map((extension) => extension.toLowerCase().replace(/^\*?\.?/, '.'));
  return {
    paths: paths.length > 0 ? paths.map((path) => scopedPath(path, sources)) : undefined,
    endings: endings.length > 0 ? endings : undefined,
    otherEndings: skipsMarkdown ? MARKDOWN_ENDINGS : undefined,
  };
}
