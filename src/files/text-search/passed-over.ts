import { lstatSync, readdirSync } from 'node:fs';
import type { CallContext } from '../../platform/call-context.js';
import { credentialFilesIn, CREDENTIALS_NOTICE } from '../credential-files.js';
import { childPath, parentPath } from '../paths.js';
import type { Scope } from './scope.js';
import { isBinaryFile } from './count.js';
import { countIn } from './masked-count.js';
import type { Search } from './search.js';
import { binaryFiles, warnOfEncodings } from './unmatchable.js';

/** An empty search may spend this much on each kind of file that it passed over. */
const BUDGET = { files: 100, bytes: 4_000_000 };

/** What a filter kept from a search. */
export interface PassedOver {
  filter: 'hidden' | 'ignored' | 'binary';
  /** Files that do match. */
  matching: string[];
  /** Files and folders too large to try. */
  untried: string[];
}

interface Suspects {
  filter: PassedOver['filter'];
  files: string[];
  untried: string[];
}

/** Splits files and folders into the files that fit the budget, and the rest. */
function withinBudget(filter: PassedOver['filter'], scope: Scope, paths: string[]): Suspects {
  const suspects: Suspects = { filter, files: [], untried: [] };
  const left = { ...BUDGET };
  const take = (path: string): boolean => {
    try {
      const stats = lstatSync(scope.absolutePathOf(path));
      if (scope.isOffLimits(path, stats.isDirectory())) return true;
      if (left.files-- <= 0) return false;
      if (stats.isDirectory())
        return readdirSync(scope.absolutePathOf(path)).every((name) => take(childPath(path, name)));
      if (!stats.isFile() || !scope.passesGlobs(path)) return true;
      if (stats.size > left.bytes) return false;
      left.bytes -= stats.size;
      return suspects.files.push(path) > 0;
    } catch {
      return false;
    }
  };
  suspects.untried = paths.filter((path) => !take(path));
  return suspects;
}

async function suspectsOf({ scope, query }: Search, context: CallContext): Promise<Suspects[]> {
  const { listing, location, folder } = scope;
  if (!location.isFolder) {
    return [
      { filter: 'binary', files: isBinaryFile(location.absolutePath) ? [location.relativePath] : [], untried: [] },
    ];
  }
  const entries = listing.entries(folder);
  const ignored = listing.omissions(folder).filter(({ reason }) => reason === 'ignored' || reason === 'worktree');
  const hidden = entries.filter((entry) => entry.hidden && !listing.isHiddenByDefault(parentPath(entry.path), folder));
  const pathsOf = (items: { path: string }[]): string[] => items.map(({ path }) => path);
  // Single files first, so that one huge folder does not use up the budget.
  const ignoredPaths = pathsOf(ignored.toSorted((a, b) => Number(a.isFolder) - Number(b.isFolder)));
  return [
    withinBudget('hidden', scope, query.hidden ? [] : pathsOf(hidden)),
    withinBudget('ignored', scope, query.noIgnore ? [] : ignoredPaths),
    {
      ...withinBudget('binary', scope, query.binaryFiles === 'text' ? [] : await binaryFiles(scope, context)),
      untried: [],
    },
  ];
}

/** For a search that found nothing: the filters that did keep a match from it, or may have. */
export async function passedOver(search: Search, context: CallContext): Promise<PassedOver[]> {
  const { scope, query } = search;
  const suspects = await suspectsOf(search, context);
  const tried = [...new Set(suspects.flatMap(({ files }) => files))];
  const counts = await countIn(scope, { ...query, binaryFiles: 'text' }, tried, { ...context, warn: () => undefined });
  const matching = new Set(counts.filter(({ count }) => count > 0).map(({ path }) => path));
  const withheld = scope.location.isFolder ? credentialFilesIn(scope.listing, scope.folder) : [];
  if (matching.size === 0 && withheld.some((path) => scope.passesGlobs(path))) context.warn(CREDENTIALS_NOTICE);
  if (matching.size === 0) await warnOfEncodings(search, context);
  return suspects
    .map(({ filter, files, untried }) => ({ filter, matching: files.filter((path) => matching.has(path)), untried }))
    .filter((kind) => kind.matching.length + kind.untried.length > 0);
}
