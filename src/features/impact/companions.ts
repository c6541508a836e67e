// Files that usually change with those of a diff, and did not.
import { roleOfPath } from '../../files/roles.js';
import type { Snapshot } from '../../model/snapshot.js';
import { tally, uniqueBy } from '../../platform/collections.js';
import type { ChangedFile } from './change.js';

/** Habits change, so only a file's latest commits count. */
const LATEST = 20;
const MIN_TOGETHER = 3;
const MIN_SHARE = 0.6;

export interface Companion {
  path: string;
  /** The changed file that it goes with: in `together` of that file's last `commits`. */
  of: string;
  together: number;
  commits: number;
}

/** Every file that has changed with `source`, in its latest commits. */
export function companionsOf(source: string, history: string[][], latest = LATEST): Companion[] {
  const commits = history.filter((paths) => paths.includes(source)).slice(0, latest);
  const counts = tally(commits.flat().filter((path) => path !== source));
  return [...counts].map(([path, together]) => ({ path, of: source, together, commits: commits.length }));
}

/** The surest first. */
export function missingCompanions(files: ChangedFile[], history: string[][], index: Snapshot): Companion[] {
  const changed = new Set(files.flatMap(({ path, previousPath = path }) => [path, previousPath]));
  // One more commit in the count keeps three of three from passing for a law.
  const share = ({ together, commits }: Companion): number => together / (commits + 1);
  const usual = files
    // A test or a changelog follows many files, and leads none.
    .filter(({ path, status }) => status !== 'added' && !['test', 'docs'].includes(roleOfPath(path)))
    .flatMap(({ path, previousPath = path }) => companionsOf(previousPath, history))
    .filter((each) => each.together >= MIN_TOGETHER && share(each) >= MIN_SHARE)
    .filter(({ path }) => !changed.has(path) && index.listing.entry(path));
  return uniqueBy(
    usual.sort((a, b) => share(b) - share(a)),
    ({ path }) => path,
  );
}
