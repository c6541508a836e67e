// Which of a text search's files an agent should see first.
import type { CallContext } from '../../platform/call-context.js';
import { remembered } from '../../platform/collections.js';
import { nameOf } from '../../files/paths.js';
import { FILE_ROLES, type FileRole, roleOfPath } from '../../files/roles.js';
import type { Found } from '../../files/text-search/hits.js';
import type { Search } from '../../files/text-search/search.js';
import { pathsDefining } from '../../snapshot/enclosing-symbols.js';

/** What people write comes first, then what they only keep. */
const LAST_ROLES: FileRole[] = ['data', 'translation', 'vendored', 'generated'];
/** A pattern that is one name, perhaps as a whole word or a call. */
const ONE_NAME = /^(?:\\b)?([\p{L}_$][\p{L}\p{N}_$]*)(?:\\b|\\?\()?$/u;

function roleRank(path: string): number {
  const role = roleOfPath(path);
  return FILE_ROLES.indexOf(role) + (LAST_ROLES.includes(role) ? FILE_ROLES.length : 0);
}

/**
 * Content before names alone, and source before tests and the rest. Within those, the files that define the text,
 * then those named for it, then those with most matches.
 */
export function likeliestFirst<File extends Found>(files: File[], context: CallContext): File[] {
  const definers = new Map<Search, Set<string>>();
  const ranked = files.map((file) => {
    const { path, count, search } = file;
    const { pattern } = search.query;
    const name = ONE_NAME.exec(pattern)?.[1];
    const defines =
      name && remembered(definers, search, () => pathsDefining(search.scope.listing, name, context)).has(path);
    const isNamedForIt = nameOf(path).includes(pattern);
    const closeness = defines ? 0 : isNamedForIt ? 1 : 2;
    return { file, rank: (count > 0 || isNamedForIt ? 0 : 1000) + roleRank(path) * 3 + closeness };
  });
  return ranked.sort((a, b) => a.rank - b.rank || b.file.count - a.file.count).map(({ file }) => file);
}

/** Once a page's lines are read, its definitions are known without an index. */
export function definitionsFirst<File extends { path: string; matches: { defines?: true }[] }>(files: File[]): File[] {
  const leads = ({ path, matches }: File): number =>
    Number(matches.some(({ defines }) => defines) && roleRank(path) <= roleRank(files[0]!.path));
  return files.toSorted((a, b) => leads(b) - leads(a));
}
