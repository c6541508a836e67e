import { enclosingSymbols } from '../../snapshot/enclosing-symbols.js';
import type { CallContext } from '../../platform/call-context.js';
import { isUnder, parentPath } from '../../files/paths.js';
import { type FileHits, type Found, type HitOptions, hitsIn } from '../../files/text-search/hits.js';
import type { PassedOver } from '../../files/text-search/passed-over.js';
import type { FileCount } from '../../files/text-search/search.js';
import { warnIfGarbled } from '../../files/text-search/unmatchable.js';
import { someOf } from '../../platform/wording.js';

const MAX_FOLDERS = 6;

export interface NamedHits extends FileHits {
  /** For each hit, the symbol that holds it, and whether the hit is in the name that defines that symbol. */
  places: { symbol?: string; defines?: true }[];
}

export async function namedHitsIn(files: Found[], options: HitOptions, context: CallContext): Promise<NamedHits[]> {
  const shown = await hitsIn(files, options, context);
  return Promise.all(
    shown.map(async (file, position) => {
      const { search, path } = files[position]!;
      const text = search.query.encoding ? '' : file.lines.map((line) => line.text).join('');
      warnIfGarbled(search.scope.location.root.path, path, text, context);
      const lines = file.hits.map(({ line }) => line);
      const enclosing = await enclosingSymbols(search.scope.listing, path, lines, context);
      const places = enclosing.map(({ symbol, definedName }, at) => {
        const { line, column, length } = file.hits[at]!;
        const matched = file.lines.find(({ number }) => number === line)?.text.slice(column, column + length) ?? '';
        const defines = definedName && matched.split(/[^\p{L}\p{N}_$]+/u).includes(definedName);
        return { ...(symbol && { symbol }), ...(defines && { defines: true as const }) };
      });
      return { ...file, places };
    }),
  );
}

export interface FolderCount {
  folder: string;
  matches: number;
}

/** Where most matches lie, by the folders just below the deepest one that holds them all. Empty if that tells nothing. */
export function busiestFolders(files: FileCount[]): FolderCount[] {
  let common = parentPath(files[0]?.path ?? '');
  for (const { path } of files) while (!isUnder(path, common)) common = parentPath(common);
  const counts = new Map<string, number>();
  for (const { path, count } of files) {
    const end = path.indexOf('/', common.length + 1);
    const folder = end < 0 ? common : path.slice(0, end);
    counts.set(folder, (counts.get(folder) ?? 0) + count);
  }
  const busiest = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_FOLDERS);
  return counts.size > 1 ? busiest.map(([folder, matches]) => ({ folder: folder || '.', matches })) : [];
}

export function renderFolders(folders: FolderCount[] = []): string[] {
  const counts = folders.map(({ folder, matches }) => `${folder} ${matches}`);
  return counts.length > 0 ? [`Most matches: ${counts.join(', ')}`] : [];
}

const FILTER_NOUNS = { hidden: 'hidden files', ignored: 'files that ignore rules hide', binary: 'binary files' };

/** What a filter kept from an empty search, as the start of a hint. */
export function describePassedOver({ filter, matching, untried }: PassedOver): string {
  if (matching.length === 0) return `Not searched: ${FILTER_NOUNS[filter]} (${someOf(untried)})`;
  const rest = untried.length > 0 ? `; not tried: ${someOf(untried)}` : '';
  return `It matches in ${FILTER_NOUNS[filter]} (${someOf(matching)}${rest})`;
}
