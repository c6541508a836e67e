import { enclosingSymbols } from '../../snapshot/enclosing-symbols.js';
import type { CallContext } from '../../platform/call-context.js';
import { numberLines } from '../../files/numbered-source.js';
import { isUnder, parentPath } from '../../files/paths.js';
import { type FileHits, type Found, type HitOptions, hitsIn } from '../../files/text-search/hits.js';
import type { PassedOver } from '../../files/text-search/passed-over.js';
import type { FileCount } from '../../files/text-search/search.js';
import { someOf } from '../../platform/wording.js';

const MAX_FOLDERS = 6;

export interface NamedHits extends FileHits {
  /** For each hit, the symbol that holds it. */
  symbols: (string | undefined)[];
}

/** Some lines of a file around one hit. */
export interface Snippet {
  firstLine: number;
  text: string;
  line: number;
  symbol?: string;
}

export async function namedHitsIn(files: Found[], options: HitOptions, context: CallContext): Promise<NamedHits[]> {
  const shown = await hitsIn(files, options, context);
  return Promise.all(
    shown.map(async (file, position) => {
      const { search, path } = files[position]!;
      const lines = file.hits.map(({ line }) => line);
      return { ...file, symbols: await enclosingSymbols(search.scope.listing, path, lines, context) };
    }),
  );
}

/** One file's snippets as numbered source, each line once, under the symbols that hold them. */
export function renderSnippets(snippets: Snippet[]): string[] {
  const hasContext = snippets.some(({ text }) => text.includes('\n'));
  const options = { marked: hasContext ? snippets.map(({ line }) => line) : [], width: Infinity };
  const rows: string[] = [];
  let shownTo = 0;
  let heading: string | undefined;
  for (const { firstLine, text, symbol } of snippets) {
    const lines = text.split('\n').slice(Math.max(0, shownTo + 1 - firstLine));
    if (lines.length === 0) continue;
    const start = Math.max(firstLine, shownTo + 1);
    const continuesRun = hasContext && shownTo > 0 && start === shownTo + 1;
    if (symbol !== heading && !continuesRun) {
      rows.push(symbol ? `in ${symbol}` : 'at top level');
      heading = symbol;
    }
    rows.push(numberLines(lines, start, options));
    shownTo = start + lines.length - 1;
  }
  return rows;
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
